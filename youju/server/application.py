"""Puts admission, the routes and the page together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware import Middleware

from agent.threads import in_thread
from knowledge.errors import YoujuError
from youju.server import errors, telemetry
from youju.server.admission import PRIVATE, Admission
from youju.server.api import (
    approvals,
    ask,
    chat,
    conversations,
    documents,
    feedback,
    gaps,
    personal,
    public,
    stats,
    uploads,
)
from youju.server.records.conversations import expire
from youju.server.service import Service

PAGE = Path(__file__).parent / "page"
ROUTES = ask, chat, conversations, documents, approvals, personal, feedback, gaps, stats, uploads
EXPIRY_SECONDS = 60 * 60


def create_api(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(api: FastAPI) -> AsyncIterator[None]:
        jobs = _expire_conversations(service), service.usage.keep_saving()
        running = list(map(asyncio.create_task, jobs))
        async with aclosing(service.runner):
            yield
        await service.usage.save()
        for job in running:
            job.cancel()

    api = FastAPI(
        title="youju",
        summary="Answers from your team's documents, with citations checked in code.",
        version=version("youju"),
        lifespan=lifespan,
        middleware=[Middleware(Admission, service)],
        telemetry=telemetry.CONFIG,
        docs_url=None,  # both viewers load their scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
    )
    api.state.service = service
    errors.add_handlers(api)
    problem = {"model": errors.Problem, "description": "A refusal or an error"}
    problems: dict[int | str, Any] = {"4XX": problem, "5XX": problem}
    for routes in ROUTES:
        api.include_router(routes.router, prefix=PRIVATE, responses=problems)
    api.include_router(public.router)

    @api.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text
    api.mount("/page", StaticFiles(directory=PAGE))
    return api


async def _expire_conversations(service: Service) -> None:
    while True:
        with suppress(YoujuError):  # requests tell of broken settings, or a store that is down
            await in_thread(service.app.reload_settings)  # the time to keep may have been raised
            await in_thread(lambda: expire(service.store, service.settings.conversation_days))
        await asyncio.sleep(EXPIRY_SECONDS)
