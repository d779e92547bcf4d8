"""Copies of a whole store. A backup is one SQLite file, whichever engine it came from."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from knowledge.atomic_files import replace_file
from knowledge.errors import YoujuError
from tools.store.connection import FILE_NAME
from tools.store.store import Store, StoreSettings, tables

# Any sync under rules writes these, so they do not make a new store a used one.
_RECORD = ("known_folders", "known_files", "closed_texts")


class Restored(NamedTuple):
    rows: dict[str, int]
    ended_approvals: int
    ended_tokens: int


def copy_store(source: Store, target: Store) -> dict[str, int]:
    """Copy one moment of the source, wholly or not at all. Returns the rows of each table."""
    schema = tables()
    counts = dict.fromkeys(schema, 0)
    with source.snapshot() as old, target.transaction() as new:
        filled = (table for table in schema if new.rows(f"SELECT 1 FROM {table} LIMIT 1"))
        if used := [table for table in filled if table not in _RECORD]:
            raise YoujuError(
                "STORE_NOT_EMPTY",
                f"The target store already holds data ({', '.join(used)}), so nothing was copied. "
                "Use an empty data folder or database.",
                f"目标存储中已有数据（{'、'.join(used)}），未复制任何内容。请使用空的数据目录或数据库。",
            )
        # The target took files for open without knowing their past. What it closed stays closed.
        new.execute("DELETE FROM known_folders")
        new.execute("DELETE FROM known_files WHERE stated = '[]' AND carried = '[]'")
        for table, columns in schema.items():
            names = ", ".join(columns)
            updates = ", ".join(f"{column} = excluded.{column}" for column in columns[1:])
            merge = f"({columns[0]}) DO UPDATE SET {updates}" if table in _RECORD else ""
            for batch in old.batches(f"SELECT {names} FROM {table}"):
                new.insert(table, names, *batch, conflict=merge)
                counts[table] += len(batch)
    return counts


def backup(store: Store, path: Path) -> dict[str, int]:
    """Write one moment of a store, which may be in use, to a new file. Returns its row counts."""
    with _scratch_store(path.parent, path) as draft:
        _refuse_existing(path)
        counts = copy_store(store, draft)
        draft.close()  # Folds the write-ahead log into the file.
        _refuse_existing(path)
        replace_file(draft.data_dir / FILE_NAME, path)
    return counts


def restore(path: Path, store: Store) -> Restored:
    """Fill an empty store from a backup, with its waiting approvals and its tokens ended.

    The backup cannot know which of them were spent or revoked after it was made.
    """
    store.verify()  # So that any damage found from here on is the backup's.
    # Work on a copy: an older backup has to be migrated, and the file itself must not change.
    with _scratch_store(store.data_dir, path) as saved:
        shutil.copyfile(path, saved.data_dir / FILE_NAME)
        if (log := Path(f"{path}-wal")).exists():  # A store's own file, not closed cleanly.
            shutil.copyfile(log, saved.data_dir / f"{FILE_NAME}-wal")
        try:
            with saved.transaction() as db:
                sql = "UPDATE approvals SET state = 'expired' WHERE state = 'pending'"
                approvals = db.execute(sql)
                sql = "UPDATE tokens SET revoked = ? WHERE revoked IS NULL"
                tokens = db.execute(sql, (time.time(),))
            return Restored(copy_store(saved, store), approvals, tokens)
        except YoujuError as error:
            if error.code != "STORE_DAMAGED":
                raise
            raise YoujuError(
                "BACKUP_DAMAGED",
                f"{path} is damaged, or is not a youju backup. Nothing was restored.",
                f"{path} 已损坏，或不是 youju 的备份。未恢复任何内容。",
            ) from None


def _refuse_existing(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise YoujuError(
            "BACKUP_EXISTS",
            f"{path} already exists and was left as it is. Name a new file.",
            f"{path} 已存在，未作改动。请指定一个新的文件名。",
        )


@contextmanager
def _scratch_store(parent: Path, path: Path) -> Iterator[Store]:
    """A file's error, inside the block too, is told as that of the backup at `path`."""
    try:
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (
            TemporaryDirectory(prefix=".youju-", dir=parent) as folder,
            closing(Store(Path(folder), StoreSettings(url=None))) as store,
        ):
            yield store
    except OSError as error:
        raise YoujuError(
            "BACKUP_FAILED",
            f"The backup {path} could not be used: {error.strerror}.",
            f"无法使用备份 {path}：{error.strerror}。",
        ) from None
