"""The real Foundry client against a server on loopback. Nothing here reaches Azure."""

import json
import os

import pytest

from stand_ins.model import TOKEN, Http, response
from tests.harness import python

QUESTION = "How long do I have to ask for a refund?"
SEARCH = [("search_docs", {"query": QUESTION})]
RAW_SEARCH = [("search_docs", json.dumps({"query": QUESTION}))]


def answer(seen):
    return f"You have seven days [{seen.id_of('7 days')}]"


def error(status, code="x", message=f"no, {TOKEN}", **headers):
    return Http(status, {"error": {"code": code, "message": message}}, headers)


@pytest.fixture(autouse=True)
def documents(foundry):
    foundry.write("refund.md", "# Refunds\n\nAsk for a refund within 7 days of delivery.\n")


def test_the_request_is_signed_and_stores_nothing(foundry, script):
    script.play(SEARCH, answer)
    result = foundry.ask(QUESTION)
    assert (result["status"], result["fallback"]) == ("ANSWERED", None)
    assert result["usage"] == {"input_tokens": 30, "output_tokens": 15, "total_tokens": 45}
    for seen in (*script.seen, *script.opinions_asked):
        assert seen.path == "/api/projects/test/openai/v1/responses"
        assert seen.headers["authorization"] == f"Bearer {TOKEN}"
        assert seen.body["store"] is False and "previous_response_id" not in seen.body
    for section in ("Context", "Objective", "Style", "Tone", "Audience", "Response"):
        assert f"# {section}" in script.seen[0].text


def test_reasoning_is_sent_back(foundry, script):
    body = response(RAW_SEARCH)
    body["output"].insert(
        0, {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "E"}
    )
    script.play(Http(body=body), answer)
    assert foundry.ask(QUESTION)["mode"] == "foundry"
    assert script.seen[0].body["include"] == ["reasoning.encrypted_content"]
    assert '"encrypted_content": "E"' in script.seen[1].text


def test_a_model_that_does_not_reason_is_asked_only_once(foundry, script):
    script.play(error(400, message="Encrypted content is not supported"), SEARCH, answer)
    assert foundry.ask(QUESTION)["mode"] == "foundry"
    assert ["include" in seen.body for seen in script.seen] == [True, False, False]


OUTAGES = {
    "429": error(429, **{"retry-after": "120"}),
    "500": error(500),
    "hung": Http(delay=60),
    "proxy page": Http(body="<html>Sign in to the network</html>"),
    "not a response": Http(body={"hello": 1}),
    "empty": "",
    "failed": Http(body=response("Thirty days", "failed")),
    "cut": Http(
        body=response(
            RAW_SEARCH * 3, "incomplete", incomplete_details={"reason": "max_output_tokens"}
        )
    ),
}


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_gives_the_offline_answer(foundry, script, outage):
    script.play(OUTAGES[outage])
    result = foundry.ask(QUESTION, timeout=3)
    assert (result["status"], result["mode"], result["tool_calls"]) == ("ANSWERED", "simulated", 1)
    assert result["fallback"] and result["notices"][0]["code"] == "FALLBACK"
    assert TOKEN not in json.dumps(result) + foundry.logs()


def test_no_connection_is_an_outage(foundry, stand_in):
    stand_in.close()
    assert foundry.ask(QUESTION, timeout=2)["mode"] == "simulated"


def test_a_passing_error_is_retried(foundry, script):
    script.play(error(503), SEARCH, answer)
    assert foundry.ask(QUESTION)["mode"] == "foundry"


def test_without_fallback_an_outage_fails(foundry, script):
    script.play(OUTAGES["429"])
    result = foundry.ask(QUESTION, fallback=False)
    assert (result["status"], result["mode"], len(script.seen)) == ("FAILED", "foundry", 1)


def test_the_fallback_keeps_to_the_same_three_calls(foundry, script):
    script.play([("search_docs", {"query": "refund within days"})] * 3, OUTAGES["429"])
    result = foundry.ask(QUESTION)
    assert (result["status"], result["mode"], result["tool_calls"]) == ("ANSWERED", "simulated", 3)


def test_the_fallback_does_not_inherit_the_flag_to_approve(foundry, script):
    script.play(OUTAGES["429"])
    assert foundry.ask("Create a task: tidy up", approve=True)["status"] == "APPROVAL_REQUIRED"


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (error(401), "az login"),
        (error(401, "PermissionDenied"), "role assigned"),
        (error(403), "role assigned"),
        (error(404), "FOUNDRY_MODEL"),
        (error(400, "content_filter"), "content filter"),
        (error(400, "bad_option"), "HTTP 400, bad_option"),
        (error(400, "Tenant provided in token does not match resource token"), "AZURE_TENANT_ID"),
        (
            error(403, "403", "Access denied due to Virtual Network/Firewall rules."),
            "network rules",
        ),
        (error(403, "403", "Public access is disabled. Please configure private endpoint."), "VPN"),
        (
            Http(403, {"code": "403", "message": "A Virtual Network is configured."}),
            "network rules",
        ),
        (error(402), "billing"),
        (error(400, "context_length_exceeded", "Include fewer messages"), "--budget"),
    ],
)
def test_a_set_up_error_names_its_fix(foundry, script, reply, fix):
    script.play(reply)
    result = foundry.ask(QUESTION)
    assert (result["status"], result["fallback"], len(script.seen)) == ("FAILED", None, 1)
    assert fix in result["error"]["message"]
    assert TOKEN not in json.dumps(result) + foundry.logs()


@pytest.mark.parametrize(
    ("variable", "value", "code"),
    [
        ("FOUNDRY_MODEL", "", "NOT_CONFIGURED"),
        ("FOUNDRY_PROJECT_ENDPOINT", "https://<resource>.invalid", "NOT_CONFIGURED"),
        ("FOUNDRY_PROJECT_ENDPOINT", "http://foundry.invalid/api", "INSECURE_ENDPOINT"),
        ("FOUNDRY_PROJECT_ENDPOINT", "http://localhost@foundry.invalid", "INSECURE_ENDPOINT"),
        ("PATH", "", "AZ_NOT_FOUND"),
    ],
)
def test_wrong_settings_send_nothing(foundry, script, monkeypatch, variable, value, code):
    monkeypatch.setenv(variable, value)
    assert (foundry.ask(QUESTION)["error"]["code"], script.seen) == (code, [])


@pytest.mark.parametrize(
    ("pasted", "project"),
    [
        ("/api/projects/p/", "/api/projects/p"),
        ("/api/projects/p/openai/v1/responses", "/api/projects/p"),
        ("/api/projects/p/openai/v1/", "/api/projects/p"),
        ("/api/projects/p/openai/responses?api-version=2025-11-15-preview", "/api/projects/p"),
        ("/api/projects/openai", "/api/projects/openai"),
        ("/api/projects/openai/openai/v1/responses", "/api/projects/openai"),
        ("/openai/v1/responses", ""),
        ("/openai/deployments/m/chat/completions?api-version=2025-01-01", ""),
    ],
)
def test_an_endpoint_is_taken_as_the_portal_shows_it(
    foundry, script, stand_in, monkeypatch, pasted, project
):
    monkeypatch.setenv("FOUNDRY_PROJECT_ENDPOINT", stand_in.url + pasted)
    script.play("Hello")
    foundry.ask("hi there", stage=1)
    assert script.seen[0].path == f"{project}/openai/v1/responses"


def cloud(foundry, *arguments):
    return python("cloud.py", "--knowledge", foundry.docs, "--data-dir", foundry.data, *arguments)


def test_cloud_py_reads_dot_env_and_cannot_be_widened(foundry, script, stand_in, monkeypatch):
    lines = [f"{name}={os.environ.pop(name)}" for name in stand_in.environment]
    with open(".env", "w", encoding="utf-16", newline="\r\n") as file:  # noqa: PTH123
        file.write("\n".join(lines))
    script.play([("create_task", {"title": "x"}), *SEARCH * 9], answer)
    ran = cloud(foundry, QUESTION, "--json", "--max-calls", 9, "--approve")
    assert (ran.json["mode"], ran.json["stage"], ran.json["tool_calls"]) == ("foundry", 3, 3)
    assert (script.seen[0].tools, ran.json["trace"][0]["outcome"]) == (
        ["search_docs"],
        "NOT_ALLOWED",
    )
    assert cloud(foundry, "--stage", 5).returncode == 2
