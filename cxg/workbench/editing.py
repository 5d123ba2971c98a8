"""A patch while it is being changed: each lesson or edit applies at once, until kept or undone."""

import re
from dataclasses import dataclass
from pathlib import Path

from cxg.comprehension.engine import Engine
from cxg.errors import UsageError
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.learning.teaching import Teacher
from cxg.parser.parsing import Parser
from cxg.workbench.patch_file import PatchFile

UNNAMED = "lessons.patch"


@dataclass(frozen=True)
class Change:
    """A lesson or an edit that is not yet kept."""

    text: str  # the whole patch after it
    record: Record
    words: frozenset[str] | None = None  # only sentences with one can change; None for an edit


class Editor:
    """`engine` comprehends with all changes, and `kept_engine` with those that were kept."""

    def __init__(
        self,
        base: Grammar,
        engine: Engine,
        parser: Parser,
        heuristic: str | None,
        file: PatchFile | None,
    ) -> None:
        self._base, self._parser, self._heuristic, self._file = base, parser, heuristic, file
        self.name = Path(file.path).name if file and file.is_writable else UNNAMED
        self.engine = self.kept_engine = engine
        self.revision = 0  # rises with each change of the text
        self._kept = file.text if file else ""
        self._changes: list[Change] = []

    @property
    def text(self) -> str:
        """The patch with all changes."""
        return self._changes[-1].text if self._changes else self._kept

    @property
    def words(self) -> set[str] | None:
        """The changes touch only sentences that mention one of these or, if None, any."""
        if any(change.words is None for change in self._changes):
            return None
        return {word for change in self._changes for word in change.words or ()}

    def to_record(self) -> Record:
        """As JSON."""
        return {
            "name": self.name,
            "file": self._file.path if self._file and self._file.is_writable else None,
            "text": self.text,
            "revision": self.revision,
            "changes": [change.record for change in self._changes],
        }

    def teach(self, example: str) -> None:
        """Add the lines that make an example in brackets right."""
        teacher = self._teacher(self.text, self.engine)
        lesson = teacher.teach(example)
        if not lesson.text:
            raise UsageError("the patch already has this example, and the grammar gets it right")
        self._advance(
            [*self._changes, Change(teacher.text, lesson.to_record(), lesson.words)], teacher.engine
        )

    def edit(self, text: str, revision: int) -> None:
        """Put another text in the patch's place. `revision` is that of the text that was edited."""
        if revision != self.revision:
            raise UsageError("the patch has changed since: copy your edit, and reload the page")
        if (text := re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")) != self.text:
            teacher = self._teacher(text)
            notes = [f"{s.example.place} now fails: {s.example}" for s in teacher.failing()]
            record = {"example": None, "changes": [], "notes": notes}
            self._advance([*self._changes, Change(text, record)], teacher.engine)

    def undo(self) -> None:
        """Take back the last change that is not yet kept."""
        if not self._changes:
            raise UsageError("nothing is left to undo: edit the patch to take back what was kept")
        rest = self._changes[:-1]
        self._advance(rest, self._teacher(rest[-1].text).engine if rest else self.kept_engine)

    def keep(self) -> None:
        """Write the file, if there is one."""
        if self._changes and self._file and self._file.is_writable:
            self._file.write(self.text)
        self._kept, self.kept_engine, self._changes = self.text, self.engine, []

    def reread(self) -> None:
        """Start again from what the file now holds."""
        if not (self._file and self._file.is_writable):
            raise UsageError("there is no file to read: start cxg serve with --patch FILE")
        self.kept_engine = self._teacher(text := self._file.read()).engine
        self._kept = self._file.text = text
        self._advance([], self.kept_engine)

    def _teacher(self, text: str, engine: Engine | None = None) -> Teacher:
        return Teacher(self._base, self._parser, text, self.name, self._heuristic, engine)

    def _advance(self, changes: list[Change], engine: Engine) -> None:
        self._changes, self.engine = changes, engine
        self.revision += 1
