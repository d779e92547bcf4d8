"""Models behind an OpenAI-compatible API, and routing."""

import socket

import pytest

from knowledge.evidence.results import Turn
from stand_ins.model import Http, completion
from tests.harness import Product
from tests.services import free_port

SEARCH = [("search_docs", '{"query": "refund"}')]


@pytest.fixture
def ask(youju, simulator, stand_in):
    simulator.write("refund.md", "Ask for a refund within 7 days.\n")
    return lambda *more: youju("ask", "Refund?", "--json", *simulator.places, *more).json


def answer(seen):
    return f"<think>NO_EVIDENCE, or 30 days?</think>Within 7 days [{seen.id_of('7 days')}]"


def test_options_go_before_settings_and_settings_before_the_environment(
    ask, simulator, script, stand_in
):
    script.play("SMALL_TALK")
    ask("--model", "openai")
    simulator.configure(f'[models]\ndefault = "openai"\nbase_url = "{stand_in.url}/b"\nname = "b"')
    ask()
    assert ask("--base-url", f"{stand_in.url}/c/", "--model-name", "c")["mode"] == "openai"
    sent = [(seen.path.split("/")[1], seen.body["model"]) for seen in script.seen]
    assert sent == [("v1", "stand-in"), ("b", "b"), ("c", "c")]
    assert ask("--model", "simulated")["mode"] == "simulated"


def test_reasoning_goes_back_to_the_model_and_never_into_the_answer(ask, script):
    first = completion(SEARCH)
    first["choices"][0]["message"]["reasoning_content"] = "I should search."
    script.play(Http(body=first), answer)
    result = ask("--model", "openai")
    assert (result["answer"].splitlines()[0], result["notices"]) == ("Within 7 days [1]", [])
    [turn] = [each for each in script.seen[1].body["messages"] if "tool_calls" in each]
    assert turn["reasoning_content"] == "I should search."
    assert "max_completion_tokens" not in script.seen[0].body


@pytest.mark.filterwarnings("error::FutureWarning")  # which the framework would print
def test_a_call_without_an_id_is_given_one(ask, script):
    first = completion(SEARCH)
    first["choices"][0]["message"]["tool_calls"][0]["id"] = ""
    script.play(Http(body=first), answer)
    assert ask("--model", "openai")["status"] == "ANSWERED"
    *_, turn, result = script.seen[1].body["messages"]
    assert turn["tool_calls"][0]["id"] == result["tool_call_id"] != ""


def test_a_key_is_never_sent_over_plain_http(ask):
    result = ask("--base-url", "http://model.invalid/v1")
    assert (result["status"], result["error"]["code"]) == ("FAILED", "INSECURE_ENDPOINT")


def test_a_mistyped_profile_is_no_silent_route(ask, simulator):
    simulator.configure('[models.profiles]\nbreifing = "openai"')
    assert "briefing" in ask()["error"]["message"]


@pytest.fixture
def openai(tmp_path, script, stand_in):
    product = Product(tmp_path, "openai", script)
    product.write("refund.md", "Ask for a refund within 7 days.\n")
    return product


def refusal(status, message, code=None):
    return Http(status, {"error": {"message": message, "code": code}})


def own_turns(seen):
    return [each for each in seen.body["messages"] if each["role"] == "assistant"]


HISTORY = [Turn("user", "Hello"), Turn("assistant", "Hello. What can I do?")]


def test_a_service_that_demands_reasoning_gets_it_with_every_turn(openai, script):
    def deepseek(seen):
        if not all("reasoning_content" in turn for turn in own_turns(seen)):
            return refusal(400, "The `reasoning_content` in the thinking mode must be passed back")
        body = completion(answer(seen) if seen.results else SEARCH)
        body["choices"][0]["message"]["reasoning_content"] = "Thought."
        return Http(body=body)

    script.play(deepseek)
    result = openai.ask("Refund?", history=HISTORY)
    assert (result["status"], result["mode"], len(script.seen)) == ("ANSWERED", "openai", 3)
    assert [turn["reasoning_content"] for turn in own_turns(script.seen[-1])] == [" ", "Thought."]


def test_other_services_are_sent_no_reasoning_field(openai, script):
    script.play(SEARCH, answer)
    openai.ask("Refund?", history=HISTORY)
    assert len(script.seen) == 2 and "reasoning" not in str(own_turns(script.seen[-1]))


@pytest.mark.parametrize(
    ("reply", "code", "fix"),
    [
        (refusal(401, "Bad key"), "NOT_SIGNED_IN", "OPENAI_API_KEY"),
        (refusal(402, "Insufficient Balance"), "NO_CREDIT", "balance"),
        (refusal(400, "Access denied", "Arrearage"), "NO_CREDIT", "balance"),
        (refusal(400, "Inappropriate", "data_inspection_failed"), "CONTENT_FILTERED", "filter"),
        (refusal(400, "Inappropriate", "DataInspectionFailed"), "CONTENT_FILTERED", "filter"),
        (refusal(400, "Content Exists Risk"), "CONTENT_FILTERED", "filter"),
        (
            refusal(400, "exceeds the available context size", 400),
            "CONTEXT_TOO_SMALL",
            "--ctx-size",
        ),
        (refusal(400, "gemma3:4b does not support tools"), "NO_TOOL_CALLS", "Choose a model"),
        (refusal(400, "requires --enable-auto-tool-choice"), "NO_TOOL_CALLS", "vLLM"),
        (refusal(500, "tools param requires --jinja flag", 500), "NO_TOOL_CALLS", "--jinja"),
        (
            refusal(400, "enable_thinking must be set to false"),
            "MODEL_REFUSED",
            "extra_body.openai",
        ),
        (refusal(400, "Something else", 400), "MODEL_REFUSED", "(HTTP 400)"),
        (Http(307, headers={"location": "/elsewhere"}), "REDIRECTED", "final address"),
    ],
)
def test_a_refusal_names_its_fix(openai, script, reply, code, fix):
    script.play(reply)
    result = openai.ask("Refund?")
    assert (result["error"]["code"], len(script.seen)) == (code, 1)
    assert fix in result["error"]["message"]


@pytest.mark.parametrize(
    ("pasted", "sent"),
    [
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/openai/v1/responses", "/openai/v1/chat/completions"),
        ("/d/chat/completions?api-version=1", "/d/chat/completions?api-version=1"),
    ],
)
def test_a_base_url_is_taken_as_pasted(openai, script, stand_in, pasted, sent):
    script.play("Hello")
    openai.ask("Refund?", stage=1, base_url=stand_in.url + pasted)
    assert script.seen[0].path == sent


@pytest.mark.parametrize(
    ("allowed", "status"),
    [("GPU-box.test", "DONE"), ("gpu-box.test:{}", "DONE"), ("box.test", "FAILED")],
)
def test_plain_http_is_for_one_named_host(openai, script, stand_in, monkeypatch, allowed, status):
    resolve, port = socket.getaddrinfo, stand_in.server_port
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: resolve("127.0.0.1", *a, **k))
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    openai.configure(f'[models]\nplain_http_host = "{allowed.format(port)}"')
    script.play("Hello")
    result = openai.ask("Refund?", stage=1, base_url=f"http://gpu-box.test:{port}/v1")
    assert (result["status"], result["mode"]) == (status, "openai")
    assert script.seen or "plain_http_host" in result["error"]["message"]


@pytest.mark.parametrize("key", ["sk-abc。", "sk-a\nbc"])
def test_a_key_that_was_pasted_badly_is_named(openai, script, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    assert ("OPENAI_API_KEY" in openai.ask("Refund?")["answer"], script.seen) == (True, [])
