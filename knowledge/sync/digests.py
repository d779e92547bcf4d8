"""What is in each file, as a hash, reading only the files whose stamps have changed.

Stamps differ between machines and hashes do not, so stamps stay in the data folder, while a
shared index knows files by their hashes alone.
"""

import hashlib
import os
from array import array
from functools import cached_property
from pathlib import Path

from pydantic_core import from_json, to_json

from knowledge.atomic_files import write_file
from knowledge.folder import Listing, stamp_of, unsettled
from knowledge.index import checksummed

MAX_HASHED = 1 << 30  # bytes; no reader takes a larger file
# Windows has no ctime, so there a stamp misses an edit that restores size and modification time.
ALWAYS_HASHED = 200 if os.name == "nt" else 0  # a folder of up to this many files


class Digests:
    def __init__(self, listing: Listing, cache: Path) -> None:
        self._listing, self._cache = listing, cache
        stamps = listing.stamps
        walk = hashlib.sha256("\0".join([*stamps, repr(listing.refused)]).encode())
        walk.update(array("q", stamps.values()))
        self._walk = walk.hexdigest()
        trusted = len(stamps) > ALWAYS_HASHED
        self._record = checksummed.load(cache) if trusted else b""
        head, self._body = checksummed.unpack(self._record) or (b"{}", b"{}")
        self.fingerprint: str = from_json(head).get(self._walk) or _fingerprint(self.by_source)

    @cached_property
    def by_source(self) -> dict[str, str]:
        known, digests = from_json(self._body), {}
        kept = {}
        for source, stamp in self._listing.stamps.items():
            was, digest = known.get(source, (None, ""))
            lasting = True
            if was != stamp:
                digest, lasting = _digest(f"{self._listing.folder}/{source}", stamp)
            digests[source] = digest
            if lasting:
                kept[source] = (stamp, digest)
        whole = len(kept) == len(digests)
        digests |= {source: reason.en for source, reason in self._listing.refused.items()}
        head = {self._walk: _fingerprint(digests)} if whole else {}
        if (record := checksummed.pack(to_json(head), to_json(kept))) != self._record:
            write_file(self._cache, record)
        return digests


def _digest(path: str, stamp: int) -> tuple[str, bool]:
    """The hash, and whether the stamp can stand for it from now on."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path would double the time)
            status = os.fstat(file.fileno())
            lasting = stamp_of(status) == stamp and not unsettled(status)
            if status.st_size > MAX_HASHED:
                return str(status.st_size), lasting
            digest = hashlib.sha256()
            while block := file.read(1 << 16):
                digest.update(block)
            return digest.hexdigest()[:24], lasting
    except OSError:
        return "unreadable", False  # its reader will say why


def _fingerprint(digests: dict[str, str]) -> str:
    return hashlib.sha256(to_json(sorted(digests.items()))).hexdigest()
