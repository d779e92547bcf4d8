"""Writes a cell's value as its reader means it."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal


def telling(code: str) -> str:
    """The number format without its padding and colours, if it changes what a number means."""
    code = re.sub(r"\[\$([^]-]*)[^]]*]|\[[^]<=>]*]|[_*].", r"\1", code.partition(";")[0])
    code = re.sub(r"\\(.)", r'"\1"', re.sub("(?i)general|G/通用格式", "0", code))
    scaled = re.search(r'[0#],(?![0#])|!|"\."', code)  # shown in thousands, so its unit is not ours
    single = re.fullmatch(r'[^#0?[]*[#0][#0?,.]*(?:"[^"]*"|[^#0?"])*', code)  # not 0E+0 or [>9]0
    return code if single and not scaled and re.search(r'^00+$|[^-+()"#0?,.\s]', code) else ""


def shown(value: float | date | time | timedelta, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _in_format(value, number_format) if number_format else _plain(value)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time():
            return str(value).partition(".")[0].removesuffix(":00")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return str(value)


def _in_format(number: float, code: str) -> str:
    """Plain, but with the currency, unit or leading zeros that its cell shows."""
    before, digits, after = re.split(r"((?:[#0][#0?,.]*)|$)", code, maxsplit=1)
    number *= 100 if "%" in re.sub('"[^"]*"', "", code) else 1
    width = 0 if digits.strip("0") else len(digits)
    if round(number, 6) != round(number, 10):  # a quotient, which nobody typed
        number = round(number, max(2, len(digits.partition(".")[2]))) or number
    return f"{before}{_plain(number).zfill(width)}{after}".replace('"', "").strip()


def _plain(number: float) -> str:
    """Without an exponent, or the noise that binary fractions leave in a sum."""
    if number % 1 == 0:
        return str(int(number))
    return format(Decimal(f"{round(number, 10) or number:.15g}"), "f")
