"""The schema, as numbered steps that run on both engines. To change it, add the next file.

Use TEXT, BYTEA, BIGINT, INTEGER (0 or 1 for a flag) and DOUBLE PRECISION (a time, in Unix seconds).
JSON is TEXT. A column named `user_name` marks the rows that `Store.forget` erases.
"""

import re
from pathlib import Path

from knowledge.errors import YoujuError
from tools.store.connection import Connection

MIGRATIONS = [step.read_text("utf-8") for step in sorted(Path(__file__).parent.glob("[0-9]*.sql"))]


def migrate(db: Connection) -> None:
    """Bring the store up to date, wholly or not at all, whoever else is doing the same."""
    if not _missing_steps(db):
        return
    db.verify()
    with db.atomic(write=True):
        for step in _missing_steps(db):  # Another process may have had its turn first.
            for statement in _statements(step):
                db.execute(statement)
        db.execute("UPDATE youju_schema SET version = ?", (len(MIGRATIONS),))


def _statements(step: str) -> list[str]:
    return [statement for statement in re.sub("--.*", "", step).split(";") if statement.strip()]


def _missing_steps(db: Connection) -> list[str]:
    version, known = db.version(), len(MIGRATIONS)
    if version > known:
        raise YoujuError(
            "STORE_NEWER",
            f"The store was written by a newer youju (schema {version}; this one knows {known}). "
            "It was left untouched. Upgrade youju.",
            f"存储由更新版本的 youju 写入（结构版本 {version}，当前只支持 {known}），"
            "未作任何改动。请升级 youju。",
        )
    return MIGRATIONS[version:]
