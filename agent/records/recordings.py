"""The text of runs made with `--record`. It lives in the store, so `--forget` erases it."""

import json
import time
from typing import Any

from agent.request import Request
from agent.result import Result
from agent.run import Run
from tools.redaction import redact
from tools.store import Store

LONGEST_TEXT = 2_000
LONGEST_LIST = 20
CUT = "…[truncated]"
COMPARED = ("mode", "status", "answer", "citations", "calls", "data")

Recording = dict[str, Any]


def keep(run: Run, result: Result) -> None:
    request = run.request
    arguments = [call.arguments and call.arguments.model_dump() for call in run.calls]
    record = {
        **_tidied({"question": request.question, "history": request.history[-LONGEST_LIST:]}),
        **request.kept("as_of", "only_tools", "profile", "stage", "budget", "max_calls"),
        "arguments": _tidied(arguments),
        **summary(result),
    }
    with run.context.store.transaction() as db:
        db.execute(
            "INSERT INTO recordings (id, user_name, created, record) VALUES (?, ?, ?, ?)",
            (run.id, request.user, time.time(), json.dumps(record)),
        )


def recorded(store: Store, user: str) -> list[Recording]:
    """Oldest first."""
    sql = "SELECT id, record FROM recordings WHERE user_name = ? ORDER BY created, id"
    return [{"id": id, **json.loads(record)} for id, record in store.rows(sql, (user,))]


def request_in(recording: Recording, user: str) -> Request:
    return Request.restored(recording, user=user)


def summary(result: Result) -> Recording:
    """What replay compares, as a recording holds it."""
    compared = {
        **{name: value for name, value in result.items() if name in COMPARED},
        "citations": [f"{each['source']}: {each['quote']}" for each in result["citations"]],
        "calls": [f"{step['tool']} {step['outcome']}" for step in result["trace"]],
    }
    return dict(_tidied(compared))


def _tidied(value: Any) -> Any:
    """Redacted first, since a cut could leave half a secret that no longer looks like one."""
    return _shortened(redact(value))


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_shortened(inner) for inner in value[:LONGEST_LIST]]
    is_long = isinstance(value, str) and len(value) > LONGEST_TEXT
    return value[:LONGEST_TEXT] + CUT if is_long else value
