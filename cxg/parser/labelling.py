"""A parser as a labeller by itself, without a grammar: the baseline, and a student's teacher."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path

import numpy as np

from cxg.english.words import lemma
from cxg.errors import UsageError
from cxg.frames import Frame, FrameSet, Role
from cxg.parser.bundled import BundledParser
from cxg.parser.chances import SLIGHT, Chances
from cxg.parser.heads import Floats, RoleScorer
from cxg.parser.lexicon import rolesets_of
from cxg.parser.parsers import is_large_teacher, load_parser, parsed
from cxg.parser.parsing import Parse, Parser, whole_tree
from cxg.parser.teacher.large import LargeTeacher
from cxg.parser.trees import decode
from cxg.sentence import Phrase, Sentence, Span

ROLE_CHANCE = 0.4  # a role is kept above this probability, unless a likelier one is in its way
DOUBT = 0.3  # how much it counts against a role that its span may be no phrase
SOFTENING = 4.5  # divides the scores of senses, so that a student also learns how the losers rank
_NUMBERED = re.compile(r"ARG\d")


def load_labeller(name: str) -> Parser:
    """A parser that knows each word's rolesets."""
    parser = LargeTeacher(Path(name)) if is_large_teacher(Path(name)) else load_parser(name)
    if not (isinstance(parser, BundledParser | LargeTeacher) and parser.heads.lexicon):
        raise UsageError(
            f"the parser {name} cannot label by itself, since it has no list of each word's"
            " rolesets: give one that this cxg trained on frames"
        )
    return parser


def label(parser: Parser, framesets: Iterable[FrameSet]) -> Iterator[FrameSet]:
    """Each sentence with the parser's tree and frames.

    The tree is made to agree with the roles that a frameset has. Without any, only words are read.
    """
    return (labelled for labelled, _ in label_with_chances(parser, framesets))


def label_with_chances(
    parser: Parser, framesets: Iterable[FrameSet]
) -> Iterator[tuple[FrameSet, Chances]]:
    """The same, and how likely the parser found what it was not sure of."""
    for given, parses in parsed(parser, framesets, lambda each: each.sentence):
        parses = [_agreeing(parse, given) for parse in parses]
        sentence = replace(given.sentence, tree=whole_tree(parses))
        found = [_frames(parse, sentence) for parse in parses]
        frames = tuple([frame for own, _ in found for frame in own])
        yield FrameSet(sentence, frames), reduce(or_, (own for _, own in found), Chances())


def _agreeing(parse: Parse, given: FrameSet) -> Parse:
    offset, scorer = parse.offset, parse.vectors
    roles = {(role.start - offset, role.end - offset) for frame in given for role in frame.roles}
    if not (roles and scorer):
        return parse
    return decode(scorer.heads, scorer.fences, scorer.words, offset, roles)._replace(vectors=scorer)


def _frames(parse: Parse, sentence: Sentence) -> tuple[list[Frame], Chances]:
    scorer, offset, tags = parse.vectors, parse.offset, parse.tree.tags
    assert scorer
    words = sentence.tokens[offset : offset + len(tags)]
    senses = {at: _senses(scorer, at, words) for at in np.flatnonzero(scorer.evokes > 0).tolist()}
    predicates = []
    for word, own in senses.items():
        roleset = max(own, key=own.__getitem__, default=f"{lemma(words[word], tags[word])}.01")
        end = word + 1 + _particles(roleset, words[word + 1 :])
        predicates.append(Phrase(roleset, word, end))
    phrases = sorted({phrase[1:] for phrase in (*parse.tree.phrases, *parse.near_misses)})
    spans = sorted({*phrases, *((word, word + 1) for word in range(len(words)))})
    roles = _roles(scorer, predicates, spans) if predicates else []

    def span(phrase: Phrase) -> Span:
        return sentence.span(offset + phrase.start, offset + phrase.end)

    frames = []
    for predicate in predicates:
        chosen = _chosen([(role, chance) for at, role, chance in roles if at == predicate.start])
        found = tuple([Role(role.label, span(role)) for role in chosen])
        guessed = not senses[predicate.start]
        frames.append(Frame(predicate.label, span(predicate), found, guessed=guessed))
    starts, ends = np.array(phrases, np.intp).reshape(-1, 2).T
    odds, _ = scorer.heads.constituency(scorer.fences, starts, ends, few=True)
    return frames, Chances(
        [(offset + phrases[at][0], offset + phrases[at][1], p) for at, p in _unsure(odds)],
        [(offset + at, p) for at, p in _unsure(scorer.evokes)],
        [(offset + at, *sense) for at in senses if senses[at] for sense in _softened(senses[at])],
        [
            (offset + at, offset + role.start, offset + role.end, role.label, round(p, 2))
            for at, role, p in roles
            if p < 1 - SLIGHT
        ],
    )


def _unsure(odds: Floats) -> list[tuple[int, float]]:
    """The places whose log-odds leave some doubt, and their probabilities."""
    chances = enumerate((1 / (1 + np.exp(-odds.clip(-30, 30)))).tolist())
    return [(at, round(p, 2)) for at, p in chances if SLIGHT < p < 1 - SLIGHT]


def _softened(scores: Mapping[str, float]) -> list[tuple[str, float]]:
    """The chances of a word's senses, if it has several. A rare one's slight chance tells much."""
    odds = np.exp((np.array([*scores.values()]) - max(scores.values())) / SOFTENING)
    chances = zip(scores, (odds / odds.sum()).round(3).tolist(), strict=True)
    likely = [(name, p) for name, p in chances if p]
    return likely if likely[1:] else []


def _senses(scorer: RoleScorer, word: int, words: Sequence[str]) -> dict[str, float]:
    """The scores of a word's rolesets. A phrasal one needs its particle, if there are others."""
    every = rolesets_of(words[word], scorer.heads.lexicon)
    present = {other.lower() for other in words}
    names = [name for name in every if present.issuperset(_later_words(name)[:1])] or every
    scores = scorer.senses(word, names) if names[1:] else [0.0] * len(names)
    return dict(zip(names, map(float, scores), strict=True))


def _later_words(roleset: str) -> list[str]:
    return roleset.rpartition(".")[0].split("_")[1:]


def _particles(roleset: str, following: Sequence[str]) -> int:
    """How many of the following words belong to the predicate, as "up" does in "give up"."""
    later = _later_words(roleset)
    return len(later) if later == [word.lower() for word in following[: len(later)]] else 0


def _roles(
    scorer: RoleScorer, predicates: Sequence[Phrase], spans: Sequence[tuple[int, int]]
) -> list[tuple[int, Phrase, float]]:
    """The roles that have a chance: each with its predicate's first word, and its probability."""
    starts, ends = np.array(spans).T
    firsts, lasts = np.array([predicate[1:] for predicate in predicates]).T
    owners, rows = np.nonzero((ends <= firsts[:, None]) | (lasts[:, None] <= starts))
    rolesets = [predicates[owner].label for owner in owners.tolist()]
    odds = scorer.roles(firsts[owners], starts[rows], ends[rows], rolesets)
    odds[:, 1:] += DOUBT * scorer.doubts(starts, ends)[rows, None]
    chances = np.exp(odds - odds.max(1, keepdims=True))
    chances = chances[:, 1:] / chances.sum(1, keepdims=True)
    labels = scorer.heads.roles[1:]
    return [
        (int(firsts[owners[at]]), Phrase(labels[own], *spans[rows[at]]), float(chances[at, own]))
        for at, own in np.argwhere(chances > SLIGHT).tolist()
    ]


def _chosen(roles: Iterable[tuple[Phrase, float]]) -> list[Phrase]:
    """A predicate's likeliest roles, in order: none overlaps, and no numbered one repeats."""
    kept: list[Phrase] = []
    for role, chance in sorted(roles, key=lambda each: -each[1]):
        overlaps = any(other.start < role.end and role.start < other.end for other in kept)
        repeats = _NUMBERED.fullmatch(role.label) and role.label in [other.label for other in kept]
        if chance > ROLE_CHANCE and not (overlaps or repeats):
            kept.append(role)
    return sorted(kept, key=lambda role: role.start)
