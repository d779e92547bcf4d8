"""A real llama.cpp server. Its model is too small to answer well, so these tests show only that the
server takes each kind of request, and that each run ends in a proper result."""

import json
import os
import signal
from pathlib import Path

import httpx
import pytest

from tests.agent.models.tiny_model import write_gguf
from tests.services import Server

pytestmark = pytest.mark.models

PATIENCE = 600  # seconds, so that a busy machine is slow and does not fail
SETTINGS = """
[[operations]]
name = "get_status"
description = "A device's status"
url = "URL/{code}"
parameters = { code = "^[A-Z]{1,4000}$" }
response = { status = "string" }
profiles = ["default"]

[models]
base_url = "URL/v1"
name = "tiny"
"""
# Left to itself, this model may ramble until it is cut off, and whether it does changes with each
# edit to the prompt. These make it say "Yes" and then end its turn, which is token 2.
ONE_WORD = """
[models.extra_body.openai]
logit_bias = [["Yes", 200], [2, 100]]
presence_penalty = 200
repeat_last_n = 1
"""


class LlamaCpp(Server):
    stop_signal = signal.SIGTERM

    def __init__(self, programs, home):
        super().__init__(programs, home)
        self.account = {}  # it runs as anyone
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self):
        options = (
            f"--model tiny.gguf --offline --no-webui --host 127.0.0.1 --port {self.port} "
            "--parallel 1 --ctx-size 4096 --temp 0 --n-predict 60 --jinja "
            # Its threads spin while they wait for each other, which a busy machine makes endless.
            "--threads 1 "
            # conda-forge builds it without AVX, and these then read a prompt four times as fast.
            "--flash-attn on --cache-type-k f32 --cache-type-v f32"
        )
        template = ("--chat-template-file", Path(__file__).with_name("tools.jinja"))
        return self.programs / "bin/llama-server", *options.split(), *template

    def answers(self):
        try:
            return httpx.get(f"{self.url}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    programs = Path(os.getenv("YOUJU_SERVICES", ""), "llama.cpp").resolve()
    if not programs.is_dir():
        pytest.fail("Run `make test-models`, or set YOUJU_SERVICES", pytrace=False)
    server = LlamaCpp(programs, tmp_path_factory.mktemp("llama"))
    write_gguf(server.home / "tiny.gguf")
    server.start()
    yield server
    server.stop()
    (server.home / "tiny.gguf").unlink()


@pytest.fixture
def run(youju, simulator, server):
    def run(*arguments, replies=ONE_WORD):
        simulator.configure(SETTINGS.replace("URL", server.url) + replies)
        return youju(*arguments, "--model", "openai", "--timeout", PATIENCE, *simulator.places)

    simulator.write("refund.md", "# Refunds\n\nAsk for a refund within 7 days of delivery.\n")
    return run


def test_doctor_gets_each_kind_of_request_through(run):
    ran = run("doctor", "--live")
    assert (ran.returncode, ran.stdout.count("ok      The model took")) == (0, 4), ran.stdout


@pytest.mark.parametrize(
    ("stage", "question"),
    [(5, "How long do I have to ask for a refund?"), (5, "多久可以退款？"), (1, "Name a colour.")],
)
def test_a_question_ends_in_a_proper_result(run, stage, question):
    result = run("ask", question, "--stage", stage, "--json").json
    assert (result["mode"], result["fallback"], result["error"]) == ("openai", None, None)
    assert result["status"] in (["DONE"] if stage == 1 else ["ANSWERED", "NO_EVIDENCE"])
    assert (result["tool_calls"] > 0) == (stage > 1)
    assert result["usage"]["input_tokens"] > 100
    assert "PROMPT_CUT" not in [notice["code"] for notice in result["notices"]]


def test_a_call_that_the_server_parsed_is_carried_out(run, tmp_path):
    """The model cannot choose a tool, but it does repeat what it has said three times."""
    call = '<tool_call>{"name": "count_tasks", "arguments": {"status": "open"}}</tool_call>'
    turns = [{"role": "user", "content": "Again."}, {"role": "assistant", "content": call}]
    (batch := tmp_path / "batch.jsonl").write_text(
        json.dumps({"question": "Again.", "history": turns * 3})
    )
    result = run("ask", "--batch", batch, "--stage", 2, "--max-calls", 1, replies="").json
    assert result["trace"][0] == {"tool": "count_tasks", "outcome": "OK"}
    assert (result["status"], result["data"]["count"]) == ("DONE", 0)


def test_a_request_that_is_too_long_names_the_fix(run):
    result = run("ask", "多久可以退款？" * 1000, "--json").json
    assert result["error"]["code"] == "CONTEXT_TOO_SMALL"
