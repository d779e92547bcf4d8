"""The small words that turn a rule round: negations, bounds, periods, exceptions and duties.

They are read apart from the other words, so that two texts can be lined up without them.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from knowledge import terms

_PER = r"(?:an? |per |each |every |/ ?)(?:calendar |working |business )?"
# In normalised text. Where two match at one place, the first counts.
_QUALIFIERS = {
    "optional": r"(?:need not|no need|\w*(?:not|n['’]t) (?:need|have to|required))\b"
    r"|optional\b|无需|无须|不必|不用|不需要?|不要求",
    "not": r"(?:\w+n['’]t|cannot|not(?! only)|no|never|nobody|nothing|neither|nor|none"
    r"|non|without|prohibited|forbidden|banned|avoid|exempt|free)\b"
    r"|不(?![同仅但断过论管少久错良满足到])[得能可准允许予以]*|没有?|未(?![来满])"
    r"|无(?![论线理])法?|(?<![除并])非(?![常洲])|禁止|严禁|勿|免(?=[费收除交])",
    "except": r"(?:except|excluding|excluded|unless|apart from|other than)\b"
    r"|除外|除非|除(?=[^,了]{1,12}外)",
    "only": r"(?:only|until)\b|只[有能]?|仅限?|才|方可",
    "more": r"(?:at least|minimum|or (?:more|over|above|longer|older)|(?:more|longer) than|over"
    r"|above|exceed(?:s|ing)?)\b|至少|最少|最低|最短|以上|超过|超出|多于|高于|大于|满(?![足意])",
    "less": r"(?:at most|maximum|up to|or (?:less|fewer|under|below)|(?:less|fewer) than|under"
    r"|below|within)\b|至多|最多|最高|最长|以下|以内|[不未]满|不足|不到|少于|低于|小于",
    "before": r"(?:before|prior to|in advance|earlier than)\b"
    r"|之前|以前|提前|早于|(?<![目当从])前(?![往台提])",
    "after": r"(?:after|later than)\b|之后|以后|晚于|迟于|(?<![然最售])后(?![果续勤台])",
    "hourly": rf"(?:{_PER}hour|hourly)\b|[每/]小时",
    "daily": rf"(?:{_PER}(?:day|night)|daily)\b|[每/][天日晚]",
    "weekly": rf"(?:{_PER}week|weekly)\b|[每/]个?(?:周|星期)",
    "monthly": rf"(?:{_PER}month|monthly)\b|[每/]个?月",
    "quarterly": rf"(?:{_PER}quarter|quarterly)\b|[每/]个?季度?",
    "yearly": rf"(?:{_PER}(?:year|annum)|yearly|annually)\b|[每/]年",
    "all": r"(?:all|any|every|always|everyone|anyone|anything|regardless|whatever|even|including)\b"
    r"|所有|任何|一律|全部|全体|无论|不论|不管|即使|都|均(?![匀衡价])",
    "must": r"(?:must|shall|required|mandatory|need(?:s|ed)?|ha(?:ve|s) to)\b"
    r"|必须|须|应当|应该|需要?|务必",
    "may": r"(?:may|can|could|allowed|permitted)\b|可以?|允许",
}
_TOKEN = (
    "|".join(f"(?P<{name}_>{pattern})" for name, pattern in _QUALIFIERS.items())
    + rf"|{terms.HAN}|{terms.WORD}|(?P<pause_>[,;:。|(]|\.(?!\d))"
)
_FILLERS = frozenset(
    """
    a able am an are be been did do does is of s should the to was were will would yes
    的 了 是 会 能 得 应 也 则
    """.split()  # noqa: SIM905
)
_PAUSES = frozenset({"but", "但"})
_OPPOSITE = {"more": "less", "less": "more", "before": "after", "after": "before"}

BOUNDS = ({"more", "less"}, {"before", "after"})
PERIODS = {"hourly", "daily", "weekly", "monthly", "quarterly", "yearly"}
PAUSE = "|"


class Joint(NamedTuple):
    """Two neighbouring words, or a word and a pause, and the qualifiers that stand between."""

    left: str
    qualifiers: frozenset[str]
    right: str


@lru_cache(maxsize=512)
def joints(text: str) -> list[Joint]:
    """English is taken by stems and Chinese by characters."""
    found: list[Joint] = []
    left, between = PAUSE, list[str]()
    for match in re.finditer(_TOKEN, terms.normalise(text) + ";"):
        word, kind = match[0], (match.lastgroup or "")[:-1]
        if kind and kind != "pause":
            if kind in _OPPOSITE and between[-1:] == ["not"]:  # "not more than" is a bound alone
                between[-1] = _OPPOSITE[kind]
            else:
                between.append(kind)
        elif word not in _FILLERS:
            right = PAUSE if kind or word in _PAUSES else stem(word)
            if (left, right) != (PAUSE, PAUSE):  # the "No," of a reply negates nothing
                found.append(Joint(left, frozenset(between), right))
            left, between = right, []
    return found


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    return word if terms.is_chinese(word) else terms.stem(word)


def qualifiers_of(text: str) -> frozenset[str]:
    return frozenset().union(*(joint.qualifiers for joint in joints(text)))


def words_of(text: str) -> set[str]:
    return {joint.right for joint in joints(text)} - {PAUSE}
