"""The written constructions applied to frames that come from elsewhere: a corpus, or a model."""

from collections.abc import Iterator, Sequence

from cxg.comprehension.derender import Derenderer
from cxg.comprehension.framing import Framing
from cxg.constructions.construction import Shape, name_of, shape
from cxg.constructions.forms import smallest_form
from cxg.fcg.units import InitialStructure
from cxg.frames import CORE, Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse


class GivenFrames:
    """Puts a frameset's own frames where the search would have merged its winners."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.derenderer = grammar, Derenderer(grammar)

    def __call__(self, frameset: FrameSet, parses: Sequence[Parse]) -> Iterator[Framing]:
        """For each parse, its frames once all sets have applied."""
        derenderer = self.derenderer
        for parse in parses:
            structure = derenderer.units(frameset.tokens, parse._replace(near_misses=()))
            framing = Framing(frameset.sentence, structure, self.grammar)
            framing.applied += derenderer.finish(structure) + derenderer.prepare(structure)
            for frame in frameset:
                framing.give(frame)
            framing.finish(derenderer.stages)
            yield framing


def shape_in(structure: InitialStructure, frame: Frame) -> Shape | None:
    """A frame's constellation, if each core role is one constituent, apart from the rest."""
    core = [role for role in frame.roles if role.label in CORE]
    units = {role.label: structure.covering(role.start, role.end) for role in core}
    word = structure.word_at(frame.evoking_token)
    roles = [(label, unit) for label, unit in units.items() if unit]
    if not word or len(roles) < len(core) or any(u.start <= word.start < u.end for _, u in roles):
        return None
    return shape(word, roles)


def shape_by_slots(structure: InitialStructure, frame: Frame, grammar: Grammar) -> Shape | None:
    """The same in a dependency tree, where a role is core if the slot that gives it says so."""
    word, core = structure.words[frame.evoking_token], []
    for role in frame.roles:
        if (unit := structure.covering(role.start, role.end, word)) and unit is not word:
            form, (place,) = smallest_form(word, {unit: ()})
            slot = grammar.inventory.get(name_of(form, ((place, role.label),)))
            core += [(role.label, unit)] if slot and slot.is_core(role.label) else []
    is_clear = len(dict(core)) == len({unit for _, unit in core}) == len(core)
    return shape(word, core) if is_clear else None
