"""Reading off the units what written constructions have said of a frame.

on the word   construction, status, cue, source, event=no, and who, what, whom … for its roles
on a role     referent: the noun for which a relative pronoun stands
"""

from collections.abc import Sequence

from cxg.english.names import role_head
from cxg.fcg.units import InitialStructure, Unit
from cxg.frames import ROLE_COLUMNS, Frame, Role
from cxg.sentence import Sentence, Span


def read_off(
    frame: Frame, word: Unit, units: Sequence[Unit], sentence: Sentence, structure: InitialStructure
) -> Frame:
    """The frame with its constructions and status, and its roles with their heads and columns."""
    features = word.features
    columns = {unit: name for name in ROLE_COLUMNS[::-1] for unit in features.get(name, ())}

    def span(unit: Unit | None) -> Span | None:
        return sentence.span(unit.start, unit.end) if unit else None

    def head(unit: Unit, whole: Span) -> tuple[Span, str | None]:
        start, end, entity = role_head(unit, structure)
        is_whole = end - start == whole.end - whole.start
        return whole if is_whole else sentence.span(start, end), entity

    roles = []
    for role, unit in zip(frame.roles, units, strict=True):
        antecedent = None
        if noun := _unit(unit, "referent"):
            own, entity = head(noun, whole := sentence.span(noun.start, noun.end))
            antecedent = Role(role.label.removeprefix("R-"), whole, head=own, entity=entity)
        own, entity = head(unit, role.span)
        found = role.label, role.span, role.construction, role.confidence, role.description
        roles.append(Role(*found, own, columns.get(unit), antecedent, entity))
    # Spelt out, since `replace` takes several times as long.
    return Frame(
        *(frame.roleset, frame.predicate, tuple(roles), frame.head, frame.guessed),
        *(frame.confidence, frame.description, frame.extras),
        constructions=(*frame.constructions, *_words(word, "construction")),
        status=next(iter(_words(word, "status")), None),
        cue=span(_unit(word, "cue")),
        source=span(_unit(word, "source")),
        auxiliary="no" in features.get("event", ()),
    )


def _words(unit: Unit, feature: str) -> list[str]:
    return [value for value in unit.features.get(feature, ()) if isinstance(value, str)]


def _unit(unit: Unit, feature: str) -> Unit | None:
    values = unit.features.get(feature)
    return values[0] if values and isinstance(values[0], Unit) else None
