"""The store as the library knows it."""

from knowledge.sync.storage import Head
from tools.store.closed_record import ClosedRecord
from tools.store.uploads import StoredUploads

_HEAD = """
SELECT (SELECT stamp FROM known_folders WHERE folder = ?),
    (SELECT MAX(latest) FROM upload_changes),
    (SELECT COUNT(*) FROM known_folders)
"""


class LibraryStorage(ClosedRecord, StoredUploads):
    def head(self, folder: str) -> Head:
        for stamp, uploads, folders in self._rows(_HEAD, folder):
            return Head(stamp, uploads, folders > 0)
        return Head()
