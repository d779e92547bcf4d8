"""Real servers on loopback for the tests, and a small team's documents."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx
import uvicorn
from reportlab.pdfgen.canvas import Canvas

from agent.request import Request
from stand_ins.model import ScriptedModel
from tests.harness import Product
from youju.app import App
from youju.server.application import create_api
from youju.server.auth import tokens
from youju.server.service import Service

REFUND = "商品签收后7天内可以申请退款。"
ASK_REFUND = "签收后多久可以申请退款？"
SALARY = "The salary band for engineers is 98765 dollars."
ASK_SALARY = "What is the salary band for engineers?"
PARKING = "The parking fee is 4321 dollars."
ASK_PARKING = "What is the parking fee?"
STREAM = {"Accept": "text/event-stream"}
RESTART = "restart sensor-a1"
GUIDE = "sensor-a1 has device_code=A1-DEMO."
TEAM = """
[[documents]]
match = "hr/**"
readers = ["hr"]

[users]
alice = ["hr"]
olga = ["owners"]
"""
OWNED = f'{TEAM}\n[server]\nowners = ["owners"]\n'


def write_pdf(path, *pages):
    canvas = Canvas(str(path))
    for text in pages:
        canvas.drawString(72, 600, text)
        canvas.showPage()
    canvas.save()


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


def events_of(response):
    """Each server-sent event's name and data."""
    found = re.findall(r"^event: (\w+)\ndata: (.*)$", response.text, re.MULTILINE)
    return [(name, json.loads(data)) for name, data in found]


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


class Client(httpx.Client):
    def __init__(self, url, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)
        self.token = token

    def ask(self, question, **fields):
        reply = self.post("/v1/ask", json={"question": question, **fields})
        return reply.raise_for_status().json()


class Site(Product):
    def __init__(self, folder, script):
        super().__init__(folder, script=script)
        self.write("refund.md", f"# 退款政策\n\n{REFUND}\n")
        self.write("hr/salary.md", f"# Pay\n\n{SALARY}\n")
        self.configure(TEAM)
        self._stack = ExitStack()

    def write(self, name, text):
        self._replace(self.docs / name, text)

    def configure(self, toml):
        self.config = self.docs.parent / "youju.toml"
        self._replace(self.config, toml)

    def _replace(self, path, text):
        """In one step, since a running server could otherwise read the file while it is empty."""
        draft = self.docs.parent / "draft"
        draft.write_text(text, encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(path)

    def start(self, scripted=False, wait=True, **template):
        self.app = self._stack.enter_context(App(self.data, self.docs, self.config))
        if scripted:
            self.app.runner.models["simulated"] = ScriptedModel(self.script)
        self.service = Service(self.app, Request(question="", **template))
        self._stack.enter_context(self.service.syncer)
        listener = self._stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        config = uvicorn.Config(
            create_api(self.service), log_config=None, ws="none", timeout_graceful_shutdown=2
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        self._stack.callback(thread.join)
        self._stack.callback(setattr, server, "should_exit", True)
        if wait:
            assert self.service.syncer.synced.wait(60)
        return self

    def client(self, token=None):
        return self._stack.enter_context(Client(self.url, token))

    def user(self, name):
        return self.client(tokens.issue(self.app.store, name))

    def runs(self):
        return [json.loads(line) for line in self.logs().splitlines()]

    def stop(self):
        self._stack.close()


class Processes(ExitStack):
    def __init__(self, site):
        super().__init__()
        self.site = site

    def command(self, name, *arguments, data=None):
        places = ["--data-dir", data or self.site.data, "--config", self.site.config]
        if name in ("serve", "mcp"):
            places += ["--knowledge", self.site.docs]
        return [sys.executable, "-m", "youju", name, *map(str, [*places, *arguments])]

    def start(self, *arguments, data=None):
        """The process, with its `url`, once the first sync is done."""
        command = self.command("serve", "--port", 0, "--workers", 1, *arguments, data=data)
        process = self.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.callback(process.kill)
        process.url = re.search(r"http://\S+", process.stdout.readline())[0]
        anyone = self.client(process)
        until(lambda: anyone.get("/healthz").is_success, 120)
        return process

    def client(self, process, token=None):
        return self.enter_context(Client(process.url, token))

    def client_of(self, server, process, token):
        """One whose connection was accepted by that one of the server's processes."""

        def connect():
            client = Client(server.url, token)
            stream = client.get("/v1/me").extensions["network_stream"]
            address = stream.get_extra_info("client_addr")
            if any(each.raddr == address for each in process.net_connections()):
                self.callback(client.close)
                return client
            return client.close()

        return until(connect, 120)

    def token(self, user):
        with App(self.site.data, self.site.docs, self.site.config) as app:
            return tokens.issue(app.store, user)
