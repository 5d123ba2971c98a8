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
def served(*options, said=r"Ctrl\+C stops it.\n"):
    """The real command's port. Ctrl+C must then stop it, with nothing more said."""
    command = [sys.executable, "-m", "cxg", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            yield int(re.search(r"//127.0.0.1:(\d+)/", server.stdout.readline())[1])
        finally:
            server.send_signal(signal.SIGINT)
        assert re.fullmatch(said, server.communicate(timeout=180)[1])
        assert server.returncode == 0


def test_serve_answers_on_loopback_with_its_options(toy_grammar, toy_corpus, tmp_path, client_of):
    cxg.Comprehender(toy_grammar).save(grammar := tmp_path / "toy.cxg")
    (patch := tmp_path / "idiom.patch").write_text(IDIOM)
    options = ["-g", grammar, "--patch", patch, "--corpus", toy_corpus, "--parser", "gold"]
    options += ["--heuristic", "network,locality:2", "--allow-host", "lab.example.org"]
    (text := tmp_path / "notes.txt").write_text("I run a marathon. I run a marathon.\n")
    said = r".* in \S+notes.brackets.\nCtrl.*\nSome changes are not yet kept in idiom.patch.*\n"
    with served(*options, "--review", text, said=said) as port:
        client = client_of(port)
        assert client("review")["sentences"] == 1
        summary = client("grammar")
        explained = client("explain", {"corpus": 0, "sentence": 7})
        assert client.send("GET", "/", Host="lab.example.org")[0].status == 200
        edit = {"text": IDIOM + "# more\n", "revision": summary["revision"]}
        client("patch/edit", edit, Origin=client.url.rstrip("/"))
    assert "# more" in (tmp_path / "idiom.patch.unkept").read_text()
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
