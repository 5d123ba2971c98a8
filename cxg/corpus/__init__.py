"""Annotated corpora: one module for each format, and `read_corpus` to choose among them."""

from cxg.corpus.reading import corpus_files, is_dependency_corpus, read_corpus
from cxg.corpus.writing import write_corpus

__all__ = ["corpus_files", "is_dependency_corpus", "read_corpus", "write_corpus"]
