"""The experiment file, and the cells that it asks for. docs/experiments.md lists its keys."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from cxg.backends import BackendSpec
from cxg.corpus.selection import Selection
from cxg.errors import UsageError
from cxg.evaluation.experiment.keys import MAX_RESAMPLES, Corpus, ExperimentKeys, SystemKeys
from cxg.evaluation.significance import enough_resamples
from cxg.files import StrPath
from cxg.settings import Mistake, choice, settings

OWN_HEURISTIC = {"whole": "network", "slots": "learned"}


class Configuration(NamedTuple):
    """Which roles and rolesets are learned and scored."""

    roles: str
    exclude: str

    @property
    def exclusion(self) -> str:
        """What is left out, in words."""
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
    learned_from: str | None = None

    @property
    def parses(self) -> bool:
        """Whether it needs the corpus's parses."""
        return self.predictions is None and self.spec.backend == "grammar"


class Cell(NamedTuple):
    """One system on one corpus, in one configuration."""

    corpus: str
    configuration: Configuration
    system: System
    share: float = 1.0  # of the training sentences: less in the learning curve


@dataclass(frozen=True, kw_only=True)
class Design:
    """All that an experiment file asks for."""

    title: str
    corpora: dict[str, Corpus]
    configurations: list[Configuration]
    systems: list[System]
    baseline: str
    comparisons: list[tuple[str, str]] | None = None  # if not every pair
    metric: str = "span"
    curve: list[float] = field(default_factory=lambda: [0.03, 0.1, 0.3])
    seed: int = 0
    resamples: int = 10_000
    verbatlas: str | None = None
    frames: str | None = None

    def systems_on(self, corpus: str) -> list[System]:
        """Those that run on a corpus."""
        return [system for system in self.systems if system.corpus in (None, corpus)]

    def pairs(self, corpus: str) -> list[tuple[str, str]]:
        """The systems that are tested against each other, in every configuration."""
        names = [system.name for system in self.systems_on(corpus)]
        if self.comparisons is None:
            return list(combinations(sorted(names, key=lambda name: name == self.baseline), 2))
        return [pair for pair in self.comparisons if set(pair) <= set(names)]

    def resamples_for(self, corpus: str) -> int:
        """As many as were asked for, or more if the correction for its pairs needs them."""
        needed = enough_resamples(len(self.pairs(corpus)) * len(self.configurations))
        return max(self.resamples, min(needed, MAX_RESAMPLES))

    def cells(self) -> Iterator[Cell]:
        """Each cell to run, with those of the learning curve."""
        for corpus, configuration, system in product(
            self.corpora, self.configurations, self.systems
        ):
            if system.corpus in (None, corpus):
                on_curve = system.constructions and configuration == self.configurations[0]
                for share in [1.0, *self.curve] if on_curve else [1.0]:
                    yield Cell(corpus, configuration, system, share)


def read_design(path: StrPath) -> Design:
    """The design in an experiment file. Its relative paths start from the file's folder."""
    with settings(path, ExperimentKeys) as given:
        systems = _systems(given)
        names = [system.name for system in systems]
        network = next((name for name in names if name in ("network", "whole/network")), names[0])
        if not all(0 < share < 1 for share in given.curve):
            raise Mistake("curve takes shares between 0 and 1, such as [0.1, 0.3]", "curve")
        if not 100 <= given.resamples <= MAX_RESAMPLES:
            raise Mistake(f"resamples must be from 100 to {MAX_RESAMPLES:,}", "resamples")
        baseline = choice(given.baseline or network, names, "baseline")
        return Design(
            title=Path(path).stem if given.title is None else given.title,
            corpora=given.corpora,
            configurations=_configurations(given),
            systems=systems,
            baseline=baseline,
            comparisons=_comparisons(given, systems, baseline),
            **given.model_dump(
                include={"metric", "curve", "seed", "resamples", "verbatlas", "frames"}
            ),
        )


def _comparisons(
    given: ExperimentKeys, systems: list[System], baseline: str
) -> list[tuple[str, str]] | None:
    if given.comparisons is None:
        return None
    corpora = {system.name: system.corpus for system in systems}
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for written in given.comparisons:
        names = [choice(name, list(corpora), "comparisons") for name in written]
        names += [baseline] * (len(names) == 1)
        if len(names) != 2 or names[0] == names[1]:
            cause = 'one system besides the baseline, or two in a list, as in [["a", "b"]]'
            raise Mistake(f"each of comparisons must be {cause}, not {written}", "comparisons")
        if len({corpora[name] for name in names} - {None}) > 1:
            raise Mistake(f"{' and '.join(names)} share no corpus to be compared on", "comparisons")
        pairs.setdefault(frozenset(names), (names[0], names[1]))
    return list(pairs.values())


def _systems(given: ExperimentKeys) -> list[System]:
    corpora = given.corpora
    if not corpora:
        raise Mistake("no corpus: add [corpora.NAME] with its train and test")
    untrained = [name for name, corpus in corpora.items() if corpus.train is None]
    if untrained and {"constructions", "heuristics"} & given.model_fields_set:
        raise Mistake(f"{untrained[0]} needs a train to learn from", untrained[0])
    systems = [] if len(untrained) == len(corpora) else _grid(given)
    if systems and untrained:
        raise Mistake(f"{untrained[0]} needs a train, as the other corpora have", untrained[0])
    systems += [_system(name, table, given) for name, table in given.systems.items()]
    names = Counter(system.name for system in systems)
    if twice := [name for name, count in names.items() if count > 1]:
        raise Mistake(f"two systems are named {twice[0]}", "heuristics")
    for name in corpora:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise Mistake(f"{name!r} will name files: use letters, digits, - and _", name)
        if not any(system.corpus in (None, name) for system in systems):
            raise Mistake(f"nothing to run on {name}: give it a train, or add [systems]", name)
    return systems


def _configurations(given: ExperimentKeys) -> list[Configuration]:
    excluded = [name.strip().lower() for name in given.exclude or [""]]
    excluded = ["" if name in ("nothing", "none") else name for name in excluded]
    try:
        Selection.parse(exclude=excluded)
    except UsageError as error:
        raise Mistake(str(error), "exclude") from None
    return list(dict.fromkeys(Configuration(*pair) for pair in product(given.roles, excluded)))


def _grid(given: ExperimentKeys) -> list[System]:
    kinds = list(dict.fromkeys(given.constructions))
    systems = []
    for kind, heuristic in product(kinds, given.heuristics):
        heuristic = heuristic or OWN_HEURISTIC[kind]
        if kind == "whole" and re.search(r"(?i)(^|,)\s*learned\s*(:|,|$)", heuristic):
            if "slots" not in kinds:
                raise Mistake('the heuristic learned needs constructions = "slots"', "heuristics")
            continue
        name = re.sub(r"[^,]*[/\\]", "", heuristic)  # a file goes by its name alone
        name = f"{kind}/{name}" if len(kinds) > 1 else name
        name = name if ":" in name else name.lower()
        spec = BackendSpec(heuristic=heuristic, given_predicates=given.given_predicates)
        systems.append(System(name, spec, kind))
    return systems


def _system(name: str, given: SystemKeys, whole: ExperimentKeys) -> System:
    corpora = list(whole.corpora)
    options = given.model_dump(exclude={"predictions", "corpus", "learned_from"}, exclude_none=True)
    corpus = given.corpus and choice(given.corpus, corpora, "systems", name, "corpus")
    if given.predictions is not None and options:
        raise Mistake(f"predictions cannot go with {min(options)}", "systems", name)
    if given.predictions is not None and not corpus and len(corpora) > 1:
        raise Mistake(f'say which corpus {name} predicts: corpus = "..."', "systems", name)
    try:
        if whole.given_predicates and given.predictions is None:
            options.setdefault("given_predicates", True)
        spec = BackendSpec(**options)
        return System(name, spec, None, given.predictions, corpus or None, given.learned_from)
    except UsageError as error:
        raise Mistake(str(error).replace("--", ""), "systems", name) from None
