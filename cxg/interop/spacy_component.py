"""`nlp.add_pipe("cxg")`, which fills `doc._.frames`.

The frames are kept in a span group, each predicate followed by its roles, since spaCy itself
carries those between processes and into a DocBin. spaCy imports this module for every pipeline
on a machine that has cxg, so it must stay light.
"""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.util import minibatch

from cxg.backends import BackendSpec, Predict
from cxg.frames import FrameSet
from cxg.interop.trees import from_nltk
from cxg.sentence import Sentence

SPANS_KEY = "cxg"


class Role(NamedTuple):
    label: str
    span: Span
    confidence: float | None
    description: str | None

    @property
    def text(self) -> str:
        return self.span.text


class Frame(NamedTuple):
    roleset: str
    predicate: Span
    roles: list[Role]
    confidence: float | None
    description: str | None


@Language.factory("cxg", assigns=["doc._.frames", "doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    grammar: str | None = None,
    patch: str | None = None,
    heuristic: str | None = None,
    parser: str | None = None,
    backend: str = "grammar",
    model: str | None = None,
    inventory: str | None = None,
) -> "Component":
    """The settings are the options of `cxg comprehend`. With no parser, benepar's trees serve."""
    spec = BackendSpec(
        backend=backend, grammar=grammar, patch=patch, heuristic=heuristic,
        parser=parser or "bundled", model=model, inventory=inventory,
    )  # fmt: skip
    return Component(spec, takes_trees=parser in (None, "gold") and spec.backend == "grammar")


class Component:
    def __init__(self, spec: BackendSpec, takes_trees: bool) -> None:
        self._spec, self._takes_trees = spec, takes_trees
        self._backends = {spec: spec.load()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, (self._spec, self._takes_trees)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            found = [[(words, self._sentence(words)) for words in _sentences(doc)] for doc in batch]
            inputs = [FrameSet(sentence) for pairs in found for _, sentence in pairs]
            framesets = self._backend(all(each.sentence.tree for each in inputs))(inputs)
            for doc, pairs in zip(batch, found, strict=True):
                doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs={"notes": []})
                for words, _ in pairs:
                    _store(next(framesets), words, doc.spans[SPANS_KEY])
                yield doc

    def _backend(self, has_trees: bool) -> Predict:
        spec = replace(self._spec, parser="gold") if has_trees and self._takes_trees else self._spec
        if spec not in self._backends:
            self._backends[spec] = spec.load()
        return self._backends[spec]

    def _sentence(self, words: list[Token]) -> Sentence:
        sentence = Sentence.from_tokens([word.text for word in words])
        if not self._takes_trees or (tree := _benepar_tree(words)) is None:
            return sentence
        return replace(sentence, tree=from_nltk(tree).tree)


def _sentences(doc: Doc) -> Iterator[list[Token]]:
    """The visible tokens of the pipeline's sentences, or of ours if it has found none."""
    from cxg.syntax import prose
    from cxg.syntax.tokenizer import without_typography

    if doc.has_annotation("SENT_START"):
        starts = {sentence.start_char for sentence in doc.sents}
    else:
        starts = {offset for offset, _ in prose.sentences([doc.text])}
    words: list[Token] = []
    for token in doc:
        if token.idx in starts and words:
            yield words
            words = []
        if without_typography(token.text).strip():
            words.append(token)
    if words:
        yield words


def _benepar_tree(words: list[Token]) -> Any:
    """The tree that benepar gave to the sentence of these words, if it has run."""
    if not Doc.has_extension("_constituent_data") or words[0].doc._._constituent_data is None:
        return None
    import nltk

    def subtrees(span: Span) -> list[Any]:
        if len(span) > 1:
            trees = [tree for child in span._.children for tree in subtrees(child)]
        else:
            trees = [nltk.Tree(span[0].tag_ or "XX", [span.text])] if span.start in kept else []
        for label in reversed(span._.labels):
            trees = [nltk.Tree(label, trees)]
        return trees

    kept = {word.i for word in words}
    return nltk.Tree("TOP", subtrees(words[0].sent))


def _store(frameset: FrameSet, words: list[Token], group: SpanGroup) -> None:
    if frameset.error:
        warnings.warn(
            f"cxg refused the sentence at token {words[0].i}: {frameset.error}", stacklevel=2
        )
    for frame in frameset:
        parts: list[tuple[str, str, Any, Any]] = [
            ("predicate", frame.roleset, frame.predicate, frame)
        ]
        parts += [("role", role.label, role.span, role) for role in frame.roles]
        for kind, label, span, item in parts:
            start, end = words[span.start].i, words[span.end - 1].i + 1
            group.append(Span(group.doc, start, end, label, span_id=kind))
            group.attrs["notes"].append([item.confidence, item.description])


def _doc_frames(doc: Doc) -> list[Frame]:
    frames: list[Frame] = []
    if (group := doc.spans.get(SPANS_KEY)) is None:
        return frames
    notes = group.attrs.get("notes") or [(None, None)] * len(group)  # Doc.from_docs drops them
    for stored, note in zip(group, notes, strict=True):
        # By characters, since a later component may have merged tokens.
        span = doc.char_span(
            stored.start_char, stored.end_char, stored.label, alignment_mode="expand"
        )
        assert span is not None
        if stored.id_ == "predicate":
            frames.append(Frame(stored.label_, span, [], *note))
        else:
            frames[-1].roles.append(Role(stored.label_, span, *note))
    return frames


def _span_frames(span: Span) -> list[Frame]:
    return [
        frame for frame in _doc_frames(span.doc) if span.start <= frame.predicate.start < span.end
    ]


if not Doc.has_extension("frames"):
    Doc.set_extension("frames", getter=_doc_frames)
if not Span.has_extension("frames"):
    Span.set_extension("frames", getter=_span_frames)
