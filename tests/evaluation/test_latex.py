import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from cxg.evaluation.experiment.latex import latex
from cxg.evaluation.experiment.typesetting import Printed, printed

RESULTS = Path(__file__).parents[2] / "eval" / "experiments" / "results"
HAS_TEX = shutil.which("pdflatex") and not subprocess.run(["kpsewhich", "booktabs.sty"]).returncode
SYSTEMS = [f"slots/network:1,locality:0.{number}" for number in range(14)] + ["W" * 90]
WIDE = Printed(
    "Many systems.",
    ["configuration", "role", *SYSTEMS],
    [["core roles, auxiliaries excluded", "ARGM-TMP", *(f"{n}.25" for n in range(15))]] * 30,
    [False, False] + [True] * 15,
)


def real_tables():
    """Each table of the experiments that the docs report, for one corpus and for two."""
    for file in sorted(RESULTS.glob("*/*.csv")):
        table = pd.read_csv(file).drop(columns="corpus")
        table = table.assign(same_data="unknown") if "verdict" in table else table
        metric = table.metric.iloc[0] if "metric" in table else ""
        for corpora in ["ewt"], ["ewt", "ontonotes"]:
            yield printed(file.stem, {name: {file.stem: table} for name in corpora}, metric)


def test_a_table_that_is_dealt_out_loses_no_column():
    source = latex(WIDE, "wide")
    assert [source.count(f" {n}.25 ") for n in range(15)] == [30] * 15
    assert source.count("ARGM-TMP") == 30 * source.count("bottomrule") > 30
    assert source.count("auxiliaries excluded") == source.count("bottomrule")
    assert source.count(r"\label") == 1


@pytest.mark.skipif(not (HAS_TEX or os.environ.get("CI")), reason="needs pdflatex and booktabs")
@pytest.mark.parametrize("size", ["10pt", "11pt", "12pt"])
def test_every_table_fits_an_article_page(tmp_path, size):
    tables = [latex(table, f"t{n}") for n, table in enumerate([WIDE, *real_tables()])]
    assert len(tables) > 20
    start = rf"\documentclass[{size}]{{article}}\usepackage{{booktabs,longtable}}\begin{{document}}"
    (tmp_path / "paper.tex").write_text(r"\clearpage ".join([start, *tables, r"\end{document}"]))
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert not re.findall(r"(?m)^(?:!|Overfull|LaTeX Warning: Float too large).*", result.stdout)
    assert result.returncode == 0
