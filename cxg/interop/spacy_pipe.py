"""The pipeline component that fills `doc._.frames`, `doc._.mentions` and `doc._.dates`.

It reads a document's text as `cxg.load()` does, with cxg's own tokens, and its spans then widen to
whole tokens of the pipeline. Only the pipeline's own trees bring its tokens with them.
"""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from cxg.backends import BackendSpec, Predict
from cxg.documents.dates import read_date
from cxg.documents.memory import Memory
from cxg.documents.reading import read
from cxg.english import prose
from cxg.english.text import tokenise
from cxg.english.tokenizer import without_typography
from cxg.errors import CxgError
from cxg.frames import FrameSet
from cxg.interop.spacy_frames import keep, rows, set_extensions
from cxg.interop.trees import from_nltk
from cxg.parser.spacy import dependencies_of
from cxg.sentence import Sentence


class Component:
    """The pipeline component that `make_component` makes."""

    def __init__(self, spec: BackendSpec, takes_trees: bool, takes_dependencies: bool) -> None:
        set_extensions()
        self._spec, self._takes_trees = spec, takes_trees
        self._takes_dependencies = takes_dependencies
        self._backends = {spec: spec.load(noting=True)}

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, (self._spec, self._takes_trees, self._takes_dependencies)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """The documents, with their frames."""
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            found = [list(self._sentences(doc)) for doc in batch]
            inputs = [FrameSet(sentence) for pairs in found for _, sentence in pairs]
            has_trees = {bool(each.sentence.tree) for each in inputs} == {True}
            framesets = self._backend(has_trees)(inputs)
            for doc, pairs in zip(batch, found, strict=True):
                frames: list[Any] = []
                text = [_placed(next(framesets), offset) for offset, _ in pairs]
                for frameset in read(text, Memory(_today(doc))):
                    _warn_if_unread(frameset, offset := frameset.extras["offset"])
                    frames += rows(frameset, offset)
                keep(doc, frames)
                yield doc

    def _backend(self, has_trees: bool) -> Predict:
        spec = replace(self._spec, parser="gold") if has_trees and self._takes_trees else self._spec
        if spec not in self._backends:
            self._backends[spec] = spec.load(noting=True)
        return self._backends[spec]

    def _sentences(self, doc: Doc) -> Iterator[tuple[int, Sentence]]:
        """The pipeline's sentences, or ours if it has found none, and where each starts."""
        if self._takes_dependencies and not doc.has_annotation("DEP"):
            raise CxgError("this grammar is for dependency trees: add cxg after a parser")
        if not doc.has_annotation("SENT_START"):
            yield from ((offset, tokenise(text)) for offset, text in prose.sentences([doc.text]))
            return
        has_trees = hasattr(getattr(doc._, "_constituent_data", None), "starts")
        for span in doc.sents:
            if self._takes_dependencies:
                sentence = _with_dependencies(span)
            elif has_trees and self._takes_trees:
                sentence = _with_benepars_tree(span)
            else:
                sentence = tokenise(span.text)
            if sentence.tokens:
                yield span.start_char, sentence


def _placed(frameset: FrameSet, offset: int) -> FrameSet:
    return replace(frameset, extras={**frameset.extras, "offset": offset})


def _today(doc: Doc) -> date | None:
    """The day on which a document was written, if its user data has one."""
    if not (given := doc.user_data.get("date")):
        return None
    try:
        return read_date(str(given))
    except ValueError as cause:
        warnings.warn(f"cxg does not use the date {given!r}, since {cause}", stacklevel=3)
        return None


def _warn_if_unread(frameset: FrameSet, offset: int) -> None:
    if frameset.error:
        cause = f"cxg refused the sentence at character {offset}: {frameset.error}"
        warnings.warn(cause, stacklevel=3)
    elif language := frameset.extras.get("language"):
        cause = f"cxg gives no frames to a sentence that it takes for the language {language!r}"
        warnings.warn(cause, stacklevel=3)


def _with_benepars_tree(sentence: Span) -> Sentence:
    """The sentence's visible tokens, under the tree that benepar gave them."""
    import nltk

    def subtrees(span: Span) -> list[Any]:
        if len(span) > 1:
            trees = [tree for child in span._.children for tree in subtrees(child)]
        else:
            trees = [nltk.Tree(span[0].tag_ or "XX", [span.text])] if _is_visible(span[0]) else []
        for label in reversed(span._.labels):
            trees = [nltk.Tree(label, trees)]
        return trees

    words = [token for token in sentence if _is_visible(token)]
    tree = from_nltk(nltk.Tree("TOP", subtrees(sentence))).tree if words else None
    return replace(_of_words(sentence, words), tree=tree)


def _with_dependencies(sentence: Span) -> Sentence:
    """The same, under the pipeline's dependency tree."""
    words = [token for token in sentence if _is_visible(token)]
    tree = dependencies_of(words) if words else None
    return replace(_of_words(sentence, words), dependencies=tree)


def _of_words(sentence: Span, words: list[Token]) -> Sentence:
    offsets = tuple([word.idx - sentence.start_char for word in words])
    return Sentence("1", sentence.text, tuple([word.text for word in words]), offsets)


def _is_visible(token: Token) -> bool:
    return bool(without_typography(token.text).strip())
