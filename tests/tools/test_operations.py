import asyncio
import json
from pathlib import PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from stand_ins.model import Http
from tools.call_api import call_api
from tools.operations import Operation
from tools.paths import tidy
from tools.tool import Rejected, ToolError


def operation(**changes):
    usual = {"url": "https://api.invalid/things/{id}/x", "parameters": {"id": ".+"}}
    return Operation(**{"name": "get", "response": {"status": "string"}, **usual, **changes})


def call(each, **values):
    tool = call_api([each], (), {})
    arguments = tool.arguments.model_validate_json(json.dumps({"operation": "get", **values}))
    return asyncio.run(tool.function(None, arguments))


@pytest.mark.parametrize(
    "change",
    [
        {"url": "http://api.invalid/{id}"},
        {"url": "https://{id}.invalid/"},
        {"url": "https://user:pass@api.invalid/{id}"},
        {"url": "https://api.invalid/{other}"},
        {"parameters": {"id": "("}},
        {"parameters": {"id": ".", "operation": "."}},
        {"response": {"status": "text"}},
        {"response": {}},
        {"method": "TRACE"},
        {"approvers": []},
    ],
)
def test_unsafe_or_mistyped_settings_are_refused(change):
    with pytest.raises(ValidationError):
        operation(**change)


@given(st.text("./\\?#%@:{}id 中\n", min_size=1, max_size=8))
def test_no_value_leaves_its_place_in_the_url(value):
    if operation().fits("id", value):
        url = urlsplit(operation().request({"id": value})[0])
        _, things, own, last = url.path.split("/")
        assert (url.netloc, things, unquote(own), last) == ("api.invalid", "things", value, "x")
        assert own not in (".", "..")


@given(st.text("./\\a:~C", max_size=10))
def test_a_path_is_refused_or_stays_inside(path):
    try:
        parts = tidy(path).split("/")
    except Rejected:
        return
    assert (
        ".." not in parts
        and (parts[0] or len(parts) == 1)
        and not PureWindowsPath(parts[0]).drive[:1].isalpha()
    )


def test_other_parameters_go_in_the_query_or_the_body(api):
    more = {"url": f"{api.url}/things/{{id}}?v=1", "parameters": {"id": ".+", "json": ".+"}}
    call(operation(**more), id="a/b", json="x&y=z")
    call(operation(**more, method="put"), id="a", json="x&y=z")
    assert api.calls == ["GET /things/a%2Fb?v=1&json=x%26y%3Dz", "PUT /things/a?v=1"]
    assert api.received[1].body == {"json": "x&y=z"}


def test_a_reply_is_typed_and_a_long_field_is_an_excerpt(api):
    kinds = {"n": "integer", "note": "string?", "log": "array", "password": "string?"}
    each = operation(url=f"{api.url}/things/{{id}}", response=kinds)
    bodies = [{"n": 1, "log": ["x"] * 9999, "password": "p"}, {"n": True, "log": []}]
    api.replies = [Http(body=body) for body in bodies]
    data = call(each, id="a")
    assert (data["note"], len(data["log"]), data["partial"]) == (None, 2001, True)
    assert data["password"] == "[redacted]"
    with pytest.raises(ToolError, match="no integer named n"):
        call(each, id="a")


def test_plain_http_ignores_a_proxy(api, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", api.url)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    call(operation(url=f"{api.url}/things/{{id}}"), id="a")
    assert api.calls == ["GET /things/a"]  # a proxy would be sent the whole address
