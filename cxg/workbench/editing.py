"""A patch while it is being changed: each lesson or edit applies at once, until kept or undone.

The changes lie on top of the file. When the file changes under them, or the server starts again,
they are laid on it anew: a lesson is taught again, and an edit is merged.
"""

import hashlib
import json
import re
from pathlib import Path
from tempfile import NamedTemporaryFile

from cxg.comprehension.engine import Engine
from cxg.errors import CxgError, InputError, UsageError
from cxg.frames import Record
from cxg.grammar.grammar import Grammar
from cxg.learning.teaching import Teacher
from cxg.parser.parsing import Parser
from cxg.workbench.merging import NOT_MERGED, added, merged, set_aside
from cxg.workbench.patch_file import Change, Journal, PatchFile

UNNAMED = "lessons.patch"
STALE = "the patch has changed since this page showed it, so nothing was done: look at it again"


class Stale(UsageError):
    """A change was made on content that has changed since."""

    field = "revision"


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
        self._base, self._parser, self._heuristic = base, parser, heuristic
        self._file = file if file and file.is_writable else None
        self.name = Path(self._file.path).name if self._file else UNNAMED
        self.engine = self.kept_engine = engine
        self.notice: str | None = None  # what happened that no page asked for
        self.trouble: str | None = None  # why the file on disk is not the one in use
        self._kept = self._first = file.text if file else ""
        self._seen: str | None = self._kept  # on disk, unless it cannot be read
        self._changes: list[Change] = []
        self._journal = Journal(self._file.path) if self._file else None
        made_on, changes = self._journal.read() if self._journal else ("", [])
        if changes:
            self._lay(changes, made_on)
            self.notice = "These changes were not yet kept when the server last stopped."

    @property
    def text(self) -> str:
        """The patch with all changes."""
        return self._changes[-1].text if self._changes else self._kept

    @property
    def revision(self) -> int:
        """A digest of the kept text and of each change, short enough for JavaScript's numbers."""
        texts = json.dumps([self._kept, *[change.text for change in self._changes]])
        return int.from_bytes(hashlib.sha256(texts.encode()).digest()[:6])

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
            "file": self._file.path if self._file else None,
            "text": self.text,
            "revision": self.revision,
            "changes": [change.record for change in self._changes],
            "notice": self.notice,
        }

    def teach(self, example: str) -> None:
        """Add the lines that make an example in brackets right."""
        if not self._teach(example):
            raise UsageError("the patch already has this example, and the grammar gets it right")

    def edit(self, text: str, revision: int | None, base: str | None = None) -> None:
        """Apply an edit that was made on this revision, or merge one that was made on `base`."""
        if base is None:
            self._require(revision)
        text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
        both, clashed = merged(self.text if base is None else base, text, self.text)
        try:
            self._replace(both, [NOT_MERGED] * clashed)
        except InputError as error:
            if both == text:
                raise
            self._teacher(text)  # a fault of the edit itself has its line in the edit
            cause = f"this edit does not go with the changes made since it was begun: {error.cause}"
            raise UsageError(cause) from None

    def undo(self, revision: int | None = None) -> None:
        """Take back the last change that is not yet kept."""
        self._require(revision)
        if not self._changes:
            raise UsageError("nothing is left to undo: edit the patch to take back what was kept")
        rest = self._changes[:-1]
        self._advance(rest, self._teacher(rest[-1].text).engine if rest else self.kept_engine)

    def keep(self, revision: int | None = None) -> None:
        """Write the file, if there is one."""
        self._require(revision)
        if self._changes and self._file:
            if self.trouble:
                raise CxgError(f"{self.trouble}. Mend the file, and then keep your changes")
            self._file.write(self.text)
            self._seen = self.text
        self._kept, self.kept_engine = self.text, self.engine
        self._advance([], self.engine)

    def drop(self, revision: int | None = None) -> None:
        """Take back all changes that are not yet kept."""
        self._require(revision)
        self._advance([], self.kept_engine)

    def is_behind(self) -> bool:
        """Whether another program has changed the file."""
        try:
            return self._file is not None and self._file.read() != self._seen
        except CxgError:
            return self._seen is not None

    def follow(self) -> None:
        """Take in what the file now holds, if it loads."""
        if not (self._file and self.is_behind()):
            return
        try:
            self._seen = None
            self._seen = text = self._file.read()
            engine = self.kept_engine if text == self._kept else self._teacher(text).engine
        except CxgError as error:
            self.trouble = f"The patch on disk does not load, so its last sound text holds: {error}"
            return
        made_on, self.trouble = self._kept, None
        self._kept, self._file.text, self.kept_engine = text, text, engine
        self._lay(self._changes, made_on)
        self.notice = f"Another program changed {self._file.path}, and it was read again."

    def close(self) -> str | None:
        """Put what no file has yet in a safe place, and say where."""
        if self._journal:
            is_recorded = self._journal.write(self._kept, self._changes)
            self._journal.close()
            if not self._changes:
                return None
            if is_recorded:
                return (
                    f"Some changes are not yet kept in {self.name}. They wait in"
                    f" {self._journal.path}, and are back when you next serve this patch."
                )
        elif self.text == self._first:
            return None
        try:
            with NamedTemporaryFile("wb", prefix="cxg-", suffix=".patch", delete=False) as spare:
                spare.write(self.text.encode())
        except OSError:
            return f"No file could take the patch with your changes, so here it is:\n{self.text}"
        return f"No patch file has your changes, so they were saved as {spare.name}"

    def _lay(self, changes: list[Change], made_on: str) -> None:
        """What no longer fits stays in the patch as a comment."""
        journal, self._journal = self._journal, None  # it keeps all until all are laid
        self._advance([], self.kept_engine)
        for text, record, _ in changes:
            example = record["example"]
            try:
                self._teach(example) if example else self.edit(text, None, made_on)
            except CxgError as error:
                own = example or added(made_on, text)
                aside = set_aside("Set aside, since it no longer fits the patch", own)
                self._replace(f"{self.text.rstrip()}\n\n{aside}".lstrip(), [f"Set aside: {error}"])
            made_on = text
        self._journal = journal
        self._advance(self._changes, self.engine)

    def _teach(self, example: str) -> bool:
        teacher = self._teacher(self.text, self.engine)
        lesson = teacher.teach(example)
        if is_new := teacher.text != self.text:
            change = Change(teacher.text, lesson.to_record(), sorted(lesson.words))
            self._advance([*self._changes, change], teacher.engine)
        return is_new

    def _replace(self, text: str, notes: list[str]) -> None:
        if text != self.text:
            teacher = self._teacher(text)
            notes += [f"{s.example.place} now fails: {s.example}" for s in teacher.failing()]
            record = {"example": None, "changes": [], "notes": notes}
            self._advance([*self._changes, Change(text, record)], teacher.engine)
        elif notes:
            self.notice = NOT_MERGED

    def _require(self, revision: int | None) -> None:
        if revision not in (None, self.revision):
            raise Stale(STALE)

    def _teacher(self, text: str, engine: Engine | None = None) -> Teacher:
        return Teacher(self._base, self._parser, text, self.name, self._heuristic, engine)

    def _advance(self, changes: list[Change], engine: Engine) -> None:
        self._changes, self.engine, self.notice = changes, engine, None
        if self._journal:
            self._journal.write(self._kept, changes)
