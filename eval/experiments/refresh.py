"""Copy experiments' small tables and figures into the repository, and rewrite the docs' tables.

python eval/experiments/refresh.py DIR...

Each DIR was written by `cxg experiment` from ewt.toml, ontonotes-skeletons.toml or backends.toml,
and has that file's name.
"""

import re
import shutil
import sys
from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parent / "results"
DOCS = Path(__file__).parents[2] / "docs"

GRIDS = {"ewt": "EWT", "ontonotes-skeletons": "skeletons"}
TABLES = ["scores", "significance", "cps", "leaders", "curve"]
FIGURES = {"ewt": ["figure6", "curve"]}
HEURISTICS = ["network", "frequency", "locality", "none"]

# From the scores that Moerman et al. published: the best F1 in each cell, and the CPS.
PAPER = {
    "all grammars": (None, [14.75, -28.47, 2.16]),
    "core roles, auxiliaries excluded": ([69.8, 45.8, 64.7, 64.2], [16.34, -32.48, 4.52]),
    "core roles, all rolesets": ([67.2, 46.3, 57.6, 57.4], [21.09, -27.16, -1.30]),
    "all roles, auxiliaries excluded": ([61.0, 41.6, 59.3, 59.1], [10.68, -26.80, 5.83]),
    "all roles, all rolesets": ([58.5, 43.0, 52.0, 52.5], [15.35, -21.38, 0.36]),
}
# The frames that the paper discusses, by their main roleset, and the heuristic that leads there.
FRAMES = {
    "say.01": "network +43.3",
    "be.01": "network +37.8",
    "want.01": "locality +19.9",
    "tell.01": "locality +15.8",
    "take.01": "frequency +18.0",
}


def collect(folder):
    if folder.name not in [*GRIDS, "backends"]:
        sys.exit(f"{folder} is not named after an experiment file")
    if "those of VerbAtlas" in (folder / "report.html").read_text(encoding="utf-8"):
        sys.exit(f"{folder} was run with VerbAtlas, whose licence keeps it out of the repository")
    (target := RESULTS / folder.name).mkdir(parents=True, exist_ok=True)
    for name in TABLES if folder.name in GRIDS else ["scores", "significance"]:
        shutil.copy(folder / "tables" / f"{name}.csv", target)
    if folder.name in GRIDS:
        frames = pd.read_csv(folder / "tables" / "frames.csv")
        frames[(frames.index < 50) | frames.frame.isin(FRAMES)].to_csv(
            target / "frames.csv", index=False
        )
    for name in FIGURES.get(folder.name, []):
        [figure] = (folder / "figures").glob(f"*-{name}.svg")
        shutil.copy(figure, DOCS / "images" / f"replication-{figure.name}")


def read(name):
    return {label: pd.read_csv(RESULTS / grid / f"{name}.csv") for grid, label in GRIDS.items()}


def f1():
    yield ["configuration", "data", *HEURISTICS]
    for configuration, (paper, _) in list(PAPER.items())[1:]:
        yield [configuration, "the paper", *map(str, paper)]
        for label, table in read("scores").items():
            found = table.query("metric == 'paper'").set_index(["configuration", "system"]).f1
            yield ["", label, *(f"{found[configuration, name]:.1f}" for name in HEURISTICS)]


def cps():
    yield ["grammars", "data", *HEURISTICS[:3]]
    for configuration, (_, paper) in PAPER.items():
        yield [configuration, "the paper", *(f"{value:+.1f}" for value in paper)]
        for label, table in read("cps").items():
            found = table.set_index(["configuration", "setting"]).cps
            yield ["", label, *(f"{found[configuration, name]:+.1f}" for name in HEURISTICS[:3])]


def significance():
    yield ["configuration", "data", "network − locality", "locality − none", "none − frequency"]
    for configuration in list(PAPER)[1:]:
        for number, (label, table) in enumerate(read("significance").items()):
            pairs = table[(table.metric == "paper") & (table.configuration == configuration)]
            pairs = pairs.set_index(["system", "other"])
            cells = [
                difference(pairs.loc["locality", "network"], -1),
                difference(pairs.loc["locality", "none"], 1),
                difference(pairs.loc["frequency", "none"], -1),
            ]
            yield ["" if number else configuration, label, *cells]


def difference(pair, sign):
    low, high = sorted([sign * pair.low, sign * pair.high])
    text = f"{sign * pair.difference:+.1f} ({low:+.1f} to {high:+.1f})"
    return f"**{text}**" if pair.p_corrected < 0.05 else text


def frames():
    yield ["main roleset", "the paper", *GRIDS.values()]
    for roleset, paper in FRAMES.items():
        rows = [table.set_index("frame").loc[roleset] for table in read("frames").values()]
        cells = [
            "no leader" if pd.isna(r.leader) else f"{r.leader} {r.leader_cps:+.1f}" for r in rows
        ]
        yield [f"`{roleset}`", paper, *cells]


def leaders():
    yield ["data", *HEURISTICS[:3]]
    for label, table in read("leaders").items():
        rows = table.set_index("system").loc[HEURISTICS[:3]].itertuples()
        yield [label, *(f"{row.frames} ({row.mean_support:,.0f})" for row in rows)]


def rewrite(page):
    text = page.read_text(encoding="utf-8")
    for table in (f1, cps, significance, frames, leaders):
        header, *rows = table()
        lines = [f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows]]
        block = re.sub(r"-(?=\d)", "−", "".join(lines))
        text = re.sub(
            rf"(?s)(<!-- {table.__name__} -->\n).*?(<!-- end -->)", rf"\1\n{block}\n\2", text
        )
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        collect(Path(argument))
    rewrite(DOCS / "replication.md")
