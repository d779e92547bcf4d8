"""What has been closed opens to everyone only on purpose.

Each sync sets what rules and front matter now state against the record. Where the record knows
narrower readers for a file, by its path or by its text, the file is held closed to those.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, Protocol

from knowledge.access.applied_rules import AppliedRules
from knowledge.access.closed_texts import ClosedTexts
from knowledge.access.coverage import PlacedRule
from knowledge.access.fingerprints import Fingerprints, fingerprints, packed, phrases, unpacked
from knowledge.access.held_file import Held
from knowledge.access.limits import Audience, joined
from knowledge.access.lost_rules import LostRules
from knowledge.access.patterns import is_under
from knowledge.access.record import ClosedText, KnownFile, RecordStore
from knowledge.passage import Passage

Passages = Callable[[], Iterable[Passage]]


class FileText(NamedTuple):
    passages: Passages  # fetched only if they are needed
    fingerprints: Fingerprints | None = None  # if they have been worked out already
    just_read: bool = False  # by this sync, so that it may differ though the file does not

    def texts(self) -> Iterator[str]:
        return (passage.text for passage in self.passages())


class Found(Protocol):
    """What a sync found in the folder at `place`."""

    place: str

    @property
    def store(self) -> RecordStore: ...

    @property
    def digests(self) -> Mapping[str, str]: ...

    def is_pinned(self, source: str) -> bool: ...

    def written(self, source: str) -> float:
        """When a file got its name or content."""


class Holder:
    """For one sync of one folder. Ask it first about the files that a rule closes."""

    def __init__(
        self,
        found: Found,
        rules: AppliedRules,
        indexed: Mapping[str, KnownFile],
        opening: Sequence[str],
    ) -> None:
        """`indexed` is what the index says of each file, which counts where the record is silent.

        `opening` has the files and folders that are being opened on purpose.
        """
        self._found, self._rules, self._indexed = found, rules, indexed
        self._opens = partial(is_under, tops=opening)
        self._recorded = found.store.known_files(found.place)
        self._lost_rules = LostRules(
            rules, self._recorded, found.digests, lambda d: self._texts.readers_of_bytes(d)
        )
        self._files: dict[str, KnownFile] = {}
        self._held: dict[str, Held] = {}
        self._opened: set[int] = set()

    def audience(
        self, source: str, stated: Audience, text: FileText, *, published: bool
    ) -> Audience:
        """Who may read a file, given what is stated of it now.

        `published` says that whoever brought these very bytes opened them on purpose.
        """
        known, digest = self._recorded.get(source), self._found.digests[source]
        unchanged = bool(known and known.present and known.digest == digest)
        file = known or self._unrecorded(source, digest, stated)
        if text.just_read or not unchanged:
            file = self._examined(source, file, digest, stated, text)
        if self._opens(source) or (published and not unchanged):
            file = KnownFile(digest, stated, fingerprints=file.fingerprints)
            self._opened.update(() if stated else unpacked(file.fingerprints))
        else:
            file = self._restated(source, file, stated)
        unreadable_copy = not (known or file.closed or file.fingerprints)
        if unreadable_copy and self._texts.readers_of_bytes(digest):
            return ()  # it stays new, to be judged once its text can be read
        self._files[source] = file
        audience = joined(file.stated, file.carried)
        if file.cause:
            self._held[source] = Held(source, audience, file.cause)
        return audience

    def unjudged(self, source: str) -> Audience:
        """The readers of the closed file whose very bytes this one has, if it has no text yet."""
        if source in self._files:
            return ()
        return self._texts.readers_of_bytes(self._found.digests[source])

    def held(self) -> list[Held]:
        return sorted(self._held.values())

    def remembered_rules(self) -> list[PlacedRule]:
        """A rule that is gone goes on closing new files for as long as its old ones are held."""
        lingering = [
            rule
            for rule, covered in self._rules.removed.items()
            if any(map(self._held.__contains__, covered.limits))
            or not (covered.limits or self._opens(rule.name))
        ]
        return [*self._rules.closing, *self._rules.lost, *lingering]

    def changed_files(self) -> dict[str, KnownFile | None]:
        gone = {
            source: file._replace(fingerprints=b"", present=False)
            if file.closed and not self._opens(source)
            else None
            for source, file in self._recorded.items()
            if source not in self._files
        }
        files = gone | self._files
        return {
            source: file for source, file in files.items() if file != self._recorded.get(source)
        }

    def changed_texts(self) -> dict[str, ClosedText]:
        changed = {}
        for source, file in self._files.items():
            if file.closed and file != self._recorded.get(source):
                earlier = self._closed.get((self._found.place, source))
                text = set(unpacked(file.fingerprints + (earlier.fingerprints if earlier else b"")))
                # A held copy has no say in the readers of its original's text.
                since = 0.0 if file.carried else time.time()
                readers = joined(file.stated, file.carried)
                changed[source] = ClosedText(readers, since, file.digest, packed(text))
        for (folder, source), old in self._closed.items() if self._opened else ():
            closed_still = source in self._files and self._files[source].closed
            if folder == self._found.place and not closed_still:
                rest = packed(set(unpacked(old.fingerprints)) - self._opened)
                if rest != old.fingerprints:
                    changed[source] = old._replace(digest="", fingerprints=rest)
        return changed

    def _unrecorded(self, source: str, digest: str, stated: Audience) -> KnownFile:
        indexed = self._indexed.get(source)
        if indexed and not self._recorded and indexed.digest == digest:
            return indexed  # it was there before the record began
        if removed := self._rules.removed_readers(source):
            stated = joined(stated, removed)
        elif indexed:
            stated = indexed.stated
        else:
            stated = ()
        # A pinned answer was written on the page, and so cannot have strayed from a folder.
        lost = () if self._found.is_pinned(source) else self._lost_rules.readers_of(source)
        return KnownFile("", stated, lost, "rule" if lost else None, present=False)

    def _restated(self, source: str, file: KnownFile, stated: Audience) -> KnownFile:
        """Readers that are named anew replace the old; those that merely vanish still hold."""
        if set(stated) < set(file.stated):
            kept = file.stated
        elif file.cause:  # another rule is no answer for the one whose removal it is held for
            kept = joined(stated, set(file.stated) & set(self._rules.removed_readers(source)))
        else:
            kept = stated
        carried = joined(set(file.carried) - set(kept))
        cause = file.cause if carried else "path" if kept != stated else None
        return file._replace(stated=kept, carried=carried, cause=cause)

    def _examined(
        self, source: str, known: KnownFile, digest: str, stated: Audience, text: FileText
    ) -> KnownFile:
        """With the readers of its text, unless it is the same file as before, perhaps edited."""
        found = text.fingerprints or fingerprints(text.texts())
        same_bytes = known.present and known.digest == digest
        readers: Audience = ()
        if found.kept and not (same_bytes and (known.fingerprints or not self._recorded)):
            readers = self._texts.readers_of_bytes(digest)
            if not readers and not _is_edit(known, text, found.kept):
                readers = self._texts.readers_of(
                    found, 0 if stated else self._found.written(source)
                )
        # In a folder that is new to the record, times tell only the order of its copying.
        if self._recorded and self._rules.closes(source):
            self._texts.add(found.kept, stated, 0 if known.present else self._found.written(source))
        if inherited := set(readers) - set(known.stated):  # its path answers for the others
            known = known._replace(carried=joined(known.carried, inherited), cause="text")
        own = packed(found.kept) or known.fingerprints  # a save may have emptied it for a moment
        return known._replace(digest=digest, fingerprints=own, present=True)

    @cached_property
    def _closed(self) -> dict[tuple[str, str], ClosedText]:
        return self._found.store.closed_texts()

    @cached_property
    def _texts(self) -> ClosedTexts:
        known, closed = self._recorded or self._indexed, list(self._closed.values())
        open_files = [
            file
            for source, file in known.items()
            if not (file.closed or self._rules.closes(source))
        ]
        if not self._recorded:
            # It may be an old folder under another name, or have an index from before the record.
            open_files += self._found.store.open_files()
            closed += (ClosedText(f.stated, 0, f.digest, b"") for f in known.values() if f.closed)
        return ClosedTexts(closed, open_files)


def _is_edit(known: KnownFile, text: FileText, found: set[int]) -> bool:
    """Whether a file keeps much of what it held, rather than having been overwritten."""
    before = set(unpacked(known.fingerprints))
    if not before:
        return False
    enough = min(len(before), len(found)) / 2
    if len(before & found) >= enough:
        return True
    return len(before.intersection(chain.from_iterable(map(phrases, text.texts())))) >= enough
