"""Dependency trees from any spaCy pipeline that has a parser."""

from collections.abc import Sequence

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from cxg.english.text import tokenise
from cxg.errors import UsageError
from cxg.parser.parsing import Parse, require_words
from cxg.sentence import ROOT, Dependencies, Sentence

_NEEDLESS = ["ner", "cxg", "senter", "sentencizer", "textcat", "entity_ruler"]


class SpacyParser:
    """An installed pipeline, or the folder of one."""

    def __init__(self, model: str) -> None:
        try:
            self.nlp = spacy.load(model, exclude=_NEEDLESS)
        except (OSError, ValueError, ImportError, AttributeError) as error:
            raise UsageError(f"cannot load the spaCy pipeline {model}: {error}") from None
        self.language, self.relations = self.nlp.lang, relations_of(self.nlp)
        if not self.relations:
            raise UsageError(f"the spaCy pipeline {model} has no dependency parser")

    def tokenise(self, text: str, id: str = "1") -> Sentence:
        """A text as one sentence, in the tokens of the pipeline's language."""
        if self.language == "en":
            return tokenise(text, id)
        words = [token for token in self.nlp.make_doc(text) if not token.is_space]
        return Sentence(id, text, tuple([w.text for w in words]), tuple([w.idx for w in words]))

    def parse(self, sentences: Sequence[Sentence]) -> list[list[Parse]]:
        """One tree for each sentence, over the tokens that it has."""
        docs = self.nlp.pipe([self._doc(require_words(s)) for s in sentences if s.tokens])
        return [[Parse.of(dependencies_of([*next(docs)]))] if s.tokens else [] for s in sentences]

    def _doc(self, tokens: Sequence[str]) -> Doc:
        starts: list[bool | int | None] = [place == 0 for place in range(len(tokens))]
        return Doc(self.nlp.vocab, [*tokens], sent_starts=starts)


def relations_of(nlp: Language) -> list[str]:
    """Those that a pipeline's parsers can give."""
    parsers = [name for name in nlp.pipe_names if "token.dep" in nlp.get_pipe_meta(name).assigns]
    labels = [label for name in parsers for label in getattr(nlp.get_pipe(name), "labels", ())]
    return [label.partition("||")[0] for label in labels]  # after which a crossing arc has its way


def dependencies_of(words: Sequence[Token]) -> Dependencies:
    """The tree over these tokens. One whose head is not among them hangs from the next one up."""
    places, heads = {word.i: place for place, word in enumerate(words)}, []
    for word in words:
        heads.append(next((places[up.i] for up in word.ancestors if up.i in places), ROOT))
    cells = [(w.dep_, w.lemma_, w.pos_, w.tag_, str(w.morph)) for w in words]
    return Dependencies(tuple(heads), *zip(*cells, strict=True))
