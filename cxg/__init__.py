"""Learn a construction grammar from PropBank trees, and find who did what to whom."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cxg.api import Comprehender, learn, load
    from cxg.corpus import read_corpus
    from cxg.errors import CxgError
    from cxg.frames import Date, Frame, FrameSet, Mention, Role
    from cxg.search.candidates import Step
    from cxg.sentence import Sentence, Span

__all__ = [
    "Comprehender", "CxgError", "Date", "Frame", "FrameSet", "Mention", "Role", "Sentence", "Span",
    "Step", "learn", "load", "read_corpus",
]  # fmt: skip

_HOMES = ("errors", "sentence", "frames", "corpus", "search.candidates", "api")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `cxg --help` is instant."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"cxg.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'cxg' has no attribute {name!r}")
