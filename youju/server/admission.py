"""What every request passes before a route sees it: host, origin, token, size and rate."""

from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent.threads import in_thread
from knowledge.errors import YoujuError
from youju.server.auth.identity import unknown_caller
from youju.server.errors import respond
from youju.server.limits import RateLimiter, body_limit, too_large
from youju.server.service import Service
from youju.server.telemetry import hide_address

PRIVATE = "/v1"  # all beneath it needs a token, so that no new route is open by accident
LOOPBACK = ("localhost", "127.0.0.1", "::1")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'; connect-src 'self'"
)


class Admission:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service, self._rate_limiter = app, service, RateLimiter()
        oidc = service.settings.oidc
        issuer = urlsplit(oidc.issuer) if oidc and oidc.client_id else None
        headers = {
            "Content-Security-Policy": POLICY
            + (f" {issuer.scheme}://{issuer.netloc}" if issuer else ""),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cache-Control": "no-store",
        }
        self._headers = Headers(headers).raw

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self._headers]
            await send(message)

        hide_address()
        request, limit = Request(scope), body_limit(scope["method"], scope["path"])
        answer: ASGIApp = RequestBodyLimitMiddleware(self._app, limit)  # for one of no stated size
        with ExitStack() as admitted:
            try:
                await self._check_site(request)
                if scope["path"].startswith(f"{PRIVATE}/"):
                    token, identify = bearer_token(request), self._service.identify
                    request.state.identity = identity = await in_thread(lambda: identify(token))
                    limits = self._service.settings
                    admitted.enter_context(self._rate_limiter.request(identity.user, limits))
                if int(request.headers.get("content-length", 0)) > limit:
                    answer = respond(request, too_large(limit))
            except YoujuError as error:
                answer = respond(request, error)
            await answer(scope, receive, send_with_headers)

    async def _check_site(self, request: Request) -> None:
        if self._foreign(request):  # its name may just have been added to the settings
            with suppress(YoujuError):
                await in_thread(self._service.app.reload_settings)
            if error := self._foreign(request):
                raise error

    def _foreign(self, request: Request) -> YoujuError | None:
        """Against other sites' pages, and names that were pointed at this machine by them."""
        host, names = request.headers.get("host", "").lower(), self._service.settings.hosts
        own_address = request.scope["server"][0]  # by which a health probe calls
        if _name_in(f"//{host}") not in (*LOOPBACK, own_address, *names):
            return YoujuError(
                "FOREIGN_HOST",
                "This server does not go by that name. Its operator can add it to [server] hosts.",
                "此服务器不接受该主机名。管理员可将其加入 [server] hosts。",
            )
        # A proxy may put its own Host in place of the one that the browser used.
        ours = {f"http://{host}", *(f"https://{name}" for name in (host, *names))}
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in ours:
            return YoujuError(
                "FOREIGN_ORIGIN",
                "Pages from other sites may not call this server.",
                "其他网站的页面不能调用此服务器。",
            )
        return None


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise unknown_caller()
    return token.strip()


def _name_in(url: str) -> str | None:
    try:
        return None if "@" in url else urlsplit(url).hostname
    except ValueError:
        return None
