"""Routes that go through the text of `--review`."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from cxg.frames import Record
from cxg.workbench.review import Review
from cxg.workbench.web.parameters import Held, Place
from cxg.workbench.web.patch_routes import OWN_PAGE, GivenRole, Name
from cxg.workbench.workspace import NoSuch

router = APIRouter()


def _review(request: Request, _: Held) -> Review:
    review: Review | None = request.app.state.review
    if not review:
        raise NoSuch("review", "there is no text to review: start with cxg serve --review FILE")
    return review


Current = Annotated[Review, Depends(_review)]


class Answer(BaseModel):
    """The frame that the tokens from `start` to `end` evoke. No roleset skips them."""

    model_config = ConfigDict(extra="forbid")

    tokens: list[str]
    roleset: Name | None = None
    start: int
    end: int
    roles: list[GivenRole] = Field([], max_length=100)
    replaces: str | None = None  # the saved line that the page showed


@router.get("/review")
def show(
    review: Current, sentence: Annotated[int | None, Query(ge=0)] = None, word: Place = 0
) -> Record:
    """The counts so far, and a word to review. Ask again until it is `ready`."""
    return review.show(sentence, word)


@router.post("/review", dependencies=OWN_PAGE)
def answer(asked: Answer, review: Current) -> Record:
    """Save a word's frame."""
    roles = [(role.label, role.start, role.end) for role in asked.roles]
    predicate = asked.start if asked.roleset is None else (asked.roleset, asked.start, asked.end)
    review.answer(asked.tokens, predicate, roles, asked.replaces)
    return {}
