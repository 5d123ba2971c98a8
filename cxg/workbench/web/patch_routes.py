"""Routes that teach the grammar and edit its patch."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import PlainTextResponse

from cxg.frames import Record
from cxg.workbench.corrections import example, senses
from cxg.workbench.web.guard import MAX_BODY_BYTES
from cxg.workbench.web.parameters import Held, Limit, Place, Words
from cxg.workbench.web.sentence_routes import Source
from cxg.workbench.workspace import sentence_at

FOREIGN = "only the workbench's own page may change a file"

Name = Annotated[str, Field(max_length=200)]


async def _from_own_page(request: Request) -> None:
    """Another site's page can make a browser send a request, but not with this origin."""
    host = request.headers.get("host", "").lower()
    if request.headers.get("origin", "").lower() not in (f"http://{host}", f"https://{host}"):
        raise HTTPException(403, FOREIGN)


router = APIRouter()
OWN_PAGE = [Depends(_from_own_page)]


class GivenRole(BaseModel):
    """A label, and the tokens from `start` up to but not including `end`."""

    label: Name
    start: int
    end: int


class Correction(Source):
    """All of the frame that the tokens from `start` to `end` should evoke."""

    roleset: Name
    start: int
    end: int
    roles: list[GivenRole] = Field([], max_length=100)


class Edit(BaseModel):
    """The patch's new text, and the revision that it was made from.

    With the text of that revision as `base`, it is merged with what has changed since.
    """

    model_config = ConfigDict(extra="forbid")

    text: str = Field(max_length=MAX_BODY_BYTES)
    revision: int
    base: str | None = Field(None, max_length=MAX_BODY_BYTES)


Revision = Annotated[int | None, Body(embed=True)]  # without one, whatever the patch now is


@router.get("/senses")
def offered(workspace: Held, word: Words = "", lemma: Words = "", query: Words = "") -> Record:
    """The rolesets to pick from, and the name that a new one would get."""
    return senses(workspace.grammar, word, lemma, query)


@router.get("/patch")
def patch(workspace: Held) -> Record:
    """Its text, and the changes that are not yet kept."""
    return workspace.editor.to_record()


@router.get("/patch/text", response_class=PlainTextResponse)
def download(workspace: Held) -> str:
    """The patch as a file would hold it."""
    return workspace.editor.text


@router.get("/patch/effect")
def effect(workspace: Held, corpus: Place = 0, offset: Place = 0, limit: Limit = 20) -> Record:
    """What the changes not yet kept do to a corpus. Ask again until it is `finished`."""
    return workspace.effect(corpus, slice(offset, offset + limit))


@router.post("/patch/teach", dependencies=OWN_PAGE)
def teach(asked: Correction, workspace: Held) -> Record:
    """Add the lines that give a sentence this frame."""
    sentence = sentence_at(workspace.sentences(asked.given), asked.sentence or 0)
    roles = [(role.label, role.start, role.end) for role in asked.roles]
    line = example(sentence, (asked.roleset, asked.start, asked.end), roles)
    return workspace.teach(line, sentence, asked.typed)


@router.post("/patch/edit", dependencies=OWN_PAGE)
def edit(asked: Edit, workspace: Held) -> Record:
    """Apply another text. A refusal has the `line` at fault."""
    return workspace.change(lambda editor: editor.edit(asked.text, asked.revision, asked.base))


@router.post("/patch/undo", dependencies=OWN_PAGE)
def undo(workspace: Held, revision: Revision = None) -> Record:
    """Take back the last change that is not yet kept."""
    return workspace.change(lambda editor: editor.undo(revision))


@router.post("/patch/keep", dependencies=OWN_PAGE)
def keep(workspace: Held, revision: Revision = None) -> Record:
    """Keep all changes, in the file of `--patch` if there is one."""
    return workspace.change(lambda editor: editor.keep(revision))


@router.post("/patch/reread", dependencies=OWN_PAGE)
def reread(workspace: Held, revision: Revision = None) -> Record:
    """Drop the changes that are not yet kept, which leaves what the file holds."""
    return workspace.change(lambda editor: editor.drop(revision))
