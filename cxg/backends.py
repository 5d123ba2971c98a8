"""Choosing a backend from plain options, as the commands, workers and experiments all do."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import tee
from typing import TYPE_CHECKING

from cxg.errors import UsageError, require_extra
from cxg.files import Paths, as_paths
from cxg.frames import FrameSet

if TYPE_CHECKING:
    from cxg.api import Comprehender

Predict = Callable[[Iterable[FrameSet]], Iterator[FrameSet]]

_OWN_OPTIONS = {
    "grammar": ("grammar", "patch", "heuristic", "parser", "trace", "meaning", "n_best"),
    "neural": ("model", "inventory", "encoder", "device"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class BackendSpec:
    """A backend's options as plain values, which can travel to a worker."""

    backend: str = "grammar"
    grammar: str | None = None
    patch: Paths = ()  # held as a tuple of strings
    heuristic: str | None = None
    parser: str = "bundled"
    trace: bool = False
    meaning: bool = False
    n_best: int = 1
    model: str | None = None
    inventory: str | None = None
    encoder: str | None = None
    device: str = "cpu"
    given_predicates: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "backend", self.backend.lower())
        object.__setattr__(self, "patch", tuple(map(str, as_paths(self.patch))))
        if self.backend not in _OWN_OPTIONS:
            raise UsageError(f"the backend must be grammar or neural, not {self.backend!r}")
        changed = {each.name for each in fields(self) if getattr(self, each.name) != each.default}
        for backend, options in _OWN_OPTIONS.items():
            if backend != self.backend and (stray := changed.intersection(options)):
                raise UsageError(f"--{min(stray).replace('_', '-')} needs --backend {backend}")

    def load(self, noting: bool = False) -> Predict:
        """The backend. Of its input's frames it reads only given predicates, if asked to.

        If `noting`, a grammar's framesets have the notes from which their text is read.
        """
        if self.backend == "neural":
            require_extra("neural", "torch", "transformers", "safetensors")
            from cxg.neural.backend import NeuralBackend

            neural = NeuralBackend(
                self.model, inventory=self.inventory, encoder=self.encoder, device=self.device
            )
            if self.given_predicates:
                return neural.pipe_given
            return lambda inputs: neural.pipe(each.sentence for each in inputs)

        from cxg.api import load

        grammar = load(self.grammar, heuristic=self.heuristic, parser=self.parser, patch=self.patch)
        return self.predictor(grammar, noting)

    def predictor(self, grammar: "Comprehender", noting: bool = False) -> Predict:
        """The same for a grammar that is loaded already."""
        from cxg.api import comprehended
        from cxg.comprehension.engine import Details
        from cxg.documents.notes import Noter

        noter = Noter(grammar.engine.stages, self.trace) if noting else None
        details = Details(self.trace, self.meaning, self.n_best, noter)

        def predict(inputs: Iterable[FrameSet]) -> Iterator[FrameSet]:
            given = None
            if self.given_predicates:
                inputs, annotated = tee(inputs)
                given = (frozenset([frame.evoking_token for frame in each]) for each in annotated)
            sentences = (each.sentence for each in inputs)
            return comprehended(grammar.engine, grammar.parser, sentences, details, given)

        return predict


def usual_parser(grammar: str | None) -> str:
    """The parser for a grammar file, where the user names none."""
    if grammar is None:
        return "bundled"
    from cxg.comprehension import suiting
    from cxg.grammar import storage

    return suiting.usual_parser(storage.load_written(grammar))
