"""The winning frames as features of the transient structure, for later constructions to use.

    gave    roleset=give.01  arg0=<Sarah>  arg2=<Peter>  arg1=<a watch>  role=…  core-role=…
            pag=<Sarah>  gol=<Peter>  ppt=<a watch>     the same roles, by their function tags
            defines=arg0|arg1|arg2|pag|ppt|gol           what the frame file has

When a construction changes a roleset or a role, the frame follows before the next set applies. A
role that is given to a unit takes the place of any that overlaps it, or has the same core label.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from cxg.comprehension.extraction import describe
from cxg.comprehension.reading import read_off
from cxg.corpus.frame_files import Roleset
from cxg.corpus.labels import roleset_name
from cxg.fcg.constellations import CORE
from cxg.fcg.plain import Application
from cxg.fcg.stages import Stages
from cxg.fcg.units import InitialStructure, Unit, Value
from cxg.frames import Frame, Role
from cxg.grammar.frame_features import FUNCTION_TAGS, is_role
from cxg.sentence import Sentence, Span


@dataclass(eq=False)
class Winner:
    """A frame, its evoking unit, and the unit of each role by its span."""

    frame: Frame
    word: Unit
    units: dict[tuple[int, int], Unit]
    features: list[str] = field(default_factory=list)  # those that it has put on the word


class Winners:
    """The frames of one transient structure."""

    def __init__(
        self, sentence: Sentence, structure: InitialStructure, rolesets: Mapping[str, Roleset]
    ) -> None:
        self.sentence, self.structure, self.rolesets = sentence, structure, rolesets
        self.by_word: dict[Unit, Winner] = {}
        self.applied: list[Application] = []
        self._read_off = False  # whether constructions may have added to the frames

    def add(self, frame: Frame, units: Iterable[Unit] = ()) -> None:
        """Merge a frame. A role gets one of `units`, or else the tree's unit for its span."""
        if word := self.structure.word_at(frame.evoking_token):
            winner = self.by_word[word] = Winner(frame, word, {(u.start, u.end): u for u in units})
            self._merge(winner)

    def finish(self, stages: Stages, traced: bool = True) -> None:
        """Apply the sets that follow the search. `applied` is complete only if `traced`."""
        for name in stages.later:
            self.apply(stages, name, traced)

    def apply(self, stages: Stages, name: str, traced: bool) -> None:
        """Apply one of those sets, and let the frames follow."""
        self._read_off = True
        if applied := stages.apply(name, self.structure, None if traced else revises_frame):
            self.applied += applied
            revised = [
                self._revise(each, *change)
                for each in applied
                for change in each.changes
                if revises_frame(change[1])
            ]
            for winner in dict.fromkeys(filter(None, revised)):
                if winner.word in self.by_word:
                    self._merge(winner)

    def frames(self) -> list[tuple[Unit, Frame]]:
        """The frames in sentence order, each with the word that evokes it."""
        words = sorted(self.by_word, key=lambda word: word.start)
        return [(word, self._frame(self.by_word[word])) for word in words]

    def _frame(self, winner: Winner) -> Frame:
        if not self._read_off:
            return winner.frame
        units = [self._unit(winner, role.span) for role in winner.frame.roles]
        return read_off(winner.frame, winner.word, units, self.sentence, self.structure)

    def _merge(self, winner: Winner) -> None:
        frame, features = winner.frame, winner.word.features
        roleset = self.rolesets.get(frame.roleset)
        merged: dict[str, tuple[Value, ...]] = {"roleset": (frame.roleset.lower(),)}
        if frame.constructions:
            merged["constellation"] = frame.constructions[:1]
        if roleset:
            merged["defines"] = _defined(*roleset.roles, *roleset.functions.values())
        for role in frame.roles:
            unit = (self._unit(winner, role.span),)
            for name in _names(role.label, roleset.functions.get(role.label) if roleset else None):
                merged[name] = merged.get(name, ()) + unit
        for name in winner.features:
            features.pop(name, None)
        features.update(merged)
        winner.features = list(merged)

    def _unit(self, winner: Winner, span: Span) -> Unit:
        key = span.start, span.end
        if key not in winner.units:
            winner.units[key] = self.structure.covering(*key) or Unit("", "", *key)
        return winner.units[key]

    def _revise(
        self,
        application: Application,
        word: Unit,
        feature: str,
        old: tuple[Value, ...],
        new: tuple[Value, ...],
    ) -> Winner | None:
        if feature == "roleset":
            return self._set_roleset(word, roleset_name(str(new[0])) if new else None)
        if not (winner := self.by_word.get(word)):
            return None
        label = "C-V" if feature == "v" else feature.upper()
        gone = [(u.start, u.end) for u in old if u not in new and isinstance(u, Unit)]
        roles = [r for r in winner.frame.roles if r.label != label or (r.start, r.end) not in gone]
        winner.frame = replace(winner.frame, roles=tuple(roles))
        for unit in new:
            if unit not in old and isinstance(unit, Unit):
                self._give(winner, label, unit, application.construction.name)
        if label in CORE:  # its constellation no longer describes it
            winner.frame = replace(winner.frame, constructions=())
        return winner

    def _set_roleset(self, word: Unit, name: str | None) -> Winner | None:
        if name is None or word is not self.structure.word_at(word.start):
            for feature in self.by_word.pop(word).features if word in self.by_word else ():
                word.features.pop(feature, None)
            return None
        bare = Frame(name, self.sentence.span(word.start, word.end), ())
        winner = self.by_word.setdefault(word, Winner(bare, word, {}))
        roleset, frame = self.rolesets.get(name), winner.frame
        winner.frame = replace(
            frame,
            roleset=name,
            roles=tuple([replace(r, description=describe(r.label, roleset)) for r in frame.roles]),
            guessed=False,
            confidence=1.0,
            description=(roleset.description or None) if roleset else None,
        )
        return winner

    def _give(self, winner: Winner, label: str, unit: Unit, construction: str) -> None:
        frame = winner.frame
        if unit.start < frame.predicate.end and frame.predicate.start < unit.end:
            return
        roles = [
            role
            for role in frame.roles
            if role.end <= unit.start or unit.end <= role.start
            if role.label != label or label not in CORE
        ]
        predicate = frame.predicate
        if label == "C-V" and unit.start == predicate.end:
            predicate = self.sentence.span(predicate.start, unit.end)
        else:
            description = describe(label, self.rolesets.get(frame.roleset))
            span = self.sentence.span(unit.start, unit.end)
            roles.append(Role(label, span, construction, frame.confidence, description))
            winner.units[unit.start, unit.end] = unit
        roles.sort(key=lambda role: role.start)
        winner.frame = replace(frame, predicate=predicate, roles=tuple(roles))


@cache
def revises_frame(feature: str) -> bool:
    """Whether a frame has to follow when this feature changes."""
    return feature == "roleset" or is_role(feature)


@cache
def _defined(*names: str) -> tuple[str, ...]:
    return tuple([name.lower() for name in names if name])


@cache
def _names(label: str, function: str | None) -> tuple[str, ...]:
    """The features under which a role stands."""
    names = [label.lower(), "role", *(["core-role"] if label in CORE else [])]
    if label in CORE and function and function.lower() in FUNCTION_TAGS:
        names.append(function.lower())
    return tuple(names)
