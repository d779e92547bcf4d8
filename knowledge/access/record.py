"""The record of what has been closed. It guards access, so it is kept in the store."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from knowledge.access.coverage import PlacedRule
from knowledge.access.held_file import Cause
from knowledge.access.limits import Audience
from knowledge.access.rules import Origins


class KnownFile(NamedTuple):
    """A path as the last sync saw it. A closed one is remembered after its file has gone."""

    digest: str
    stated: Audience  # by rules and front matter, before any of them went missing
    carried: Audience = ()  # on top of that: from its text, or from a rule that lost its files
    cause: Cause | None = None  # if it is held
    fingerprints: bytes = b""
    present: bool = True

    @property
    def closed(self) -> bool:
        return bool(self.stated or self.carried)


class ClosedText(NamedTuple):
    """All that one path has held while it was closed."""

    readers: Audience
    since: float  # where paths share a text, the latest one's readers are its last
    digest: str  # of the whole file, as it was last
    fingerprints: bytes


class KnownRules(NamedTuple):
    matched: list[PlacedRule]  # those with readers that have matched something
    origins: Origins


class Amendment(NamedTuple):
    """What one sync changes in a folder's record."""

    stamp: str  # names the files, rules and holds that the record now reflects
    rules: KnownRules
    files: Mapping[str, KnownFile | None]  # None removes one
    texts: Mapping[str, ClosedText]


class Overtaken(Exception):
    """Another server amended the record during this sync, which must begin again."""


class RecordStore(Protocol):
    """Folders go by their real path. Texts stay closed in whichever folder they turn up."""

    def known_rules(self, folder: str) -> KnownRules | None: ...

    def known_files(self, folder: str) -> dict[str, KnownFile]: ...

    def open_files(self) -> list[KnownFile]:
        """Of all folders."""

    def closed_texts(self) -> dict[tuple[str, str], ClosedText]:
        """By folder and source."""

    def amend(self, folder: str, stamp: str | None, amendment: Amendment) -> bool:
        """All or nothing. False if the folder's stamp is no longer the one given."""
