"""Questions for the documents' owners: sent by a person, or collected from refusals."""

import time
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import groupby

from typing_extensions import TypedDict

from tools.store import Connection, Store, digest
from youju.server import limits
from youju.server.records.question_similarity import similarity

TOPICS_COMPARED = 1_000  # the newest of the open ones
ALIKE_LISTED = 20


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
    id, topic = digest(user, question), _topic_of(store, question)
    with store.transaction() as db:
        db.execute("DELETE FROM gaps WHERE id = ?", (id,))
        [(count,)] = db.rows(
            "SELECT COUNT(*) FROM gaps WHERE user_name = ? AND collected = 0", (user,)
        )
        limits.require_room(count)
        _insert(db, id, user, question, topic)
        db.execute(
            "UPDATE gaps SET collected = 0, note = ?, run_id = ? WHERE id = ?", (note, run_id, id)
        )
    return id


def collect(store: Store, user: str, question: str) -> None:
    """Of one user's collected questions, the oldest make room for the newest."""
    id, topic = digest(user, question), _topic_of(store, question)
    with store.transaction() as db:
        db.execute("DELETE FROM gaps WHERE id = ? AND resolved IS NOT NULL", (id,))
        _insert(db, id, user, question, topic)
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

    found: list[Gap] = []
    for topic, grouped in groupby(rows, lambda row: row[0]):
        first, *alike = grouped
        found.append(
            {
                **asked(*first[2:]),
                "topic": topic,
                "resolved": first[1] is not None,
                "count": 1 + len(alike),
                "alike": [asked(*row[2:]) for row in alike[-ALIKE_LISTED:]],
            }
        )
    return found


def resolve(store: Store, id: str) -> bool:
    """With all those like it."""
    with store.transaction() as db:
        sql = "UPDATE gaps SET resolved = ? WHERE topic = (SELECT topic FROM gaps WHERE id = ?)"
        return db.execute(sql, (time.time(), id)) > 0


def separate(store: Store, id: str) -> bool:
    """Give a question that was taken to be like another a topic of its own."""
    with store.transaction() as db:
        sql = "UPDATE gaps SET topic = (SELECT MAX(topic) + 1 FROM gaps) WHERE id = ?"
        return db.execute(sql, (id,)) > 0


def withdraw(store: Store, user: str, id: str) -> bool:
    with store.transaction() as db:
        return db.execute("DELETE FROM gaps WHERE user_name = ? AND id = ?", (user, id)) > 0


def sent_from(store: Store, user: str, run_ids: Collection[str]) -> set[str]:
    """Those of the runs whose question this user has sent."""
    placeholders = ", ".join("?" * len(run_ids)) or "NULL"
    rows = store.rows(
        f"SELECT run_id, user_name FROM gaps WHERE run_id IN ({placeholders})", [*run_ids]
    )
    return {run_id for run_id, by in rows if by == user}


def _topic_of(store: Store, question: str) -> int | None:
    """The open topic whose first question is most like this one."""
    firsts = store.rows(
        "SELECT topic, question FROM gaps AS first WHERE resolved IS NULL AND created = "
        "(SELECT MIN(created) FROM gaps WHERE topic = first.topic) ORDER BY topic DESC LIMIT ?",
        (TOPICS_COMPARED,),
    )
    scores = ((similarity(question, first), topic) for topic, first in firsts)
    score, topic = max(scores, default=(0, None))
    return topic if score else None


def _insert(db: Connection, id: str, user: str, question: str, topic: int | None) -> None:
    # The topic was chosen outside the transaction, and may have been resolved since.
    db.execute(
        "INSERT INTO gaps (id, user_name, created, question, collected, topic) "
        "VALUES (?, ?, ?, ?, 1, COALESCE("
        "(SELECT MAX(topic) FROM gaps WHERE topic = ? AND resolved IS NULL), "
        "(SELECT MAX(topic) + 1 FROM gaps), 1)) ON CONFLICT (id) DO NOTHING",
        (id, user, time.time(), question, topic),
    )
