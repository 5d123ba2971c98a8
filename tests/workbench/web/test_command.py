import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import cxg

IDIOM = 'structure run-the-business = s[arg0(np) vp[run(v) "the business"(np)]] unlinked\n'


@contextmanager
def served(*options):
    """The real command's port. Ctrl+C must then stop it quietly."""
    command = [sys.executable, "-m", "cxg", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            yield int(re.search(r"//127.0.0.1:(\d+)/", server.stdout.readline())[1])
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.communicate(timeout=180)[1], server.returncode) == ("Ctrl+C stops it.\n", 0)


def test_serve_answers_on_loopback_with_its_options(toy_grammar, toy_corpus, tmp_path, client_of):
    cxg.Comprehender(toy_grammar).save(grammar := tmp_path / "toy.cxg")
    (patch := tmp_path / "idiom.patch").write_text(IDIOM)
    options = ["-g", grammar, "--patch", patch, "--corpus", toy_corpus, "--parser", "gold"]
    options += ["--heuristic", "network,locality:2", "--allow-host", "lab.example.org"]
    with served(*options) as port:
        client = client_of(port)
        summary = client("grammar")
        explained = client("explain", {"corpus": 0, "sentence": 7})
        assert client.send("GET", "/", Host="lab.example.org")[0].status == 200
    assert summary["heuristics"][0] == "network,locality:2"
    assert summary["corpora"] == [{"name": str(toy_corpus), "sentences": 11}]
    steps = {step["construction"]: step for step in explained["analyses"][0]["steps"]}
    matched = [explained["units"][match["unit"]] for match in steps["run-the-business"]["matched"]]
    assert "np-2-4" in [unit["name"] for unit in matched]  # fixed words, which have no role


def test_a_port_in_use_is_reported(cxg_command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in cxg_command("serve", "--port", port, status=1).stderr


def test_serve_stops_quietly_while_it_compares_a_corpus(corpora, client_of):
    with served("--corpus", corpora / "ewt" / "dev.gold_conll.xz") as port:
        while not (progress := client_of(port)("errors"))["done"]:
            time.sleep(0.05)
        assert progress["done"] < progress["sentences"] == 1940
