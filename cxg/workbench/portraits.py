"""What the corpora showed of a whole-frame construction, and what a written one builds on."""

from collections import Counter
from collections.abc import Mapping

from cxg.constructions.construction import Construction, Kind
from cxg.frames import Record
from cxg.grammar.grammar import Grammar

WHOLE = (Kind.WRITTEN, Kind.CONSTELLATION)


def portrait(grammar: Grammar, construction: Construction) -> Record:
    """Its `verbs` are counted by the lemmas of their rolesets, as a search counts them."""
    linked: dict[Kind, Counter[str]] = {kind: Counter() for kind in Kind}
    links = grammar.network.neighbours(construction.name) if construction.kind in WHOLE else {}
    for name, weight in links.items():
        if other := grammar.inventory.get(name):
            is_sense = other.kind is Kind.SENSE
            linked[other.kind][lemma_of(name) if is_sense else name] += weight
    return {
        "verbs": ranked("lemma", linked[Kind.SENSE]),
        "instances": ranked("name", linked[Kind.CONSTELLATION]),
        "instance_of": ranked("name", linked[Kind.WRITTEN]),
        "builds_on": _sources(grammar, construction),
        "marked": list(construction.sentences),
    }


def lemma_of(roleset: str) -> str:
    """A roleset without its sense number."""
    return roleset.rpartition(".")[0] or roleset


def ranked(key: str, counts: Mapping[str, int]) -> list[Record]:
    """Counts as records, the largest first."""
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [{key: name, "count": count} for name, count in ordered]


def _sources(grammar: Grammar, construction: Construction) -> dict[str, list[str]]:
    """For each feature that it matches on, the other written constructions that give it."""
    conditional = construction.written.conditional if construction.written else ()
    sources: dict[str, dict[str, None]] = {name: {} for each in conditional for name in each.path}
    says = bool(sources) and grammar.sets[construction.set].formulation  # or else comprehends
    for other in grammar.inventory.values() if sources else ():
        if not other.written or grammar.sets[other.set].formulation > says:
            continue
        for given in other.written.contributing:
            if given.path[-1] in sources and other is not construction:
                sources[given.path[-1]][other.name] = None
    return {feature: list(names) for feature, names in sources.items() if names}
