"""A patch on disk is never left with half a lesson, or without one that was taught."""

import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import cxg
from cxg.grammar.patch import patch_text, patched
from cxg.learning.teaching import read_examples

NOBODY = 65534
LESSONS = [f"[ARG0 She] <{word}ed:{word}.01> [ARG1 it]." for word in ("glorp", "zorb", "frabb")]


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return cxg.learn(toy_corpus).grammar


@pytest.fixture
def pupil(toy):
    """A grammar that has had one lesson, and its patch, for a user who is not root."""
    system, is_root = cxg.Comprehender(toy), os.geteuid() == 0
    with TemporaryDirectory() as folder:
        for lesson in LESSONS:  # that user may not be able to read the modules that teaching loads
            cxg.Comprehender(toy).teach(lesson, patch=Path(folder, "first.patch"))
        system.comprehend("She left.")
        if is_root:
            os.chown(folder, NOBODY, -1)
            os.setresuid(NOBODY, NOBODY, 0)
        try:
            system.teach(LESSONS[0], patch=(path := Path(folder, "fix.patch")))
            yield system, path
        finally:
            if is_root:
                os.setresuid(0, 0, 0)
            os.chmod(folder, 0o700)


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_patch_stays_as_it_was_and_so_does_the_grammar(pupil, locked):
    system, path = pupil
    before, target = path.read_bytes(), path if locked == "file" else path.parent
    target.chmod(0o555)
    with pytest.raises(cxg.CxgError, match=r"fix\.patch: cannot write"):
        system.teach(LESSONS[1])
    assert path.read_bytes() == before and "zorb.01" not in system.inventory
    target.chmod(0o755)
    system.teach(LESSONS[1])
    assert LESSONS[1] in patch_text(path)


def test_a_disk_that_fills_halfway_leaves_the_patch_as_it_was(pupil):
    system, path = pupil
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 60, limits[1]))
    try:
        with pytest.raises(cxg.CxgError, match="cannot write"):
            system.teach(LESSONS[1])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert path.read_bytes() == before and not list(path.parent.glob(".*"))
    system.teach(LESSONS[1])
    assert LESSONS[1] in patch_text(path)


def test_lessons_that_are_taught_at_once_are_all_kept(toy, tmp_path):
    path, lessons = tmp_path / "fix.patch", LESSONS * 2
    with ThreadPoolExecutor(len(lessons)) as pool:
        list(pool.map(lambda line: cxg.Comprehender(toy).teach(line, patch=path), lessons))
    assert [patch_text(path).count(line) for line in LESSONS] == [1, 1, 1]
    assert {"glorp.01", "zorb.01", "frabb.01"} <= patched(toy, path).inventory.keys()


def test_every_bad_line_of_a_file_is_named():
    lines = ["[ARG0 She <ran:run.02>.", LESSONS[0], "She <ran:run>."]
    with pytest.raises(cxg.CxgError, match=r"(?s)2 lines.*examples.txt:1.*examples.txt:3"):
        read_examples(enumerate(lines, 1), "examples.txt")
