"""All that the server derives from the grammar as it now is. A change to the patch replaces it."""

from copy import copy
from dataclasses import replace
from functools import cached_property

from cxg.comprehension.engine import Engine
from cxg.errors import CxgError
from cxg.formulation.formulator import Formulator
from cxg.frames import Frame, FrameSet, Record
from cxg.heuristics.scoring import Scorer
from cxg.parser.parsing import Parser
from cxg.workbench.background import Task
from cxg.workbench.corpora import Corpus
from cxg.workbench.mistakes import Comparison
from cxg.workbench.naming import Namer

PARAPHRASES = 4


class Edition:
    """An engine under the default heuristic, and what is made from it when first asked for."""

    def __init__(self, engine: Engine, parser: Parser) -> None:
        self.engine, self.grammar, self._parser = engine, engine.grammar, parser
        self.comparisons: dict[Corpus, Task[Comparison]] = {}
        self._others: dict[str, Engine] = {}

    @cached_property
    def namer(self) -> Namer:
        """What names a corpus's frames."""
        return Namer(self.grammar, self._parser)

    def under(self, heuristic: str) -> Engine:
        """The engine with another heuristic."""
        if heuristic not in self._others:
            engine = copy(self.engine)  # to share its index
            engine.scorer = Scorer(self.grammar, engine.index, heuristic)
            self._others[heuristic] = engine
        return self._others[heuristic]

    def paraphrases(self, frameset: FrameSet, frame: Frame) -> Record:
        """The best clauses that say one frame of a sentence, or why there are none."""
        try:
            meanings = self._formulator.meanings(replace(frameset, frames=(frame,)))
            found = [c for m in meanings for c in self._formulator.formulate(m, n_best=PARAPHRASES)]
        except CxgError as error:
            return {"paraphrases": [], "why_none": str(error), "unused": []}
        return {
            "paraphrases": [
                {"text": c.text, "constructions": c.frame.constructions} for c in found
            ],
            "why_none": None if found else "the frame has no roles of its own to say",
            "unused": found[0].unused if found else [],
        }

    @cached_property
    def _formulator(self) -> Formulator:
        return Formulator(self.grammar, self._parser)
