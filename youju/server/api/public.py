"""What needs no token. It gives codes only, since an error's message can name a file."""

import asyncio
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from typing_extensions import TypedDict

from agent.threads import in_thread
from knowledge.errors import YoujuError
from youju.server.service import Service

READY_SECONDS = 3.0

router = APIRouter(tags=["Open"])


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDep = Annotated[Service, Depends(_service)]


class Health(TypedDict):
    status: str


class Readiness(TypedDict):
    """Each part is `ok`, or the code of its error."""

    store: str
    index: str
    sync: str


class SignIn(TypedDict):
    client_id: str
    scope: str
    authorization_endpoint: str
    token_endpoint: str


@router.get("/healthz", responses={503: {"model": Health}})
async def health(service: ServiceDep, response: Response) -> Health:
    """200 from the end of the first sync on."""
    synced = service.syncer.synced.is_set()
    response.status_code = 200 if synced else 503
    return {"status": "ok" if synced else service.syncer.state}


@router.get("/readyz", responses={503: {"model": Readiness}})
async def readiness(service: ServiceDep, response: Response) -> Readiness:
    """200 while the store and the index answer, and the last sync succeeded."""
    store, index = await asyncio.gather(
        _state(service.store.ready), _state(service.app.library.ready)
    )
    response.status_code = 200 if store == index == service.syncer.state == "ok" else 503
    return {"store": store, "index": index, "sync": service.syncer.state}


@router.get("/sign-in")
def sign_in(service: ServiceDep) -> SignIn | None:
    """What the page needs to sign a person in at the identity provider, if that is set up."""
    issuer = service.issuer
    if not issuer or not issuer.settings.client_id:
        return None
    provider = issuer.provider
    if not provider.authorization_endpoint or not provider.token_endpoint:
        return None
    return {
        "client_id": issuer.settings.client_id,
        "scope": issuer.settings.scope,
        "authorization_endpoint": provider.authorization_endpoint,
        "token_endpoint": provider.token_endpoint,
    }


async def _state(check: Callable[[], None]) -> str:
    try:
        await asyncio.wait_for(in_thread(check), READY_SECONDS)
    except TimeoutError:
        return "TIMEOUT"
    except YoujuError as error:
        return error.code
    return "ok"
