"""Erasing one user's data, from the command line and the server alike."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from agent.gate import approvals
from agent.records.run_log import fingerprint
from knowledge.errors import YoujuError
from tools.store import Store


def own_folder(store: Store, output_dir: Path | None, user: str) -> Path:
    """Where the server saves a user's files, so that nobody learns of or replaces another's."""
    readable = re.sub(r"\W", "_", user)[:40]
    return (output_dir or store.data_dir / "output") / f"{readable}-{fingerprint(user)}"


def erase(store: Store, output_dir: Path | None, user: str) -> None:
    """Tokens stay, as do documents that the user added and approvers' records."""
    approvals.disown(store, user)
    store.forget(user)
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(own_folder(store, output_dir, user))
    except OSError as error:
        raise YoujuError(
            "FILES_NOT_ERASED",
            f"The saved files could not be erased: {error.strerror}. The rest is gone.",
            f"未能清除保存的文件：{error.strerror}。其余数据已清除。",
        ) from None
