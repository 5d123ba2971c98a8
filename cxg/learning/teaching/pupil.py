"""What a loaded grammar keeps in order to be taught: its unpatched self, and its patch."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from cxg.comprehension.engine import Engine
from cxg.files import StrPath
from cxg.grammar.grammar import Grammar
from cxg.grammar.patch import growing_patch, locked, write_patch
from cxg.heuristics.registry import Heuristic
from cxg.learning.teaching.examples import Example
from cxg.learning.teaching.scene import Change
from cxg.learning.teaching.teacher import Lesson, Teacher
from cxg.parser.parsing import Parser


@dataclass
class Pupil:
    """Without a `path`, the lessons stay in memory."""

    base: Grammar
    path: StrPath | None
    text: str  # of the patch, as far as it has been laid over the base
    teacher: Teacher | None = None

    def keeps(self, path: StrPath | None) -> bool:
        """Whether lessons for this file, or for none in particular, belong here."""
        return not path or (
            bool(self.path) and Path(path).resolve() == Path(self.path or "").resolve()
        )

    def learn(
        self,
        example: Example | str,
        engine: Engine,
        parser: Parser,
        heuristic: str | Heuristic | None,
        wider: Change | None = None,
    ) -> tuple[Lesson, Engine]:
        """A lesson, and the engine that has it. A file that was edited meanwhile is read again."""
        with locked(self.path) if self.path else nullcontext():
            text = growing_patch(self.path) if self.path else self.text
            if not (self.teacher and self.teacher.text == text):
                known, name = engine if text == self.text else None, self.path or "patch"
                self.teacher = Teacher(self.base, parser, text, name, heuristic, known)
            lesson = self.teacher.teach(example, wider)
            if self.path and lesson.text:
                write_patch(self.path, self.teacher.text)
        self.text = self.teacher.text
        return lesson, self.teacher.engine
