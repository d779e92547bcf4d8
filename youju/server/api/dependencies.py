"""What a route is handed. A route written with `def` runs in a thread, and so may block."""

from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from knowledge.errors import YoujuError
from knowledge.uploads import Owner
from youju.server.auth.caller import Caller
from youju.server.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


# Admission has checked the token. The scheme is named here only so that OpenAPI shows it.
async def _caller(request: Request, _: Annotated[object, Depends(HTTPBearer())]) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def _token(given: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> str:
    return given.credentials.strip()


Token = Annotated[str, Depends(_token)]
ServiceDep = Annotated[Service, Depends(_service)]
CallerDep = Annotated[Caller, Depends(_caller)]


async def _owner(service: ServiceDep, caller: CallerDep) -> Owner:
    if not service.is_owner(caller):
        raise YoujuError(
            "FORBIDDEN", "Only the documents' owners may do this.", "只有文档负责人可以这样做。"
        )
    return Owner(caller.user, caller.name, service.groups(caller))


OwnerDep = Annotated[Owner, Depends(_owner)]
Before = Annotated[int | None, Query(ge=1, le=10**15)]
Limit = Annotated[int, Query(ge=1, le=1_000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
