"""Copies of annotated sentences in the ways that people also write them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile
from random import Random

import lemminflect

from cxg.english.words import lemma, plain
from cxg.frames import Frame, FrameSet
from cxg.parser.training.corpora import Example
from cxg.sentence import Phrase, Sentence, Span, Tree

MARGIN = 3  # words, at most, that a cropped sentence keeps on each side of its frames
LONGEST_HEADLINE = 14  # words
_FINITE = ("VBD", "VBP", "VBZ")


def rewritten(
    example: Example, changes: Mapping[int, str], retagged: Mapping[int, str] | None = None
) -> Example:
    """With some words and tags replaced. An empty word goes, as does what it leaves empty."""
    gold, tree = example.gold, example.gold.sentence.tree
    words = [changes.get(i, word) for i, word in enumerate(gold.tokens)]
    new = list(accumulate(map(bool, words), initial=0))
    if tree:
        phrases = [Phrase(label, new[s], new[e]) for label, s, e in tree.phrases if new[s] < new[e]]
        tags = [(retagged or {}).get(i, tag) for i, tag in enumerate(tree.tags) if words[i]]
        tree = Tree(tuple(tags), tuple(dict.fromkeys(phrases)))
    sentence = Sentence.from_tokens([word for word in words if word], gold.id, tree)

    frames = [_moved(f, sentence, new) for f in gold if words[f.evoking_token]]
    known = frozenset(new[i] for i in example.known if words[i])
    return Example(replace(gold, sentence=sentence, frames=tuple(frames)), known)


def joined(label: str, *parts: Example) -> Example:
    """Examples with trees, one after the other, as one phrase."""
    words = [word for part in parts for word in part.gold.tokens]
    sentence, start = Sentence.from_tokens(words), 0
    tags, phrases = list[str](), [Phrase(label, 0, len(words))]
    frames, known = list[Frame](), list[int]()
    for gold, own, _ in parts:
        tree, new = gold.sentence.tree, range(start, len(words) + 1)
        assert tree
        tags += tree.tags
        phrases += [Phrase(name, new[s], new[e]) for name, s, e in tree.phrases]
        frames += [_moved(frame, sentence, new) for frame in gold]
        known += [new[place] for place in own]
        start += len(gold.tokens)
    sentence = replace(sentence, tree=Tree(tuple(tags), tuple(phrases)))
    return Example(FrameSet(sentence, tuple(frames)), frozenset(known))


def cropped(example: Example, chance: Random) -> Example:
    """A sentence without a tree, less the words far from its frames, which teach nothing."""
    spans = [s for f in example.gold for s in (f.predicate, *(role.span for role in f.roles))]
    if example.gold.sentence.tree or not spans:
        return example
    start = min(span.start for span in spans) - chance.randint(1, MARGIN)
    end = max(span.end for span in spans) + chance.randint(1, MARGIN)
    outside = [i for i in range(len(example.gold.tokens)) if not start <= i < end]
    return rewritten(example, dict.fromkeys(outside, ""))


def recased(example: Example, chance: Random) -> Example:
    """In lower case, title case or capitals."""
    change = chance.choice([str.lower, str.lower, _title, str.upper])
    words = {i: change(plain(word)) or word for i, word in enumerate(example.gold.tokens)}
    return rewritten(example, words)._replace(chances=example.chances)


def reworded(example: Example, chance: Random) -> Example:
    """As a headline or as an imperative, if the sentence allows either."""
    ways = [headline, headline, imperative]
    chance.shuffle(ways)
    return next(filter(None, (way(example, chance) for way in ways)), example)


def imperative(example: Example, chance: Random) -> Example | None:
    """The main clause from its verb on, as "Ship orders" is of "She ships orders"."""
    clause = _main_clause(example)
    if not clause:
        return None
    subject, frames = clause
    if not all(
        any(r.label == "ARG0" and r.start == subject.start for r in f.roles) for f in frames
    ):
        return None
    gold, verbs = example.gold, [frame.evoking_token for frame in frames]
    assert gold.sentence.tree
    changes = {verb: lemma(gold.tokens[verb], gold.sentence.tree.tags[verb]) for verb in verbs}
    changes |= {verbs[0]: _title(changes[verbs[0]])} | dict.fromkeys(range(verbs[0]), "")
    return rewritten(example, changes, dict.fromkeys(verbs, "VB"))


def headline(example: Example, chance: Random) -> Example | None:
    """Short, in the present tense, without articles and full stop, and perhaps re-cased."""
    clause = _main_clause(example)
    if not clause:
        return None
    (subject, frames), words, tree = clause, example.gold.tokens, example.gold.sentence.tree
    assert tree
    dropped = {i for i, word in enumerate(words) if word.lower() in ("a", "an", "the", ".")}
    dropped.update(range(subject.start))
    for role in (role for frame in frames for role in frame.roles):
        if role.label.startswith("ARGM") and chance.random() < 0.7:
            dropped.update(range(role.start - (words[role.start - 1] == ","), role.end))
    nouns = takewhile(lambda tag: tag not in ("IN", ","), tree.tags[subject.start : subject.end])
    last_noun = [tag for tag in nouns if tag.startswith("NN")][-1:]
    verbs = [frame.evoking_token for frame in frames]
    if not last_noun or dropped.intersection(verbs) or len(words) - len(dropped) > LONGEST_HEADLINE:
        return None
    tag = "VBP" if last_noun[0].endswith("S") else "VBZ"
    past = [verb for verb in verbs if tree.tags[verb] == "VBD"]
    changes = dict.fromkeys(dropped, "")
    for verb in past:
        base = lemma(words[verb], "VBD")
        changes[verb] = (
            "are"
            if (base, tag) == ("be", "VBP")
            else (*lemminflect.getInflection(base, tag), base)[0]
        )
    for frame in frames:
        if frame.roleset == "be.03":  # "Bridge damaged by storm"
            changes[frame.evoking_token] = ""
    short = rewritten(example, changes, dict.fromkeys(past, tag))
    return recased(short, chance) if chance.random() < 0.7 else short


def _moved(frame: Frame, sentence: Sentence, new: Sequence[int]) -> Frame:
    """The frame in another sentence. `new` has the place there of each place in its own."""

    def moved(span: Span) -> Span:
        return sentence.span(new[span.start], new[span.end])

    roles = [replace(r, span=moved(r.span)) for r in frame.roles if new[r.start] < new[r.end]]
    head = new[frame.evoking_token]
    return Frame(frame.roleset, moved(frame.predicate), tuple(roles), head, frame.guessed)


def _main_clause(example: Example) -> tuple[Phrase, list[Frame]] | None:
    """A statement's subject and the frames of its finite verbs, of which one follows it at once."""
    gold, tree = example.gold, example.gold.sentence.tree
    if not tree or tree.phrases[:1] != (Phrase("S", 0, len(gold.tokens)),):
        return None
    below = tree.phrases[1:]
    children = [p for i, p in enumerate(below) if all(q.end <= p.start for q in below[:i])]
    pairs = [(a, b) for a, b in pairwise(children) if (a.label, b.label) == ("NP", "VP")]
    if not pairs:
        return None
    subject, predicate = pairs[0]
    inner = {i for p in below if p.label != "VP" for i in range(p.start, p.end)}
    frames = [
        f for f in gold if f.evoking_token not in inner and tree.tags[f.evoking_token] in _FINITE
    ]
    return (subject, frames) if frames and frames[0].evoking_token == predicate.start else None


def _title(word: str) -> str:
    return word if word == "n't" else word[:1].upper() + word[1:]
