"""From a sentence's vectors to its tags, its tree and its near misses."""

from collections.abc import Collection

from cxg.parser.chart import best_tree
from cxg.parser.heads import Floats, Heads, RoleScorer
from cxg.parser.parsing import Parse
from cxg.sentence import Phrase, Tree

IN_TREE = 0.4  # a span joins the tree above this probability, unless better ones cross it
NEAR_MISS_ODDS = -3.5

Edges = tuple[int, int]


def decode(
    heads: Heads, fences: Floats, words: Floats, offset: int, roles: Collection[Edges] = ()
) -> Parse:
    """The best parse. It crosses none of the known `roles`, and has those that may be phrases."""
    tags, evokes = heads.tag(words)
    spans = sorted(heads.spans(fences, NEAR_MISS_ODDS), key=lambda s: (s[0], -s[1]))
    if roles:
        spans = [
            (start, end, chance + IN_TREE * (end - start > 1 and (start, end) in roles), chain)
            for start, end, chance, chain in spans
            if not any(start < a < end < b or a < start < b < end for a, b in roles)
        ]
    likely = [span for span in spans if span[2] > IN_TREE]
    gains = [(start, end, chance - IN_TREE) for start, end, chance, _ in likely]
    chosen = dict.fromkeys(likely[index] for index in best_tree(gains))
    phrases = [Phrase(label, s, e) for s, e, _, chain in chosen for label in chain.split()]
    missed = [Phrase(span[3].split()[0], *span[:2]) for span in spans if span not in chosen]
    scorer = RoleScorer(heads, fences, words, evokes)
    return Parse(Tree(tags, tuple(phrases)), offset, None, scorer, tuple(missed))
