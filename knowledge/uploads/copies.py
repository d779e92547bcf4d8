"""Uploads as files beside the index, since readers and downloads take paths. A cache."""

from contextlib import suppress
from pathlib import Path, PurePosixPath

from knowledge.atomic_files import write_file
from knowledge.uploads.upload import Upload, UploadStore


class Copies:
    def __init__(self, store: UploadStore, folder: Path) -> None:
        self._store, self._folder = store, folder

    def path(self, source: str, upload: Upload) -> Path:
        path = self._folder / (upload.revision + PurePosixPath(source).suffix.lower())
        if not path.exists() or path.stat().st_size != upload.size:
            content = b"".join(self._store.content(upload.revision))
            if len(content) == upload.size:  # else it has been replaced, and a sync is due
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_file(path, content)
        return path

    def sweep(self) -> None:
        """The files are listed first, so that one which arrives meanwhile is not taken for old."""
        paths = list(self._folder.glob("*"))
        current = {upload.revision for upload in self._store.uploads().values()} if paths else ()
        for path in paths:
            if path.name.partition(".")[0] not in current:
                with suppress(OSError):  # Windows keeps one that is open, until next time
                    path.unlink()
