"""What the library needs of the store, which lies in a layer above it."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from knowledge.access.record import Amendment, ClosedText, KnownFile, KnownRules, RecordStore
from knowledge.errors import YoujuError
from knowledge.uploads.upload import Upload, UploadStore


class Head(NamedTuple):
    """Read before each question, to learn whether any process has changed something."""

    stamp: str | None = None  # of this folder's record
    uploads: str | None = None  # differs after each change to them
    recording: bool = False  # whether any folder has a record


class Storage(RecordStore, UploadStore, Protocol):
    def head(self, folder: str) -> Head: ...


class NoStorage:
    """For measuring a library apart from any store. Only its index remembers what was closed."""

    _head = Head()

    def head(self, folder: str) -> Head:
        return self._head

    def amend(self, folder: str, stamp: str | None, amendment: Amendment) -> bool:
        self._head = Head(amendment.stamp)
        return True

    def known_rules(self, folder: str) -> KnownRules | None:
        return None

    def known_files(self, folder: str) -> dict[str, KnownFile]:
        return {}

    def open_files(self) -> list[KnownFile]:
        return []

    def closed_texts(self) -> dict[tuple[str, str], ClosedText]:
        return {}

    def uploads(self) -> dict[str, Upload]:
        return {}

    def content(self, revision: str) -> Iterable[bytes]:
        return ()

    def replace(self, source: str, old: Upload | None, new: Upload | None, content: bytes) -> bool:
        raise YoujuError("NO_STORE", "This library has no store to keep uploads in.")
