"""Runs the tutorial in docs/events.md, and holds it to the output that stands there."""

import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_three_questions(cxg_command, tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "events.md").read_text("utf-8")
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    cxg_command(*shlex.split(re.search(r"(?m)^cxg (.*)", page)[1]))
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", page)), {})
    assert capsys.readouterr().out == "".join(re.findall(r"(?s)```text\n(.*?)```", page))
    assert (tmp_path / "events.png").stat().st_size
