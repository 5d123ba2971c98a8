"""Routes over a loaded corpus: the grammar's errors on it, and search."""

from typing import Annotated

from fastapi import APIRouter, Query

from cxg.frames import Record
from cxg.workbench.mistake_report import Filters
from cxg.workbench.mistakes import MistakeKind
from cxg.workbench.web.parameters import Held, Limit, Place, Words

router = APIRouter()


@router.get("/errors")
def errors(
    workspace: Held,
    corpus: Place = 0,
    role: Words = "",
    roleset: Words = "",
    construction: Words = "",
    kind: MistakeKind | None = None,
    by: Words = "",
    offset: Place = 0,
    limit: Limit = 20,
    listed: Limit = 15,
) -> Record:
    """Gold against predicted. Until `done` reaches `sentences`, those two are all there is."""
    filters = Filters(role, roleset, construction, kind or "", by)
    return workspace.errors(corpus, filters, slice(offset, offset + limit), listed)


@router.get("/search")
def search(
    workspace: Held,
    pattern: Words,
    corpus: Place = 0,
    roleset: Words = "",
    against: Annotated[int | None, Query(ge=0)] = None,
    offset: Place = 0,
    limit: Limit = 50,
) -> Record:
    """The frames that fit a pattern, their rolesets, and the words most attracted to it."""
    page, namer = slice(offset, offset + limit), workspace.edition.namer
    other = None if against is None else workspace.corpus(against, "against")
    return workspace.corpus(corpus).search(pattern, roleset, page, namer, other)
