"""The libraries that the commands in .ci/lowest do not reach: NLTK, NetworkX and the server's."""

import json
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

import cxg
from cxg.interop import to_nltk

assert to_nltk("Sarah sleeps.").leaves() == ["Sarah", "sleeps", "."]
assert cxg.load().network.graph.number_of_edges()

with subprocess.Popen(["cxg", "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
    try:
        url = server.stdout.readline().split()[-1] + "api/comprehend"
        body = json.dumps({"text": "Sarah sleeps."}).encode()
        request = Request(url, body, {"Content-Type": "application/json"})
        assert b"sleep.01" in build_opener(ProxyHandler({})).open(request, timeout=120).read()
    finally:
        server.terminate()
