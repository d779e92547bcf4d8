"""Documents that differ only by the date or version in their names are editions of one work."""

import re
from collections.abc import Collection
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from knowledge.document_names import edition_of, file_name
from knowledge.evidence.notes import effective_date
from knowledge.evidence.periods import Period, days_of, periods_in
from knowledge.index.reader import Reader
from knowledge.index.tags import work_tag
from knowledge.normalising import normalise, squashed

MAX_EDITIONS = 20
_CLAUSE_END = r"[;。]|,(?! ?[0-9]{4})"


class Wanted(NamedTuple):
    source: str  # empty if the question is about a time before the first
    dated_by: str  # the question's words for a time, if they chose it


@lru_cache(maxsize=4096)
def is_edition(source: str) -> bool:
    """A name that is only a date, such as a diary's, names no work."""
    work, number = edition_of(source)
    return bool(number and squashed(file_name(f"{work}.")))


def same_work(one: str, other: str) -> bool:
    return is_edition(one) and is_edition(other) and work_tag(one) == work_tag(other)


def wanted_edition(reader: Reader, sources: Collection[str], question: str) -> Wanted:
    """Of editions of one work: the one that is named; else the one that was in force for most of
    the time asked about; else the one in force today."""
    editions = sorted(sources, key=lambda source: (edition_of(source).number, source))
    normal, today = normalise(question), date.fromisoformat(reader.day)
    period, words = _period_asked(normal, today)
    if named := [source for source in editions if _is_named(source, normal, words)]:
        return Wanted(named[-1], words)
    starts = {source: stated_start(reader, source) or _dated(source) for source in editions}

    def in_force(day: date) -> str | None:
        return next((s for s in reversed(editions) if (starts[s] or date.min) <= day), None)

    if period and any(starts.values()):
        middle = period.first + (period.last - period.first) // 2
        if then := in_force(middle) or in_force(period.last):
            return Wanted(then, words)
        if re.search(rf"\b(?:was|were)\b|{re.escape(words)}的", normal):  # and no date of their own
            return Wanted("", words)
    return Wanted(in_force(today) or editions[0], "")


def other_editions(reader: Reader, source: str) -> tuple[list[str], list[str], date | None]:
    """The older and the newer ones, each newest first, and the day on which the newest starts."""
    if not is_edition(source):
        return [], [], None
    found = [hit.passage.source for hit in reader.search({work_tag(source): 1}, MAX_EDITIONS)]
    numbers = {other: edition_of(other).number for other in found if same_work(source, other)}
    ordered, own = sorted(numbers, key=numbers.__getitem__, reverse=True), edition_of(source).number
    older = [other for other in ordered if numbers[other] < own]
    newer = [other for other in ordered if numbers[other] > own]
    return older, newer, stated_start(reader, ordered[0]) if len(ordered) > 1 else None


def _period_asked(normal: str, today: date) -> tuple[Period | None, str]:
    """The days that a question is about, and its words for them. A date in an earlier clause
    tells of something else: "I joined in 2019, how much leave do I get?"."""
    *earlier, last = re.split(_CLAUSE_END, normal)
    for clause in (last, *earlier):
        for period in periods_in(clause, today, today.year):
            others = clause[: period.start] + clause[period.end :]
            if clause is last or re.fullmatch(r"(?:\W|in|on|for|as of|back|在|的话|时)*", others):
                return period, clause[period.start : period.end]
    return None, ""


def _is_named(source: str, normal: str, period: str) -> bool:
    """By its version, or its year: the 2025 policy, 2024年版."""
    first, *rest = edition_of(source).number or (0,)
    if _dated(source):
        is_only_year = not rest and period.rstrip("年") == str(first)
        return is_only_year or bool(re.search(f"{first}年? ?(?:版|修订|edition|version)", normal))
    version = re.escape(".".join(map(str, [first, *rest])))
    return bool(
        re.search(rf"(?:(?<![a-z])v|version |版本){version}(?![0-9])|第{version}版", normal)
    )


def _dated(source: str) -> date | None:
    """The first day of the date in its name."""
    number = edition_of(source).number
    days = days_of(*number[:3]) if number and number[0] > 1000 else None
    return days[0] if days else None


def stated_start(reader: Reader, source: str) -> date | None:
    """An amended law still ends with the day on which it first took effect, long before."""
    stated, named = effective_date(reader, source), _dated(source)
    return None if stated and named and stated.year < named.year - 1 else stated
