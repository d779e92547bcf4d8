"""Tells what kind of thing a cell holds, since most formats do not mark a table's header."""

import re
from functools import lru_cache
from itertools import pairwise

_NUMBER = re.compile(r"[-+(¥￥$€£]*\d[\d.,:/ %)-]*+")
_SIGNS = r"[-+−–—△▲±<>≤≥~*†‡#(（\[¥￥$€£ ]*"
_ONE = _SIGNS + r"[.,]?\d[\d.,，'’ ]*+[%％‰)）\]*†‡#]*+(?: ?[%*]+|\^\S+|[a-z]\b)?"
_QUANTITY = re.compile(rf"{_ONE}(?: ?[-–~/:±(] ?{_ONE}){{0,2}}")
_AMOUNT = re.compile(r"[-+−△▲(<>¥￥$€£ ]*\d[\d.,% ]*+(?:\([\d.,% ]+)?[)*]*")
_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-–/.]\d{1,4}){0,2}(?:\^\S+|\*+|[a-z]| ?\(\w\))?"
    r"|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d"
)
_UNIT = re.compile(r"[(（]?(?:[%$€£¥]|万?元|kg|[cm]m|\w{1,4}/\w{1,4}[ ^]?\d?)[)）]?")
YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
_VALUE = re.compile(r"(?im)\d|^(?:n/a|tbd|free|none|unlimited|待定|免费|包邮|面议|不限)$")
# How the names of fields end. Among words alone, nothing else tells a name from a value.
_FIELD = (
    r"(?i)(?:名[称稱]|姓名|[编編型工文][号號]|[日周週]期|[时時][间間]|[期时時上]限|地[点點址区區]|版本"
    r"|[类類级級性][别別型]|[职職等密][级級位]|金[额額]|[价價]格|[单單售][价價]|[费費][用率]|[数數销銷]量"
    r"|[人天][数數]|状态|狀態|[楼樓][层層]|[岗崗单單]位|[责責系絡批核请請办辦制]人|部[门門]|[说說]明|描述"
    r"|[备備][注註]|[内內]容|[预預]算|管理[员員]|[会會][议議]室"
    r"|\b(?:name|title|id|number|code|date|time|period|cycle|type|category|status|version|role"
    r"|owner|author|manager|approver|by|contact|department|location|address|floor|room|city|region"
    r"|price|cost|fee|rate|amount|budget|total|qty|quantity|unit|seat|days|hours|limit|value|sales"
    r"|margin|description|detail|note)s?)(?: ?[(（].*)?$"
)


def is_number(cell: str) -> bool:
    """Or a date, a time or a range."""
    return bool(_NUMBER.fullmatch(cell))


def is_figure(cell: str) -> bool:
    """A number, but not a year, which may name a column."""
    return is_number(cell) and not YEAR.fullmatch(cell)


@lru_cache(4096)
def is_quantity(cell: str) -> bool:
    """As reports print one, with its signs and notes: (1,200), △5%, 3.1 ± 0.2 or 12*."""
    return len(cell) < 40 and bool(_QUANTITY.fullmatch(cell))


def is_period(cell: str) -> bool:
    return bool(_PERIOD.fullmatch(cell))


def is_amount(cell: str) -> bool:
    """A quantity that could not name a column, as a range such as 15-24 or a date could."""
    return bool(_AMOUNT.fullmatch(cell)) and not is_period(cell)


def is_unit_sign(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def has_value(text: str) -> bool:
    """Whether a digit, or a line such as "N/A", shows that it is no name."""
    return bool(_VALUE.search(text))


def is_field(cell: str) -> bool:
    """Whether it is a common name for a column or for a form's field."""
    return len(cell) < 30 and not has_value(cell) and bool(re.search(_FIELD, cell))


def numbers_columns(cells: list[str]) -> bool:
    """Whether they are (1) (2) (3), which says nothing of what the columns hold."""
    numbers = [it.strip("()[]（）") for it in cells]
    if len(cells) < 3 or not all(it.isdecimal() and len(it) < 3 for it in numbers):
        return False
    counted = all(int(b) == int(a) + 1 for a, b in pairwise(numbers))
    return counted and (cells[0][0] in "([（" or (numbers[0] == "1" and len(cells) > 4))
