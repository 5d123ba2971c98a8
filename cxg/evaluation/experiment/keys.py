"""The keys of an experiment file, and the values that each may have."""

from typing import Annotated

from pydantic import Field

from cxg.evaluation.metrics import METRICS
from cxg.settings import Expanded, Listed, Table, one_of

MAX_RESAMPLES = 1_000_000

_SOME = Field(min_length=1)


class Corpus(Table):
    """A `[corpora.NAME]`: what to learn from and to score on, and whose trees to use."""

    test: Expanded
    train: Expanded | None = None
    parser: Expanded = "bundled"
    train_parser: Expanded = "gold"
    sample: Annotated[int, Field(ge=1)] | None = None


class SystemKeys(Table):
    """A line of `[systems]`: a file of predictions, or the options of a backend."""

    predictions: Expanded | None = None
    corpus: str | None = None
    learned_from: str | None = None
    backend: str | None = None
    grammar: Expanded | None = None
    patch: Annotated[list[Expanded], Listed] | None = None
    heuristic: Expanded | None = None
    model: Expanded | None = None
    inventory: str | None = None
    encoder: Expanded | None = None
    device: str | None = None
    given_predicates: bool | None = None


class ExperimentKeys(Table):
    """The whole file."""

    constructions: Annotated[list[Annotated[str, one_of("whole", "slots")]], _SOME, Listed] = [
        "whole"
    ]
    roles: Annotated[list[Annotated[str, one_of("core", "all")]], _SOME, Listed] = ["all"]
    exclude: Annotated[list[str], Listed] = []
    heuristics: Annotated[list[Expanded], _SOME, Listed] = [""]
    given_predicates: bool = False
    title: str | None = None
    metric: Annotated[str, one_of(*METRICS, "conll09")] = "span"
    baseline: str | None = None
    comparisons: Annotated[list[Annotated[list[str], Listed]], _SOME, Listed] | None = None
    verbatlas: Expanded | None = None
    frames: Expanded | None = None
    curve: list[float] = [0.03, 0.1, 0.3]
    seed: Annotated[int, Field(ge=0)] = 0
    resamples: int = 10_000
    corpora: dict[str, Corpus] = {}
    systems: dict[str, SystemKeys] = {}
