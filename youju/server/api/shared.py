"""What a route is handed. A route written with `def` runs in a thread, and so may block."""

from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer

from youju.server.caller import Caller
from youju.server.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


# Admission has checked the token. The scheme is named here only so that OpenAPI shows it.
async def _caller(request: Request, _: Annotated[object, Depends(HTTPBearer())]) -> Caller:
    caller: Caller = request.state.caller
    return caller


Served = Annotated[Service, Depends(_service)]
Calling = Annotated[Caller, Depends(_caller)]
Limit = Annotated[int, Query(ge=1, le=1_000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
