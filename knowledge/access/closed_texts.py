"""Tells whether a file is made of text that only closed files hold."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from knowledge.access.fingerprints import Fingerprints, unpacked
from knowledge.access.limits import Audience, joined
from knowledge.access.record import ClosedText, KnownFile

FEW = 3  # fingerprints; fewer may be shared by chance
SIZEABLE = 0.2  # of the closed text in a file; the readers of a smaller part are not counted


class ClosedTexts:
    def __init__(self, closed: Iterable[ClosedText], open_files: Iterable[KnownFile]) -> None:
        self._closed = sorted(closed, key=lambda text: text.since)
        self._open_files = list(open_files)
        self._arrived: dict[int, tuple[Audience, float]] = {}
        self._by_digest = {text.digest: text.readers for text in self._closed}
        for file in self._open_files:
            self._by_digest.pop(file.digest, None)

    def readers_of_bytes(self, digest: str) -> Audience:
        return self._by_digest.get(digest, ())

    def add(self, fingerprints: Iterable[int], readers: Audience, written: float) -> None:
        """Text that was closed since the last sync. It closes only the files written after it."""
        self._arrived.update(dict.fromkeys(fingerprints, (readers, written)))

    def readers_of(self, found: Fingerprints, written: float) -> Audience:
        """Text that is open anyway counts for neither side, so a filled-in form stays closed."""
        fingerprints, sample = found
        arrived = ((each, *self._arrived[each]) for each in self._arrived.keys() & fingerprints)
        known = {each: readers for each, readers, since in arrived if since < written}
        known |= {each: self._readers[each] for each in self._readers.keys() & fingerprints}
        if not known:
            return ()
        if 2 * len(known) / len(fingerprints) < len(known.keys() & sample) / len(sample):
            fingerprints = sample  # it matches a long text, of which only a sample was kept
        unpublished = fingerprints - self._open
        shares = Counter(filter(None, map(known.get, unpublished)))
        closed = shares.total()
        if 2 * closed < (len(unpublished) if closed >= FEW else len(fingerprints)):
            return ()
        least = min(SIZEABLE * closed, max(shares.values()))
        return joined(*(readers for readers, share in shares.items() if share >= least))

    @cached_property
    def _readers(self) -> dict[int, Audience]:
        readers: dict[int, Audience] = {}
        for text in self._closed:
            readers.update(dict.fromkeys(unpacked(text.fingerprints), text.readers))
        return readers

    @cached_property
    def _open(self) -> set[int]:
        return {each for file in self._open_files for each in unpacked(file.fingerprints)}
