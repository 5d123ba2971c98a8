"""Annotated corpora: one module for each format, and `read_corpus` to choose among them."""

from cxg.corpus.reading import corpus_files, read_corpus

__all__ = ["corpus_files", "read_corpus"]
