"""A real `youju serve` on loopback, for the benchmarks that go through HTTP."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import psutil

YOUJU = [sys.executable, "-m", "youju"]


@contextmanager
def serving(folder, *options, **environment):
    """Serves `folder`/docs. Gives the process, and a client of the owner `local` once it synced."""
    setting = {"cwd": folder, "env": os.environ | environment, "text": True}
    token = subprocess.check_output([*YOUJU, "token", "local"], **setting).strip()
    command = [*YOUJU, "serve", "--port=0", "--knowledge=docs", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **setting) as server:
        try:
            with httpx.Client(
                base_url=server.stdout.readline().split()[-1],
                headers={"Authorization": f"Bearer {token}"},
                timeout=600,
                trust_env=False,
            ) as client:
                while not client.get("/healthz").is_success:
                    time.sleep(0.1)
                yield psutil.Process(server.pid), client
        finally:
            server.terminate()


def cpu_seconds(server):
    """Of all its processes, those that have ended included."""
    return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children(recursive=True)))
