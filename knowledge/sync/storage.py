"""What the library needs of the store, which lies in a layer above it."""

from typing import NamedTuple, Protocol

from knowledge.access.record import RecordStore
from knowledge.uploads.upload import UploadStore


class Head(NamedTuple):
    """Read before each question, to learn whether any process has changed something."""

    stamp: str | None = None  # of this folder's record
    uploads: str | None = None  # differs after each change to them
    recording: bool = False  # whether any folder has a record


class Storage(RecordStore, UploadStore, Protocol):
    def head(self, folder: str) -> Head: ...
