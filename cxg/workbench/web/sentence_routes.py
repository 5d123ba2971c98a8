"""Routes that comprehend sentences and explain the search."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from cxg.comprehension.engine import PLAIN, Details
from cxg.errors import UsageError
from cxg.events.entities import mentions_in
from cxg.events.event import USUAL_KINDS, events, of_kinds
from cxg.events.table import event_rows
from cxg.frames import Record
from cxg.workbench.questions import Question
from cxg.workbench.web.parameters import MOST, Held
from cxg.workbench.workspace import sentence_at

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
        """Whether it is running text."""
        return self.text is not None

    @property
    def given(self) -> str | int:
        """The text, or the corpus's place."""
        if self.text is not None and self.corpus is None:
            return self.text
        if self.text is None and self.corpus is not None and self.sentence is not None:
            return self.corpus
        raise UsageError('give "text", or else both "corpus" and "sentence"')


class Comprehension(Source):
    """What to comprehend, by which backend, and in how much detail."""

    backend: Literal["grammar", "neural"] = "grammar"
    trace: bool = False
    meaning: bool = False
    n_best: int = 1


class Explanation(Source):
    """Which word to explain, and which of its analyses to open."""

    word: int | None = Field(None, ge=0)
    analysis: int = Field(0, ge=0)
    listed: int = Field(12, ge=0, le=MOST)
    question: Question | None = None


class Word(Source):
    """The word whose frame is meant."""

    word: int = Field(ge=0)


class Text(BaseModel):
    """A whole text, and the day on which it was written."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field(max_length=MAX_CHARACTERS)
    date: str | None = Field(None, max_length=100)


@router.post("/read")
def read(asked: Text, workspace: Held) -> Record:
    """A text's records with their mentions and dates, and the rows of its table of events."""
    framesets, rows = workspace.read(asked.text, asked.date), []
    for frameset in (of_kinds(each, USUAL_KINDS) for each in framesets):
        for event, row in zip(events(frameset), event_rows(frameset), strict=True):
            roles = [role for roles in event.columns.values() for role in roles]
            referents = [each.referent for role in roles for each in mentions_in(frameset, role)]
            rows.append(row | {"referents": referents})
    return {"records": [frameset.to_record() for frameset in framesets], "events": rows}


@router.post("/comprehend")
def comprehend(asked: Comprehension, workspace: Held) -> list[Record]:
    """One record for each sentence, as `cxg comprehend -f jsonl` writes them."""
    details = Details(asked.trace, asked.meaning, asked.n_best)
    sentences = workspace.sentences(asked.given)
    if asked.sentence is not None:
        sentences = [sentence_at(sentences, asked.sentence)]
    if asked.backend == "grammar":
        framesets = workspace.comprehend(sentences, asked.typed, asked.heuristic, details)
    elif asked.heuristic or details != PLAIN:
        raise UsageError("heuristic, trace, meaning and n_best need the grammar backend")
    else:
        framesets = workspace.neural(sentences)
    return [frameset.to_record() for frameset in framesets]


@router.post("/paraphrases")
def paraphrases(asked: Word, workspace: Held) -> Record:
    """The clauses that the grammar formulates from one word's frame."""
    sentence = sentence_at(workspace.sentences(asked.given), asked.sentence or 0)
    return workspace.paraphrases(sentence, asked.typed, asked.heuristic, asked.word)


@router.post("/explain")
def explain(asked: Explanation, workspace: Held) -> Record:
    """One sentence's record and tree, and the search for one of its words."""
    sentences, place = workspace.sentences(asked.given), asked.sentence or 0
    explained = workspace.explain(
        sentence_at(sentences, place),
        asked.typed,
        asked.heuristic,
        asked.word,
        asked.analysis,
        asked.listed,
        asked.question,
    )
    if asked.corpus is None:
        return explained | {"sentences": [sentence.text for sentence in sentences]}
    return explained | {"gold": workspace.corpus(asked.corpus).framesets[place].to_record()}
