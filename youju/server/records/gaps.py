"""Questions for the documents' owners: sent by a person, or collected from refusals."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby

from typing_extensions import TypedDict

from tools.store import Connection, Store, digest, placeholders
from tools.store.connection import Row
from youju.server import limits
from youju.server.records.question_similarity import similarity

TOPICS_COMPARED = 1_000  # the newest of the open ones
ALIKE_LISTED = 20

_COLUMNS = "id, user_name, created, question, topic"


class Asked(TypedDict):
    id: str
    user: str | None  # None if it was collected, and is not the caller's own
    collected: bool
    question: str
    note: str
    created: datetime


class Gap(Asked):
    """The first question on a topic, and those like it."""

    topic: int
    resolved: bool
    count: int  # of the questions, this one included
    alike: list[Asked]  # the newest


def send(store: Store, user: str, question: str, note: str = "", run_id: str | None = None) -> str:
    """Sent again, it is opened again."""
    id, topic = digest(user, question.strip()), _topic_of(store, question)
    with store.transaction() as db:
        db.execute("DELETE FROM gaps WHERE id = ?", (id,))
        sql = "SELECT COUNT(*) FROM gaps WHERE user_name = ? AND collected = 0"
        limits.require_room(db.value(sql, (user,)))
        row = id, user, time.time(), question.strip(), _still_open(db, topic), note.strip(), run_id
        db.insert("gaps", f"{_COLUMNS}, note, run_id", row)
    return id


def collect(store: Store, user: str, question: str) -> None:
    """Of one user's collected questions, the oldest make room for the newest."""
    id, topic = digest(user, question.strip()), _topic_of(store, question)
    with store.transaction() as db:
        db.execute("DELETE FROM gaps WHERE id = ? AND resolved IS NOT NULL", (id,))
        row = id, user, time.time(), question.strip(), _still_open(db, topic), True
        db.insert("gaps", f"{_COLUMNS}, collected", row, conflict="DO NOTHING")
        db.execute(
            "DELETE FROM gaps WHERE id = (SELECT id FROM gaps WHERE user_name = ? "
            "AND collected = 1 ORDER BY created DESC LIMIT 1 OFFSET ?)",
            (user, limits.MAX_SAVED),
        )


def listed(
    store: Store,
    user: str,
    *,
    everyones: bool,
    limit: int,
    offset: int = 0,
    resolved: bool | None = None,
    before: int | None = None,
) -> list[Gap]:
    """The newest topic first. Resolving one moves none, so it upsets no paging."""
    whose, who = ("1 = 1", []) if everyones else ("user_name = ?", [user])
    state = "1 = 1" if resolved is None else f"resolved IS {'NOT NULL' if resolved else 'NULL'}"
    rows = store.rows(
        "SELECT topic, resolved, id, user_name, collected, question, note, created FROM gaps "
        f"WHERE {whose} AND topic IN (SELECT DISTINCT topic FROM gaps WHERE {whose} AND {state} "
        "AND topic < ? ORDER BY topic DESC LIMIT ? OFFSET ?) ORDER BY topic DESC, created",
        [*who, *who, before or 2**62, limit, offset],
    )

    def asked(id: str, by: str, collected: int, question: str, note: str, at: float) -> Asked:
        return {
            "id": id,
            "user": None if collected and by != user else by,
            "collected": bool(collected),
            "question": question,
            "note": note,
            "created": datetime.fromtimestamp(at, UTC),
        }

    def gap(first: Row, *alike: Row) -> Gap:
        return {
            **asked(*first[2:]),
            "topic": first[0],
            "resolved": first[1] is not None,
            "count": 1 + len(alike),
            "alike": [asked(*row[2:]) for row in alike[-ALIKE_LISTED:]],
        }

    return [gap(*grouped) for _, grouped in groupby(rows, lambda row: row[0])]


def resolve(store: Store, id: str) -> bool:
    """With all those like it."""
    sql = "UPDATE gaps SET resolved = ? WHERE topic = (SELECT topic FROM gaps WHERE id = ?)"
    return store.execute(sql, (time.time(), id)) > 0


def separate(store: Store, id: str) -> bool:
    """Give a question that was taken to be like another a topic of its own."""
    sql = "UPDATE gaps SET topic = (SELECT MAX(topic) + 1 FROM gaps) WHERE id = ?"
    return store.execute(sql, (id,)) > 0


def withdraw(store: Store, user: str, id: str) -> bool:
    return store.execute("DELETE FROM gaps WHERE user_name = ? AND id = ?", (user, id)) > 0


def sent_from(store: Store, user: str, run_ids: Sequence[str]) -> set[str]:
    """Those of the runs whose question this user has sent."""
    sql = f"SELECT run_id, user_name FROM gaps WHERE run_id IN ({placeholders(run_ids)})"
    return {run_id for run_id, by in store.rows(sql, run_ids) if by == user}


def _topic_of(store: Store, question: str) -> int | None:
    """The open topic whose first question is most like this one."""
    firsts = store.rows(
        "SELECT topic, question FROM gaps AS first WHERE resolved IS NULL AND created = "
        "(SELECT MIN(created) FROM gaps WHERE topic = first.topic) ORDER BY topic DESC LIMIT ?",
        (TOPICS_COMPARED,),
    )
    scores = ((similarity(question.strip(), first), topic) for topic, first in firsts)
    score, topic = max(scores, default=(0, None))
    return topic if score else None


def _still_open(db: Connection, topic: int | None) -> int:
    """The topic, or a new one. It was chosen outside the transaction, so it may be resolved now."""
    same = db.value("SELECT topic FROM gaps WHERE topic = ? AND resolved IS NULL LIMIT 1", (topic,))
    return same or db.value("SELECT MAX(topic) + 1 FROM gaps") or 1
