import subprocess
import sys
import time
from itertools import product
from types import SimpleNamespace

import pytest

import cxg


@pytest.fixture(scope="session")
def work(tmp_path_factory, toy_corpus, cxg_command):
    """Five chunks of sentences, a small grammar, and the output of an unbroken run on one core."""
    folder = tmp_path_factory.mktemp("work")
    cxg.learn(toy_corpus, constructions="whole").save(folder / "toy.cxg")
    names = "Sarah Peter Zoë She He Lee Kim Jo".split()  # noqa: SIM905
    shapes = ["{} gives {} {}", "{} told {} {}", "", "{}, {}, {}", "", "{2}"]
    lines = [shape.format(*words) for *words, shape in product(names, names, "Xa3", shapes)]
    (folder / "in.txt").write_text("\n".join(lines) + "\n", "utf-8")
    options = ["comprehend", "-g", "toy.cxg", "--input-format", "lines", "-f", "jsonl"]
    expected = cxg_command(*options, "-i", "in.txt", "--jobs", 1, cwd=folder).stdout.encode()
    assert expected.count(b"\n") == len(lines) and b"give.01" in expected
    text = (folder / "in.txt").read_bytes().splitlines(keepends=True)
    return SimpleNamespace(folder=folder, options=options, expected=expected, lines=text)


@pytest.fixture
def start(work):
    """Starts the command on pipes, so that a test decides how far it gets."""
    started = []

    def start(*options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "cxg", *work.options, *map(str, options)]
        started.append(subprocess.Popen(command, cwd=work.folder, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait(180)


@pytest.fixture(scope="session")
def wait_for():
    def wait_for(condition):
        deadline = time.monotonic() + 180
        while not (found := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)
        return found

    return wait_for


@pytest.fixture(scope="session")
def feed():
    """Writes lines and, if asked, reads their records while the input stays open."""

    def feed(process, lines, answered=False):
        process.stdin.write(b"".join(lines))
        process.stdin.flush()
        return b"".join(process.stdout.readline() for _ in lines) if answered else b""

    return feed
