"""A text as the check reads it: its terms, figures and clauses, and its qualifiers.

Qualifiers are the small words that turn a rule round: negations, bounds, periods, exceptions and
duties. They are read apart from the other words, so that two texts can be lined up without them.
"""

import re
from functools import cache, lru_cache
from itertools import groupby

# On Python 3.11 the standard one has one lock for all texts, so a long check would stall all.
from propcache.api import cached_property

from knowledge import negation, terms
from knowledge.evidence.bounds import amount_bounds
from knowledge.figures import Figure, Stated, amount_of, figures
from knowledge.normalising import HAN, normalise
from knowledge.sentences import Span

PAUSE = "|"
SHORT = 20  # words; Chinese may have half as many characters again
BOUNDS = ({"more", "less"}, {"before", "after"})
PERIODS = {"hourly", "daily", "weekly", "monthly", "quarterly", "yearly"}

_CLAUSE = r"(?:(?!(?<=.) (?:and|but|while|except|unless) )(?:[^,;，；。|\n]|(?<=\d),(?=\d)))+"


def _per(english: str, chinese: str) -> str:
    leads = ("a ", "an ", "per ", "each ", "every ", "/", "/ ")
    ways = [lead + name for lead in leads for name in english.split(", ")]
    return ", ".join(
        ways + [lead + name for lead in ("每", "每个", "/") for name in chinese.split()]
    )


# As normalised text has them, with "n't" written out. The longest that matches counts.
_PHRASES = {
    "not": """prohibited, forbidden, banned, avoid, exempt, waived, free,
        不得, 不能, 不可, 不可以, 不准, 不允许, 不许, 不予, 没有, 无法, 免""",
    "optional": """need not, no need, not need, not have to, not required, optional,
        无需, 无须, 不必, 不用, 不需, 不需要, 不要求""",
    "except": "except, excluding, excluded, unless, apart from, other than, 除外, 除非",
    "only": "only, until, 只, 只有, 只能, 仅, 仅限, 才, 方可",
    "more": """at least, minimum, or more, or over, or above, or longer, or older, more than,
        longer than, over, above, exceed, exceeds, exceeding,
        至少, 下限, 最少, 最低, 最短, 以上, 超过, 超出, 多于, 高于, 大于, 满""",
    "less": """at most, maximum, up to, or less, or fewer, or under, or below, less than,
        fewer than, under, below, within,
        至多, 上限, 封顶, 最多, 最高, 最长, 以下, 以内, 不足, 不到, 少于, 低于, 小于""",
    "before": "before, prior to, in advance, earlier than, 前, 之前, 以前, 提前, 早于",
    "after": "after, later than, 后, 之后, 以后, 晚于, 迟于",
    "hourly": "hourly, " + _per("hour", "小时"),
    "daily": "daily, " + _per("day, night, calendar day, working day, business day", "天 日 晚"),
    "weekly": "weekly, " + _per("week", "周 星期"),
    "monthly": "monthly, " + _per("month, calendar month", "月"),
    "quarterly": "quarterly, " + _per("quarter", "季 季度"),
    "yearly": "yearly, annually, " + _per("year, calendar year, annum", "年"),
    "all": """all, any, every, always, everyone, anyone, anything, regardless, whatever, even,
        including, 所有, 任何, 一律, 全部, 全体, 无论, 不论, 不管, 即使, 都, 均""",
    "must": """must, shall, required, mandatory, need, needs, needed, have to, has to,
        必须, 须, 应当, 应该, 需, 需要, 务必""",
    "may": "may, can, could, allowed, permitted, 可, 可以, 允许",
    "pause": "but, 但, ;, :, 。, |, (, .",
    "filler": """a, able, am, an, are, be, been, did, do, does, is, of, s, should, the, to, was,
        were, will, would, yes, not only, 不仅, 不但, 的, 了, 是, 会, 能, 得, 应, 也, 则""",
    # These only look as if they had a qualifier in them.
    "word": """避免, 以免, 人才, 满足, 满意, 平均, 均匀, 目前, 当前, 前往, 前台, 前提, 然后,
        最后, 售后, 后果, 后续, 后勤, 后台, 许可""",
}
_KINDS = {
    ",": "pause",
    **dict.fromkeys([*negation.ENGLISH, *negation.CHINESE], "not"),
    **dict.fromkeys(negation.LOOKALIKES, "word"),
    **{phrase: kind for kind, phrases in _PHRASES.items() for phrase in re.split(r",\s+", phrases)},
}
_OPPOSITE = {"more": "less", "less": "more", "before": "after", "after": "before"}
_NONE = frozenset[str]()

# Two neighbouring words, or a word and a pause, and the qualifiers that stand between them.
Joint = tuple[str, frozenset[str], str]


class Reading:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms.terms_of(self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(self.text)

    @cached_property
    def amounts(self) -> set[object]:
        return set(map(amount_of, self.figures))

    @cached_property
    def sides(self) -> set[tuple[bool, object]]:
        """Each limit that it sets, after whether it speaks of what is above that."""
        bounds = amount_bounds(normalise(self.text))
        return {(each.sign in ">≥", amount_of(each.figure)) for each in bounds if each.figure}

    @cached_property
    def stated(self) -> Stated:
        return Stated(self.text)

    @cached_property
    def clauses(self) -> dict[Span, "Reading"]:
        """The parts within which a negation, a bound or a figure has its reach."""
        found = re.finditer(_CLAUSE, self.text)
        return {each.span(): self if each[0] == self.text else Reading(each[0]) for each in found}

    @cached_property
    def figures_by_clause(self) -> dict[Span, list[Figure]]:
        return {(a, b): [f for f in self.figures if a <= f.start < b] for a, b in self.clauses}

    @cached_property
    def joints(self) -> list[Joint]:
        normal = normalise(self.text).replace("’", "'")
        if "n't" in normal:
            normal = re.sub(r"(?:\b(?:ca|wo))?n't", " not", normal)
        if "除" in normal:  # only 除…外 is "except": 删除 and 移除 are verbs
            normal = re.sub("除(?=[^了非外][^;。]{0,40}外)", "除非", normal)
        joints: list[Joint] = []
        left, between = PAUSE, list[str]()
        for token in _tokens().findall(f"{normal};"):
            kind = _KINDS.get(token, "word")
            if kind in ("word", "pause"):
                right = stem(token) if kind == "word" else PAUSE
                if left != PAUSE or right != PAUSE:  # the "No," of a reply negates nothing
                    joints.append((left, frozenset(between) if between else _NONE, right))
                left, between = right, []
            elif kind in _OPPOSITE and between[-1:] == ["not"]:  # "not more than" is a bound alone
                between[-1] = _OPPOSITE[kind]
            elif kind != "filler":
                between.append(kind)
        return joints

    @cached_property
    def words(self) -> set[str]:
        """English stems and Chinese characters, other than qualifiers."""
        return {right for _, _, right in self.joints} - {PAUSE}

    @cached_property
    def qualifiers(self) -> set[str]:
        return {each for _, between, _ in self.joints if between for each in between}

    @property
    def is_negative(self) -> bool:
        return not self.qualifiers.isdisjoint(("not", "except", "optional"))


def is_short(*parts: Reading) -> bool:
    """In a longer text, the reach of a word cannot be told."""
    return sum(len(each.joints) / (1 if each.text.isascii() else 1.5) for each in parts) <= SHORT


# For what many claims share, such as a question or a heading.
read = lru_cache(maxsize=256)(Reading)


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    return word if terms.is_chinese(word) else terms.stem(word)


@cache
def _tokens() -> re.Pattern[str]:
    """Only phrases need spelling out, since one word or character is a token anyway."""
    longest = sorted(_KINDS, key=len, reverse=True)
    english = [each for each in longest if each.isascii() and re.search("[ /]", each)]
    chinese = [each for each in longest if not each.isascii() and each[1:]]
    return re.compile(rf"{_one_of(english)}\b|{terms.WORD}|{_one_of(chinese)}|{HAN}|[,;:。|(.]")


def _one_of(phrases: list[str]) -> str:
    """Grouped by their first character, or each would be tried at every word."""
    groups = groupby(sorted(phrases, key=lambda each: each[0]), lambda each: each[0])
    choices = (f"{first}(?:{'|'.join(each[1:] for each in own)})" for first, own in groups)
    return f"(?:{'|'.join(choices)})"
