"""Refusals as `{"error": ...}`, in plain words, with any `field` or `line` at fault."""

from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from cxg.errors import CxgError, InputError
from cxg.workbench.editing import Stale
from cxg.workbench.workspace import NoSuch

REFUSED = (CxgError, HTTPException, RequestValidationError)
NEEDS_JSON = "the body must be a JSON object, sent with Content-Type: application/json"

# By the start of pydantic's name for the fault.
_PLAIN_WORDS = {
    "int_": "must be a whole number",
    "bool_": "must be true or false",
    "greater_than_equal": "must be {ge} or more",
    "less_than_equal": "must be at most {le}",
    "string_too_long": "may have at most {max_length} characters",
    "string_": "must be text",
    "enum": "must be {expected}",
    "literal_error": "must be {expected}",
    "missing": "must be given",
    "extra_forbidden": "this route has no such parameter",
}


def refuse(request: Request, error: Exception) -> Response:
    """The answer to any of the `REFUSED`."""
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        return JSONResponse(_malformed(error.errors()[0]), 422)
    at_fault: dict[str, object] = {}
    if isinstance(error, NoSuch | Stale):
        at_fault["field"] = error.field
    if isinstance(error, InputError) and error.line:
        at_fault["line"] = error.line
    return JSONResponse({"error": str(error), **at_fault}, 400)


def _malformed(fault: dict[str, Any]) -> dict[str, str]:
    field = fault["loc"][1:] and fault["loc"][1]
    if not isinstance(field, str):
        return {"error": NEEDS_JSON}
    known = (words for start, words in _PLAIN_WORDS.items() if fault["type"].startswith(start))
    cause = next(known, "cannot be read").format_map(fault.get("ctx", {}))
    return {"error": f"{field}: {cause}", "field": field}
