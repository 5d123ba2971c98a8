"""The web application: the routes and the page's files."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from cxg.workbench.review import Review
from cxg.workbench.web import (
    corpus_routes,
    grammar_routes,
    patch_routes,
    review_routes,
    sentence_routes,
)
from cxg.workbench.web.guard import Guard, Hosts
from cxg.workbench.web.refusals import REFUSED, refuse
from cxg.workbench.workspace import Workspace


def create_app(workspace: Workspace, hosts: Hosts, review: Review | None = None) -> FastAPI:
    """The API under /api and the page at /, answering only to these host names."""
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry often says text/plain
    # FastAPI's own documentation pages are left out, since they load from a CDN.
    app = FastAPI(title="cxg", openapi_url="/api/openapi.json", docs_url=None, redoc_url=None)
    app.state.workspace, app.state.review = workspace, review
    for routes in (sentence_routes, grammar_routes, corpus_routes, patch_routes, review_routes):
        app.include_router(routes.router, prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    for kind in REFUSED:
        app.add_exception_handler(kind, refuse)
    app.add_middleware(Guard, hosts=hosts)
    return app
