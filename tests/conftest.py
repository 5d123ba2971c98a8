import os
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import settings

import cxg

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the cores go to pytest's workers
# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent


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


@pytest.fixture(scope="session")
def cxg_command():
    """Runs the real command, checks its exit status, and allows no traceback."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "cxg", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run
