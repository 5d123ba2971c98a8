"""The web application: the routes, the page's files, and refusals as `{"error": ...}`."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
from starlette.staticfiles import StaticFiles

from cxg.errors import CxgError
from cxg.workbench.web import corpus_routes, grammar_routes, sentence_routes
from cxg.workbench.web.guard import Guard, Hosts
from cxg.workbench.workspace import Workspace

NEEDS_JSON = "the body must be a JSON object, sent with Content-Type: application/json"


def create_app(workspace: Workspace, hosts: Hosts) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry often says text/plain
    # FastAPI's own documentation pages are left out, since they load from a CDN.
    app = FastAPI(title="cxg", openapi_url="/api/openapi.json", docs_url=None, redoc_url=None)
    app.state.workspace = workspace
    for routes in (sentence_routes, grammar_routes, corpus_routes):
        app.include_router(routes.router, prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    for kind in (CxgError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, hosts)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = first["loc"][1:] and first["loc"][1]
        cause = f"{field}: {first['msg']}" if isinstance(field, str) else NEEDS_JSON
        return JSONResponse({"error": cause}, 422)
    return JSONResponse({"error": str(error)}, 400)
