"""Answers that people marked as right or wrong. Each is a case for `youju eval`."""

import json
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Literal

from typing_extensions import TypedDict

from knowledge.evidence.results import Turn
from tools.store import Store, digest
from youju.server import limits

TURNS_KEPT, TURN_CHARACTERS = 20, 4_000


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
        [(count,)] = db.rows("SELECT COUNT(*) FROM feedback WHERE user_name = ?", (user,))
        limits.require_room(count)
        asked = id, user, time.time(), question, json.dumps(turns), shown, run_id
        db.execute(
            "INSERT INTO feedback (id, user_name, created, question, history, shown, run_id, "
            "cited, verdict, answer, source) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*asked, json.dumps(cited), label["verdict"], label["answer"], label["source"]),
        )
    return id


def cases(
    store: Store, user: str | None, may_read: Callable[[str], bool] | None = None
) -> Iterator[dict[str, object]]:
    """One user's, or with None everyone's, in the form that `youju eval` reads."""
    where, params = ("1 = 1", []) if user is None else ("user_name = ?", [user])
    for id, question, history, verdict, answer, source, shown, cited in store.rows(
        "SELECT id, question, history, verdict, answer, source, shown, cited FROM feedback "
        f"WHERE {where} ORDER BY created",
        params,
    ):
        if may_read and not all(map(may_read, json.loads(cited))):
            continue
        case = {"id": id, "question": question, "answer": answer, "source": source}
        yield {**case, "history": json.loads(history), "marked": verdict, "youju_answer": shown}


def labels_of(store: Store, user: str, run_ids: Collection[str]) -> dict[str, Label]:
    placeholders = ", ".join("?" * len(run_ids)) or "NULL"
    rows = store.rows(
        "SELECT run_id, user_name, verdict, answer, source FROM feedback "
        f"WHERE run_id IN ({placeholders})",
        [*run_ids],
    )
    return {
        run_id: {"verdict": verdict, "answer": answer, "source": source}
        for run_id, by, verdict, answer, source in rows
        if by == user
    }


def count_since(store: Store, since: float) -> dict[str, int]:
    sql = "SELECT verdict, COUNT(*) FROM feedback WHERE created >= ? GROUP BY verdict"
    return {"right": 0, "wrong": 0, **dict(store.rows(sql, (since,)))}


def drop_case(store: Store, user: str, id: str) -> bool:
    with store.transaction() as db:
        return db.execute("DELETE FROM feedback WHERE user_name = ? AND id = ?", (user, id)) > 0
