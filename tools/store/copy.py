"""Move all of one store into another, on either engine."""

from knowledge.errors import YoujuError
from tools.store.connection import Connection
from tools.store.store import Store, tables

# Any sync under rules writes these, so they do not make a new store a used one.
_RECORD = ("known_folders", "known_files", "closed_texts")


def copy_store(source: Store, target: Store) -> dict[str, int]:
    """Copy one moment of the source, wholly or not at all. Returns the rows of each table."""
    schema = tables()
    counts = dict.fromkeys(schema, 0)
    with source.snapshot() as old, target.transaction() as new:
        _require_unused(new, [table for table in schema if table not in _RECORD])
        # The target took files for open without knowing their past. What it closed stays closed.
        new.execute("DELETE FROM known_folders")
        new.execute("DELETE FROM known_files WHERE stated = '[]' AND carried = '[]'")
        for table, columns in schema.items():
            names, marks = ", ".join(columns), ", ".join("?" * len(columns))
            sql = f"INSERT INTO {table} ({names}) VALUES ({marks})"
            if table in _RECORD:
                updates = ", ".join(f"{column} = excluded.{column}" for column in columns[1:])
                sql += f" ON CONFLICT ({columns[0]}) DO UPDATE SET {updates}"
            for batch in old.batches(f"SELECT {names} FROM {table}"):
                new.execute_many(sql, batch)
                counts[table] += len(batch)
    return counts


def _require_unused(db: Connection, names: list[str]) -> None:
    if used := [table for table in names if db.rows(f"SELECT 1 FROM {table} LIMIT 1")]:
        raise YoujuError(
            "STORE_NOT_EMPTY",
            f"The target store already holds data ({', '.join(used)}), so nothing was copied. "
            "Use an empty data folder or database.",
            f"目标存储中已有数据（{'、'.join(used)}），未复制任何内容。请使用空的数据目录或数据库。",
        )
