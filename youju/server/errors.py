"""Every error as `{"error": {"code", "message"}}`, which OpenAI's clients read too."""

from http import HTTPStatus
from typing import TypeVar

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from typing_extensions import TypedDict

from agent.result import Notice
from knowledge.errors import YoujuError
from knowledge.language import Language
from youju.server.limits import RateLimited, body_limit, too_large
from youju.server.validation import explained

T = TypeVar("T")

TEMPORARY = (
    "STARTING",
    "STORE_BUSY",
    "STORE_UNAVAILABLE",
    "INDEX_UNAVAILABLE",
    "ISSUER_UNAVAILABLE",
    "RULE_UNMATCHED",
    "EMPTY_KNOWLEDGE",
)
_CODES = {
    400: ("FOREIGN_HOST",),
    401: ("UNAUTHORIZED",),
    403: ("FORBIDDEN", "FOREIGN_ORIGIN"),
    404: ("NOT_FOUND", "NO_SUCH_TASK"),
    409: ("ALREADY_DECIDED", "EXPIRED", "TOO_MANY_PREFERENCES", "TOO_MANY_SAVED", "PATH_TAKEN"),
    410: ("DOCUMENT_CHANGED",),
    413: ("TOO_LARGE",),
    415: ("UNSUPPORTED",),
    422: (
        "BAD_PATH",
        "PAGE_NOT_DRAWN",
        "INVALID_REQUEST",
        "INVALID_ARGUMENTS",
        "INVALID_PREFERENCE",
    ),
    429: ("RATE_LIMITED",),
    499: ("CANCELLED",),
    503: TEMPORARY,
}
_STATUSES = {code: status for status, codes in _CODES.items() for code in codes}

INTERNAL = YoujuError("INTERNAL", "The server met an unexpected error.", "服务器遇到意外错误。")
NOT_JSON = YoujuError(
    "INVALID_REQUEST",
    "Send JSON, with the header Content-Type: application/json.",
    "请发送 JSON，并带上请求头 Content-Type: application/json。",
)


class Problem(TypedDict):
    error: Notice


def respond(request: Request, error: YoujuError, status: int | None = None) -> JSONResponse:
    status = status or _STATUSES.get(error.code, 500)
    # A message may name a field, and JSON lets a name hold half of a surrogate pair.
    message = error.message.say(language_asked(request)).encode(errors="replace").decode()
    response = JSONResponse({"error": {"code": error.code, "message": message}}, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif status in (429, 503):
        seconds = error.retry_after if isinstance(error, RateLimited) else 1
        response.headers["Retry-After"] = str(seconds)
    return response


def language_asked(request: Request) -> Language:
    return "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"


def found(thing: T | None) -> T:
    """What exists but is not the caller's to see is not found either."""
    if not thing:
        raise YoujuError(
            "NOT_FOUND", "There is no such thing for you to see.", "找不到，或你无权查看。"
        )
    return thing


async def _handle(request: Request, raised: Exception) -> JSONResponse:
    match raised:
        case RequestValidationError():
            is_json = not isinstance(raised.body, bytes)
            return respond(request, explained(raised.errors()) if is_json else NOT_JSON)
        case ClientDisconnect():
            return respond(request, YoujuError("CANCELLED", "The caller left."))
        case HTTPException(status_code=413):
            return respond(request, too_large(body_limit(request.method, request.scope["path"])))
        case HTTPException(status_code=status):
            response = respond(request, YoujuError(HTTPStatus(status).name, raised.detail), status)
            response.headers.update(raised.headers or {})
            return response
    return respond(request, raised if isinstance(raised, YoujuError) else INTERNAL)


def add_handlers(api: FastAPI) -> None:
    for kind in YoujuError, RequestValidationError, HTTPException, ClientDisconnect, Exception:
        api.add_exception_handler(kind, _handle)
