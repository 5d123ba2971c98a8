"""Runs docs/tutorial.md, and holds each command to the output that stands under it."""

import re
import shlex
import shutil
from pathlib import Path

import cxg

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")


def as_pattern(shown):
    """`...` is any lines. A table's scores may be others, since they hang on close calls."""
    parts = [re.escape(part) for part in re.split(r"(?m)^\.\.\.\n", shown)]
    return re.sub(r"(?:\\ ){2,}\d+(?:\\\.\d\d)?\b", r" +[\\d.]+", "(?s:.*)".join(parts))


def test_the_tutorial(tmp_path, cxg_command):
    for path in (ROOT / "corpora").glob("kitchen*"):
        shutil.copy(path, tmp_path)
    steps, outputs = re.findall(r"(?ms)^\$ cxg ([^\n]*)\n(.*?)(?=^\$ |^```)", TUTORIAL), []
    assert len(steps) == 7
    for command, shown in steps:
        outputs.append(cxg_command(*shlex.split(command), cwd=tmp_path).stdout)
        assert re.fullmatch(as_pattern(shown), outputs[-1]), outputs[-1]
    before, after = re.search(r"learned from +42 +(\d+) +(\d+)", outputs[3]).groups()
    assert int(after) <= 1 and int(before) >= 10
    old, new = (float(re.search(r"sense +(\S+)", each)[1]) for each in outputs[-2:])
    assert new >= old + 20


def test_the_review_is_one_of_the_text_and_has_the_lines_shown():
    text, review = (ROOT / "corpora" / name for name in ("kitchen.txt", "kitchen.brackets"))
    assert [each.text for each in cxg.read_corpus(review)] == text.read_text().splitlines()
    [shown] = re.findall(r"(?ms)^```text\n(.*?)^```", TUTORIAL)
    assert {*shown.splitlines()} <= {*review.read_text().splitlines()}
