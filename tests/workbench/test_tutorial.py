"""Runs docs/tutorial.md, and holds each command to the output that stands under it."""

import re
import shutil
from pathlib import Path

import cxg

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial(tmp_path, follow):
    for path in (ROOT / "corpora").glob("kitchen*"):
        shutil.copy(path, tmp_path)
    outputs = [result.stdout for result in follow(TUTORIAL)]
    assert len(outputs) == 7
    before, after = re.search(r"learned from +42 +(\d+) +(\d+)", outputs[3]).groups()
    assert int(after) <= 1 and int(before) >= 10
    old, new = (float(re.search(r"sense +(\S+)", each)[1]) for each in outputs[-2:])
    assert new >= old + 20


def test_the_review_is_one_of_the_text_and_has_the_lines_shown():
    text, review = (ROOT / "corpora" / name for name in ("kitchen.txt", "kitchen.brackets"))
    assert [each.text for each in cxg.read_corpus(review)] == text.read_text().splitlines()
    [shown] = re.findall(r"(?ms)^```text\n(.*?)^```", TUTORIAL)
    assert {*shown.splitlines()} <= {*review.read_text().splitlines()}
