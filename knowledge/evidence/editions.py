"""Documents that differ only by the date or version in their names are editions of one work."""

from collections.abc import Iterable

from knowledge.document_names import edition_of, file_name
from knowledge.index.reader import Reader
from knowledge.index.tags import work_tag
from knowledge.normalising import normalise, squashed
from knowledge.terms import words

MAX_EDITIONS = 20


def is_edition(source: str) -> bool:
    """A name that is only a date, such as a diary's, names no work."""
    work, number = edition_of(source)
    return bool(number and squashed(file_name(f"{work}.")))


def same_work(one: str, other: str) -> bool:
    return is_edition(one) and is_edition(other) and work_tag(one) == work_tag(other)


def wanted_edition(sources: Iterable[str], question: str) -> str:
    """Of editions of one work, the one whose year or version is asked for; else the newest."""
    said = normalise(question)

    def is_asked(source: str) -> bool:
        first, *rest = edition_of(source).number or (0,)
        if first > 1000:
            return str(first) in words(said)
        version = ".".join(map(str, [first, *rest]))
        return any(f"{prefix}{version}" in said for prefix in ("v", "version ", "版本"))

    return max(sources, key=lambda source: (is_asked(source), edition_of(source).number, source))


def other_editions(reader: Reader, source: str) -> tuple[list[str], list[str]]:
    """The older ones and the newer, each newest first."""
    if not is_edition(source):
        return [], []
    found = [hit.passage.source for hit in reader.search({work_tag(source): 1}, MAX_EDITIONS)]
    numbers = {other: edition_of(other).number for other in found if same_work(source, other)}
    ordered, own = sorted(numbers, key=numbers.__getitem__, reverse=True), edition_of(source).number
    return [s for s in ordered if numbers[s] < own], [s for s in ordered if numbers[s] > own]
