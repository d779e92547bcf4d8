"""What each user asked to have remembered. Nothing gets here by itself."""

import time
from datetime import datetime

from knowledge.errors import YoujuError
from tools.store import Store

MAX_LENGTH = 1000
MAX_PREFERENCES = 100
_NEVER = 3000  # Some systems have no timestamp for a later year.


def remember(store: Store, user: str, text: str, expires: datetime | None = None) -> None:
    """Keep a preference. Said again, it becomes the newest and takes the new expiry."""
    text = text.strip()
    if not 0 < len(text) <= MAX_LENGTH:
        raise YoujuError(
            "INVALID_PREFERENCE",
            f"A preference needs 1 to {MAX_LENGTH} characters.",
            f"偏好须为 1 到 {MAX_LENGTH} 个字符。",
        )
    until = expires.timestamp() if expires and expires.year < _NEVER else None
    with store.transaction() as db:
        db.execute(
            "DELETE FROM preferences WHERE user_name = ? AND (text = ? OR expires <= ?)",
            (user, text, time.time()),
        )
        [(count, last)] = db.rows(
            "SELECT COUNT(*), COALESCE(MAX(number), 0) FROM preferences WHERE user_name = ?",
            (user,),
        )
        if count >= MAX_PREFERENCES:
            raise YoujuError(
                "TOO_MANY_PREFERENCES",
                f"{MAX_PREFERENCES} preferences are the most that can be kept. Remove one first.",
                f"最多只能保存 {MAX_PREFERENCES} 条偏好，请先删除一条。",
            )
        db.insert("preferences", "user_name, number, text, expires", (user, last + 1, text, until))


def recall(store: Store, user: str) -> list[str]:
    """The preferences in force, oldest first."""
    rows = store.rows(
        "SELECT text FROM preferences WHERE user_name = ? AND (expires IS NULL OR expires > ?) "
        "ORDER BY number",
        (user, time.time()),
    )
    return [text for (text,) in rows]


def drop(store: Store, user: str, text: str) -> bool:
    """Remove one preference, and say whether it was there."""
    sql = "DELETE FROM preferences WHERE user_name = ? AND text = ?"
    return store.execute(sql, (user, text.strip())) > 0
