"""Whether a text states a figure."""

import re
from collections.abc import Iterator

from knowledge.figures.figure import Figure, amount_of
from knowledge.figures.finding import figures
from knowledge.figures.units import NO_UNIT, Unit, is_named
from knowledge.normalising import normalise

# Digits that may count nothing: those of a code, of a list's numbering, of 三星.
_NUMERAL = Unit("", "numeral")
_TABLE_UNIT = r"(?:单位|單位|[Uu]nits?) ?[:：] ?([^\s)）|,，。]{1,12})"
_NUMBER_CELL = r"(?:^|(?<=\|))([^|\n]{0,100})(?:[:：]| is) ?(-?[\d,.]{0,19}\d)\.?[ \r]*(?=\||$)"
_COLUMN_UNIT = r"(?i)(?<!\d )\b(?:(?:day|hour|minute|week|month|year)s|people)\b"

_FREQUENCIES = {
    "2 weeks": ("biweekly", "fortnightly", "every other week", "隔周", "双周"),
    "3 months": ("quarterly", "every quarter", "每季"),
    "6 months": ("semiannual", "halfyearly"),
}


class Stated:
    """The figures of some texts: `figure in Stated(text)` asks whether they bear it out."""

    def __init__(self, *texts: str) -> None:
        self._units: dict[tuple[str, str], set[Unit]] = {}
        self._topics: set[str] = set()
        self._amounts: set[object] = set()
        for text in texts:
            for figure in figures(
                text + _cells_with_unit(text) + _frequencies(text), doubtful=True
            ):
                for kind, value, unit in _readings(figure):
                    self._units.setdefault((kind, value), set()).add(unit)
                if figure.sure and figure.unit:
                    self._amounts.update(_amounts(figure))
                if (figure.sure or figure.kind == "number") and (topic := topic_of(figure)):
                    self._topics.add(topic)

    def __contains__(self, figure: Figure) -> bool:
        if not self._amounts.isdisjoint(_amounts(figure)):
            return True
        units = self._units.get((figure.kind, figure.value), set())
        if figure.kind == "date" and not units:
            # A document often gives the year once: 2026年1月5日至2月10日.
            year, rest = figure.value[:4], "-" + figure.value[4:]
            return ("date", year) in self._units and ("yearless", rest) in self._units
        if not figure.unit or any(unit.name == figure.unit for unit in units):
            return bool(units)
        if figure.dimension not in ("count", "age") or self.has_like(figure):
            return False
        # What is counted has many names: 3人 may be "3 employees", but not 3次 or 3天.
        if is_named(figure.unit):
            return any(unit.dimension == "count" and not is_named(unit.name) for unit in units)
        return any(unit.dimension in ("count", "numeral") for unit in units)

    def has_like(self, figure: Figure) -> bool:
        """Whether they count the same thing, or have a code with the same digits."""
        return topic_of(figure) in self._topics


def _amounts(figure: Figure) -> list[object]:
    """In English, "three times" is both 三次 and 三倍."""
    multiple = [figure._replace(unit="倍")] * (figure.unit == "time")
    return [amount_of(each) for each in (figure, *multiple)]


def topic_of(figure: Figure) -> str:
    """What it counts, or the digits of a code; else nothing."""
    if figure.kind == "code" and re.search("[a-z]", figure.value):
        return re.sub(r"\D", "", figure.value)
    return figure.unit if figure.dimension == "count" and figure.unit != "个" else ""


def _readings(figure: Figure) -> Iterator[tuple[str, str, Unit]]:
    """The figure, and the less exact things that may truly be said of it."""
    kind, value = figure.kind, figure.value
    real = (figure.sure and figure.unit.isascii()) or figure.unit == "个" or is_named(figure.unit)
    yield kind, value, Unit(figure.unit, figure.dimension if real else _NUMERAL.dimension)
    if kind == "date" and (date := re.fullmatch(r"(\d{4}|-)(-\d\d)?(-\d\d)?", value)):
        year, month, day = date.groups("")
        for part in (year, year + month, f"-{month}", f"-{month}{day}"):
            yield "date", part, NO_UNIT
        if year == "-":
            yield from (("yearless", part, NO_UNIT) for part in (value, f"-{month}"))
        if day:
            yield "number", day.lstrip("-0"), Unit("号")
        if value == year:  # 2000 and 2000年 may be amounts after all
            bare = figure.end - figure.start == 4
            yield "number", year, NO_UNIT if bare else Unit("year", "duration")
    elif kind == "number":
        yield "date", value, NO_UNIT  # and a bare 2080, of hours, may be taken for a year
        if figure.unit == "m":  # as runbooks write it
            yield "number", value, Unit("minute", "duration")
    elif kind == "time" and value.endswith(":00"):
        yield "number", str(int(value[:2])), _NUMERAL
    elif kind == "link":
        yield "link", re.sub("^.*@|/.*", "", value), NO_UNIT
    elif kind == "code":
        joined = value.replace("-", "")
        for digits in re.findall(r"\d+(?:\.\d+)*", value) + [joined] * joined.isdecimal():
            yield from ((other, digits, _NUMERAL) for other in ("number", "date", "code"))


def _cells_with_unit(text: str) -> str:
    """Bare numbers, written out with the unit of 单位：万元, or of their column or label."""
    cells = re.findall(_NUMBER_CELL, text, re.MULTILINE) if re.search(r"[:：]| is \d", text) else []
    common = re.findall(_TABLE_UNIT, text)[:1] if cells else []
    return "".join(
        f"; {cell} {unit}"
        for label, cell in cells
        for unit in (*common, *re.findall(_COLUMN_UNIT, label))
    )


def _frequencies(text: str) -> str:
    """The figures that words such as "biweekly" imply, written out."""
    lower = text.lower().replace("-", "")
    periods = [period for period, words in _FREQUENCIES.items() if any(w in lower for w in words)]
    return "".join(f"; {period}" for period in periods)


def contains(text: str, label: str) -> bool:
    """Whether `text` says `label`: 七天 says 7天 and 17天 does not. Case and spacing aside."""
    label = label.strip().rstrip(".,;:!?。，；！？")
    wanted = figures(label)
    if wanted:
        stated = Stated(text)
        if not all(figure in stated for figure in wanted):
            return False
        if wanted[0].end - wanted[0].start == len(label):
            return True
    return _has_words(text, label) or _has_words(_respelt(text), _respelt(label))


def _respelt(text: str) -> str:
    parts, end = [], 0
    for figure in figures(text):
        parts += [text[end : figure.start], f"⟨{figure.value}{figure.unit}⟩"]
        end = figure.end
    return "".join([*parts, text[end:]])


def _has_words(text: str, label: str) -> bool:
    """Whole words only: "art" is not in "start", nor 七天 in 十七天."""
    text, label = (
        re.sub(r"(?<![a-z\d]) | (?![a-z\d])", "", " ".join(normalise(each).split()))
        for each in (text, label)
    )
    runs = ("[a-z]", r"[\d零一二三四五六七八九十百千万]")
    start = "".join(f"(?<!{run})" for run in runs if re.match(run, label))
    end = "".join(f"(?!{run})" for run in runs if re.match(run, label[-1:]))
    return bool(label and re.search(start + re.escape(label) + end, text))
