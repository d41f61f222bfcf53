"""How a failure is told to the caller."""

import errno
import json
import logging
import traceback
from collections.abc import Mapping

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from ontoweld import errors

log = logging.getLogger("ontoweld.service")

GONE = 499
"""The status logged, as nginx does, for a request whose client left."""
_STATUS: Mapping[type[Exception], int] = {
    errors.RefusedError: 403,
    errors.LimitError: 413,
    errors.FetchError: 422,
    errors.ParseError: 422,
    errors.InputError: 400,
    errors.CancelledError: GONE,
    errors.OntoweldError: 500,
}


class Problem(BaseModel):
    """The body of every error."""

    status: int
    detail: str = Field(description="The whole message: field, line and cause.")
    cause: str
    field: str | None = Field(None, description="The field or option at fault.")
    line: int | None = None

    def response(self, headers: Mapping[str, str] | None = None) -> Response:
        return Response(json.dumps(self.model_dump()), self.status, headers, "application/json")


def problem_of(error: BaseException, request_id: str) -> Problem:
    """Describe an error. One that nobody foresaw is logged, and only its id goes out."""
    if isinstance(error, errors.OntoweldError):
        status = next(code for kind, code in _STATUS.items() if isinstance(error, kind))
        if isinstance(error, errors.InputError):
            where = {"field": error.field, "line": error.line}
            return Problem(status=status, detail=str(error), cause=error.cause, **where)
        cause = str(error)
    elif isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        status, cause = 507, "the server's disk is full"
    elif errors.is_out_of_memory(error):
        status, cause = 413, "the input needs more memory than the server has"
    else:
        # The exception's own message is left out, since it may quote an ontology or a URL.
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("id=%s unexpected %s\n%s", request_id, type(error).__name__, frames.rstrip())
        status, cause = 500, f"internal error; the server's log has it under id={request_id}"
    return Problem(status=status, detail=cause, cause=cause)
