"""Running an experiment, and writing its folder: the report, its tables and figures, the cache."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cxg.corpus import is_dependency_corpus, verbatlas
from cxg.evaluation.experiment import figures, page, style, training, typesetting
from cxg.evaluation.experiment.design import Design
from cxg.evaluation.experiment.grid import Grid, Outcome, Progress
from cxg.evaluation.experiment.latex import latex
from cxg.evaluation.experiment.tables import Tables, tabulate
from cxg.evaluation.pairing import SKELETON_NOTE
from cxg.evaluation.significance import LEVEL
from cxg.files import inert, replacing
from cxg.parser.parsers import is_spacy

log = logging.getLogger(__name__)


def run(
    design: Design, home: Path, output: Path, jobs: int, progress: Progress
) -> dict[str, Tables]:
    """Each corpus's tables. The design's paths and its heuristics' imports start from `home`."""
    output = output.resolve()
    sys.path.append(str(home.resolve()))
    with chdir(home):
        atlas = verbatlas.load(design.verbatlas) if design.verbatlas else None
        for folder in ("cache", "tables", "latex", "markdown", "figures"):
            (output / folder).mkdir(parents=True, exist_ok=True)
        design = _with_own_trees(design)
        outcomes = Grid(design, output / "cache", jobs, progress).run()
        data = {
            name: training.training_data(design.systems_on(name), corpus.train)
            for name, corpus in design.corpora.items()
        }
    frames = _frames(outcomes, atlas) if atlas else None

    for name in figures.FIGURES:
        for earlier in (output / "figures").glob(f"*-{name}.svg"):
            earlier.unlink()
    results, sections = {}, []
    for corpus in design.corpora:
        own = [outcome for outcome in outcomes if outcome.cell.corpus == corpus]
        tables = results[corpus] = tabulate(own, design, frames, data[corpus])
        with style.styled():
            drawn = {name: style.svg(each) for name, each in figures.draw(tables, design.metric)}
        for name, svg in drawn.items():
            _write(output / "figures" / f"{corpus}-{name}.svg", svg)
        warnings = [*_warnings(own, design), *filter(None, [training.caveat(data[corpus])])]
        for warning in warnings:
            log.warning("%s: %s", corpus, warning)
        notes = [_method(own, design), *(f"Note: {warning}." for warning in warnings)]
        sections.append(page.section(corpus, notes, tables, drawn, design))

    for name in tables:
        parts = {corpus: tables[name] for corpus, tables in results.items()}
        table = pd.concat(parts, names=["corpus"]).reset_index("corpus")
        _write(output / "tables" / f"{name}.csv", _csv(table))
        printed = typesetting.printed(name, results, design.metric)
        _write(output / "latex" / f"{name}.tex", latex(printed, name))
        _write(output / "markdown" / f"{name}.md", typesetting.markdown(printed))
    _write(output / "report.html", page.page(design.title, sections))
    return results


def _with_own_trees(design: Design) -> Design:
    """What is learned from dependency trees is tested on such, unless the file names a parser."""
    corpora = dict(design.corpora)
    for name, corpus in corpora.items():
        if corpus.train and "parser" not in corpus.model_fields_set:
            if is_spacy(corpus.train_parser):
                corpora[name] = corpus.model_copy(update={"parser": corpus.train_parser})
            elif Path(corpus.train).exists() and is_dependency_corpus(corpus.train):
                corpora[name] = corpus.model_copy(update={"parser": "gold"})
    return replace(design, corpora=corpora)


def _frames(outcomes: Sequence[Outcome], atlas: Mapping[str, verbatlas.Mapped]) -> dict[str, str]:
    rows = (row for outcome in outcomes for row in outcome.analysis["breakdown"])
    rolesets = {value for _, aspect, value, *_ in rows if aspect == "roleset"}
    return {name: found.frame for name in rolesets if (found := verbatlas.find(name, atlas))}


def _method(outcomes: Sequence[Outcome], design: Design) -> str:
    corpus = design.corpora[outcomes[0].cell.corpus]
    count = len(outcomes[0].analysis["sentences"]["span"])
    sample = "a random sample of " * (corpus.sample == count)
    parts = [f"Scored on {sample}{count:,} sentences of {Path(corpus.test).name}."]
    if any(outcome.cell.system.parses for outcome in outcomes):
        parts.append(f"Grammars get {_trees(corpus.parser)}.")
    if corpus.train:
        parts.append(
            f"They learn from {Path(corpus.train).name}, with {_trees(corpus.train_parser)}."
        )
    if any(outcome.cell.system.spec.backend == "neural" for outcome in outcomes):
        parts.append("The neural model gets only the words: no lemmas, tags or trees.")
    if design.verbatlas:
        parts.append("Frames are those of VerbAtlas (CC BY-NC-SA 4.0), which lacks some rolesets.")
    else:
        parts.append("Each roleset is a frame of its own, since no VerbAtlas was given.")
    return " ".join(parts)


def _trees(parser: str) -> str:
    if parser.lower() == "gold":
        return "gold tags and trees"
    return f"tags and trees that the parser “{Path(parser).name}” finds from the words alone"


def _warnings(outcomes: Sequence[Outcome], design: Design) -> Iterator[str]:
    if outcomes[0].skeleton:
        yield SKELETON_NOTE
    systems = {outcome.cell.system: outcome.refused for outcome in outcomes}
    if given := [system.name for system in systems if system.spec.given_predicates]:
        yield f"{', '.join(given)} {'are' if given[1:] else 'is'} given the gold predicates"
    for system, refused in systems.items():
        if refused:
            yield f"{system.name} refused {refused} of the sentences, which count as missed"
    corpus = outcomes[0].cell.corpus
    pairs = len(design.pairs(corpus)) * len(design.configurations)
    if pairs / (design.resamples_for(corpus) + 1) >= LEVEL:
        yield f"with {pairs:,} pairs, no difference can be significant: name fewer in comparisons"


def _csv(table: pd.DataFrame) -> str:
    texts = {name: table[name].map(inert) for name in table.select_dtypes(exclude="number")}
    text = table.assign(**texts).round(6).to_csv(index=False, lineterminator="\n")
    return f"\ufeff{text}"  # the mark by which Excel knows UTF-8


def _write(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
