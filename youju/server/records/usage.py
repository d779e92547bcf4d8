"""How much the service is used, as counts that hold no question and no person's name."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date, timedelta

from typing_extensions import TypedDict

from agent.result import Result
from agent.threads import in_thread
from knowledge.errors import YoujuError
from tools.store import Store, digest

SAVE_SECONDS = 1.0
WAIT_SECONDS = 0.5  # after this an answer leaves, and its count follows when the store is free


class Day(TypedDict):
    day: date
    questions: int
    answered: int
    refused: int  # the documents did not say


class UsageCounter:
    """A busy process saves its counts every second, which spares each answer a write to disk.

    The last run under way saves them before it answers, so a quiet server's figures are exact.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._under_way = store, 0
        self._runs, self._cited = Counter[tuple[str, str]](), Counter[str]()
        self._saving = asyncio.Lock()

    async def counted(self, run: Callable[[], Awaitable[Result]]) -> Result:
        self._under_way += 1
        try:
            result = await run()
        finally:
            self._under_way -= 1
        self._runs[date.today().isoformat(), str(result["status"])] += 1
        self._cited.update({citation["source"] for citation in result["citations"]})
        if not self._under_way:
            await asyncio.wait([asyncio.create_task(self.save())], timeout=WAIT_SECONDS)
        return result

    async def keep_saving(self) -> None:
        while True:
            await asyncio.sleep(SAVE_SECONDS)
            await self.save()

    async def save(self) -> None:
        async with self._saving:
            runs, cited = self._runs.copy(), self._cited.copy()
            if runs:
                with suppress(YoujuError):  # they stay for the next time
                    await in_thread(lambda: add(self._store, runs, cited))
                    self._runs -= runs
                    self._cited -= cited


def add(store: Store, runs: Counter[tuple[str, str]], cited: Counter[str]) -> None:
    """`runs` counts by day and status, and `cited` counts the answers that cite each document."""
    with store.transaction() as db:
        db.execute_many(
            "INSERT INTO daily_runs (day, status, runs) VALUES (?, ?, ?) "
            "ON CONFLICT (day, status) DO UPDATE SET runs = daily_runs.runs + excluded.runs",
            ((day, status, count) for (day, status), count in runs.items()),
        )
        db.execute_many(
            "INSERT INTO cited_documents (source_key, source, answers) VALUES (?, ?, ?) "
            "ON CONFLICT (source_key) "
            "DO UPDATE SET answers = cited_documents.answers + excluded.answers",
            ((digest(source), source, count) for source, count in cited.items()),
        )


def daily(store: Store, first: date, last: date) -> list[Day]:
    """Every day from the first to the last, quiet ones too."""
    sql = "SELECT day, status, runs FROM daily_runs WHERE day >= ?"
    by_day = defaultdict[str, Counter[str]](Counter)
    for day, status, runs in store.rows(sql, (first.isoformat(),)):
        by_day[day][status] = runs
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return [_day(day, by_day[day.isoformat()]) for day in days]


def citations(store: Store) -> dict[str, int]:
    """How many answers have cited each document, whoever may read it."""
    return dict(store.rows("SELECT source, answers FROM cited_documents"))


def _day(day: date, runs: Counter[str]) -> Day:
    answered, refused = runs["ANSWERED"], runs["NO_EVIDENCE"]
    return {"day": day, "questions": runs.total(), "answered": answered, "refused": refused}
