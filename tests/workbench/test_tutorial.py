"""Runs docs/tutorial.md, and holds each command to the output that stands under it."""

import re
import shlex
from pathlib import Path

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")


def as_pattern(shown):
    """`...` is any lines. Scores may be others, since processors round differently."""
    parts = [re.escape(part) for part in re.split(r"(?m)^\.\.\.\n", shown)]
    return re.sub(r"(?<![\w.])\d\\\.\d\d\b", r"\\d\\.\\d\\d", "(?s:.*)".join(parts))


def test_the_tutorial(corpora, tmp_path, cxg_command):
    steps = re.findall(r"(?ms)^\$ cxg ([^\n]*)\n(.*?)(?=^\$ |^```)", TUTORIAL)
    assert len(steps) == 6
    for command, shown in steps:
        arguments = [word.replace("$CXG_CORPORA", str(corpora)) for word in shlex.split(command)]
        output = cxg_command(*arguments, cwd=tmp_path).stdout
        assert re.fullmatch(as_pattern(shown), output), output
