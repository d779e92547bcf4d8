"""One added document, and how the store keeps it."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple, Protocol

from knowledge.access.limits import Limits

EVERYONE = "everyone"  # as its readers, opens an upload on purpose
MAX_BYTES = 50 << 20
DIGEST_PREFIX = "upload:"


class Owner(NamedTuple):
    user: str
    name: str  # as citations show it
    groups: frozenset[str]


class Pin(NamedTuple):
    question: str
    answer: str
    expires: str | None = None
    rests_on: str | None = None  # a source
    passage_id: str | None = None  # in that source

    @property
    def markdown(self) -> str:
        heading = re.sub(r"[\\`*_\[\]<>#&{}~]", r"\\\g<0>", " ".join(self.question.split()))
        return f"# {heading}\n\n{self.answer}\n"


class Upload(NamedTuple):
    revision: str  # new with every write
    size: int
    readers: tuple[str, ...] | None
    opened: bool  # on purpose, by this revision
    added_by: str
    author: str
    created: float
    pin: Pin | None = None

    @property
    def limits(self) -> Limits:
        audience = () if self.readers is None else (self.readers,)
        if not self.pin:
            return Limits(audience)
        signature = f"{self.author}, {date.fromtimestamp(self.created)}"
        return Limits(audience, expires=self.pin.expires, version=signature)


class UploadStore(Protocol):
    def uploads(self) -> dict[str, Upload]:
        """By source."""

    def content(self, revision: str) -> Iterable[bytes]:
        """In pieces. Nothing, once it has been replaced."""

    def replace(self, source: str, old: Upload | None, new: Upload | None, content: bytes) -> bool:
        """All or nothing. False if `old` is no longer what the source holds."""
