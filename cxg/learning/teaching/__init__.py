"""Teaching: from a corrected sentence to the lines of a patch that give its analysis."""

from cxg.learning.teaching.examples import Example, MalformedExample, read_example, read_examples
from cxg.learning.teaching.mending import NotTaught
from cxg.learning.teaching.teacher import Lesson, Teacher, Wider

__all__ = [
    "Example", "Lesson", "MalformedExample", "NotTaught", "Teacher", "Wider",
    "read_example", "read_examples",
]  # fmt: skip
