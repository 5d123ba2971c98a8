"""The written constructions applied to frames that come from elsewhere: a corpus, or a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cxg.comprehension.winners import Winners
from cxg.english.derender import derender
from cxg.fcg.constellations import CORE, Shape, shape
from cxg.fcg.stages import Stages
from cxg.fcg.units import InitialStructure
from cxg.frames import Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse


class GivenFrames:
    """Puts a frameset's own frames where the search would have put its winners."""

    def __init__(self, grammar: Grammar) -> None:
        self.stages, self.rolesets = Stages(grammar), grammar.rolesets

    def __call__(self, frameset: FrameSet, parses: Sequence[Parse]) -> Iterator[Winners]:
        """For each parse, its frames once all sets have applied."""
        for parse in parses:
            structure = derender(frameset.tokens, parse)
            winners = Winners(frameset.sentence, structure, self.rolesets)
            winners.applied += self.stages.before(structure)
            for frame in frameset:
                winners.add(replace(frame, constructions=()))
            winners.finish(self.stages)
            yield winners


def shape_in(structure: InitialStructure, frame: Frame) -> Shape | None:
    """A frame's constellation, if each core role is one constituent, apart from the rest."""
    core = [role for role in frame.roles if role.label in CORE]
    units = {role.label: structure.covering(role.start, role.end) for role in core}
    word = structure.word_at(frame.evoking_token)
    roles = [(label, unit) for label, unit in units.items() if unit]
    if not word or len(roles) < len(core) or any(u.start <= word.start < u.end for _, u in roles):
        return None
    return shape(word, roles)
