"""A run that lasts only as long as its client listens."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable

from fastapi import Request as Connection
from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT
from starlette.requests import ClientDisconnect

from agent.request import Request
from agent.result import Result
from agent.run import Event, Listener
from youju.server.schemas import for_clients
from youju.server.service import Service
from youju.server.telemetry import observed

KEEPALIVE_SECONDS = 10


async def answer(
    service: Service, connection: Connection, request: Request, listener: Listener | None = None
) -> Result:
    run = asyncio.create_task(observed(service.runner.ask(request, listener)))
    # The body has been read, so the one message left to come says that the client has gone.
    gone = asyncio.ensure_future(connection.receive())
    try:
        await asyncio.wait([run, gone], return_when=asyncio.FIRST_COMPLETED)
        if not run.done():
            raise ClientDisconnect
        return for_clients(run.result())
    finally:
        run.cancel()
        gone.cancel()


def stream(
    service: Service,
    connection: Connection,
    request: Request,
    *,
    opening: bytes,
    progress: Callable[[Event], Iterable[bytes]],
    closing: Callable[[Result], Iterable[bytes]],
) -> StreamingResponse:
    """Server-sent events. Only `closing` is given text, and that has passed its citation check."""

    async def events() -> AsyncIterator[bytes]:
        queue: asyncio.Queue[bytes | None] = asyncio.Queue()

        def listen(event: Event) -> None:
            queue.put_nowait(b"".join(progress(event)))

        yield opening
        answering = asyncio.create_task(answer(service, connection, request, listen))
        answering.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while (chunk := await _next(queue)) is not None:
                yield chunk
            if not isinstance(answering.exception(), ClientDisconnect):
                yield b"".join(closing(answering.result()))
        finally:
            answering.cancel()

    headers = {"X-Accel-Buffering": "no"}  # or nginx would hold the events back
    return StreamingResponse(events(), media_type="text/event-stream", headers=headers)


async def _next(queue: asyncio.Queue[bytes | None]) -> bytes | None:
    try:
        return await asyncio.wait_for(queue.get(), KEEPALIVE_SECONDS)
    except TimeoutError:
        return KEEPALIVE_COMMENT
