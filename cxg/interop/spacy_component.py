"""`nlp.add_pipe("cxg")`, which fills `doc._.frames`.

The frames are kept as plain lists in the attributes of a span group, which spaCy carries between
processes and into any DocBin. They count characters, so a later component may merge tokens,
which real spans would not survive. `Doc.from_docs` drops such attributes but carries user data, so
the same lists stand there too.

spaCy imports this module for every pipeline on a machine that has cxg, so it must stay light.
"""

import warnings
from bisect import bisect_left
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
FORMAT_VERSION = 2
EXTENSION = "cxg_frames"
_USER_DATA = ("._.", EXTENSION)  # as of a token, so that spaCy shifts the offset that follows


class Role(NamedTuple):
    """A role, with its span of the document."""

    label: str
    span: Span
    confidence: float | None
    description: str | None
    head: Span | None = None

    @property
    def text(self) -> str:
        """The role's words."""
        return self.span.text


class Frame(NamedTuple):
    """A frame, with its spans of the document."""

    roleset: str
    predicate: Span
    roles: list[Role]
    confidence: float | None
    description: str | None
    constructions: tuple[str, ...] = ()
    status: str | None = None
    cue: Span | None = None
    source: Span | None = None


@Language.factory("cxg", assigns=["doc._.frames", "doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    grammar: str | None = None,
    patch: str | list[str] | None = None,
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
    """The pipeline component that `make_component` makes."""

    def __init__(self, spec: BackendSpec, takes_trees: bool) -> None:
        self._spec, self._takes_trees = spec, takes_trees
        self._backends = {spec: spec.load()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, (self._spec, self._takes_trees)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """The documents, with their frames."""
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            found = [[(words, self._sentence(words)) for words in _sentences(doc)] for doc in batch]
            inputs = [FrameSet(sentence) for pairs in found for _, sentence in pairs]
            framesets = self._backend({bool(each.sentence.tree) for each in inputs} == {True})(
                inputs
            )
            for doc, pairs in zip(batch, found, strict=True):
                frames = [frame for words, _ in pairs for frame in _stored(next(framesets), words)]
                _keep(doc, frames)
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
    from cxg.english import prose
    from cxg.english.tokenizer import without_typography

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
    if not hasattr(getattr(words[0].doc._, "_constituent_data", None), "starts"):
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


def _stored(frameset: FrameSet, words: list[Token]) -> Iterator[list[Any]]:
    """Each frame as a row for its predicate, and then one for each role.

    A row's further spans count from its own start, so they need no shift when documents are joined.
    """

    def characters(span: Any, origin: int = 0) -> list[int]:
        first, last = words[span.start], words[span.end - 1]
        return [first.idx - origin, last.idx + len(last) - origin]

    def row(label: str, span: Any, item: Any, *further: Any) -> list[Any]:
        others = [other and characters(other, words[span.start].idx) for other in further]
        return [label, *characters(span), item.confidence, item.description, *others]

    if frameset.error:
        cause = f"cxg refused the sentence at token {words[0].i}: {frameset.error}"
        warnings.warn(cause, stacklevel=2)
    for frame in frameset:
        predicate = row(frame.roleset, frame.predicate, frame, frame.cue, frame.source)
        roles = [row(role.label, role.span, role, role.head) for role in frame.roles]
        yield [[*predicate, frame.status, list(frame.constructions)], *roles]


def _keep(doc: Doc, frames: list[Any]) -> None:
    frames.sort(key=_start)
    attrs = {"format_version": FORMAT_VERSION, "frames": frames}
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=attrs)
    for key in _parts(doc):
        del doc.user_data[key]
    doc.user_data[(*_USER_DATA, 0, None)] = frames  # type: ignore[index]


def _kept(doc: Doc) -> list[Any]:
    if SPANS_KEY not in doc.spans:
        return []
    if "frames" not in doc.spans[SPANS_KEY].attrs:
        if not (parts := _parts(doc)):
            cause = (
                "this Doc has lost its frames: run the cxg component on it, or carry them through"
                f" JSON with doc.to_json(underscore=[{EXTENSION!r}])"
            )
            warnings.warn(cause, stacklevel=4)
            return []
        joined = [
            [[label, start + key[2], end + key[2], *notes] for label, start, end, *notes in frame]
            for key in parts
            for frame in doc.user_data[key]
        ]
        _keep(doc, joined)
    frames: list[Any] = doc.spans[SPANS_KEY].attrs["frames"]
    return frames


def _parts(doc: Doc) -> list[Any]:
    """The keys of the user data that hold frames: one for each document that was joined."""
    keys: Iterable[Any] = doc.user_data
    return [key for key in keys if isinstance(key, tuple) and key[:2] == _USER_DATA]


def _start(frame: list[Any]) -> int:
    return int(frame[0][1])


def _frames(item: Doc | Span) -> list[Frame]:
    """The frames whose predicates start within a document or a span."""
    doc, whole = item.doc, item[:]

    def span(bounds: Any, origin: int = 0, label: str = "") -> Any:
        if bounds is None:
            return None
        start, end = bounds
        return doc.char_span(origin + start, origin + end, label, alignment_mode="expand")

    def role(row: list[Any]) -> Role:
        label, start, end, confidence, description, head, *_ = *row, None  # version 1 has no head
        return Role(label, span((start, end), 0, label), confidence, description, span(head, start))

    def frame(predicate: list[Any], *roles: list[Any]) -> Frame:
        name, start, end, confidence, description, *more = predicate
        cue, source, status, constructions = more or (None, None, None, ())
        return Frame(
            *(name, span((start, end), 0, name), list(map(role, roles)), confidence, description),
            *(tuple(constructions), status, span(cue, start), span(source, start)),
        )

    kept = _kept(doc)
    first, last = (bisect_left(kept, at, key=_start) for at in (whole.start_char, whole.end_char))
    return [frame(*rows) for rows in kept[first:last]]


for container in Doc, Span:
    if not container.has_extension("frames"):
        container.set_extension("frames", getter=_frames)
if not Token.has_extension(EXTENSION):
    Token.set_extension(EXTENSION, default=None)
