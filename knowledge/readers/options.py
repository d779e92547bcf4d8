"""What the settings say about how files are read."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Options(NamedTuple):
    encodings: Sequence[str] = ()  # considered beside the usual ones
    include: Sequence[str] = ()  # "notes" and "hidden-cells", which are otherwise left out
    ocr_cache: Path | None = None


DEFAULTS = Options()
