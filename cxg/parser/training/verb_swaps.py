"""Short copies of sentences with other verbs, of the kind that may also be nouns or adjectives.

A treebank opens its imperatives with few verbs, so a parser takes any other first word for a noun.
"Send the report" also becomes "Ship the report", where only the place says that it is a verb. So it
does in a general truth, which has no article to help: "Firms ship reports."
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import lemminflect

from cxg.english.inflection import inflect
from cxg.english.words import lemma
from cxg.frames import Frame, FrameSet, Role
from cxg.parser.training.copies import LONGEST_HEADLINE, headline, joined, rewritten
from cxg.parser.training.corpora import Example
from cxg.sentence import Phrase, Sentence, Tree

TRUTHS = 0.6  # the share of sentences that are first tried as a general truth
LONGEST_HABIT = 8  # words: a longer verb phrase seldom passes for a noun phrase
_PLAIN = {"ARG0", "ARG1"}


class VerbSwaps:
    """The new verbs are those that the corpora show with an ARG0, each in its commonest sense.

    That sense is only a guess, so a copy teaches nothing about senses.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        frames = [(gold, f) for gold, *_ in examples for f in gold if "ARG0" in _core(f)]
        counts = Counter(frame.roleset for _, frame in frames)
        commonest = {name.rpartition(".")[0]: name for name, _ in counts.most_common()[::-1]}
        classes = {word: lemminflect.getAllLemmas(word) for word in sorted(commonest)}
        self.rolesets = [
            commonest[word]
            for word, lemmas in classes.items()
            if word in lemmas.get("VERB", ()) and ("NOUN" in lemmas or "ADJ" in lemmas)
        ]
        self._parsed = [each for each in examples if each.gold.sentence.tree]
        self._doers = sorted({noun for gold, frame in frames for noun in _doers(gold, frame)})

    def __call__(self, example: Example, chance: Random) -> Example | None:
        """A headline, an imperative or a general truth with new verbs, if the sentence allows."""
        if not (example.gold.sentence.tree and self.rolesets):
            return None
        if chance.random() < TRUTHS and (truth := self._truth(example, chance)):
            return truth
        short = chance.choice([headline, _order])(example, chance) or _order(example, chance)
        return short and self._swapped(short, chance)

    def _truth(self, example: Example, chance: Random) -> Example | None:
        """Some plural noun does what the sentence has, and perhaps what another has."""
        if not (self._doers and (first := self._habit(example, chance))):
            return None
        others = (self._habit(each, chance) for each in chance.choices(self._parsed, k=10))
        second = next(filter(None, others), None)
        habits = joined("VP", first, _word("and", "CC"), second) if second else first
        subject = joined("NP", _word(chance.choice(self._doers).capitalize(), "NNS"))
        gold, known, _ = joined("S", subject, habits, _word(".", "."))
        doer = Role("ARG0", gold.sentence.span(0, 1))
        frames = [replace(f, roles=(doer, *f.roles)) if f.guessed else f for f in gold]
        return Example(replace(gold, frames=tuple(frames)), known)

    def _habit(self, example: Example, chance: Random) -> Example | None:
        """A verb phrase in the present tense, with a plural in place of an article and its noun."""
        if not ((order := _order(example, chance)) and (order := self._swapped(order, chance))):
            return None
        gold, tree = order.gold, order.gold.sentence.tree
        assert tree
        swapped = [frame.evoking_token for frame in gold if frame.guessed]
        if swapped != [0] or "VB" in tree.tags[1:] or len(tree.tags) > LONGEST_HABIT:
            return None
        changes, tags = {0: gold.tokens[0].lower()}, {0: "VBP"}
        for label, start, end in tree.phrases:
            if label == "NP" and tree.tags[start] == "DT" and tree.tags[end - 1] in ("NN", "NNS"):
                noun = lemma(gold.tokens[end - 1], tree.tags[end - 1])
                plural = (*lemminflect.getInflection(noun, "NNS"), noun)[0]
                changes |= {start: "", end - 1: plural}
                tags[end - 1] = "NNS"
        changes |= {len(tree.tags) - 1: ""} if tree.tags[-1] == "." else {}
        bare = replace(gold.sentence, tree=Tree(tree.tags, tree.phrases[1:]))
        return rewritten(order._replace(gold=replace(gold, sentence=bare)), changes, tags)

    def _swapped(self, short: Example, chance: Random) -> Example | None:
        gold, tree = short.gold, short.gold.sentence.tree
        assert tree
        inner = {i for p in tree.phrases[1:] if p.label != "VP" for i in range(p.start, p.end)}
        nouns = {(p.start, p.end) for p in tree.phrases if p.label == "NP"}
        frames, changes = [], {}
        for frame in gold:
            place = frame.evoking_token
            if place not in inner and _is_plain(frame, tag := tree.tags[place], nouns):
                frame = replace(frame, roleset=chance.choice(self.rolesets), guessed=True)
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


def _word(word: str, tag: str) -> Example:
    """Of a noun, it is left open whether it evokes a frame."""
    sentence = Sentence.from_tokens([word], tree=Tree((tag,), ()))
    return Example(FrameSet(sentence), () if tag == "NNS" else (0,))


def _doers(gold: FrameSet, frame: Frame) -> list[str]:
    """The plural noun that ends a frame's short ARG0."""
    tags = gold.sentence.tree.tags if gold.sentence.tree else None
    lasts = [r.end - 1 for r in frame.roles if r.label == "ARG0" and r.end - r.start < 4]
    return [gold.tokens[at].lower() for at in lasts if tags and tags[at] == "NNS"]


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
