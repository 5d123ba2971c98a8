"""A verb with its constructions: the other way round from a construction with its verbs."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from cxg.constructions.construction import Construction, Kind
from cxg.errors import UsageError
from cxg.fcg.tokens import suggestion
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.workbench.constructicon import outline
from cxg.workbench.corpora import Corpus
from cxg.workbench.naming import Namer
from cxg.workbench.portraits import lemma_of, ranked
from cxg.workbench.spelling import lemmas_of


def verb(grammar: Grammar, text: str, corpora: Sequence[Corpus], namer: Namer) -> Record:
    """The senses of a roleset lemma, and what the training corpora and the loaded ones show."""
    known, typed = _senses(grammar), "_".join(text.lower().split())
    for lemma in (text, typed, *lemmas_of(typed)):
        if lemma in known or any(lemma in corpus.concordancer.lemmas for corpus in corpora):
            break
    else:
        raise UsageError(f"the grammar has no sense of {text!r}{suggestion(typed, sorted(known))}")
    senses = known.get(lemma, [])
    linked: dict[Kind, Counter[str]] = {kind: Counter() for kind in Kind}
    for sense in senses:
        for name, weight in grammar.network.neighbours(sense.name).items():
            if other := grammar.inventory.get(name):
                linked[other.kind][name] += weight
    loaded = [corpus.concordancer.names_with(lemma, namer) for corpus in corpora]
    for name in set[str]().union(*loaded) & grammar.inventory.keys():
        linked[grammar.inventory[name].kind][name] += 0  # so that it is listed
    return {
        "lemma": lemma,
        "senses": [outline(grammar, sense) for sense in senses],
        "words": ranked("name", linked[Kind.LEXICAL]),
        "named": ranked("name", linked[Kind.WRITTEN]),
        "constellations": ranked("name", linked[Kind.CONSTELLATION]),
        "corpora": loaded,
    }


@lru_cache(maxsize=2)
def _senses(grammar: Grammar) -> dict[str, list[Construction]]:
    by_lemma: dict[str, list[Construction]] = {}
    for construction in grammar.inventory.values():
        if construction.kind is Kind.SENSE:
            by_lemma.setdefault(lemma_of(construction.name), []).append(construction)
    return by_lemma
