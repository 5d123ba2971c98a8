"""The parameters that several routes take."""

from typing import Annotated

from fastapi import Depends, Query, Request

from cxg.workbench.workspace import Workspace

MOST = 1_000  # rows in one answer


def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    workspace.follow_the_file()
    return workspace


Held = Annotated[Workspace, Depends(_workspace)]
Place = Annotated[int, Query(ge=0)]
Limit = Annotated[int, Query(ge=0, le=MOST)]
Words = Annotated[str, Query(max_length=2_000)]
