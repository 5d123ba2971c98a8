"""What each system learned from: a difference between two may be due to that, and not to them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cxg.corpus import corpus_files
from cxg.evaluation.experiment.design import System
from cxg.files import checksum
from cxg.grammar import storage


class Data(NamedTuple):
    """Training data. It is told apart by content where that is known, and else by its name."""

    name: str
    identity: frozenset[str] | None


UNKNOWN = Data("data that is not on record", None)


def training_data(systems: Iterable[System], train: str | None) -> dict[str, Data]:
    """Each system's, where `train` is what the experiment's own grammars learn from."""
    own = Data(Path(train).name, frozenset([checksum(*corpus_files(train))])) if train else UNKNOWN
    return {system.name: _data(system, own) for system in systems}


def same_data(one: Data, other: Data) -> str:
    """Whether two systems learned from the same: yes, no or unknown."""
    if one.identity is None or other.identity is None:
        return "unknown"
    return "yes" if one.identity == other.identity else "no"


def caveat(data: Mapping[str, Data]) -> str | None:
    """What to say of these systems, unless they are known to have learned from the same."""
    answers = {same_data(data[one], data[other]) for one in data for other in data if one != other}
    if answers <= {"yes"}:
        return None
    groups: dict[Data, list[str]] = {}
    for system, each in data.items():
        groups.setdefault(each, []).append(system)
    learned = "learned" if "no" in answers else "may have learned"
    listed = "; ".join(f"{', '.join(names)} from {each.name}" for each, names in groups.items())
    return f"the systems {learned} from different data, which can decide a comparison: {listed}"


def _data(system: System, own: Data) -> Data:
    if system.constructions or (system.learned_from or "").lower() == "train":
        return own
    if system.learned_from:
        return Data(system.learned_from, frozenset([system.learned_from.lower()]))
    if not system.parses:
        return UNKNOWN
    corpora = storage.load(system.spec.grammar or storage.BUNDLED_GRAMMAR).recipe.get("corpora")
    if not corpora or not all(corpus.get("sha256") for corpus in corpora):
        return UNKNOWN
    checksums = frozenset(corpus["sha256"] for corpus in corpora)
    if checksums == own.identity:
        return own
    names = list(dict.fromkeys((corpus["name"], corpus["sha256"][:8]) for corpus in corpora))
    return Data(" and ".join(f"{name} ({digest})" for name, digest in names), checksums)
