"""A parser as a labeller by itself, without a grammar: the baseline, and a student's teacher."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cxg.english.words import lemma
from cxg.errors import UsageError
from cxg.frames import Frame, FrameSet, Role
from cxg.parser.bundled import BundledParser
from cxg.parser.heads import RoleScorer
from cxg.parser.lexicon import rolesets_of
from cxg.parser.parsers import is_large_teacher, load_parser, parsed
from cxg.parser.parsing import Parse, Parser, whole_tree
from cxg.parser.teacher.large import LargeTeacher
from cxg.parser.trees import decode
from cxg.sentence import Phrase, Sentence, Span

ROLE_CHANCE = 0.4  # a role is kept above this probability, unless a likelier one is in its way
DOUBT = 0.3  # how much it counts against a role that its span may be no phrase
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
    for given, parses in parsed(parser, framesets, lambda each: each.sentence):
        parses = [_agreeing(parse, given) for parse in parses]
        sentence = replace(given.sentence, tree=whole_tree(parses))
        yield FrameSet(sentence, tuple(f for parse in parses for f in _frames(parse, sentence)))


def _agreeing(parse: Parse, given: FrameSet) -> Parse:
    offset, scorer = parse.offset, parse.vectors
    roles = {(role.start - offset, role.end - offset) for frame in given for role in frame.roles}
    if not (roles and scorer):
        return parse
    return decode(scorer.heads, scorer.fences, scorer.words, offset, roles)._replace(vectors=scorer)


def _frames(parse: Parse, sentence: Sentence) -> Iterator[Frame]:
    scorer, offset, tags = parse.vectors, parse.offset, parse.tree.tags
    assert scorer
    words = sentence.tokens[offset : offset + len(tags)]
    evoking = np.flatnonzero(scorer.evokes > 0).tolist()
    known = [_roleset(scorer, word, words) for word in evoking]
    predicates = []
    for word, roleset in zip(evoking, known, strict=True):
        roleset = roleset or f"{lemma(words[word], tags[word])}.01"
        end = word + 1 + _particles(roleset, words[word + 1 :])
        predicates.append(Phrase(roleset, word, end))
    phrases = {phrase[1:] for phrase in (*parse.tree.phrases, *parse.near_misses)}
    spans = sorted(phrases | {(word, word + 1) for word in range(len(words))})

    def span(phrase: Phrase) -> Span:
        return sentence.span(offset + phrase.start, offset + phrase.end)

    found = _roles(scorer, predicates, spans) if predicates else []
    for predicate, listed, phrases_with_roles in zip(predicates, known, found, strict=True):
        roles = sorted(phrases_with_roles, key=lambda role: role.start)
        own = tuple([Role(role.label, span(role)) for role in roles])
        yield Frame(predicate.label, span(predicate), own, guessed=listed is None)


def _roleset(scorer: RoleScorer, word: int, words: Sequence[str]) -> str | None:
    """The word's best roleset. A phrasal one needs its particle, unless there is no other."""
    every = rolesets_of(words[word], scorer.heads.lexicon)
    present = {other.lower() for other in words}
    names = [name for name in every if present.issuperset(_later_words(name)[:1])] or every
    return names[int(np.argmax(scorer.senses(word, names)))] if names else None


def _later_words(roleset: str) -> list[str]:
    return roleset.rpartition(".")[0].split("_")[1:]


def _particles(roleset: str, following: Sequence[str]) -> int:
    """How many of the following words belong to the predicate, as "up" does in "give up"."""
    later = _later_words(roleset)
    return len(later) if later == [word.lower() for word in following[: len(later)]] else 0


def _roles(
    scorer: RoleScorer, predicates: Sequence[Phrase], spans: Sequence[tuple[int, int]]
) -> list[list[Phrase]]:
    """Each predicate's roles, likeliest first: none overlaps, and no numbered one repeats."""
    starts, ends = np.array(spans).T
    firsts, lasts = np.array([predicate[1:] for predicate in predicates]).T
    owners, rows = np.nonzero((ends <= firsts[:, None]) | (lasts[:, None] <= starts))
    rolesets = [predicates[owner].label for owner in owners.tolist()]
    odds = scorer.roles(firsts[owners], starts[rows], ends[rows], rolesets)
    odds[:, 1:] += DOUBT * scorer.doubts(starts, ends)[rows, None]
    chances = np.exp(odds - odds.max(1, keepdims=True))
    chances = chances[:, 1:] / chances.sum(1, keepdims=True)
    found: list[list[Phrase]] = [[] for _ in predicates]
    for at, column in sorted(np.argwhere(chances > ROLE_CHANCE), key=lambda at: -chances[*at]):
        role, kept = Phrase(scorer.heads.roles[column + 1], *spans[rows[at]]), found[owners[at]]
        overlaps = any(other.start < role.end and role.start < other.end for other in kept)
        repeats = _NUMBERED.fullmatch(role.label) and role.label in [other.label for other in kept]
        if not (overlaps or repeats):
            kept.append(role)
    return found
