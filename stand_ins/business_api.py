"""A business API on loopback, with the settings that reach it."""

import json
import threading
from http.server import ThreadingHTTPServer
from typing import NamedTuple

from stand_ins.model import Http, Replier

SETTINGS = """
[users]
lead = ["leads"]

[[operations]]
name = "get_device_status"
description = "Current status of one device"
url = "{url}/devices/{{device_code}}/status"
parameters = {{ device_code = "^[A-Z0-9-]{{1,32}}$" }}
response = {{ device_code = "string", status = "string" }}
timeout = {timeout}
{reading}

[[operations]]
name = "restart_device"
description = "Restart one device"
method = "POST"
url = "{url}/devices/{{device_code}}/restart"
parameters = {{ device_code = "^[A-Z0-9-]{{1,32}}$" }}
timeout = {timeout}
{writing}
"""


class Received(NamedTuple):
    method: str
    path: str
    headers: dict
    body: object


class _Handler(Replier):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.received.append(
            Received(self.command, self.path, headers, json.loads(body or "0"))
        )
        code = [*self.path.split("/"), ""][2]
        usual = Http(body={"device_code": code, "status": "offline", "internal": "hidden"})
        self.reply(self.server.replies.pop(0) if self.server.replies else usual)

    do_POST = do_PUT = do_DELETE = do_GET


class BusinessApi(ThreadingHTTPServer):
    """Gives `replies` in turn, then says that each device is offline."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.received, self.replies, self.closing = [], [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def calls(self):
        return [f"{each.method} {each.path}" for each in self.received]

    def settings(self, reading="", writing="", timeout=10):
        return SETTINGS.format(url=self.url, reading=reading, writing=writing, timeout=timeout)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
