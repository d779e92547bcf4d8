"""The server as a process: its socket, what it prints, and how it stops."""

import asyncio
import logging
import os
import signal
import socket
import sys
from argparse import Namespace
from importlib import import_module

import uvicorn

from knowledge.errors import YoujuError
from knowledge.workers import worker_count
from youju.app import App
from youju.arguments import request_from
from youju.process import guarded, quick_imports
from youju.server.application import create_api
from youju.server.auth import tokens
from youju.server.auth.identity import LOCAL_USER
from youju.server.balancing import Balancer, loads_file
from youju.server.service import Service
from youju.server.workers import Assignment, keep_running, receive_assignment

GRACE_SECONDS = 20  # for runs under way; under the 30 that most supervisors allow
KEEP_ALIVE_SECONDS = 75  # longer than proxies keep an idle connection


class _Server(uvicorn.Server):
    def __init__(self, service: Service, own: Assignment, processes: int = 1) -> None:
        config = uvicorn.Config(
            Balancer(create_api(service), own.loads, own.number),
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)
        self._synced = service.syncer.synced
        self._others = [own._replace(number=number) for number in range(1, processes)]
        self._workers: list[asyncio.Task[None]] = []
        for stop in (signal.SIGINT, signal.SIGTERM):
            # Once stopped, uvicorn raises the signal again, which would skip closing the store.
            signal.signal(stop, self.handle_exit)

    async def main_loop(self) -> None:
        for other in self._others:
            self._workers.append(asyncio.create_task(keep_running(other, self._synced)))
        await super().main_loop()
        for worker in self._workers:
            worker.cancel()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        await asyncio.gather(*self._workers, return_exceptions=True)


def serve(options: Namespace) -> None:
    with App.from_options(options) as app, _listen(options.host, options.port) as listener:
        service = Service(app, request_from(options, ""))
        processes, url = options.workers or _usual_workers(service), _url(listener)
        with loads_file(processes, app.data_dir) as loads:
            server = _Server(service, Assignment(options, 0, listener.fileno(), loads), processes)
            _log_to_stderr(logging.INFO)
            print(f"youju is serving {url}", _invitation(service, url), sep="\n", flush=True)
            with service.syncer:
                server.run([listener])
    if not server.started and not server.should_exit:
        raise YoujuError("START_FAILED", "The server could not start.", "服务器未能启动。")


def _work() -> int:
    """A further process. It takes connections only once it can answer them."""
    with quick_imports():  # while the first process syncs
        import_module("agent.runner")
    own = receive_assignment()
    with App.from_options(own.options) as app:
        service = Service(app, request_from(own.options, ""))
        _log_to_stderr(logging.CRITICAL)  # the first process tells of syncs
        with service.syncer:
            service.syncer.synced.wait()
            _Server(service, own).run([socket.socket(fileno=own.listener)])
    return 0


def _usual_workers(service: Service) -> int:
    """Offline answers are all computing. A real model's are mostly waiting, on one client."""
    light = set(service.profiles.values()) == {"simulated"} and not service.app.settings.semantic
    return 2 if light and os.name == "posix" and worker_count() > 1 else 1


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        why = (error.strerror or "").partition(" (")[0]
        raise YoujuError(
            "CANNOT_LISTEN",
            f"Cannot listen on {host} port {port}: {why}. Choose another --port or --host.",
            f"无法监听 {host} 的 {port} 端口：{why}。请更换 --port 或 --host。",
        ) from None
    # Connections inherit this. Without it each reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _invitation(service: Service, url: str) -> str:
    """A deployed server's output goes to logs that others read, so it gets no link."""
    deployed = service.issuer or service.settings.hosts
    try:
        if not deployed and not tokens.issued(service.store, LOCAL_USER):
            token = tokens.issue(service.store, LOCAL_USER, "first start")
            return f"Sign in with this link, which is shown only once:\n{url}/#token={token}"
    except YoujuError as error:  # the store may yet come up, and readiness tells when
        return f"The store is not ready: {error}"
    return "To sign someone in, run: youju token USER"


def _log_to_stderr(syncs: int) -> None:
    handler = logging.StreamHandler()
    levels = {"youju.server": syncs, "uvicorn.error": logging.WARNING, "fastapi": logging.WARNING}
    for name, level in levels.items():
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(level)


if __name__ == "__main__":
    sys.exit(guarded(_work))
