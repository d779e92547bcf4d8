"""Puts a file in place so that other processes see the old one or the new, never a part."""

import os
import threading
import time
from pathlib import Path

PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)  # seconds


def write_file(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{path.name}.{os.getpid()}-{threading.get_ident()}.draft")
    draft.write_bytes(data)
    replace_file(draft, path)


def replace_file(draft: Path, path: Path) -> None:
    """Windows refuses while a virus scanner or indexer has either file open, which soon passes."""
    for pause in PAUSES:
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    draft.replace(path)
