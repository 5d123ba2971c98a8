"""Runs docs/tutorial-finnish.md, and holds each command to the output that stands under it."""

import re
from pathlib import Path

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial-finnish.md").read_text("utf-8")


def test_the_tutorial(follow, corpora, monkeypatch):
    monkeypatch.setenv("FI", str(corpora / re.search(r"FI=\$CXG_CORPORA/(\S+)", TUTORIAL)[1]))
    results = follow(TUTORIAL)
    assert [result.stderr for result in results] == [""] * 8
    assert float(re.search(r"conll09 +\S+ +\S+ +(\S+)", results[1].stdout)[1]) > 78
