"""The files of a knowledge folder, found at the price of one `stat` each."""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from knowledge.errors import YoujuError
from knowledge.language import Message

RULES_FILE = "youju.toml"
RULE_FILES = (RULES_FILE, f".{RULES_FILE}", f"{RULES_FILE}.txt")  # the last as Notepad saves it
# What systems leave in folders. A recycle bin holds documents that have lost their rules.
_LITTER = {
    *("thumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "lost+found", "@eadir"),
    *("$recycle.bin", "#recycle", "@recycle", "#snapshot", "system volume information"),
}
_NOT_DOCUMENTS = {*RULE_FILES, *_LITTER}
_WINDOWS = os.name == "nt"

_LINK = Message(
    "It is a link that leads out of the documents. Copy the file into the folder instead.",
    "这是指向文档之外的链接。请改为把文件复制到文件夹中。",
)
_NAME = Message("Its name is not valid Unicode. Rename it.", "名称不是有效的 Unicode，请重命名。")
_SPECIAL = Message("It is not an ordinary file.", "这不是普通文件。")


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links


def place_of(folder: Path) -> str:
    """What the index and the store know a folder by."""
    return os.path.normcase(real(folder))


def stamp_of(status: os.stat_result) -> int:
    """Differs after any edit, even one that keeps size and modification time, by ctime."""
    # A listing on Windows has no inode numbers.
    inode = 0 if _WINDOWS else status.st_ino
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, inode))


def stamp_at(path: str | Path) -> int | None:
    try:
        return stamp_of(os.stat(path))  # noqa: PTH116 (a Path costs more than the call)
    except OSError:
        return None


def unsettled(status: os.stat_result) -> float:
    """For how many more seconds an edit could fall in the same tick, and so keep the stamp."""
    tick = 0.03 if status.st_ctime_ns % 10**7 else 2.0  # FAT and some shares count in seconds
    now = time.time()
    return max(0.0, tick - min(abs(now - status.st_mtime), abs(now - status.st_ctime)))


def settled_stamp(path: Path) -> int | None:
    """Waits out a save, half-way through which a file is empty or cut short."""
    for _ in range(20):
        if not path.exists() or not (wait := unsettled(path.stat())):
            break
        time.sleep(wait)
    return stamp_at(path)


def is_document_name(name: str) -> bool:
    """False for what a walk passes over: hidden and temporary files, litter and rules files."""
    temporary = name.startswith("~$") or (name[0] == "~" and name.endswith(".tmp"))
    return not (name[0] == "." or name[-1] == "~" or temporary or name.lower() in _NOT_DOCUMENTS)


class Added(NamedTuple):
    """A document that is not among the folder's files."""

    path: Callable[[], Path]  # of a copy
    rests_on: str | None  # the source whose changes it must follow


class Listing:
    """One walk through the folder. Paths are sources: under the folder, with forward slashes."""

    def __init__(self, folder: Path, data_dir: Path) -> None:
        self.named, self.folder = folder.absolute(), real(folder)
        self.stamps: dict[str, int] = {}
        self.folders = [""]  # each with its slash
        self.rule_files: list[str] = []
        self.added: dict[str, Added] = {}
        self.refused: dict[str, Message] = {}  # what cannot even be handed to a reader
        self._data_dir = real(data_dir)
        if self._data_dir == self.folder:
            raise YoujuError(
                "BAD_DATA_DIR",
                "The data folder cannot be the knowledge folder itself. Change --data-dir.",
                "数据文件夹不能就是知识文件夹。请修改 --data-dir。",
            )
        self._pending = [""]
        while self._pending:
            prefix = self._pending.pop()
            try:
                self._walk(prefix)
            except OSError as error:
                self._unreadable(prefix, error)

    def sources(self) -> Iterator[str]:
        yield from self.stamps
        yield from self.refused
        yield from self.added

    def path_of(self, source: str) -> Path:
        return self.added[source].path() if source in self.added else self.folder / source

    def unchanged(self, sources: Iterable[str]) -> bool:
        """Whether these files are still as they were listed."""
        return all(map(self._is_unchanged, sources))

    def gained_rules(self, folders: Iterable[str]) -> bool:
        """Whether a rules file has appeared in any of these subfolders."""
        without = set(folders).difference(map(folder_of, self.rule_files))
        return any(stamp_at(f"{self.folder}/{folder}{RULES_FILE}") for folder in without)

    def _is_unchanged(self, source: str) -> bool:
        if not (added := self.added.get(source)):
            return stamp_at(f"{self.folder}/{source}") == self.stamps.get(source, 0)
        base = added.rests_on or ""
        return base not in self.stamps or (
            self._is_unchanged(base) and not self.gained_rules(folders_of([base]))
        )

    def _walk(self, prefix: str) -> None:
        stamps = self.stamps
        with _entries(self.folder / prefix) as entries:
            for entry in entries:
                name = entry.name
                if not is_document_name(name):
                    if name.lower() in RULE_FILES:
                        self.rule_files.append(prefix + name)
                    continue
                try:
                    if entry.is_file(follow_symlinks=False) and name.isprintable():
                        stamps[prefix + name] = stamp_of(entry.stat())
                    else:
                        self._sort_out(prefix + name, entry.stat(follow_symlinks=False))
                except FileNotFoundError:
                    continue  # deleted this instant

    def _sort_out(self, source: str, status: os.stat_result) -> None:
        path = self.folder / source
        printable = os.fsencode(source).decode(errors="backslashreplace")
        junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
        if printable != source:  # no rule could be relied on to match it
            self.refused[printable] = _NAME
        elif stat.S_ISLNK(status.st_mode) or junction:
            # A link within the folder would be a second name, free of the first one's rules.
            target = real(path)
            inside = target.is_relative_to(self.folder) and stamp_at(target)
            if not inside or "/." in f"/{target.as_posix()[len(self.folder.as_posix()) :]}":
                self.refused[source] = _LINK
        elif stat.S_ISDIR(status.st_mode):
            hidden = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
            if path != self._data_dir and not hidden:
                self._pending.append(source + "/")
                self.folders.append(source + "/")
        elif stat.S_ISREG(status.st_mode):
            self.stamps[source] = stamp_of(status)
        else:
            self.refused[source] = _SPECIAL

    def _unreadable(self, prefix: str, error: OSError) -> None:
        if not prefix:
            raise YoujuError(
                "NO_KNOWLEDGE",
                f"Cannot read the knowledge folder '{self.folder.name}': {error.strerror}. "
                "Check --knowledge.",
                f"无法读取知识文件夹“{self.folder.name}”：{error.strerror}。请检查 --knowledge。",
            ) from error
        # Drop all of it, since the part that was not seen may hold the rules.
        for source in [source for source in self.stamps if source.startswith(prefix)]:
            del self.stamps[source]
        self._pending[:] = [other for other in self._pending if not other.startswith(prefix)]
        self.refused[prefix] = Message(
            f"The folder cannot be read: {error.strerror}.", f"无法读取文件夹：{error.strerror}。"
        )


@contextmanager
def _entries(folder: Path) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Through a descriptor where there is one, so that no `stat` resolves the whole path again."""
    with ExitStack() as stack:
        where: int | Path = folder
        if os.scandir in os.supports_fd:
            where = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            stack.callback(os.close, where)
        yield stack.enter_context(os.scandir(where))


def folder_of(source: str) -> str:
    """With its slash; empty at the top."""
    return source[: source.rfind("/") + 1]


def folders_of(sources: Iterable[str]) -> set[str]:
    """All the subfolders on the way to the sources."""
    folders: set[str] = set()
    for source in sources:
        while (source := folder_of(source[:-1])) and source not in folders:
            folders.add(source)
    return folders
