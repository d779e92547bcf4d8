"""Where a service is, and the HTTP client that reaches it."""

import os
from copy import copy
from urllib.parse import SplitResult, urlsplit

from httpx2 import AsyncHTTPTransport, InvalidURL
from openai import DEFAULT_CONNECTION_LIMITS, DefaultAsyncHttpxClient

from knowledge.errors import YoujuError
from tools.urls import is_https_or_loopback, is_loopback


def setting(variable: str, given: str | None = None) -> str:
    value = (given or os.environ.get(variable, "")).strip()
    if not value or "<" in value:  # as in the placeholders of .env.example
        raise YoujuError(
            "NOT_CONFIGURED",
            f"{variable} is not set. Copy .env.example to .env and fill it in, or set it in the "
            "environment.",
            f"未设置 {variable}。请把 .env.example 复制为 .env 并填写，或设置该环境变量。",
        )
    return value


def secure_url(url: str, otherwise: YoujuError, plain_http_host: str | None = None) -> SplitResult:
    if not is_https_or_loopback(url, plain_http_host):
        raise copy(otherwise)
    return urlsplit(url)


def http_client(url: str) -> DefaultAsyncHttpxClient:
    """A proxy is used only where it cannot read the request, and a redirect is never followed."""
    direct = is_loopback(url) or urlsplit(url).scheme == "http"
    try:
        # With a transport of its own, the client ignores the environment's proxies.
        transport = AsyncHTTPTransport(limits=DEFAULT_CONNECTION_LIMITS) if direct else None
        return DefaultAsyncHttpxClient(transport=transport, follow_redirects=False)
    except (ValueError, InvalidURL):  # its message holds the proxy's address, and any password
        raise YoujuError(
            "BAD_PROXY",
            "A proxy setting cannot be used. HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must begin with "
            "http://, https:// or socks5://, and NO_PROXY must be a list of hosts.",
            "代理设置无法使用。HTTPS_PROXY、HTTP_PROXY 和 ALL_PROXY 须以 http://、https:// 或 "
            "socks5:// 开头，NO_PROXY 须是主机列表。",
        ) from None
