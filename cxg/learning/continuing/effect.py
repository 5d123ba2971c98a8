"""What going on has changed: the frames that it mends, and those that it breaks."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cxg.brackets import Malformed
from cxg.comprehension.engine import Engine
from cxg.corpus.bracketed import NO_FRAME, TOKENS, is_own, read_line, write_line
from cxg.corpus.coverage import Coverage
from cxg.corpus.selection import Selection
from cxg.frames import Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.learning.continuing.alignment import BATCH_TOKENS, Case
from cxg.learning.lessons import Use
from cxg.parser.parsers import batches, parsed
from cxg.parser.parsing import Parser

EXAMPLES = 400  # of a grammar's own, to try

Place = tuple[int, int]  # of a sentence among the cases, and of a word in it
Verdicts = dict[Place, bool]  # for each annotated word that has a frame or is given one


class Effect(NamedTuple):
    """A frame is right if its roleset and all its roles are. One too many is a wrong one."""

    frames: int
    wrong_before: int
    wrong_after: int
    mended: int
    broken: int

    @classmethod
    def of(cls, before: Verdicts, after: Verdicts) -> "Effect":
        """From two grammars' verdicts on the same sentences."""
        was, now = ({at for at, right in each.items() if not right} for each in (before, after))
        return cls(len(before | after), len(was), len(now), len(was - now), len(now - was))

    @property
    def may_be_chance(self) -> bool:
        """Whether a coin would mend as many of the changed frames one time in twenty.

        >>> Effect(90, 9, 5, 5, 1).may_be_chance, Effect(90, 9, 2, 8, 1).may_be_chance
        (True, False)
        """
        from scipy.special import bdtr

        return not self.mended or bool(bdtr(self.broken, self.mended + self.broken, 0.5) > 0.05)


def verdicts(engine: Engine, cases: Iterable[Case], selection: Selection) -> Verdicts:
    """Whether the engine is right about each word of which the annotation speaks."""
    found: Verdicts = {}
    for batch in batches(enumerate(cases), lambda each: len(each[1].gold.tokens), BATCH_TOKENS):
        framesets = engine.comprehend_all([(case.gold.sentence, case.parses) for _, case in batch])
        for (number, (gold, _, use)), frameset in zip(batch, framesets, strict=True):
            right, given = _analyses(gold), _analyses(selection.frames(frameset))
            for word in use.coverage.known(gold) & {*right, *given}:
                found[number, word] = right.get(word) == given.get(word)
    return found


def wrong_lines(cases: Sequence[Case], found: Verdicts) -> Iterator[str]:
    """The right answer in brackets, for each wrong one."""
    for number, word in sorted([place for place, right in found.items() if not right]):
        gold = cases[number].gold
        nothing = Frame(NO_FRAME, gold.sentence.span(word, word + 1), ())
        frame = next((each for each in gold if each.evoking_token == word), nothing)
        yield write_line(gold.sentence, frame, is_own(frame))


def own_examples(grammar: Grammar, cases: Iterable[Case], parser: Parser) -> list[Case]:
    """Sentences that a grammar keeps of its corpora, first those with the cases' predicates."""
    lemmas = {frame.lemma for case in cases for frame in case.gold}
    lines = dict.fromkeys([line for c in grammar.inventory.values() for line in c.sentences])
    golds = []
    for line in lines:
        with suppress(Malformed):  # a grammar's text may give any sentence
            sentence, frame, _ = read_line(TOKENS + line)
            golds.append(FrameSet(sentence, (frame,)))
    golds.sort(key=lambda gold: gold.frames[0].lemma not in lemmas)
    pairs = parsed(parser, islice(golds, EXAMPLES), lambda gold: gold.sentence)
    return [Case(gold, parses, Use(Coverage.LISTED)) for gold, parses in pairs]


def _analyses(frames: Iterable[Frame]) -> dict[int, object]:
    """Each frame by its word. A particle may be written as a role or as part of the predicate."""
    return {
        frame.evoking_token: (
            frame.roleset,
            {(role.label, role.start, role.end) for role in frame.roles if role.label != "C-V"},
        )
        for frame in frames
    }
