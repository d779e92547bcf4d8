"""A run that lasts only as long as its client listens."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import nullcontext, suppress

from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT
from starlette.requests import ClientDisconnect

from agent.request import Request
from agent.result import Result
from agent.run import Listener
from agent.threads import in_thread
from knowledge.errors import YoujuError
from youju.server.api.caller import Caller
from youju.server.records import gaps
from youju.server.schemas import for_clients
from youju.server.telemetry import observed

KEEPALIVE_SECONDS = 10

Send = Callable[[bytes], None]

logger = logging.getLogger(__name__)


async def answer(caller: Caller, request: Request, listener: Listener | None = None) -> Result:
    service = caller.service

    async def in_turn() -> Result:
        async with service.queue.turn() if service.only_computes(request) else nullcontext():
            return await observed(service.runner.ask(request, listener))

    run = asyncio.create_task(service.usage.counted(in_turn))
    # The body has been read, so the one message left to come says that the client has gone.
    gone = asyncio.ensure_future(caller.connection.receive())
    try:
        await asyncio.wait([run, gone], return_when=asyncio.FIRST_COMPLETED)
        if not run.done():
            raise ClientDisconnect
    finally:
        run.cancel()
        gone.cancel()
    result = run.result()
    if service.settings.collect_gaps and result["status"] == "NO_EVIDENCE" and result["tool_calls"]:
        try:
            await in_thread(lambda: gaps.collect(caller.store, caller.user, request.question))
        except YoujuError as error:
            logger.error("A refused question could not be collected: %s", error)
    return for_clients(result)


def stream(work: Callable[[Send], Awaitable[None]]) -> StreamingResponse:
    """The server-sent events that `work` sends, with a sign of life while it is silent."""

    async def events() -> AsyncIterator[bytes]:
        queue: asyncio.Queue[bytes | None] = asyncio.Queue()
        working = asyncio.ensure_future(work(queue.put_nowait))
        working.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while (chunk := await _next(queue)) is not None:
                yield chunk
            with suppress(ClientDisconnect):
                working.result()
        finally:
            working.cancel()

    headers = {"X-Accel-Buffering": "no"}  # or nginx would hold the events back
    return StreamingResponse(events(), media_type="text/event-stream", headers=headers)


async def _next(queue: asyncio.Queue[bytes | None]) -> bytes | None:
    try:
        return await asyncio.wait_for(queue.get(), KEEPALIVE_SECONDS)
    except TimeoutError:
        return KEEPALIVE_COMMENT
