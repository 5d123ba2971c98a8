"""What a loaded grammar keeps in order to be taught: its unpatched self, and its patch."""

from dataclasses import dataclass
from pathlib import Path

from cxg.comprehension.engine import Engine
from cxg.files import StrPath
from cxg.grammar.grammar import Grammar
from cxg.grammar.patch import append_to_patch, growing_patch
from cxg.heuristics.registry import Heuristic
from cxg.learning.teaching.examples import read_example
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
        self, line: str, engine: Engine, parser: Parser, heuristic: str | Heuristic | None
    ) -> tuple[Lesson, Engine]:
        """A lesson, and the engine that has it. A file that was edited meanwhile is read again."""
        example, text = read_example(line), growing_patch(self.path) if self.path else self.text
        if not (self.teacher and self.teacher.text == text):
            known = engine if text == self.text else None
            self.teacher = Teacher(self.base, parser, text, self.path or "patch", heuristic, known)
        lesson = self.teacher.teach(example)
        if self.path:
            append_to_patch(self.path, lesson.text)
        self.text = self.teacher.text
        return lesson, self.teacher.engine
