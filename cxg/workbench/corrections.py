"""What the page needs to correct a frame: senses to pick from, the example, and its effect."""

from collections.abc import Sequence
from itertools import count, pairwise

from cxg.constructions.construction import GUESSED_LEMMA, Kind
from cxg.corpus.bracketed import write_line
from cxg.errors import UsageError
from cxg.frames import Frame, Record, Role
from cxg.grammar.grammar import Grammar
from cxg.sentence import Sentence
from cxg.workbench.constructicon import find
from cxg.workbench.corpora import NOT_GOLD, Corpus
from cxg.workbench.diff import BETTER, NEITHER, WORSE, CorpusDiff
from cxg.workbench.names import readings

Labelled = tuple[str, int, int]  # a label or a roleset, and its tokens


def senses(grammar: Grammar, word: str, lemma: str, query: str) -> Record:
    """Those of a word under any class and with any particle, or else those that a query finds."""
    inventory, lemma = grammar.inventory, (lemma or word).lower()
    if query.strip():
        found = [c for c in find(grammar, query, Kind.SENSE) if c.roleset]
    else:
        words = [*readings(grammar, lemma), *readings(grammar, word)] if lemma else []
        phrasal = tuple([f"{name.partition('(')[0]}_" for name in words])
        words += [name for name in inventory if name.startswith(phrasal)]
        lexical = [inventory[name] for name in words if inventory[name].kind is Kind.LEXICAL]
        links = [grammar.network.neighbours(c.category or "") for c in lexical]
        names = [name for each in links for name in sorted(each, key=lambda name: -each[name])]
        found = [inventory[name] for name in names if name in inventory]
    rolesets = [c.roleset for c in found if c.roleset and c.roleset[0] != GUESSED_LEMMA]
    taken = {c.roleset for c in inventory.values()} | grammar.rolesets.keys()
    digits = 1 if f"{GUESSED_LEMMA}.1" in taken else 2
    new = next(name for sense in count(1) if (name := f"{lemma}.{sense:0{digits}}") not in taken)
    new = lemma if GUESSED_LEMMA in taken else new  # its corpus has no sense numbers
    return {"rolesets": list(dict.fromkeys(rolesets)), "new": new}


def example(sentence: Sentence, predicate: Labelled, roles: Sequence[Labelled]) -> str:
    """The line that `cxg teach` would be given."""
    spans = sorted((start, end) for _, start, end in [predicate, *roles])
    if any(not 0 <= start < end <= len(sentence.tokens) for start, end in spans):
        raise UsageError(f"a span must hold some of the sentence's {len(sentence.tokens)} words")
    if any(later[0] < earlier[1] for earlier, later in pairwise(spans)):
        raise UsageError("a word can be in only one role of a frame, or in its predicate")
    given = tuple([Role(label, sentence.span(start, end)) for label, start, end in roles])
    frame = Frame(predicate[0], sentence.span(*predicate[1:]), given)
    return write_line(sentence, frame, own=bool(sentence.dependencies))


def effect(diff: CorpusDiff, corpus: Corpus, page: slice) -> Record:
    """How many sentences changed in each way, and a page of them, the worse ones first."""
    verdicts = WORSE, BETTER, NEITHER
    changed = sorted(diff.changed, key=lambda each: verdicts.index(each.verdict))
    return {
        **{verdict: diff.count(verdict) for verdict in verdicts},
        "changed": [each.to_record() | corpus.located(each.gold) for each in changed[page]],
        "warning": NOT_GOLD if corpus.is_output else None,
    }
