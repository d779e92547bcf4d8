"""A backup is one SQLite file, whichever engine it came from or goes back to."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from knowledge.atomic_files import replace_file
from knowledge.errors import YoujuError
from tools.store.copy import copy_store
from tools.store.store import FILE_NAME, Store, StoreSettings


class Restored(NamedTuple):
    rows: dict[str, int]
    ended_approvals: int
    ended_tokens: int


def backup(store: Store, path: Path) -> dict[str, int]:
    """Write one moment of a store, which may be in use, to a new file. Returns its row counts."""
    with _file_errors(path):
        _refuse_existing(path)
        with _scratch_store(path.parent) as draft:
            counts = copy_store(store, draft)
            draft.close()  # Folds the write-ahead log into the file.
            _refuse_existing(path)
            replace_file(draft.data_dir / FILE_NAME, path)
    return counts


def restore(path: Path, store: Store) -> Restored:
    """Fill an empty store from a backup, with its waiting approvals and its tokens ended.

    The backup cannot know which of them were spent or revoked after it was made.
    """
    # Work on a copy: an older backup has to be migrated, and the file itself must not change.
    with _file_errors(path), _scratch_store(store.data_dir) as saved:
        shutil.copyfile(path, saved.data_dir / FILE_NAME)
        if (log := Path(f"{path}-wal")).exists():  # A store's own file, not closed cleanly.
            shutil.copyfile(log, saved.data_dir / f"{FILE_NAME}-wal")
        _refuse_damaged(saved, path)
        now = time.time()
        with saved.transaction() as db:
            sql = "UPDATE approvals SET state = 'expired' WHERE state = 'pending'"
            approvals = db.execute(sql)
            tokens = db.execute("UPDATE tokens SET revoked = ? WHERE revoked IS NULL", (now,))
        return Restored(copy_store(saved, store), approvals, tokens)


def _refuse_existing(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise YoujuError(
            "BACKUP_EXISTS",
            f"{path} already exists and was left as it is. Name a new file.",
            f"{path} 已存在，未作改动。请指定一个新的文件名。",
        )


def _refuse_damaged(saved: Store, path: Path) -> None:
    try:
        with saved.snapshot():
            pass
    except YoujuError as error:
        if error.code != "STORE_DAMAGED":
            raise
        raise YoujuError(
            "BACKUP_DAMAGED",
            f"{path} is damaged, or is not a youju backup. Nothing was restored.",
            f"{path} 已损坏，或不是 youju 的备份。未恢复任何内容。",
        ) from None


@contextmanager
def _scratch_store(parent: Path) -> Iterator[Store]:
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        TemporaryDirectory(prefix=".youju-", dir=parent) as folder,
        closing(Store(Path(folder), StoreSettings(url=None))) as store,
    ):
        yield store


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise YoujuError(
            "BACKUP_FAILED",
            f"The backup {path} could not be used: {error.strerror}.",
            f"无法使用备份 {path}：{error.strerror}。",
        ) from None
