"""Routes that comprehend sentences and explain the search."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from cxg.comprehension.engine import PLAIN, Details
from cxg.english.text import as_sentences, split_sentences
from cxg.errors import UsageError
from cxg.frames import Record
from cxg.sentence import Sentence
from cxg.workbench.web.parameters import Held
from cxg.workbench.workspace import Workspace

MAX_CHARACTERS = 100_000

router = APIRouter()


class Source(BaseModel):
    """Running text, or a sentence of a loaded corpus. Places count from 0."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = Field(None, max_length=MAX_CHARACTERS)
    corpus: int | None = Field(None, ge=0)
    sentence: int | None = Field(None, ge=0)
    heuristic: str | None = None

    @property
    def typed(self) -> bool:
        return self.text is not None

    def sentences(self, workspace: Workspace) -> list[Sentence]:
        if self.text is not None and self.corpus is None:
            return list(as_sentences(split_sentences(self.text)))
        if self.text is None and self.corpus is not None and self.sentence is not None:
            return [frameset.sentence for frameset in workspace.corpus(self.corpus).framesets]
        raise UsageError('give "text", or else both "corpus" and "sentence"')


class Comprehension(Source):
    backend: Literal["grammar", "neural"] = "grammar"
    trace: bool = False
    meaning: bool = False
    n_best: int = 1


class Explanation(Source):
    word: int | None = Field(None, ge=0)
    analysis: int = Field(0, ge=0)


@router.post("/comprehend")
def comprehend(asked: Comprehension, workspace: Held) -> list[Record]:
    """One record for each sentence, as `cxg comprehend -f jsonl` writes them."""
    details = Details(asked.trace, asked.meaning, asked.n_best)
    sentences = asked.sentences(workspace)
    if asked.sentence is not None:
        sentences = [_chosen(sentences, asked.sentence)]
    if asked.backend == "grammar":
        framesets = workspace.comprehend(sentences, asked.typed, asked.heuristic, details)
    elif asked.heuristic or details != PLAIN:
        raise UsageError("heuristic, trace, meaning and n_best need the grammar backend")
    else:
        framesets = workspace.neural(sentences)
    return [frameset.to_record() for frameset in framesets]


@router.post("/explain")
def explain(asked: Explanation, workspace: Held) -> Record:
    """One sentence's record and tree, and the search for one of its words."""
    sentences, place = asked.sentences(workspace), asked.sentence or 0
    explained = workspace.explain(
        _chosen(sentences, place), asked.typed, asked.heuristic, asked.word, asked.analysis
    )
    if asked.corpus is None:
        return explained | {"sentences": [sentence.text for sentence in sentences]}
    return explained | {"gold": workspace.corpus(asked.corpus).framesets[place].to_record()}


def _chosen(sentences: list[Sentence], place: int) -> Sentence:
    if place >= len(sentences):
        raise UsageError(f"there is no sentence at place {place}, among {len(sentences):,}")
    return sentences[place]
