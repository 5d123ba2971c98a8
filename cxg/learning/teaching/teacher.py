"""The teacher: it tries changes until an example is comprehended, and keeps the earlier ones right.

    word class ──▶ word, sense, link, weight or idiom ──▶ a construction for each wrong role

At each step the first candidate is taken that does its job and breaks no example of the patch.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from cxg.comprehension.engine import Engine
from cxg.english.words import lemma
from cxg.errors import CxgError, InputError
from cxg.files import StrPath
from cxg.frames import CORE, Record
from cxg.grammar.grammar import Grammar
from cxg.grammar.patch import noting_patch
from cxg.grammar.text.sets import CORRECTIONS, OVERRIDES
from cxg.heuristics.registry import Heuristic
from cxg.learning.teaching.examples import KEPT, Example, kept_in, mentions, read_example
from cxg.learning.teaching.patching import Patched
from cxg.learning.teaching.roles import role_changes
from cxg.learning.teaching.scene import Candidate, Change, Scene
from cxg.learning.teaching.senses import sense_changes
from cxg.learning.teaching.word_classes import class_changes
from cxg.parser.parsing import Parse, Parser

NEAREST = 5

_OPENS_SET = re.compile(r"(?im)^\s*set\s")


class NotTaught(CxgError):
    """No change gives an example's analysis, or none that keeps the earlier examples right."""


@dataclass
class Lesson:
    """What one example taught."""

    example: Example
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    text: str = ""  # to be appended to the patch
    words: frozenset[str] = frozenset()  # only a sentence that mentions one of these can change

    def __str__(self) -> str:
        lines = [str(self.example), *[f"  note: {note}" for note in self.notes]]
        for kind, statement, learned in self.changes:
            lines.append(f"  learned {'an' if kind == 'idiom' else 'a'} {kind}: {learned}")
            lines += [f"    {line}" for line in statement.split("\n")]
        if not self.changes:
            lines.append("  already right" + ", and now kept as a test" * bool(self.text))
        return "\n".join(lines)

    def to_record(self) -> Record:
        """The lesson as JSON."""
        changes = [change._asdict() for change in self.changes]
        said = {"example": str(self.example), "changes": changes, "notes": self.notes}
        return said | {"text": self.text, "words": sorted(self.words)}


class Teacher:
    """A grammar under a patch's text, to which it adds. It writes no file."""

    def __init__(
        self,
        base: Grammar,
        parser: Parser,
        patch: str = "",
        name: StrPath = "patch",
        heuristic: str | Heuristic | None = None,
        engine: Engine | None = None,  # that of the base under this patch, if the caller has it
    ) -> None:
        given = base, heuristic, name, patch
        self._patched = Patched(*given, engine) if engine else Patched.read(*given)
        self._parser, self._parses = parser, dict[tuple[str, ...], list[Parse]]()
        self.examples = kept_in(patch, name)

    @property
    def text(self) -> str:
        """The patch, with all lessons so far."""
        return self._patched.text

    @property
    def engine(self) -> Engine:
        """What comprehends with the patch as it now is."""
        return self._patched.engine

    def failing(self) -> list[Scene]:
        """The patch's examples that are not comprehended as they say."""
        scenes = (self._scene(self._patched, example) for example in self.examples)
        return [scene for scene in scenes if not scene.is_right]

    def teach(self, example: Example | str) -> Lesson:
        """Add what makes an example right. If that raises an error, nothing has changed."""
        example = read_example(example) if isinstance(example, str) else example
        same = [other for other in self.examples if other.subject == example.subject]
        if other := next((o for o in same if not example.is_met_by(o.frame)), None):
            raise NotTaught(_contradiction(example, other))
        before, scene = self._patched, self._scene(self._patched, example)
        if same and scene.is_right:
            return Lesson(example)

        gap = "" if not before.text else "\n" * (2 - before.text.endswith("\n"))
        heading = f"{before.text}{gap}{KEPT}"
        lesson = Lesson(example, notes=list(_notes(scene)))
        patched = replace(before, text=f"{heading}{example}\n")
        if not (scene.is_right and scene.has_sense):
            patched = self._mend(patched, scene, lesson)
            base, name = patched.base, patched.name
            patched.engine.grammar.recipe = noting_patch(base.recipe, patched.text, name)
        self._patched, lesson.text = patched, patched.text.removeprefix(before.text)
        line = heading.count("\n") + 1
        self.examples.append(example._replace(place=f"{patched.name}:{line}"))
        return lesson

    def _mend(self, patched: Patched, scene: Scene, lesson: Lesson) -> Patched:
        example, token = scene.example, scene.example.sentence.tokens[scene.at]
        lesson.words = frozenset(
            lemma(token, tag) for tag in ("NN", "NNS", "VBD", scene.word.label)
        )
        guarded = []
        for other in self.examples:
            shared = other.frame and example.frame and other.frame.roleset == example.frame.roleset
            if other.subject != example.subject and (
                shared or mentions(other.sentence, lesson.words)
            ):
                if self._scene(patched, other).is_right:
                    guarded.append(other)
                else:
                    lesson.notes.append(f"{other.place} was already failing: {other}")

        def take(candidates: Iterable[Candidate], optional: bool = False) -> tuple[Patched, Scene]:
            broken = None
            for change, tried, after in self._working(patched, example, candidates):
                if other := next((o for o in guarded if not self._scene(tried, o).is_right), None):
                    broken = broken or other
                    continue
                note = broken and f"a wider change would break {broken.place}: {broken}"
                lesson.notes += [note] if note and note not in lesson.notes else []
                lesson.changes.append(change)
                return tried, after
            if optional:
                return patched, scene
            cause = f"{example.place}: found no change that gives this analysis: {example}"
            raise NotTaught(_contradiction(example, broken) if broken else cause)

        patched, scene = take(class_changes(scene), optional=True)
        if not scene.has_sense:
            patched, scene = take(sense_changes(scene))
        while scene.faults:
            patched, scene = take(role_changes(scene))
        return patched

    def _working(
        self, patched: Patched, example: Example, candidates: Iterable[Candidate]
    ) -> Iterator[tuple[Change, Patched, Scene]]:
        for change, works in candidates:
            header, *rest = change.statement.split("\n")
            if rest and _OPENS_SET.search(patched.text) and not header.endswith(OVERRIDES):
                change = change._replace(
                    statement="\n".join([f"{header} set={CORRECTIONS}", *rest])
                )
            try:
                tried = patched.with_statement(change.statement)
            except InputError:  # as when the patch has this very form, under another weight
                continue
            if works(after := self._scene(tried, example)) and tried.is_readable:
                yield change, tried, after

    def _scene(self, patched: Patched, example: Example) -> Scene:
        return Scene(patched.engine, example, self._parsed(example))

    def _parsed(self, example: Example) -> Sequence[Parse]:
        tokens = example.sentence.tokens
        if tokens not in self._parses:
            [self._parses[tokens]] = self._parser.parse([example.sentence])
        if not self._parses[tokens]:
            raise CxgError("an example has no tree of its own: teach with a parser other than gold")
        return self._parses[tokens]


def _contradiction(new: Example, old: Example) -> str:
    return (
        f"two examples contradict each other: change the new one, or delete the earlier one"
        f" and its lines"
        f"\n  {new.place}: {new}\n  {old.place}: {old}"
    )


def _notes(scene: Scene) -> Iterator[str]:
    """What may be a slip of the pen: a roleset or a role that the grammar has never heard of."""
    if not (frame := scene.wanted):
        return
    rolesets = scene.grammar.rolesets
    known = {c.roleset for c in scene.grammar.inventory.values() if c.roleset} | {*rolesets}
    if frame.roleset not in known and (not scene.has_sense):
        stems = (f"{frame.lemma}.", f"{scene.word.lemma}.")
        near = sorted(name for name in known if name.startswith(stems))
        near += sorted(name for name in known if sorted(name) == sorted(frame.roleset))
        near += get_close_matches(frame.roleset, sorted(known), NEAREST, 0.5)
        listed = [
            f"{name} ({rolesets[name].description})" if name in rolesets else name
            for name in list(dict.fromkeys(near))[:NEAREST]
        ]
        yield f"{frame.roleset} is a new roleset. The nearest known: {', '.join(listed) or 'none'}"
    defined = rolesets[frame.roleset].roles if frame.roleset in rolesets else {}
    for role in frame.roles:
        if defined and role.label in CORE and role.label not in defined:
            listed = [f"{label} ({description})" for label, description in defined.items()]
            yield f"{frame.roleset} defines no {role.label}, only {', '.join(listed)}"
