"""How numbers are spelt, in digits, Chinese and English, and what they come to."""

import re
from decimal import Decimal


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * at for at, word in enumerate(words.split())}


ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh", 1),
    **_numbered("twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth", 12),
    **{"nineteenth": 19, "twentieth": 20, "thirtieth": 30},
}
_UP_TO_19 = {
    **_numbered("zero one two three four five six seven eight nine ten eleven twelve", 0),
    **_numbered("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
}
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES["trillion"] = 10**12
ENGLISH = {*_UP_TO_19, *_TENS, *_SCALES, *ORDINALS}

_DIGITS = {
    **_numbered("零 一 二 三 四 五 六 七 八 九", 0),
    **_numbered("〇 壹 贰 叁 肆 伍 陆 柒 捌 玖", 0),
    **{"两": 2, "廿": 20, "卅": 30},
}
_MULTIPLIERS = {
    **{"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8, "拾": 10, "佰": 100, "仟": 1000},
    **_SCALES,
}
_VALUES = {**_DIGITS, **_MULTIPLIERS, **_UP_TO_19, **_TENS, **ORDINALS}

# Every repeat is bounded, so that matching takes linear time.
ARABIC = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,40})(?:\.\d{1,40})?"
SMALL = r"[\d一二三四五六七八九十廿卅两零]{1,3}"  # such as a month or an hour
ALONE = r"(?<![\d.⁄一二三四五六七八九十两百千万第])"  # before one that ends no longer number
_HAN_DIGIT = f"[{''.join(_DIGITS)}]"
# In 千克 and 百分点 the multiplier belongs to the unit.
_HAN_SCALE = r"(?:[十拾佰仟万亿]|百(?!分[点比])|千(?![克米瓦卡焦帕伏赫]))"
CHINESE = (
    rf"(?:{ARABIC} ?[多余]?(?!十){_HAN_SCALE}|{_HAN_DIGIT}|{_HAN_SCALE})"
    rf"(?:{_HAN_DIGIT}|[多余]?{_HAN_SCALE}|(?<=[百千万亿])\d{{1,4}}(?![\d.])"
    rf"|点(?={_HAN_DIGIT}{{1,9}}+(?![十分刻]))){{0,30}}"
)


def english_end(text: str, word: str, end: int) -> int:
    """Where a number that has `word` just before `end` stops: "two hundred and twenty-one"."""
    for _ in range(20):
        following = re.compile(r"( and |[ -]?)([a-z]+)").match(text, end)
        if not following or word in ORDINALS:
            break
        joint, new = following.groups()
        if word in _SCALES:
            fits = new in ENGLISH
        else:
            fits = joint != " and " and (
                new in _SCALES or (word in _TENS and _VALUES.get(new, 10) < 10)
            )
        if not fits or (new == "second" and joint == " "):
            break
        word, end = new, following.end()
    return end


def is_spelt_out(numeral: str) -> bool:
    """Whether it is read digit by digit, as a year or a telephone number is: 二〇二六."""
    return len(numeral) > 1 and all(_DIGITS.get(digit, 10) < 10 for digit in numeral)


def value_of(numeral: str) -> Decimal:
    """The value of "1,500", "1.5万", "一万五", "二〇二六" or "fifteen thousand"."""
    if is_spelt_out(numeral):
        return Decimal("".join(str(_DIGITS[digit]) for digit in numeral))
    numeral = re.sub(f"({_HAN_DIGIT}|[十百千]){{1,9}}点{_HAN_DIGIT}+", _with_point, numeral)
    words = re.findall(r"[\d.]+|[a-z]+|[^ -]", numeral.replace(",", ""))
    parts: list[Decimal] = []
    for word in words:
        if word in _MULTIPLIERS:
            smaller = []
            while parts and parts[-1] < _MULTIPLIERS[word]:
                smaller.append(parts.pop())
            parts.append((sum(smaller, Decimal()) or Decimal(1)) * _MULTIPLIERS[word])
        elif word in _VALUES or word[-1].isdecimal():
            parts.append(Decimal(_VALUES.get(word, word)))
    if len(words) > 2 and words[-2] in "百千万" and len(words[-1]) == 1 and parts[-1] < 10:
        parts[-1] *= _MULTIPLIERS[words[-2]] // 10  # 两万五 is 25,000
    return sum(parts, Decimal())


def _with_point(match: re.Match[str]) -> str:
    whole, _, fraction = match[0].partition("点")
    return f" {value_of(whole)}.{''.join(str(_DIGITS[digit]) for digit in fraction)} "


def scale_of(numeral: str) -> int:
    """The 万 of 5万, the million of "5 million"."""
    scale = re.search("(?:万?亿|万|[mb]illion|thousand)$", numeral)
    return int(value_of(scale[0])) if scale else 1


def written(value: Decimal) -> str:
    return f"{value.normalize() + 0:f}"
