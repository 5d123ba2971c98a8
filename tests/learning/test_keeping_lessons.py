"""A patch on disk is never left with half a lesson, or without one that was taught."""

import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import cxg
from cxg.grammar.patch import patch_text, patched
from cxg.learning.teaching import read_examples

LESSONS = [f"[ARG0 She] <{word}ed:{word}.01> [ARG1 it]." for word in ("glorp", "zorb", "frabb")]


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return cxg.learn(toy_corpus).grammar


def test_a_write_that_fails_halfway_leaves_the_patch_as_it_was(toy, tmp_path):
    system, path = cxg.Comprehender(toy), tmp_path / "fix.patch"
    system.teach(LESSONS[0], patch=path)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 60, limits[1]))
    try:
        with pytest.raises(cxg.CxgError, match="cannot write"):
            system.teach(LESSONS[1])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert path.read_bytes() == before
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
