"""The report: one HTML page that needs no other file, and no script."""

import re
from collections.abc import Iterator, Mapping
from html import escape

import pandas as pd

from cxg.evaluation.breakdown import ASPECTS
from cxg.evaluation.experiment.design import Design
from cxg.evaluation.experiment.tables import CELL, Tables

SHOWN_ROWS = 25
SHOWN_GAINS = 8

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { border-bottom: 2px solid #1a1a1a; margin-top: 3rem }
.table { overflow-x: auto; margin: .75rem 0 }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; border-bottom: 1px solid #ddd; text-align: left }
.number { text-align: right; white-space: nowrap }
.better { color: #005a8f; font-weight: bold } .worse { color: #a84300; font-weight: bold }
figure { margin: 2rem 0 } svg { max-width: 100%; height: auto }
figcaption, .note { color: #555; font-size: 14px } summary { cursor: pointer }
details details { margin-left: 1.2rem }
"""
_CAPTIONS = {
    "scores": "Intervals may overlap and a difference still be real: the tests above are paired.",
    "figure2": "After Figure 2 of Moerman et al. (2024). CPS is 0.5 Δmean + 0.7 Δmax + 0.3 Δmin,"
    " where Δ is F1 with the setting on minus F1 with it off.",
    "figure3": "After their Figure 3. Frame scores use the paper metric. Support is gold words,"
    " summed over the cells. The dashed line is the cut for high variance.",
    "figure4": "After their Figure 4, for the commonest frame that every configuration scores.",
    "figure5": "After their Figure 5.",
    "figure6": "After their Figure 6. Support is in brackets.",
    "curve": "Each smaller training set is a random part of the larger ones.",
    "speed": "Processor time, with parsing and without loading. Files of predictions have none.",
    "confusion": "For the best system. (none) is a span that the other side does not have.",
}


def page(title: str, sections: list[str]) -> str:
    """The HTML round the sections."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1>\n{''.join(sections)}"
        '<p class="note">Beside this page, tables/ has every table in full as CSV,'
        " latex/ and markdown/ have them for a paper,"
        " and figures/ has every figure as SVG.</p></body></html>\n"
    )


def section(
    corpus: str, notes: list[str], tables: Tables, figures: Mapping[str, str], design: Design
) -> str:
    """One corpus's notes, tables and figures."""

    def figure(name: str) -> str:
        if name not in figures:
            return ""
        inline = re.sub(r' xmlns(:\w+)?="[^"]*"', "", figures[name], count=2)
        caption = f"<figcaption>{_CAPTIONS[name]}</figcaption>"
        return f"<figure>{inline[inline.index('<svg') :]}{caption}</figure>"

    pairs = tables["significance"][tables["significance"].metric == design.metric]
    title, first = foremost(tables, design)
    comparison = [
        f"<h3>{escape(title[0].upper() + title[1:])}</h3>",
        f"<p>Differences in {design.metric} F1, by a paired bootstrap over sentences"
        f" ({design.resamples_for(corpus):,} resamples, seed {design.seed}). The verdict is at the"
        f" 5% level, with p corrected by Holm's method for all {len(pairs)} pairs tested.</p>",
        _table(first),
        _details("Every pair", _table(verdicts(pairs))) * (len(first) < len(pairs)),
        *_gains(tables["gains"], design.baseline),
    ]
    parts = [
        f"<h2>{escape(corpus)}</h2>",
        *(f"<p>{escape(note)}</p>" for note in notes),
        *(comparison if len(pairs) else []),
        "<h3>F1</h3>",
        _table(f1_by_metric(tables["scores"])),
        figure("scores"),
        _details("Precision, recall and counts", _table(tables["scores"])),
        "<h3>The paper's analyses</h3>",
        *(figure(f"figure{number}") for number in range(2, 7)),
        _details("CPS of every setting", _table(tables["cps"])),
        _details("Frames with most support", _table(tables["frames"].head(SHOWN_ROWS))),
        "<h3>Data and speed</h3>" * ("curve" in figures or "speed" in figures),
        *(figure("curve"), figure("speed")),
        "<h3>Where the errors are</h3>",
        figure("confusion"),
        *(_breakdown(tables[f"by_{aspect}"], aspect, design.metric) for aspect in ASPECTS),
    ]
    return "\n".join(parts)


def f1_by_metric(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell, with a column for each metric."""
    return scores.pivot_table("f1", CELL, "metric", sort=False).reset_index()


def foremost(tables: Tables, design: Design) -> tuple[str, pd.DataFrame]:
    """A title, and the verdicts that the file names, or else those against the baseline."""
    pairs = tables["significance"][tables["significance"].metric == design.metric]
    if design.comparisons and set(pairs.other) != {design.baseline}:
        return "in the named comparisons", verdicts(pairs)
    against = verdicts(pairs[pairs.other == design.baseline]).drop(columns="other")
    return f"against {design.baseline}", against


def verdicts(pairs: pd.DataFrame) -> pd.DataFrame:
    """Comparisons as people read them."""
    rows = [
        [
            *(row.configuration, row.system, row.other, f"{row.difference:+.2f}"),
            *(f"{row.low:+.2f} to {row.high:+.2f}", f"{row.p_corrected:.4f}", row.verdict),
        ]
        for row in pairs.itertuples()
    ]
    columns = [*CELL, "other", "difference", "95% interval", "corrected p", "verdict"]
    table = pd.DataFrame(rows, columns=columns)
    if set(pairs.same_data) - {"yes"}:
        table["same training data"] = pairs.same_data.tolist()
    return table


def _gains(gains: pd.DataFrame, baseline: str) -> Iterator[str]:
    for system, table in gains.drop(columns="system").groupby(gains.system):
        won, lost = table[table.difference > 0], table[table.difference < 0]
        summary = f"{system} beats {baseline} on {len(won)} frames, and loses on {len(lost)}"
        note = '<p class="note">The weightiest gains and losses in paper F1, untested.</p>'
        shown = pd.concat([won.head(SHOWN_GAINS), lost.tail(SHOWN_GAINS)])
        yield _details(summary, note + _table(shown))


def _breakdown(table: pd.DataFrame, aspect: str, metric: str) -> str:
    parts = []
    for configuration, rows in table[table.metric == metric].groupby("configuration", sort=False):
        gold = rows.groupby(aspect).gold.max()
        gold = gold if aspect == "length" else gold.nlargest(SHOWN_ROWS)
        f1 = rows.pivot_table("f1", aspect, "system", sort=False).reindex(gold.index)
        shown = pd.concat([gold, f1], axis=1).reset_index(allow_duplicates=True)
        parts.append(_details(configuration, _table(shown)))
    title = {"class": "predicate class", "seen": "whether training had the roleset"}
    return _details(f"{metric} F1 by {title.get(aspect, aspect)}", "".join(parts))


def _details(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>"


def _table(table: pd.DataFrame) -> str:
    def cell(value: object, name: str) -> str:
        text = "" if pd.isna(value) else f"{value:.2f}" if isinstance(value, float) else str(value)
        kind = text if name == "verdict" and text in ("better", "worse") else ""
        html = re.sub(r",(?! )", ",<wbr>", escape(text))  # so that a long list or sum can wrap
        return f'<td class="{"number" if name in numbers else kind}">{html}</td>'

    numbers = {*table.select_dtypes("number"), "difference", "95% interval", "corrected p"}
    head = "".join(f'<th class="{"number" * (n in numbers)}">{escape(n)}</th>' for n in table)
    rows = ["".join(map(cell, row, table)) for row in table.itertuples(index=False, name=None)]
    body = "".join(f"<tr>{row}</tr>\n" for row in [head, *rows])
    return f'<div class="table"><table>{body}</table></div>'
