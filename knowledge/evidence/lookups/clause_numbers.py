"""The clauses that a question names: 第三十八条, 38条, Art. 38, § 4.2, 第38至40条, the next one."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from knowledge.document_names import CLAUSE, clause_number, clause_opened
from knowledge.evidence.results import Turn
from knowledge.figures import figures
from knowledge.normalising import normalise
from knowledge.passage import HEADING_SEPARATOR
from knowledge.sentences import NUMERALS

MOST = 10  # clauses in one question
MAX_TURNS = 20  # that a run of follow-ups is traced back through
STEP = (
    r"(?:那么?|再|继续|and |what about |show |the )*(?:(?P<next>[下后]一|next )|[上前]一|previous )"
    r"(?:[条章]|one|article|clause|section|chapter)(?:呢|是什么)?\W*"
)
_ONLY_A_NUMBER = r"(?:\W|那么?|还有|再看|呢|是什么|and|what about|how about)*"
_DOTTED = r"(?<![\w.$£€¥-])[0-9]{1,2}(?:\.[0-9]{1,2}){1,3}(?![0-9a-z%]|\.[0-9])"
_AFTER_WORD = r"$|\W\W|[^\w ]| (?:of|in|says?)\b"  # so that "a rule I should know" has no number
_THROUGH = "-|~|至|到|to|through"
_JOINT = rf" ?({_THROUGH}|[、,和与及]|and|&) ?"
# 第38、39条 and "articles 4 and 5" say the word only once.
_BEFORE_LEVEL = (
    rf"([0-9{NUMERALS}])(?={_JOINT}(?:第?[0-9{NUMERALS}]+{_JOINT})*第?[0-9{NUMERALS}]+([条章]))"
)
_AFTER_LEVEL = (
    r"\b(article|section|clause|rule|chapter)s? ([0-9.]+(?: ?(?:-|to|through|,|and|&) ?[0-9.]+)+)"
)


class Mention(NamedTuple):
    numbers: list[str]
    before: str  # the question up to them
    after: str
    plain: bool  # whether they can only be clauses', unlike 发3条短信 or 2.5 days


def mention_in(normal: str) -> Mention | None:
    if not re.search("[0-9条章节§]|art|sec|clause|rule|ch|para", normal):
        return None
    normal = _each_with_its_level(normal)
    named = [
        match
        for match in re.finditer(CLAUSE, normal)
        if clause_number(match)
        if match["han"] or match[0][-1].isdigit() or re.match(_AFTER_WORD, normal[match.end() :])
    ]
    if not named:
        dotted = re.search(_DOTTED, normal, re.ASCII)
        if not dotted or _is_an_amount(normal, dotted):
            return None
        return Mention([dotted[0]], normal[: dotted.start()], normal[dotted.end() :], False)
    numbers = [clause_number(named[0])]
    for last, match in pairwise(named):
        gap, number = normal[last.end() : match.start()], clause_number(match)
        if not (joint := re.fullmatch(_JOINT, gap)) and len(gap) > 2:
            return None  # clauses of two documents, or two that are compared
        if _level(number) != _level(numbers[-1]):  # of 第四章第38条, the narrower
            numbers = [min(number, numbers[-1], key=_level)]
        elif joint and re.fullmatch(_THROUGH, joint[1]) and (number + numbers[-1]).isdecimal():
            numbers += map(str, range(int(numbers[-1]) + 1, int(number) + 1)[:MOST])
        else:
            numbers.append(number)
    plain = any(match["word"] or match[0].startswith(("第", "§", "条款")) for match in named)
    before, after = normal[: named[0].start()], normal[named[-1].end() :]
    return Mention(list(dict.fromkeys(numbers)), before, after, plain)


def in_full(question: str, history: Sequence[Turn]) -> str:
    """After a question on one clause, 下一条呢 or "and section 5?" as it would be asked afresh."""
    if not history or len(question) > 40:
        return question
    normal = normalise(question)
    step = re.fullmatch(STEP, normal)
    own = None if step else mention_in(normal)
    if not step and not (
        own and own.plain and re.fullmatch(_ONLY_A_NUMBER, own.before + own.after)
    ):
        return question
    if not (last := _last_mention(history[-MAX_TURNS:])):
        return question
    if not step:
        return f"{last.before} {question} {last.after}"
    at = -1 if step["next"] else 0
    number = re.sub("[0-9]+$", lambda n: str(int(n[0]) + (1 if at else -1)), last.numbers[at])
    return f"{last.before} {_written(number, normal.isascii())} {last.after}"


def _last_mention(history: Sequence[Turn]) -> Mention | None:
    """In the last question or, if that names no clause, in the first heading of its answer."""
    asked = max((at for at, turn in enumerate(history) if turn.role == "user"), default=0)
    question = in_full(history[asked].content[:200], history[:asked])
    if (mention := mention_in(normalise(question))) and (mention.plain or mention.before):
        return mention
    heading = re.search("(?m)^### (.*)", history[-1].content[:2000])
    title, *levels = normalise(heading[1] if heading else "").split(HEADING_SEPARATOR)
    numbers = [number for level in levels if (number := clause_opened(level))]
    return Mention(numbers[-1:], title, "", True) if numbers else None


def _is_an_amount(normal: str, number: re.Match[str]) -> bool:
    """As 6.5万 and 2.5 days are. What is only counted may be a clause: 4.2款."""
    own = (each for each in figures(normal) if each.start == number.start())
    longer = (each for each in own if each.end > number.end())
    return any(each.dimension != "count" or each.value != number[0] for each in longer)


def _each_with_its_level(normal: str) -> str:
    def repeated(match: re.Match[str]) -> str:
        return re.sub("[0-9][0-9.]*", rf"{match[1]} \g<0>", match[2])

    if "条" in normal or "章" in normal:
        normal = re.sub(_BEFORE_LEVEL, r"\1\4", normal)
    return re.sub(_AFTER_LEVEL, repeated, normal)


def _level(number: str) -> str:
    """Empty for an article."""
    return number.rstrip("0123456789.-")


def _written(number: str, in_english: bool) -> str:
    level, digits = _level(number), number.removeprefix(_level(number))
    if in_english:
        return f"{level or 'section'} {digits}"
    return f"第{digits}{ {'': '条', 'chapter': '章'}.get(level, level) }"
