"""Framesets in other tools. The spaCy component needs no import: it is `nlp.add_pipe("cxg")`."""

from cxg.interop.bio import to_bio
from cxg.interop.events import to_events, to_graph
from cxg.interop.rows import to_dataframe
from cxg.interop.trees import from_nltk, to_nltk

__all__ = [
    "from_nltk",
    "set_spacy_extensions",
    "to_bio",
    "to_dataframe",
    "to_events",
    "to_graph",
    "to_nltk",
]


def set_spacy_extensions() -> None:
    """Give `doc._.frames` to a program that reads stored documents, and adds no component."""
    from cxg.interop.spacy_frames import set_extensions

    set_extensions()
