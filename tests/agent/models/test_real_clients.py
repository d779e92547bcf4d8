"""What both real clients do alike, against a server on loopback."""

import json
import socket
import threading
import time
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from agent.models.model import Outage
from agent.models.tool_schema import plain_schema
from agent.models.truncation import fewest_tokens
from agent.run import Meter
from knowledge.evidence.results import Turn
from stand_ins.model import Http, completion, response
from tests.certificates import with_tls
from tests.harness import Product

QUESTION = "How long do I have to ask for a refund?"
RULE = "Ask for a refund within 7 days of delivery."
SEARCH = [("search_docs", json.dumps({"query": QUESTION}))]


@pytest.fixture(params=["foundry", "openai"])
def real(request, tmp_path, script, stand_in):
    product = Product(tmp_path, request.param, script)
    product.write("refund.md", f"# Refunds\n\n{RULE}\n")
    return product


def answer(seen):
    return f"{RULE} [{seen.id_of('7 days')}]"


def body_of(step, seen):
    return (response if "input" in seen.body else completion)(step)


def notices(result):
    return [notice["code"] for notice in result["notices"]]


@pytest.mark.parametrize("thought", ["<think>NO_EVIDENCE, or 30 days?</think>\n", "Hm.</think>"])
def test_thoughts_are_no_part_of_an_answer(real, script, thought):
    script.play(SEARCH, lambda seen: thought + answer(seen))
    result = real.ask(QUESTION)
    assert (result["mode"], result["notices"]) == (real.mode, [])
    assert RULE in result["answer"] and "think" not in result["answer"]
    script.play(f"{thought}Hello.")
    assert real.ask(QUESTION, stage=1)["answer"].startswith("Hello.")


def test_thoughts_alone_are_no_reply(real, script):
    script.play("<think>Let me see. Thirty days")
    assert real.ask(QUESTION)["mode"] == "simulated"


def test_each_service_gets_its_own_extra_fields(real, script):
    real.configure(
        "[models.extra_body.openai]\nchat_template_kwargs.enable_thinking = false\n"
        '[models.extra_body.foundry]\nreasoning.effort = "low"'
    )
    script.play(SEARCH, answer)
    real.ask(QUESTION)
    sent = [(s.body.get("chat_template_kwargs"), s.body.get("reasoning")) for s in script.seen]
    own = {"openai": ({"enable_thinking": False}, None), "foundry": (None, {"effort": "low"})}
    assert sent == [own[real.mode]] * 2


@pytest.mark.parametrize(
    ("toml", "why"),
    [
        ("[models.extra_body.foundry]\nstore = true", "youju sets store itself"),
        ("[models.extra_body]\nenable_thinking = false", "[models.extra_body.openai]"),
        ("[models.extra_body.openai]\nday = 2026-01-01", "JSON"),
        ('[models]\nplain_http_host = "*"', "plain_http_host"),
    ],
)
def test_wrong_model_settings_say_why(youju, simulator, toml, why):
    simulator.configure(toml)
    assert why in youju("ask", QUESTION, "--json", *simulator.places).json["error"]["message"]


@pytest.fixture
def proxy():
    """Keeps the first bytes of each connection, and hangs up."""
    heard = []

    def listen():
        while True:
            try:
                connection, _ = listener.accept()
            except OSError:
                return
            with connection:
                heard.append(connection.recv(4096))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=listen, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}", heard
        listener.shutdown(socket.SHUT_RDWR)


def use_proxy(monkeypatch, url):
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, url)
    monkeypatch.setenv("no_proxy", "")


def move_away(monkeypatch):
    """Only the proxy is ever told this name."""
    for name in ("FOUNDRY_PROJECT_ENDPOINT", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, "https://model.invalid/v1")


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks"])
def test_a_local_model_is_never_reached_through_a_proxy(real, script, proxy, monkeypatch, scheme):
    address, heard = proxy
    use_proxy(monkeypatch, f"{scheme}://{address}")
    script.play(SEARCH, answer)
    assert (real.ask(QUESTION)["mode"], heard) == (real.mode, [])


@pytest.mark.parametrize(
    ("scheme", "greeting"), [("http", b"CONNECT model.invalid:443"), ("socks5", b"\x05")]
)
def test_a_distant_model_is_reached_through_the_proxy(real, proxy, monkeypatch, scheme, greeting):
    address, heard = proxy
    use_proxy(monkeypatch, f"{scheme}://{address}")
    move_away(monkeypatch)
    assert real.ask(QUESTION, timeout=2)["mode"] == "simulated"
    assert heard[0].startswith(greeting)


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(real, proxy, monkeypatch):
    use_proxy(monkeypatch, f"socks://me:hunter2@{proxy[0]}")
    move_away(monkeypatch)
    result = real.ask(QUESTION)
    assert result["error"]["code"] == "BAD_PROXY" and "hunter2" not in json.dumps(result)


def test_a_company_s_own_certificate_is_named_and_then_trusted(
    real, script, stand_in, tmp_path, monkeypatch
):
    stand_in.socket = with_tls(stand_in.socket, tmp_path / "own.pem")
    for name, value in stand_in.environment.items():
        monkeypatch.setenv(name, value.replace("http:", "https:"))
    script.play(SEARCH, answer)
    assert "SSL_CERT_FILE" in real.ask(QUESTION)["fallback"] and not script.seen
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    assert real.ask(QUESTION)["mode"] == real.mode


def reading_at_most(context_length, step):
    """A server that counts a token for every four bytes, and drops those past its context."""

    def reply(seen):
        body = body_of(step(seen) if callable(step) else step, seen)
        counted = "input_tokens" if "input" in seen.body else "prompt_tokens"
        body["usage"][counted] = min(len(seen.text.encode()) // 4, context_length)
        return Http(body=body)

    return reply


@pytest.mark.parametrize("words", ["Tell me about the parcel. ", "请介绍一下这个包裹的情况。"])
@pytest.mark.parametrize(("context_length", "noticed"), [(4096, ["PROMPT_CUT"]), (32768, [])])
def test_a_cut_prompt_is_noticed(real, script, words, context_length, noticed):
    script.play(*(reading_at_most(context_length, step) for step in (SEARCH, answer)))
    result = real.ask(QUESTION, history=[Turn("user", words * 140)] * 6)
    assert (result["status"], notices(result)) == ("ANSWERED", noticed)


def test_the_fewest_tokens_are_words_and_not_their_length():
    assert fewest_tokens("internationalisation " * 10) == 10
    assert fewest_tokens("-" * 500 + " " * 500) == 1


def ask_once(product, message="Two and two?", seconds=30):
    meter = Meter(time.monotonic() + seconds)
    reply = product.with_runner(lambda r: r.model(product.mode).ask("Be brief.", message, meter))
    return reply, meter


def test_one_request_has_no_tools_and_is_retried_and_counted(real, script):
    script.play(Http(503), "<think>Easy.</think>Four.")
    reply, meter = ask_once(real)
    assert (reply, meter.usage["total_tokens"]) == ("Four.", 15)
    assert "Be brief." in script.seen[1].text and "tools" not in script.seen[1].body


@pytest.mark.parametrize(
    ("step", "code"),
    [(SEARCH, "BAD_REPLY"), (Http(delay=60), "TIMEOUT"), (reading_at_most(600, "4"), "PROMPT_CUT")],
)
def test_one_request_gives_a_whole_reply_to_the_whole_prompt_or_none(real, script, step, code):
    script.play(step)
    with pytest.raises(Outage) as raised:
        ask_once(real, "two and " * 1000, seconds=2 if code == "TIMEOUT" else 30)
    assert raised.value.code == code


def test_a_schema_keeps_its_shape_and_tells_its_bounds_in_words():
    class Line(BaseModel):
        code: str = Field(pattern="^[A-Z]+$")
        kind: Literal["part"]

    class Order(BaseModel):
        pattern: str = Field(pattern=r"\S", max_length=9000, description="Any text.")
        count: int | None = Field(default=None, ge=1, le=20)
        size: int | str
        lines: list[Line]

    line = {
        "type": "object",
        "required": ["code", "kind"],
        "additionalProperties": False,
        "properties": {
            "code": {"type": "string", "description": "Of the form ^[A-Z]+$"},
            "kind": {"type": "string", "enum": ["part"]},
        },
    }
    assert plain_schema(Order.model_json_schema())["properties"] == {
        "pattern": {"type": "string", "description": "Any text. Up to 9000 characters."},
        "count": {"type": "integer", "description": "At least 1. At most 20."},
        "size": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
        "lines": {"type": "array", "items": line},
    }
