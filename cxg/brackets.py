"""A frame as its sentence with brackets: `[ARG0 The vet] <ablated:ablate.01> [ARG1 the tumour].`"""

from cxg.frames import Frame
from cxg.sentence import Sentence


def bracketed(sentence: Sentence, frame: Frame) -> str:
    """The sentence, with the frame's predicate in angle brackets and its roles in square ones."""
    marks = [(role.span, f"[{role.label} ", "]") for role in frame.roles]
    marks.append((frame.predicate, "<", f":{frame.roleset}>"))
    text, done = "", 0
    for span, opening, closing in sorted(marks, key=lambda mark: mark[0].start):
        if span.start_char >= done:
            text += sentence.text[done : span.start_char] + opening + span.text + closing
            done = span.end_char
    return text + sentence.text[done:]
