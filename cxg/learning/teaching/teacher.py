"""The teacher: it adds lessons to a patch, replaces them, and says how they could be wider."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import NamedTuple

from cxg.comprehension.engine import Engine
from cxg.errors import InputError
from cxg.files import StrPath
from cxg.frames import CORE, Record
from cxg.grammar.grammar import Grammar
from cxg.grammar.patch import noting_patch
from cxg.heuristics.registry import Heuristic
from cxg.learning.teaching.book import Book, Entry
from cxg.learning.teaching.dependencies import as_annotated, in_parsers_tokens
from cxg.learning.teaching.examples import Example, forms, read_example
from cxg.learning.teaching.guard import Guard, Reach
from cxg.learning.teaching.knowledge import Knowledge
from cxg.learning.teaching.mending import Mending, NotTaught
from cxg.learning.teaching.patching import Patched
from cxg.learning.teaching.scene import Change, Scene
from cxg.parser.parsing import Parser

NEAREST = 5


@dataclass
class Lesson:
    """What one example taught."""

    example: Example
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    text: str = ""  # its lines, at the end of the patch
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


class Wider(NamedTuple):
    """A version of a lesson that was passed over, for want of evidence."""

    change: Change
    engine: Engine  # with this version in the lesson's place
    words: frozenset[str]  # only a sentence that mentions one of these can change
    overruled: list[Example]  # what the grammar knows well, and would then get wrong


class Teacher:
    """A grammar under a patch's text, which it revises. It writes no file."""

    def __init__(
        self,
        base: Grammar,
        parser: Parser,
        patch: str = "",
        name: StrPath = "patch",
        heuristic: str | Heuristic | None = None,
        engine: Engine | None = None,  # that of the base under this patch, if the caller has it
    ) -> None:
        given = base, heuristic, Book.read(patch, name)
        self._patched = Patched(*given, engine) if engine else Patched.read(*given)
        self._guard = Guard(parser, Knowledge.of(base, parser))
        self._parser = parser

    @property
    def text(self) -> str:
        """The patch, with all lessons so far."""
        return self._patched.book.text

    @property
    def engine(self) -> Engine:
        """What comprehends with the patch as it now is."""
        return self._patched.engine

    @property
    def examples(self) -> list[Example]:
        """Those that the patch keeps."""
        return [entry.example for entry in self._patched.book.entries]

    def failing(self) -> list[Scene]:
        """The patch's examples that are not comprehended as they say."""
        scenes = (self._guard.scene(self.engine, example) for example in self.examples)
        return [scene for scene in scenes if not scene.is_right]

    def teach(self, example: Example | str, wider: Change | None = None) -> Lesson:
        """Make an example right, in place of any lesson on the same word of the same sentence.

        `wider` is the change of a wider version to take. If this raises, nothing has changed.
        """
        place = None if isinstance(example, str) else example.place
        if self.engine.grammar.trees.are_dependencies:
            given = read_example(str(example), own=True)
            given = in_parsers_tokens(given._replace(place=place or given.place), self._parser)
            example = as_annotated(self._guard.scene(self.engine, given))
        example = read_example(str(example))  # just as the patch will give it back
        example = example._replace(place=place or example.place)
        earlier, scene = self._lessons_like(example), self._guard.scene(self.engine, example)
        others = [each.example for each in earlier if not example.is_met_by(each.example.frame)]
        if earlier and scene.is_right and not (others or wider):
            return Lesson(example)
        mending = self._mended(example, wider)
        book, engine = mending.patched.book, mending.patched.engine
        if engine is not self.engine:
            engine.grammar.recipe = noting_patch(self._patched.base.recipe, book.text, book.name)
        self._patched = mending.patched
        notes = [*[f"this replaces {each.place}: {each}" for each in others], *_notes(scene)]
        text = book.entries[-1].text
        return Lesson(example, mending.changes, notes + mending.notes, text, mending.words)

    def wider(self, example: Example) -> Iterator[Wider]:
        """The wider versions of an example's lesson that keep the patch's examples right."""
        own = [e for e in self._lessons_like(example) if example.is_met_by(e.example.frame)]
        if not any(entry.statements for entry in own):
            return
        for change in self._mended(example).passed_over.values():
            with suppress(NotTaught):
                mending = self._mended(example, change)
                for taken in mending.changes:
                    if taken.learned == change.learned:
                        yield Wider(taken, mending.patched.engine, mending.words, mending.overruled)

    def _lessons_like(self, example: Example) -> list[Entry]:
        subject = example.subject
        return [entry for entry in self._patched.book.entries if entry.example.subject == subject]

    def _mended(self, example: Example, wider: Change | None = None) -> Mending:
        """The example taught afresh. A correction leaves the lines that other examples need."""
        patched, earlier = self._patched, self._lessons_like(example)
        words = forms(example.sentence.tokens[example.predicate.start])
        agreed = [entry for entry in earlier if example.is_met_by(entry.example.frame)]
        settled = [each for entry in agreed for each in entry.statements]
        for statement in reversed([each for entry in earlier for each in entry.statements]):
            with suppress(InputError):  # other lines name it
                less = patched.without([statement])
                reach = Reach(patched.engine, less.engine, words)
                if statement in settled or not any(self._guard.broken(less, reach, example)):
                    patched, words = less, reach.words
        book = patched.book.without_examples_like(example).with_example(example)
        mending = Mending(self._guard, replace(patched, book=book), wider, settled)
        mending.mend(example)
        if patched is not self._patched:
            mending.words |= words
            reach = Reach(self.engine, mending.patched.engine, mending.words)
            for other in list(self._guard.broken(mending.patched, reach, example)):
                mending.mend(other)
        return mending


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
