"""Where a credential may be sent."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def is_https_or_loopback(url: str, plain_http_host: str | None = None) -> bool:
    """`plain_http_host`, with or without a port, may be reached by http as well."""
    try:
        parts = urlsplit(url)
        if not parts.hostname or "@" in parts.netloc or parts.port == 0:
            return False
    except ValueError:
        return False
    named = (plain_http_host or "").lower() in (parts.hostname, parts.netloc.lower())
    return parts.scheme == "https" or (parts.scheme == "http" and (named or is_loopback(url)))
