"""An order in a user's words. Every number must find its place, or the order is not understood."""

import re
from decimal import Decimal

from knowledge.figures.numerals import CHINESE, ENGLISH, ORDINALS, value_of, written
from knowledge.names import fold

LONGEST = 500  # characters

_N = r"(?<![a-wyz0-9.])(-?\d+(?:,\d{3})*(?:\.\d+)?)(?![\d.]*\s*折)"
_IS = r"\"?\s*(?:[:=是为]|is|of)?\s*"
_PIECES = "[件个台份本套只箱盒瓶张]"
_NUMERAL = "[零一二两三四五六七八九十]"
_WORD = rf"\b(?:{'|'.join(sorted(ENGLISH - ORDINALS.keys()))})\b"
_SPELT = (
    rf"(?={_NUMERAL}){CHINESE}(?={_PIECES}|[折元块])"
    rf"|{_WORD}(?:-{_WORD})?(?= (?:dollar|cent|euro|percent|item|unit|piece|(?!{_WORD})\w+ at\b))"
)

# Each with the field that it gives, and what its number is multiplied by.
PHRASES = (
    ("unit_price_cents", 1, rf"unit[_ ]price[_ ]cents{_IS}{_N}|{_N}\s*(?:美?分|cents?\b|¢)"),
    ("unit_price_cents", 100, rf"[$¥€£]\s*{_N}|{_N}\s*(?:[美欧]?元|块|dollar|yuan|euro|usd|rmb)"),
    ("discount_percent", 1, rf"discount[_ ]percent{_IS}{_N}|{_N}\s*(?:%|percent)"),
    ("quantity", 1, rf"(?:数量|quantity|qty){_IS}{_N}"),
    ("quantity", 1, rf"{_N}\s*(?:{_PIECES}|(?:items?|units?|pieces?|pcs|copies)\b)"),
    ("quantity", 1, rf"(?:[x×*买]|buy|order|quote|for)\s*{_N}|{_N}\s*(?:[x×*@]|(?:\w+ )?at\b)"),
)
_OFF = r"折扣|优惠|减|便宜|打折|off\b|discount|less"
_UNREAD = (
    rf"\d|{_NUMERAL}[元块角毛分%百千]|[元块]{_NUMERAL}(?!共)|(?<!each ){_WORD}"
    r"|百分之|半价|half|税|运费|tax|shipping"
    r"|(?:总价|共|total(?: of)?)\W*#\s*(?:[元块分,.]|cents|$)"
)


def order_in(question: str) -> dict[str, int | float] | None:
    if len(question) > LONGEST:
        return None
    text = re.sub(rf"(?<=[元块分])[一每]{_PIECES}|一[份个]报价", ",", fold(question).lower())
    text = re.sub(_SPELT, lambda numeral: written(value_of(numeral[0])), text)
    numbers: dict[str, Decimal] = {}
    for field, scale, phrase in PHRASES:
        if field not in numbers and (found := re.search(phrase, text)):
            start, end = found.span(found.lastindex or 0)
            numbers[field] = Decimal(text[start:end].replace(",", "")) * scale
            text = f"{text[:start]}#{text[end:]}"
    if "discount_percent" in numbers:
        if not re.search(_OFF, text):  # the percentage may be anything
            return None
    elif found := re.search(r"(\d+(?:\.\d+)?)\s*折", text):
        paid = Decimal(found[1])  # 9折 is 90% of the price, and 85折 is 85%
        numbers["discount_percent"] = 100 - (paid * 10 if paid <= 10 else paid)
        text = text.replace(found[0], "#")
    elif re.search(r"(?<![无没有不])折扣|(?<!no )(?<!without )(?<!out a )discount", text):
        return None
    if re.search(_UNREAD, text) or not {"unit_price_cents", "quantity"} <= numbers.keys():
        return None
    exact = {name: int(n) if n == int(n) else float(n) for name, n in numbers.items()}
    return {"discount_percent": 0, **exact}
