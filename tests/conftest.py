import gc
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

import pytest
from hypothesis import settings

import cxg
from cxg.cli.main import YOUNG_OBJECTS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the cores go to pytest's workers
gc.set_threshold(YOUNG_OBJECTS)  # as the command does: collecting would take a fifth of the time
# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent
WITHOUT_TORCH = str(ROOT / "tests" / "without_torch")


def pytest_collection_finish():
    gc.freeze()  # what the tests have imported is no garbage


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora that CXG_CORPORA names."""
    if not os.environ.get("CXG_CORPORA"):
        assert not os.environ.get("CI"), "CI must set CXG_CORPORA"
        pytest.skip("set CXG_CORPORA to the folder of real corpora: see corpora/README.md")
    return Path(os.environ["CXG_CORPORA"]).resolve()


@pytest.fixture(scope="session")
def toy_corpus():
    return ROOT / "corpora" / "toy.gold_conll"


@pytest.fixture(scope="session")
def bundled():
    return cxg.load()


@pytest.fixture(scope="session")
def dev(corpora):
    return list(islice(cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz"), 80))


@pytest.fixture(scope="module", autouse=True)
def default_install(request):
    """Commands run without torch unless they train or test a network, and start seconds sooner."""
    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name not in ("neural", "parser"):
            patch.setenv("PYTHONPATH", WITHOUT_TORCH, prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def forked():
    """Runs a command as `subprocess.run` would, in a process that has loaded much of it already."""

    @cache
    def connection():
        ours, theirs = socket.socketpair()
        command = [sys.executable, Path(__file__).with_name("forking.py"), str(theirs.fileno())]
        with theirs:
            running.enter_context(subprocess.Popen(command, pass_fds=[theirs.fileno()]))
        return running.enter_context(ours)

    def run(arguments, input="", cwd="."):
        ours = connection()
        stdin, feed = os.pipe()
        with (
            TemporaryFile("w+", encoding="utf-8") as out,
            TemporaryFile("w+", encoding="utf-8") as err,
        ):
            request = json.dumps([arguments, os.path.abspath(cwd), dict(os.environ)])
            socket.send_fds(ours, [request.encode() + b"\n"], [stdin, out.fileno(), err.fileno()])
            os.close(stdin)
            with suppress(BrokenPipeError), open(feed, "wb") as pipe:
                pipe.write(input.encode())
            status = int(ours.recv(100))
            out.seek(0), err.seek(0)
            return subprocess.CompletedProcess(arguments, status, out.read(), err.read())

    with ExitStack() as running:
        yield run


@pytest.fixture(scope="session")
def cxg_command(forked):
    """Runs the real command, checks its exit status, and allows no traceback."""

    def run(*arguments, status=0, **options):
        arguments = [*map(str, arguments)]
        is_default = os.environ.get("PYTHONPATH", "").startswith(WITHOUT_TORCH)
        if sys.platform == "linux" and options.keys() <= {"input", "cwd"} and is_default:
            result = forked(arguments, **options)
        else:
            command = [sys.executable, "-m", "cxg", *arguments]
            result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run


def as_pattern(shown):
    """`...` is any lines. A table's scores may be others, since they hang on close calls."""
    parts = [re.escape(part) for part in re.split(r"(?m)^\.\.\.\n", shown)]
    return re.sub(r"(?:\\ ){2,}\d+(?:\\\.\d\d)?\b", r" +[\\d.]+", "(?s:.*)".join(parts))


@pytest.fixture
def follow(cxg_command, tmp_path):
    """Runs a tutorial's commands in `tmp_path`, and holds each to the output under it."""

    def run(page):
        results = []
        for command, shown in re.findall(r"(?ms)^\$ cxg ([^\n]*)\n(.*?)(?=^\$ |^```)", page):
            results.append(
                cxg_command(*map(os.path.expandvars, shlex.split(command)), cwd=tmp_path)
            )
            assert re.fullmatch(as_pattern(shown), results[-1].stdout), results[-1].stdout
        return results

    return run
