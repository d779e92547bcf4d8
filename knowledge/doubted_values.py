"""Whether the text around a stated value may take it back.

A line such as `device_code: B2` names no owner, so even "Gone since March." below it can disown
it. Only fields and words on the thing itself may follow one. A row or a sentence names its owner,
and is doubted only on words that withdraw it.
"""

import re
from collections.abc import Iterator, Sequence

from knowledge import sentences
from knowledge.codes import CODE
from knowledge.names import named_in
from knowledge.negation import NEGATION
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote
from knowledge.stated_values import GENERIC, Statement, fields_apart, label, statements, unmarked

_THING = (
    "(?:fan|sensor|pump|gateway|meter|unit|device|server|machine|风机|传感器|泵|网关|设备|服务器)"
)
_PART = (
    "(?:filter|belt|motor|blade|guard|housing|bearing|battery|cable|probe|firmware|restart"
    "|滤网|皮带|电机|叶片|防护罩|外壳|轴承|电池|探头|固件|重启)"
)
_DESCRIPTIONS = (
    r"\b(?:cool|heat|ventilate|measure|monitor|record|control|serve|run|sit|stand|hang|feed)s\b",
    r"\b(?:reports (?:every|once)|located|installed|mounted|maintained|serviced|inspected)\b",
    r"\boffline\b",
    r"位于|安装|装在|放在|负责|[通排送]风|散热|制冷|[监检]测|测量|采集|上报|维护|保养|巡检|离线",
    rf"^(?:\S+ is )?(?:an?|the|main)(?: \w+){{0,3}} {_THING}(?: (?:in|on|at) |[,.])",
    rf"^[\w -]+{_THING}(?<![ -~])[,。]",  # 主排风机。
    rf"^(?:(?:the|its|a)(?: \w+)? |旧)?{_PART}",
    r"\d ?(?:(?:k?w|v|rpm|hz|°c|kg|seconds?|minutes?)(?![a-z])|转|秒|分钟)",
    r"^(?:if it\b|如[有果]).*(?:\bcall\b|\bpage\b|联系)",
)
_FIELDS = (
    r"^(?:location|place|room|zone|site|owner|contact|team|model|type|vendor|purpose|warranty"
    r"|.*位置|区域|负责人|联系人|型号|类型|厂[家商]|用途|保修期?|运行时间) ?:",
    r"^[^:=]+[:=] ?(?!.*(?:19|20)\d\d)\S*[0-9].{0,8}$",  # a figure; a date may be its last day
    re.escape(sentences.CELL_SEPARATOR),
)
# These make a sentence doubtful even if it is otherwise a description.
_POINTS_UP = r"\b(?:above|preceding)\b(?! \d)|(?<![\d度%])以上|上[面述]"
_OF_THE_LINE = (
    rf"{_POINTS_UP}|\b(?:codes?|ids?|values?|lines?|entry|section|below(?! \d)|following|examples?"
    r"|samples?|wrong)\b|编[码号]|[代号]码|[该此个的]值|[这那此该本]一?[行节]|(?<![\d度%])以下|下[面述]"
    r"|示例|错"
)
_TURNS_AWAY = rf"{NEGATION}|\b(?:but|that|one|other|another|instead)\b|[但那另]|不[过同]|其[他它]"
_TURNS_BACK = r"^(?:or|but|however|actually|that|this (?:is|was))\b|^(?:但|不过|然而|其实|[这那]是)"
_WITHDRAWS = (
    r"\b(?:placeholders?|template|obsolete|outdated|out of date|retired|revoked|deprecated|expired"
    r"|superseded|former(?:ly)?|no longer|ignore|disregard)\b"
    r"|占位|模板|作废|停用|废弃|失效|过[期时]|不再"
)


def is_doubted(statement: Statement, parameter: str, passages: Sequence[Passage]) -> bool:
    """`passages` hold at least its section and, for a line, the sections under that."""
    own = statement.quote
    below = own.passage.heading + HEADING_SEPARATOR
    previous = None
    for passage in passages:
        if passage.heading == own.passage.heading:
            for quote in _others(own, parameter, passage):
                text = unmarked(quote.text)
                if _has(_WITHDRAWS, text) and _may_concern(statement, text):
                    return True
                if statement.by_heading and _may_disown(statement, parameter, quote):
                    return True
                if previous == own and _has(_TURNS_BACK, text):
                    return True
                previous = quote
        is_below = statement.by_heading and passage.heading.startswith(below)
        if is_below and _has(f"{_POINTS_UP}|{_WITHDRAWS}", unmarked(passage.text)):
            return True
    return False


def _others(own: Quote, parameter: str, passage: Passage) -> Iterator[Quote]:
    """Each sentence, field and row, but for those that state another value."""
    stating = {each.quote for each in statements(parameter, passage)} - {own}
    for line in fields_apart(passage):
        for start, end in sentences.spans(line.text):
            if (quote := Quote(passage, line.start + start, line.start + end)) not in stating:
                yield quote


def _may_concern(statement: Statement, text: str) -> bool:
    names_another = _has(CODE, text) and not named_in(text, [statement.owner, statement.value])
    return statement.by_heading or not names_another


def _may_disown(statement: Statement, parameter: str, other: Quote) -> bool:
    own, text = statement.quote, unmarked(other.text)
    if other == own or _has(rf"^(?:{GENERIC}+|```\w*)$", text):
        return False
    if named_in(text, [statement.value]):
        return True
    if _has("|".join(_FIELDS), text):
        return False
    if _has(f"{_OF_THE_LINE}|{label(parameter)}", text):
        return True
    follows = (other.passage.position, other.start) > (own.passage.position, own.start)
    return follows and (_has(_TURNS_AWAY, text) or not _has("|".join(_DESCRIPTIONS), text))


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))
