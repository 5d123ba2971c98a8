"""Importing this makes benepar work with transformers 5."""

from cxg.parser.benepar import BeneparParser

__all__ = ["BeneparParser"]
