"""Short copies of sentences with other verbs, of the kind that may also be nouns or adjectives.

A treebank opens its imperatives with few verbs, so a parser takes any other first word for a noun.
"Send the report" also becomes "Ship the report", where only the place says that it is a verb.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from random import Random

import lemminflect

from cxg.english.inflection import inflect
from cxg.frames import Frame, FrameSet
from cxg.parser.training.copies import LONGEST_HEADLINE, headline, rewritten
from cxg.parser.training.corpora import Example
from cxg.sentence import Phrase, Tree

_PLAIN = {"ARG0", "ARG1"}


class VerbSwaps:
    """The new verbs are those that the corpora show with an ARG0, each in its commonest sense."""

    def __init__(self, golds: Iterable[FrameSet]) -> None:
        counts = Counter(f.roleset for gold in golds for f in gold if "ARG0" in _core(f))
        commonest = {name.rpartition(".")[0]: name for name, _ in counts.most_common()[::-1]}
        classes = {word: lemminflect.getAllLemmas(word) for word in sorted(commonest)}
        self.rolesets = [
            commonest[word]
            for word, lemmas in classes.items()
            if word in lemmas.get("VERB", ()) and ("NOUN" in lemmas or "ADJ" in lemmas)
        ]

    def __call__(self, example: Example, chance: Random) -> Example | None:
        """A headline or an imperative with new verbs, if the sentence allows one."""
        if not (example.gold.sentence.tree and self.rolesets):
            return None
        short = chance.choice([headline, _order])(example, chance) or _order(example, chance)
        if not short:
            return None
        gold, tree = short.gold, short.gold.sentence.tree
        assert tree
        inner = {i for p in tree.phrases[1:] if p.label != "VP" for i in range(p.start, p.end)}
        nouns = {(p.start, p.end) for p in tree.phrases if p.label == "NP"}
        frames, changes = [], {}
        for frame in gold:
            place = frame.evoking_token
            if place not in inner and _is_plain(frame, tag := tree.tags[place], nouns):
                frame = replace(frame, roleset=chance.choice(self.rolesets))
                changes[place] = _cased_as(gold.tokens[place], inflect(frame.lemma, tag))
            frames.append(frame)
        swapped = short._replace(gold=replace(gold, frames=tuple(frames)))
        return rewritten(swapped, changes) if changes else None


def _order(example: Example, chance: Random) -> Example | None:
    """A short verb phrase in the base form, such as follows "to" or "will", as an imperative."""
    gold, tree = example.gold, example.gold.sentence.tree
    assert tree
    bare = [p for p in tree.phrases if p.label == "VP" and tree.tags[p.start] == "VB"]
    if not (bare := [p for p in bare if 1 < p.end - p.start < LONGEST_HEADLINE]):
        return None
    _, start, end = max(chance.choices(bare, k=2), key=lambda p: p.end - p.start)
    inside = [p for p in tree.phrases if start <= p.start and p.end <= end]
    inside = [p for p in inside if p.label == "VP" or p[1:] != (start, end)]
    pruned = Tree(tree.tags, (Phrase("S", 0, len(tree.tags)), *inside))
    frames = [
        replace(f, roles=tuple(r for r in f.roles if start <= r.start and r.end <= end))
        for f in gold
    ]
    gold = replace(gold, sentence=replace(gold.sentence, tree=pruned), frames=tuple(frames))
    last = len(tree.tags) - (tree.tags[-1] == ".")
    changes = dict.fromkeys([*range(start), *range(end, last)], "")
    return rewritten(example._replace(gold=gold), changes | {start: gold.tokens[start].title()})


def _core(frame: Frame) -> set[str]:
    return {role.label for role in frame.roles if "ARGM" not in role.label}


def _is_plain(frame: Frame, tag: str, nouns: set[tuple[int, int]]) -> bool:
    """Whether another verb could stand there with the same roles."""
    is_light = frame.lemma in ("be", "have", "do", "get") or frame.roleset.endswith(".LV")
    if is_light or not tag.startswith("VB") or "_" in frame.lemma:
        return False
    things = [role for role in frame.roles if role.label == "ARG1"]
    objects = [r for r in things if (r.start, r.end) in nouns and r.start >= frame.predicate.end]
    return _core(frame) <= _PLAIN and (tag == "VBN" or things == objects)


def _cased_as(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model[0].isupper() else word
