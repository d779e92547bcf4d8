"""Each user's conversations. A turn is read back under the permissions of the moment."""

import json
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple, NotRequired

from typing_extensions import TypedDict

from agent.request import Request
from agent.result import Result
from knowledge.evidence.results import Turn
from knowledge.normalising import normalise
from tools.store import Connection, Store, digest

DAY = 24 * 60 * 60
TITLE_CHARACTERS = 200
TURNS_IN_HISTORY = 10
WORDS_SEARCHED = 10
LAST = 2**62

_SUMMARY = "id, title, turns, updated"
_TURN = "number, created, request_id, profile, question, result"
_NUMBER = "SELECT number FROM turns WHERE request_key = ?"
_UPDATE = "(user_name, id) DO UPDATE SET turns = excluded.turns, updated = excluded.updated"


class Summary(TypedDict):
    id: str
    title: str  # its first question
    turns: int
    updated: datetime
    match: NotRequired[str]  # in a search, the question of the turn that was found


class KeptTurn(NamedTuple):
    number: int
    created: datetime
    request_id: str
    profile: str
    question: str
    result: Result | None  # None if it rests on a document that the user may no longer read


class Conversations:
    """One user's. Every method may block."""

    def __init__(
        self, store: Store, user: str, days: float, may_read: Callable[[str], bool]
    ) -> None:
        self._store, self._user, self._days, self._may_read = store, user, days, may_read

    def keep(self, id: str, request: Request, result: Result) -> None:
        """A question that is sent again with its request id replaces its turn."""
        conversation, key = (self._user, id), self._key(id, request)
        question, now = request.question, time.time()
        with self._store.transaction() as db:
            _expire(db, self._days)
            sql = "SELECT turns FROM conversations WHERE user_name = ? AND id = ?"
            turns = db.value(sql, conversation) or 0
            number = db.value(_NUMBER, (key,)) or turns + 1
            summary = *conversation, _title(question), max(turns, number), now
            db.insert("conversations", f"user_name, {_SUMMARY}", summary, conflict=_UPDATE)
            db.execute("DELETE FROM turns WHERE request_key = ?", (key,))
            turn = number, now, request.request_id, request.profile, question, _json(result)
            row = *conversation, key, normalise(f"{question}\n{result['answer']}"), *turn
            db.insert("turns", f"user_name, conversation_id, request_key, searchable, {_TURN}", row)

    def listed(self, limit: int, offset: int = 0, search: str = "") -> list[Summary]:
        """The latest first. With `search`, those with a turn that holds all of its words."""
        if not (words := normalise(search).split()[:WORDS_SEARCHED]):
            return self._summaries("ORDER BY updated DESC, id LIMIT ? OFFSET ?", limit, offset)
        like = " AND ".join(["searchable LIKE ? ESCAPE '!'"] * len(words))
        patterns = ["%" + re.sub("[!%_]", r"!\g<0>", word) + "%" for word in words]
        hits = self._store.rows(
            f"SELECT {_SUMMARY}, number FROM conversations JOIN "
            f"(SELECT conversation_id, number FROM turns WHERE user_name = ? AND {like}) AS hits "
            "ON conversation_id = id WHERE user_name = ? AND updated > ? "
            "ORDER BY updated DESC, id, number",
            (self._user, *patterns, self._user, _cutoff(self._days)),
        )
        found: dict[str, Summary] = {}
        for id, *about, number in hits:
            if len(found) == offset + limit:
                break
            if id not in found and (match := self._match(id, number, words)):
                found[id] = {**_summary(id, *about), "match": _title(match)}
        return list(found.values())[offset:]

    def summary(self, id: str) -> Summary | None:
        return next(iter(self._summaries("AND id = ?", id)), None)

    def turns(self, id: str, limit: int, before: int | None = None) -> list[KeptTurn]:
        """The last ones before that number, oldest first. It does not ask whether they expired."""
        rows = self._store.rows(
            f"SELECT {_TURN} FROM turns WHERE user_name = ? AND conversation_id = ? AND number < ? "
            "ORDER BY number DESC LIMIT ?",
            (self._user, id, before or LAST, limit),
        )
        return [
            KeptTurn(number, datetime.fromtimestamp(at, UTC), request, profile, question, result)
            for number, at, request, profile, question, kept in reversed(rows)
            for result in [still_readable(json.loads(kept), self._may_read)]
        ]

    def history(self, id: str, request: Request) -> list[Turn]:
        """What was said before this request, without what failed or is withheld."""
        if not self.summary(id):
            return []
        replaced = self._store.rows(_NUMBER, (self._key(id, request),))
        return [
            said
            for turn in self.turns(id, TURNS_IN_HISTORY, replaced[0][0] if replaced else None)
            if turn.result and turn.result["status"] != "FAILED"
            for said in (Turn("user", turn.question), Turn("assistant", turn.result["answer"]))
        ]

    def delete(self, id: str) -> bool:
        key = self._user, id
        with self._store.transaction() as db:
            db.execute("DELETE FROM turns WHERE user_name = ? AND conversation_id = ?", key)
            return db.execute("DELETE FROM conversations WHERE user_name = ? AND id = ?", key) > 0

    def _match(self, id: str, number: int, words: list[str]) -> str | None:
        """A withheld answer must not be found by its words, which would give them away."""
        for turn in self.turns(id, 1, number + 1):
            if turn.result or all(word in normalise(turn.question) for word in words):
                return turn.question
        return None

    def _summaries(self, clause: str, *params: str | int) -> list[Summary]:
        sql = f"SELECT {_SUMMARY} FROM conversations WHERE user_name = ? AND updated > ? {clause}"
        rows = self._store.rows(sql, (self._user, _cutoff(self._days), *params))
        return [_summary(*row) for row in rows]

    def _key(self, id: str, request: Request) -> str:
        return digest(self._user, id, request.request_id, request.question)


def still_readable(result: Result, may_read: Callable[[str], bool]) -> Result | None:
    """None if it rests on a document that is closed to the user now, or gone."""
    traced = [source for step in result["trace"] for source in step.get("sources", {}).values()]
    rests_on = {citation["source"] for citation in result["citations"]}
    rests_on |= {source["source"] for source in traced if "source" in source}
    if any(step["tool"] == "list_doc_files" for step in result["trace"]):  # it cites none
        rests_on.update(map(str, (result["data"] or {}).get("files", ())))
    if not all(map(may_read, rests_on)):
        return None
    near = [*result["candidates"], *result["closest"]]
    if closed := {hit["source"] for hit in near if not may_read(hit["source"])}:
        if any(source in result["answer"] for source in closed):
            return None
        for hits in (result["candidates"], result["closest"]):
            hits[:] = [hit for hit in hits if hit["source"] not in closed]
        result["notices"] = []  # one may tell of another edition, or of a conflict
    return result


def expire(store: Store, days: float) -> None:
    """Delete everyone's conversations that have had no turn for so many days."""
    sql = "SELECT 1 FROM conversations WHERE updated <= ? LIMIT 1"
    if store.rows(sql, (_cutoff(days),)):
        with store.transaction() as db:
            _expire(db, days)


def _expire(db: Connection, days: float) -> None:
    cutoff = (_cutoff(days),)
    db.execute(
        "DELETE FROM turns WHERE (user_name, conversation_id) IN "
        "(SELECT user_name, id FROM conversations WHERE updated <= ?)",
        cutoff,
    )
    db.execute("DELETE FROM conversations WHERE updated <= ?", cutoff)


def _cutoff(days: float) -> float:
    return time.time() - days * DAY


def _summary(id: str, title: str, turns: int, updated: float) -> Summary:
    at = datetime.fromtimestamp(updated, UTC)
    return {"id": id, "title": title, "turns": turns, "updated": at}


def _title(question: str) -> str:
    return " ".join(question.split())[:TITLE_CHARACTERS]


def _json(result: Result) -> str:
    """Skipped files are news of the moment, and their names may be closed later."""
    notices = [notice for notice in result["notices"] if notice["code"] != "SKIPPED_FILES"]
    return json.dumps({**result, "notices": notices}, ensure_ascii=False)
