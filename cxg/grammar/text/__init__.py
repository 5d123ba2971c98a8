"""A grammar as text, a statement at a time. docs/editing.md describes the format."""

from cxg.grammar.text.reader import load
from cxg.grammar.text.writer import dump

__all__ = ["dump", "load"]
