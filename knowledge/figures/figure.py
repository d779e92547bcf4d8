"""What a figure is, and what it comes to in another unit: two weeks are 14 days, 八折 is 80%."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, NamedTuple

Kind = Literal["number", "date", "time", "code", "link"]


class Figure(NamedTuple):
    kind: Kind
    value: str  # "1500", "0.5"; "2026-01-05", "2026", "--01-05", "monday"; "18:30"; "rtx210"
    unit: str  # "day", "business day", "USD", "%"; for a count, what is counted; or ""
    dimension: str  # "duration", "money", "percent", "length", "count"…; else the same as `kind`
    start: int
    end: int
    sure: bool = True  # false where it may be only a manner of speaking: 一个, "first"


# Only what is exact. A month is no number of days, nor is a business day a day.
_SCALES: list[Mapping[str, int | str]] = [
    {"second": 1, "millisecond": "0.001", "minute": 60, "刻钟": 900, "hour": 3600, "day": 86400,
     "week": 7 * 86400, "fortnight": 14 * 86400},
    {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200},
    {"%": 1, "折": 10, "‰": "0.1", "倍": 100},
    {"GBP": 1, "penny": "0.01"},
    {"USD": 1, "cent": "0.01"},
    {"CNY": 1, "jiao": "0.1"},
    {"mm": 1, "cm": 10, "m": 1000, "km": 10**6, "inch": "25.4", "foot": "304.8"},
    {"m^2": 1, "hectare": 10**4, "km^2": 10**6},
    {"ml": 1, "l": 1000, "m^3": 10**6},
    {"mg": "0.001", "g": 1, "斤": 500, "kg": 1000, "ton": 10**6},
    {"w": 1, "kw": 1000, "mw": 10**6},
]  # fmt: skip
_BASES = {
    unit: (next(iter(scale)), Decimal(str(size)))
    for scale in _SCALES
    for unit, size in scale.items()
}


def amount_of(figure: Figure) -> tuple[Decimal | str, str]:
    """Equal for two figures that measure the same, whatever their units."""
    if figure.kind != "number" or figure.unit not in _BASES:
        return figure.value, figure.unit
    base, size = _BASES[figure.unit]
    return Decimal(figure.value) * size, base
