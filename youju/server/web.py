"""Puts admission, the routes and the page together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from youju.server import errors, telemetry
from youju.server.admission import PRIVATE, Admission
from youju.server.api import approvals, ask, chat, documents, feedback, personal, public
from youju.server.limits import MAX_BODY_BYTES
from youju.server.service import Service

PAGE = Path(__file__).parent / "page"


def create_api(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(api: FastAPI) -> AsyncIterator[None]:
        async with aclosing(service.runner):
            yield

    api = FastAPI(
        title="youju",
        summary="Answers from your team's documents, with citations checked in code.",
        version=version("youju"),
        lifespan=lifespan,
        middleware=[
            Middleware(Admission, service),
            Middleware(RequestBodyLimitMiddleware, MAX_BODY_BYTES),  # for a body of no stated size
        ],
        telemetry=telemetry.CONFIG,
        docs_url=None,  # both viewers load their scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
    )
    api.state.service = service
    errors.add_handlers(api)
    for routes in (ask, chat, documents, approvals, personal, feedback):
        problem = {"model": errors.Problem, "description": "A refusal or a fault"}
        api.include_router(
            routes.router, prefix=PRIVATE.rstrip("/"), responses={"4XX": problem, "5XX": problem}
        )
    api.include_router(public.router)

    @api.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text
    api.mount("/page", StaticFiles(directory=PAGE))
    return api
