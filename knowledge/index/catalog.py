"""What an index holds: a summary for every question, and an entry for each file for a sync."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from pydantic_core import from_json, to_json

from knowledge.access.held_file import Held
from knowledge.access.limits import NO_LIMITS, NOBODY, Limits, audience_from
from knowledge.access.rules import Origins
from knowledge.index import checksummed
from knowledge.language import Message

OUTDATED = Message(
    "The passage that this pinned answer rests on has changed. Check it and pin it again.",
    "此置顶回答所依据的段落已被修改，请核对后重新置顶。",
)


class Skipped(NamedTuple):
    source: str
    reason: Message


class Entry(NamedTuple):
    digest: str
    declared: Limits  # by its front matter
    limits: Limits  # that, narrowed by the rules
    passages: int = 0
    length: int = 0  # in terms
    reason: Message | None = None  # why it, or a part of it, was skipped
    unrecognised: tuple[int, ...] = ()  # pages that wait for OCR

    @property
    def indexed(self) -> bool:
        return bool(self.passages or not self.reason)


class Basis(NamedTuple):
    """All that an index is made from. While these stay the same, it needs no sync."""

    recipe: str  # the versions and settings by which files became terms
    contents: str
    rules: str
    origins: Origins


class Findings(NamedTuple):
    """What a sync has to tell whoever keeps the folder."""

    idle_rules: Sequence[str] = ()  # patterns of rules that limit nothing
    lost_rules: Sequence[str] = ()  # patterns of readers that used to match
    held: Sequence[Held] = ()
    scans: Sequence[tuple[str, Sequence[int]]] = ()  # sources with pages that wait for OCR


class Summary(NamedTuple):
    basis: Basis
    totals: list[tuple[Limits, int, int]]  # passages and their length, under the same limits
    skipped: list[tuple[Skipped, Limits]]
    findings: Findings
    written: int  # passages since the last rebuild, those since deleted included

    @property
    def passages(self) -> int:
        return sum(passages for _, passages, _ in self.totals)


class Catalog:
    def __init__(self, summary: Summary, body: bytes) -> None:
        self.summary, self._body = summary, body

    @classmethod
    def of(cls, basis: Basis, entries: dict[str, Entry], findings: Findings, written: int) -> Self:
        passages, lengths = Counter[Limits](), Counter[Limits]()
        for entry in entries.values():
            passages[entry.limits] += entry.passages
            lengths[entry.limits] += entry.length
        totals = [(limits, count, lengths[limits]) for limits, count in passages.items() if count]
        skipped = sorted(  # An outdated pinned answer is its owners' concern, and no user's.
            (
                Skipped(source, entry.reason),
                Limits(NOBODY) if entry.reason == OUTDATED else entry.limits,
            )
            for source, entry in entries.items()
            if entry.reason
        )
        return cls(Summary(basis, totals, skipped, findings, written), to_json(entries))

    @classmethod
    def parse(cls, record: bytes) -> Self | None:
        """None if it is missing, damaged or of another shape."""
        head, body = checksummed.unpack(record) or (b"", b"")
        try:
            (*made_from, origins), totals, skipped, findings, written = from_json(head)
            summary = Summary(
                Basis._make([*made_from, Origins(*origins)]),
                [(_limits(*limits), passages, length) for limits, passages, length in totals],
                [(Skipped(s, Message(*why)), _limits(*limits)) for (s, why), limits in skipped],
                _findings(findings),
                written,
            )
        except (TypeError, ValueError):
            return None
        return cls(summary, body)

    def __bytes__(self) -> bytes:
        return checksummed.pack(to_json(self.summary), self._body)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {source: _entry(*fields) for source, fields in from_json(self._body).items()}


def _findings(saved: list[Any]) -> Findings:
    if all(isinstance(item, str) for item in saved):
        return Findings()  # as 0.1 wrote it, whose catalog still tells what was closed
    idle, lost, held, scans = saved
    held = [Held(source, audience_from(audience), cause) for source, audience, cause in held]
    return Findings(idle, lost, held, [(source, pages) for source, pages in scans])


def _entry(
    digest: str, declared: Any, limits: Any, passages: int, length: int, why: Any, pages: Any = ()
) -> Entry:
    reason = why and Message(*why)
    both = _limits(*declared), _limits(*limits)
    return Entry(digest, *both, passages, length, reason, tuple(pages))


def _limits(audience: list[list[str]], *rest: str | None) -> Limits:
    return Limits(audience_from(audience), *rest) if audience or any(rest) else NO_LIMITS
