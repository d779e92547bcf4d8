"""Moves a finished file into place."""

import time
from pathlib import Path

PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)  # seconds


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
