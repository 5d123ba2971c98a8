"""The argument-structure constructions of frames that a corpus annotates."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock

from cxg.comprehension.given import GivenFrames, shape_by_slots, shape_in
from cxg.constructions.construction import Construction, constellation
from cxg.frames import Frame, FrameSet
from cxg.grammar.grammar import Grammar
from cxg.parser.parsing import Parse, Parser


def is_named(construction: Construction) -> bool:
    """Whether frames list it under `constructions`, as they do `ditransitive`."""
    contributing = construction.written.contributing if construction.written else ()
    return any(feature.path == ("construction",) for feature in contributing)


def named_constructions(grammar: Grammar) -> dict[str, Construction]:
    """By their names in lower case, as a pattern has them."""
    return {name.lower(): c for name, c in grammar.inventory.items() if is_named(c)}


class Namer:
    """Names frames just as learning does when it counts them. Their roles stay as annotated."""

    def __init__(self, grammar: Grammar, parser: Parser | None = None) -> None:
        self.parser = parser  # for sentences that lack the dependency trees of such a grammar
        self.names, self._given = named_constructions(grammar), GivenFrames(grammar)
        self.grammar, self.derenderer = grammar, self._given.derenderer
        self._turn = Lock()  # a page may ask for several searches at once

    def __call__(self, frameset: FrameSet, parses: Sequence[Parse]) -> list[Frame]:
        """The frames, each with its constellation and its named constructions."""
        frames = list(frameset)
        with self._turn:
            framings = [*self._given(frameset, parses)]
        for framing in framings:
            named = {word: frame.constructions for word, frame in framing.frames()}
            for place, frame in enumerate(frames):
                if word := framing.structure.word_at(frame.evoking_token):
                    if self.grammar.trees.are_dependencies:
                        shape = shape_by_slots(framing.structure, frame, self.grammar)
                    else:
                        shape = shape_in(framing.structure, frame)
                    whole = [constellation(shape).name] if shape else []
                    frames[place] = replace(frame, constructions=(*whole, *named.get(word, ())))
        return frames
