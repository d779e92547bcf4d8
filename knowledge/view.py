"""The documents as one user may see them on one day: all that tools are given."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from knowledge.evidence.results import Evidence, Turn
from knowledge.evidence.sections import section_of
from knowledge.folder import Listing, folders_of
from knowledge.index.catalog import Skipped
from knowledge.index.reader import Reader
from knowledge.passage import Passage

T = TypeVar("T")


class DocumentInfo(NamedTuple):
    source: str
    passages: int
    version: str | None
    effective: str | None
    expires: str | None


class View:
    def __init__(
        self,
        scoped: tuple[Reader, Listing],
        resync: Callable[[], tuple[Reader, Listing]],
        find: Callable[..., Evidence],
    ) -> None:
        self._reader, self._listing = scoped
        self._resync, self._find = resync, find

    def search(
        self, question: str, history: Sequence[Turn] = (), *, budget: int | None, top_k: int | None
    ) -> Evidence:
        return self._fresh(
            lambda: self._find(self._reader, question, history, budget=budget, top_k=top_k),
            lambda evidence: [
                *(hit.passage.source for hit in evidence.candidates),
                *evidence.older,
                *evidence.newer,
            ],
        )

    def passage(self, id: str) -> Passage | None:
        return next(iter(self._passages(lambda: self._reader.passages([_text(id)]))), None)

    def read(self, source: str) -> list[Passage]:
        """Empty if the document is unknown, forbidden or out of force, alike."""
        return self._passages(lambda: self._reader.document(_text(source)))

    def section(self, passage: Passage) -> list[Passage]:
        """The whole section that holds a passage, in order. Empty if it may no longer be read."""

        def look_up() -> list[Passage]:
            current = self._reader.passages([passage.id])  # an edit may have moved it
            return section_of(self._reader, current[0]) if current else []

        return self._passages(look_up)

    def sources(self) -> list[str]:
        """As of the last sync, which is quick. Ask `may_read` before naming one."""
        return list(self._reader.entries())

    def may_read(self, source: str) -> bool:
        return bool(self._fresh(lambda: [source] if self._reader.entry(source) else [], iter))

    def original(self, source: str) -> Path | None:
        return self._listing.path_of(source) if self.may_read(source) else None

    def documents(self) -> list[DocumentInfo]:
        return [
            DocumentInfo(source, passages, limits.version, limits.effective, limits.expires)
            for source, (_, _, limits, passages, *_) in self._fresh(
                lambda: self._reader.entries(), iter
            ).items()
        ]

    def skipped(self) -> list[Skipped]:
        if self._listing.gained_rules(self._reader.skipped_folders):
            self._reader, self._listing = self._resync()
        return self._reader.skipped

    def _passages(self, look_up: Callable[[], list[Passage]]) -> list[Passage]:
        return self._fresh(look_up, lambda passages: (passage.source for passage in passages))

    def _fresh(self, look_up: Callable[[], T], sources_of: Callable[[T], Iterable[str]]) -> T:
        """Look again, after a sync, if a file about to be shown has changed or gained rules.

        So a permission narrowed in front matter holds at once, without a walk for each question.
        """
        result = look_up()
        sources = set(sources_of(result))
        if self._listing.unchanged(sources) and not self._listing.gained_rules(folders_of(sources)):
            return result
        self._reader, self._listing = self._resync()
        return look_up()


def _text(name: str) -> str:
    """JSON can carry half of a surrogate pair, which no engine takes and no name holds."""
    return name.encode(errors="replace").decode()
