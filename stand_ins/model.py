"""Scripted models: one offline, and one behind HTTP on loopback for the real clients.

A script is a list of steps, one for each round. A step is the reply's text, a list of
`(tool, arguments)` calls, a raw `Http` reply, or a function from `Seen` to any of these.
The last step repeats. A request for a second opinion takes no step: see `Script.second_opinion`.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agent.settings import ModelSettings
from agent.simulator.client import Simulator

TOKEN = "stand-in-secret-token"


@dataclass
class Http:
    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Seen:
    """What the model was sent in one round."""

    tools: list  # the names on offer
    results: list  # each tool message so far, parsed
    text: str  # all of it
    tool_choice: object = None
    body: dict = None  # these three are for HTTP only
    headers: dict = None
    path: str = None
    last: str = ""  # the last message's text

    @property
    def passages(self):
        return [p for result in self.results for p in (result["data"] or {}).get("passages", [])]

    @property
    def claims(self):
        """Those on which a second opinion is asked, if it is."""
        try:
            return json.loads(self.last)["claims"]
        except (ValueError, TypeError, KeyError):
            return None

    def id_of(self, words):
        return next(passage["id"] for passage in self.passages if words in passage["text"])


def verdicts(supported):
    """A second opinion by which `supported(claim)` decides."""

    def step(seen):
        judged = [{"n": each["n"], "supported": supported(each["claim"])} for each in seen.claims]
        return json.dumps({"verdicts": judged})

    return step


class Script:
    def __init__(self):
        # A step too. It is unreadable unless a test sets it, so that code alone decides.
        self.second_opinion = "I cannot tell."
        self.play("")

    def play(self, *steps):
        self.steps, self.seen, self.opinions_asked = steps, [], []

    def next(self, seen):
        if seen.claims:
            self.opinions_asked.append(seen)
            step = self.second_opinion
        else:
            self.seen.append(seen)
            step = self.steps[min(len(self.seen), len(self.steps)) - 1]
        step = step(seen) if callable(step) else step
        if isinstance(step, list):
            return [(n, a if isinstance(a, str) else json.dumps(a)) for n, a in step]
        return step


class ScriptedModel(Simulator):
    reads_messages = True

    def __init__(self, script):
        super().__init__(ModelSettings())
        self.script = script

    def client_arguments(self, run):
        return {"propose": lambda: self.script.next(self.sent)}

    async def exchange(self, context, send, meter):
        contents = [content for message in context.messages for content in message.contents]
        results = [content.result for content in contents if content.type == "function_result"]
        texts = [context.options["instructions"], *(m.text for m in context.messages), *results]
        self.sent = Seen(
            [tool.name for tool in context.options.get("tools") or []],
            [json.loads(result) for result in results],
            "\n".join(texts),
            context.options.get("tool_choice"),
        )
        return await super().exchange(context, send, meter)

    async def ask(self, prompt, message, meter):
        return self.script.next(Seen([], [], f"{prompt}\n{message}", last=message))


def response(step, status="completed", **extra):
    """A body of the Responses API."""
    if isinstance(step, str):
        text = {"type": "output_text", "text": step, "annotations": []}
        output = [{"type": "message", "id": "m", "role": "assistant", "content": [text]}]
    else:
        output = [
            {"type": "function_call", "id": f"f{n}", "call_id": f"c{n}", "name": t, "arguments": a}
            for n, (t, a) in enumerate(step)
        ]
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    common = {"id": "r", "object": "response", "created_at": 1, "model": "stand-in"}
    return {**common, "status": status, "output": output, "usage": usage, **extra}


def completion(step):
    """A body of the Chat Completions API."""
    if isinstance(step, str):
        message, reason = {"content": step}, "stop"
    else:
        calls = [
            {"id": f"c{n}", "type": "function", "function": {"name": t, "arguments": a}}
            for n, (t, a) in enumerate(step)
        ]
        message, reason = {"tool_calls": calls}, "tool_calls"
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    common = {"id": "r", "object": "chat.completion", "created": 1, "model": "stand-in"}
    return {**common, "choices": [choice], "usage": usage}


class Replier(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def reply(self, reply):
        if self.server.closing.wait(reply.delay):
            return
        is_text = isinstance(reply.body, str)
        data = (reply.body if is_text else json.dumps(reply.body)).encode()
        kind = "text/html" if is_text else "application/json"
        self.send_response(reply.status)
        for name, value in {
            "content-type": kind,
            "content-length": len(data),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class _Handler(Replier):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        items = body.get("input") or body["messages"]
        outputs = [
            item.get("output") or item["content"]
            for item in items
            if item.get("type") == "function_call_output" or item.get("role") == "tool"
        ]
        seen = Seen(
            [tool.get("function", tool)["name"] for tool in body.get("tools", [])],
            [json.loads(output) for output in outputs],
            json.dumps(body, ensure_ascii=False),
            body.get("tool_choice"),
            body,
            {name.lower(): value for name, value in self.headers.items()},
            self.path,
            _text_of(items[-1].get("content")),
        )
        step = self.server.script.next(seen)
        wrap = response if "input" in body else completion
        self.reply(step if isinstance(step, Http) else Http(body=wrap(step)))


def _text_of(content):
    return "".join(part["text"] for part in content) if isinstance(content, list) else content


class StandIn(ThreadingHTTPServer):
    """Plays a script as Foundry, and as an OpenAI-compatible service."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.closing = script, threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "FOUNDRY_PROJECT_ENDPOINT": f"{self.url}/api/projects/test",
            "FOUNDRY_MODEL": "stand-in",
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_MODEL": "stand-in",
        }
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


def write_az(folder, commands=None):
    """An `az` that prints a token, or runs the given shell commands."""
    token = json.dumps({"accessToken": TOKEN, "expires_on": 4102444800})
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "az").write_text(f"#!/bin/sh\n{commands or f'echo {token!r}'}\n")
    (folder / "az").chmod(0o755)
