"""How long `cxg serve` takes to answer a sentence, over HTTP, with the bundled grammar.

    python eval/benchmarks/serve.py $CXG_CORPORA/ewt/dev.txt

Each line is sent alone and once. `explain` is what the page asks for.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path


def milliseconds(connection: HTTPConnection, route: str, text: str) -> float:
    """How long one request takes."""
    start = time.perf_counter()
    headers = {"Content-Type": "application/json"}
    connection.request("POST", f"/api/{route}", json.dumps({"text": text}), headers)
    response = connection.getresponse()
    answer = json.load(response)
    assert response.status == 200, answer
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    """Time both routes."""
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("text", type=Path, help="one sentence a line")
    arguments.add_argument("--every", type=int, default=1, metavar="N", help="send each Nth line")
    options = arguments.parse_args()
    lines = options.text.read_text(encoding="utf-8-sig").splitlines()
    sentences = [line for line in lines if line.strip()][:: options.every]

    for route in ("comprehend", "explain"):  # each gets a new server, with nothing cached
        command = [sys.executable, "-m", "cxg", "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = re.search(r":(\d+)/", server.stdout.readline()) or sys.exit(1)
                connection = HTTPConnection("127.0.0.1", int(port[1]))
                times = [milliseconds(connection, route, text) for text in sentences]
            finally:
                server.terminate()
        slow = statistics.quantiles(times, n=20)[-1]
        print(
            f"{route}: {len(times):,} sentences, median {statistics.median(times):.1f} ms, "
            f"95th percentile {slow:.1f} ms, slowest {max(times):.1f} ms"
        )


if __name__ == "__main__":
    main()
