"""Answers that people marked as right or wrong. Each is a case for `youju eval`."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from typing_extensions import TypedDict

from knowledge.evidence.results import Turn
from tools.store import Store, digest, placeholders
from youju.server import limits

TURNS_KEPT, TURN_CHARACTERS = 20, 4_000

_LABEL = "verdict, answer, source"


class Label(TypedDict):
    verdict: Literal["right", "wrong"]
    answer: str
    source: str | None


def save_case(
    store: Store,
    user: str,
    question: str,
    history: Sequence[Turn],
    label: Label,
    *,
    shown: str | None = None,
    run_id: str | None = None,
    cited: Sequence[str] = (),
) -> str:
    """Marking the same question, or the same run, again replaces the mark."""
    turns = [{"role": r, "content": text[:TURN_CHARACTERS]} for r, text in history[-TURNS_KEPT:]]
    id = digest(user, question, turns)
    with store.transaction() as db:
        sql = "DELETE FROM feedback WHERE user_name = ? AND (id = ? OR run_id = ?)"
        db.execute(sql, (user, id, run_id))
        limits.require_room(db.value("SELECT COUNT(*) FROM feedback WHERE user_name = ?", (user,)))
        asked = id, user, time.time(), question, json.dumps(turns), shown, run_id, json.dumps(cited)
        columns = f"id, user_name, created, question, history, shown, run_id, cited, {_LABEL}"
        db.insert("feedback", columns, (*asked, label["verdict"], label["answer"], label["source"]))
    return id


def cases(
    store: Store, user: str | None, may_read: Callable[[str], bool] | None = None
) -> Iterator[dict[str, object]]:
    """One user's, or with None everyone's, in the form that `youju eval` reads."""
    where, params = ("1 = 1", []) if user is None else ("user_name = ?", [user])
    for id, question, history, verdict, answer, source, shown, cited in store.rows(
        f"SELECT id, question, history, {_LABEL}, shown, cited FROM feedback "
        f"WHERE {where} ORDER BY created",
        params,
    ):
        if may_read and not all(map(may_read, json.loads(cited))):
            continue
        case = {"id": id, "question": question, "answer": answer, "source": source}
        yield {**case, "history": json.loads(history), "marked": verdict, "youju_answer": shown}


def labels_of(store: Store, user: str, run_ids: Sequence[str]) -> dict[str, Label]:
    sql = f"SELECT run_id, user_name, {_LABEL} FROM feedback WHERE run_id IN "
    rows = store.rows(f"{sql} ({placeholders(run_ids)})", run_ids)
    return {
        run_id: {"verdict": verdict, "answer": answer, "source": source}
        for run_id, by, verdict, answer, source in rows
        if by == user
    }


def count_since(store: Store, since: float) -> dict[str, int]:
    sql = "SELECT verdict, COUNT(*) FROM feedback WHERE created >= ? GROUP BY verdict"
    return {"right": 0, "wrong": 0, **dict(store.rows(sql, (since,)))}


def drop_case(store: Store, user: str, id: str) -> bool:
    return store.execute("DELETE FROM feedback WHERE user_name = ? AND id = ?", (user, id)) > 0
