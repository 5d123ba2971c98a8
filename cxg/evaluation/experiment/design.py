"""The experiment file, and the cells that it asks for. docs/experiments.md lists its keys."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from cxg.backends import BackendSpec
from cxg.corpus.selection import Selection
from cxg.errors import InputError, UsageError
from cxg.evaluation.experiment.keys import (
    CORPUS_KEYS,
    SYSTEM_KEYS,
    TOP_KEYS,
    Mistake,
    checked,
    choice,
    expanded,
    find_line,
    strings,
)
from cxg.evaluation.metrics import METRICS
from cxg.files import StrPath, read_lines

OWN_HEURISTIC = {"whole": "network", "slots": "learned"}
MAX_RESAMPLES = 1_000_000


class Corpus(NamedTuple):
    test: str
    train: str | None = None
    parser: str = "bundled"
    train_parser: str = "gold"
    sample: int | None = None


class Configuration(NamedTuple):
    roles: str
    exclude: str

    @property
    def exclusion(self) -> str:
        return f"{self.exclude} excluded" if self.exclude else "all rolesets"

    def __str__(self) -> str:
        return f"{self.roles} roles, {self.exclusion}"


class System(NamedTuple):
    """A heuristic for the grammar that a cell learns, a ready backend, or a file."""

    name: str
    spec: BackendSpec
    constructions: str | None = None
    predictions: str | None = None
    corpus: str | None = None

    @property
    def parses(self) -> bool:
        return self.predictions is None and self.spec.backend == "grammar"


class Cell(NamedTuple):
    corpus: str
    configuration: Configuration
    system: System
    share: float = 1.0  # of the training sentences: less in the learning curve


@dataclass(frozen=True, kw_only=True)
class Design:
    title: str
    corpora: dict[str, Corpus]
    configurations: list[Configuration]
    systems: list[System]
    baseline: str
    metric: str = "span"
    curve: list[float] = field(default_factory=lambda: [0.03, 0.1, 0.3])
    seed: int = 0
    resamples: int = 10_000
    verbatlas: str | None = None
    frames: str | None = None

    def cells(self) -> Iterator[Cell]:
        for corpus, configuration, system in product(
            self.corpora, self.configurations, self.systems
        ):
            if system.corpus in (None, corpus):
                on_curve = system.constructions and configuration == self.configurations[0]
                for share in [1.0, *self.curve] if on_curve else [1.0]:
                    yield Cell(corpus, configuration, system, share)


def read_design(path: StrPath) -> Design:
    lines = [line for _, line in read_lines(path)]
    try:
        return _design(checked(tomllib.loads("".join(lines)), TOP_KEYS), Path(path).stem)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not TOML: {error}", path) from error
    except Mistake as mistake:
        cause, *trail = mistake.args
        raise InputError(cause, path, find_line(lines, trail)) from None


def _design(given: dict[str, Any], title: str) -> Design:
    corpora = {name: _corpus(name, table) for name, table in given.pop("corpora", {}).items()}
    if not corpora:
        raise Mistake("no corpus: add [corpora.NAME] with its train and test")
    untrained = [name for name, corpus in corpora.items() if corpus.train is None]
    if untrained and {"constructions", "heuristics"} & set(given):
        raise Mistake(f"{untrained[0]} needs a train to learn from", untrained[0])
    systems = [] if len(untrained) == len(corpora) else _grid(given)
    if systems and untrained:
        raise Mistake(f"{untrained[0]} needs a train, as the other corpora have", untrained[0])
    systems += [_system(name, table, corpora) for name, table in given.pop("systems", {}).items()]
    names = [system.name for system in systems]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise Mistake(f"two systems are named {twice[0]}", "heuristics")
    for name in corpora:
        if not any(system.corpus in (None, name) for system in systems):
            raise Mistake(f"nothing to run on {name}: give it a train, or add [systems]", name)

    network = next((name for name in names if name in ("network", "whole/network")), names[0])
    given["baseline"] = choice(given.get("baseline", network), names, "baseline")
    given["metric"] = choice(given.get("metric", "span"), [*METRICS, "conll09"], "metric")
    if not all(type(share) is float and 0 < share < 1 for share in given.get("curve", [])):
        raise Mistake("curve takes shares between 0 and 1, such as [0.1, 0.3]", "curve")
    if given.get("seed", 0) < 0:
        raise Mistake("seed cannot be negative", "seed")
    if not 100 <= given.get("resamples", 100) <= MAX_RESAMPLES:
        raise Mistake(f"resamples must be from 100 to {MAX_RESAMPLES:,}", "resamples")
    configurations = _configurations(given)
    given.setdefault("title", title)
    return Design(corpora=corpora, configurations=configurations, systems=systems, **given)


def _corpus(name: str, given: Any) -> Corpus:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise Mistake(f"{name!r} will name files: use letters, digits, - and _", name)
    table = checked(given, CORPUS_KEYS, "corpora", name)
    if "test" not in table:
        raise Mistake(f"{name} needs a test, the corpus to score on", name)
    if table.get("sample", 1) < 1:
        raise Mistake("sample must be at least 1", name, "sample")
    return Corpus(**table)


def _configurations(given: dict[str, Any]) -> list[Configuration]:
    roles = [choice(name, ["core", "all"], "roles") for name in strings(given, "roles", "all")]
    excluded = [name.lower() for name in strings(given, "exclude", "")]
    excluded = ["" if name in ("nothing", "none") else name for name in excluded]
    try:
        Selection.parse(exclude=excluded)
    except UsageError as error:
        raise Mistake(str(error), "exclude") from None
    return list(dict.fromkeys(Configuration(*pair) for pair in product(roles, excluded)))


def _grid(given: dict[str, Any]) -> list[System]:
    kinds = strings(given, "constructions", "whole")
    kinds = list(dict.fromkeys(choice(k, list(OWN_HEURISTIC), "constructions") for k in kinds))
    heuristics = strings(given, "heuristics", "")
    systems = []
    for kind, heuristic in product(kinds, heuristics):
        heuristic = expanded(heuristic, "heuristics") or OWN_HEURISTIC[kind]
        if kind == "whole" and re.search(r"(?i)(^|,)\s*learned\s*(:|,|$)", heuristic):
            if "slots" not in kinds:
                raise Mistake('the heuristic learned needs constructions = "slots"', "heuristics")
            continue
        name = re.sub(r"[^,]*[/\\]", "", heuristic)  # a file goes by its name alone
        name = f"{kind}/{name}" if len(kinds) > 1 else name
        name = name if ":" in name else name.lower()
        systems.append(System(name, BackendSpec(heuristic=heuristic), kind))
    return systems


def _system(name: str, given: Any, corpora: dict[str, Corpus]) -> System:
    table = checked(given, SYSTEM_KEYS, "systems", name)
    predictions, corpus = table.pop("predictions", None), table.pop("corpus", None)
    if corpus is not None:
        corpus = choice(corpus, list(corpora), "systems", name, "corpus")
    if predictions is not None and table:
        raise Mistake(f"predictions cannot go with {min(table)}", "systems", name)
    if predictions is not None and corpus is None and len(corpora) > 1:
        raise Mistake(f'say which corpus {name} predicts: corpus = "..."', "systems", name)
    if "heuristic" in table:
        table["heuristic"] = expanded(table["heuristic"], "systems", name)
    try:
        return System(name, BackendSpec(**table), None, predictions, corpus)
    except UsageError as error:
        raise Mistake(str(error).replace("--", ""), "systems", name) from None
