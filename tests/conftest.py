import os
import socket
from ipaddress import ip_address

import pytest
from hypothesis import settings

pytest_plugins = ["tests.services", "tests.harness"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SETTINGS = (
    "FOUNDRY_",
    "AZURE_",
    "OPENAI_",
    "OTEL_",
    "YOUJU_STORE",
    "YOUJU_OPENSEARCH",
    "YOUJU_DEBUG",
)


@pytest.fixture(autouse=True)
def no_real_service(request, monkeypatch, tmp_path_factory):
    """No test sees a developer's settings or .env, or connects beyond this machine."""
    for name in list(os.environ):
        if name.startswith(SETTINGS):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("cwd")
    (folder / ".env").touch()
    monkeypatch.chdir(folder)
    if not any(map(request.node.get_closest_marker, ("models", "semantic", "services"))):
        monkeypatch.setattr(socket.socket, "connect", _loopback_only(socket.socket.connect, 1))
        monkeypatch.setattr(socket, "getaddrinfo", _loopback_only(socket.getaddrinfo, 0))


def _loopback_only(function, position):
    def guarded(*arguments, **options):
        target = arguments[position]
        if position == 0 or isinstance(target, tuple):
            host = target[0] if position else target
            host = host.decode() if isinstance(host, bytes) else host
            if host not in (None, "localhost") and not _is_loopback(host):
                pytest.fail(f"a test tried to reach {host}")
        return function(*arguments, **options)

    return guarded


def _is_loopback(host):
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return False
