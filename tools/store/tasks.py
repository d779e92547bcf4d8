"""Each user's tasks, numbered T1, T2 and so on."""

import time
from typing import NamedTuple

from knowledge.errors import YoujuError
from tools.store import Store, digest

MAX_TITLE = 2000

_SELECT = "SELECT number, title, done FROM tasks"


class Task(NamedTuple):
    id: str
    title: str
    done: bool


class Counts(NamedTuple):
    total: int
    open: int


def create_task(store: Store, user: str, request_id: str, title: str) -> Task:
    """The same user, request id and title give the same task, however often they are sent."""
    title = title.strip()
    if not 0 < len(title) <= MAX_TITLE:
        raise YoujuError(
            "INVALID_ARGUMENTS",
            f"A task's title needs 1 to {MAX_TITLE} characters.",
            f"任务标题须为 1 到 {MAX_TITLE} 个字符。",
        )
    key = digest(user, request_id, title)
    with store.transaction() as db:
        db.execute(
            "INSERT INTO tasks (user_name, number, request_key, title, created) VALUES "
            "(?, (SELECT COALESCE(MAX(number), 0) + 1 FROM tasks WHERE user_name = ?), ?, ?, ?) "
            "ON CONFLICT (request_key) DO NOTHING",
            (user, user, key, title, time.time()),
        )
        [row] = db.rows(f"{_SELECT} WHERE request_key = ?", (key,))
    return _task(*row)


def count_tasks(store: Store, user: str) -> Counts:
    [(total, done)] = store.rows(
        "SELECT COUNT(*), COALESCE(SUM(done), 0) FROM tasks WHERE user_name = ?", (user,)
    )
    return Counts(total, total - done)


def list_tasks(store: Store, user: str, limit: int, offset: int = 0) -> list[Task]:
    """Oldest first."""
    sql = f"{_SELECT} WHERE user_name = ? ORDER BY number LIMIT ? OFFSET ?"
    return [_task(*row) for row in store.rows(sql, (user, limit, offset))]


def complete_task(store: Store, user: str, task_id: str) -> bool:
    """Whether this user has such a task. The id must be well formed, as T1 is."""
    sql = "UPDATE tasks SET done = 1 WHERE user_name = ? AND number = ?"
    return store.execute(sql, (user, int(task_id.removeprefix("T")))) > 0


def _task(number: int, title: str, done: int) -> Task:
    return Task(f"T{number}", title, bool(done))
