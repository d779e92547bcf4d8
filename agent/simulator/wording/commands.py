"""A plain command: a message in which every word is accounted for by a known shape.

Its clauses may order one operation, save one file, ask for a status, or be polite. Whatever is
left of a clause must be a name, which `agent.simulator.obeying` then looks up.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.simulator.wording.questions import HOW_TO, READING
from agent.simulator.wording.unclear import Unclear, is_question
from agent.simulator.wording.verbs import (
    is_prose,
    needs_noun,
    nouns_of,
    plain_form,
    verbs_of,
    without_nouns,
)
from agent.simulator.wording.words import CODE
from knowledge.language import Message
from knowledge.names import AFTER, BEFORE, fold
from knowledge.stated_values import label
from tools.operations import Operation

SAVE_FORM = Message("Check NAME and save it to report.md", "查询 名称 的状态，保存到 report.md")

_QUOTED = r'["“「][^"”」]+["”」]'
_JOINT = r"[,;。!、]|\.(?= |$)|\b(?:and|then)\b|并且?|然后|再|和"
_POLITE_BEFORE = (
    r"(?:(?:(?:could|can|would) you please|i (?:need|want) you to|please|pls|kindly|hi|hello|hey"
    r"|ok|just|let's|now|go ahead|first)\b|请你?|麻烦你?|劳驾|辛苦|[帮给]我|帮忙|我需要你|你好"
    r"|现在就?|立即|立刻|马上|赶紧|直接|先| )*+"
)
_POLITE_AFTER = (
    r"(?:\b(?:please|pls|(?:right )?now|right away|immediately|asap|for me|thanks|thank you)"
    r"|吧|谢谢|🙏| )*+"
)
_READS = (
    r"(?:(?:check|get|query|show|tell|give|look (?:at|up)|write|generate|make|me|the|an?|its?"
    rf"|current|status|state|brief|briefing|report|of|on|for|about){AFTER}|'s|查询|查看|检查|查"
    r"|看看|看|生成|一下|下|一份|当前|现在|运行|状态|简报|报告|的|它| )*+"
)
_READ = rf"{_READS}(?P<rest>.*?)(?:{BEFORE}|(?![A-Za-z])){_READS}"
_ARTICLES = rf"(?:(?:the|an?|new|my){AFTER}|一下|下(?= |[a-z])|一[个张条]|个|我的| )*+"
_PATH = rf"(?P<path>{_QUOTED}|[^\s\"]*\.[A-Za-z0-9]+)"
_BRIEF = r"(?: (?:it|that|this|the|an?|brief|briefing|report|results?|summary|file))*"
_ABOUT = r"(?: (?:for|on|of|about) (?P<about>.+?))?"
_IT = r"(?:[把将]?(?:简报|报告|结果|它))?"
_SAVES = (
    rf"(?:save|export|write|store|put|create|generate){_BRIEF}{_ABOUT}"
    rf"(?: (?:to|as|in|into){_BRIEF})? {_PATH}",
    rf"(?:save|export){_BRIEF}{_ABOUT}(?: to a file)?",
    rf"{_IT}(?:保存|另存|储存|存|导出|写|输出|生成|创建)(?:一份|简报|报告|结果|文件)*"
    rf"(?:[到为入成至在](?:文件)? ?| ){_PATH}",
    rf"{_IT}(?:保存|导出)(?:简报|报告|结果|一下|下来|[到为成]文件)*",
)
_SPEAKS_OF_SAVING = (
    r"保存|另存|储存|导出|\b(?:save|export)\b"
    r"|(?:\b(?:write|put|create|generate)\b|[写存]|生成|输出)(?=.*\.(?:md|txt|json)\b)"
)


class Order(NamedTuple):
    operation: Operation
    about: str  # what follows the verb: the subject, or the operation's own noun, or both
    values: dict[str, str]  # that the user labelled, quoted, or put after a colon
    setting: str  # the 3 of "scale web-1 to 3"


class Command(NamedTuple):
    orders: list[Order]  # the ways to read its one order, where operations share a verb
    subjects: list[str]  # of its other clauses
    path: str | None  # to save to; "" if the user names none

    @property
    def phrases(self) -> list[str]:
        """All that may be names."""
        about = [o.about for o in self.orders if without_nouns(o.about, o.operation)]
        return [*dict.fromkeys([*self.subjects, *about])]


def read_command(
    message: str,
    operations: Sequence[Operation],
    *,
    saves: bool = False,
    among_others: bool = False,
) -> Command | Unclear | None:
    """None if it speaks of no write. `among_others` is for where most messages are questions on
    other things, so that a verb alone is no sign of one."""
    message = " ".join(message.split())
    text = fold(message)
    spoken_of = [
        each for each in operations if each.writes and _speaks_of(each, text, among_others)
    ]
    saving = saves and re.search(_SPEAKS_OF_SAVING, text, re.IGNORECASE)
    if not spoken_of and not saving:
        return None
    readings = [_read(message, each, saves) for each in spoken_of]
    readings = [each for each in readings if each.orders] or [_read(message, None, saves)]
    orders = [order for each in readings for order in each.orders]
    command = readings[0]._replace(orders=orders)
    form = plain_form(spoken_of[0]) if spoken_of else SAVE_FORM
    outside_values = " ".join([*command.subjects, *(order.about for order in orders)])
    if re.search(HOW_TO, outside_values):
        return Unclear(message, form, asks=True)
    if any(each.subjects != command.subjects for each in readings):  # two different orders
        return Unclear(message, form)
    if orders or command.path is not None:
        return command
    verbs = [*map(verbs_of, spoken_of), *[_SPEAKS_OF_SAVING] * saves]
    clauses = [message[slice(*span)] for span in _clauses(text)]
    part = next(
        (c for c in clauses for v in verbs if re.search(v, fold(c), re.IGNORECASE)), message
    )
    insists = any(re.match(verb, fold(part), re.IGNORECASE) for verb in verbs)
    asks = is_question(text) or bool(re.search(READING, text))
    return Unclear(part, form, asks=asks and not insists)


def _speaks_of(operation: Operation, text: str, among_others: bool) -> bool:
    verb = verbs_of(operation)
    if not re.search(verb, text, re.IGNORECASE):
        return False
    if re.search(rf"(?i){nouns_of(operation)}|{re.escape(operation.name)}|{CODE}", text):
        return True
    begins = (re.match(rf"(?i)(?:[把将].+)?{verb}", text[slice(*span)]) for span in _clauses(text))
    return any(begins) and not among_others


def _read(message: str, operation: Operation | None, saves: bool) -> Command:
    """A second order or a second file is left as a subject, which no name will match."""
    values: dict[str, str] = {}
    if operation:
        message, values = _without_values(message, operation)
    text, orders, subjects, path = fold(message), list[Order](), list[str](), None
    for start, end in _clauses(text):
        save = next(filter(None, (_whole(shape, text, start, end) for shape in _SAVES)), None)
        if save and saves and path is None:
            named = save.groupdict()
            path = _unquoted(message[slice(*save.span("path"))]) if named.get("path") else ""
            subjects += filter(None, [named.get("about")])
        elif operation and not orders and (order := _order(operation, text[start:end], values)):
            orders.append(order)
        elif (read := _whole(_READ, text, start, end)) and read["rest"]:
            subjects.append(read["rest"])
        elif not re.search(r"(?i)check|status|brief|查|状态|简报", text[start:end]):
            subjects.append(text[start:end])  # such as "first tell me"
    return Command(orders, subjects, path)


def _without_values(message: str, operation: Operation) -> tuple[str, dict[str, str]]:
    """Takes out `name=value`, and prose that is quoted or follows the colon of the order."""
    values = {}
    prose = [name for name in operation.asked_for if is_prose(operation, name)]
    if len(prose) == 1:
        labelled = rf"(?:,? (?:with )?(?:the )?|,)?{label(prose[0])}"
        lead = rf"(?P<cut>(?:{labelled})?(?: ?: ?(?P<open>.*\w.*)| ?=? ?(?P<quoted>{_QUOTED})))"
        shape = rf"[^:\"“「]*?{verbs_of(operation)}[^:\"“「]*?{lead}"
        if found := re.match(shape, fold(message), re.IGNORECASE):
            said = message[slice(*found.span("open" if found["open"] else "quoted"))]
            values[prose[0]] = _unquoted(said)
            message = message[: found.start("cut")] + message[found.end("cut") :]
    for name in operation.asked_for:
        pair = rf"(?:\bwith )?{BEFORE}{label(name)} ?[=:] ?({_QUOTED}|[^\s,;。?]*[^\s,;。.!?])"
        if name not in values and (found := re.search(pair, fold(message), re.IGNORECASE)):
            values[name] = _unquoted(message[slice(*found.span(1))])
            message = message[: found.start()] + message[found.end() :]
    return " ".join(message.split()), values


def _order(operation: Operation, clause: str, values: dict[str, str]) -> Order | None:
    verb, setting = verbs_of(operation), r"(?:(?: to | ?[到为成至] ?)(?P<setting>[\w.-]+))?"
    for shape in (
        rf"(?P<verb>{verb}){_ARTICLES}(?P<about>.*?){setting}(?: ?一下)?",
        rf"[把将给对] ?(?P<about>.+?) ?(?:进行|执行)?(?P<verb>{verb})(?:一?下)?{setting}",
        rf"(?P<about>{CODE}) ?(?P<verb>{verb})一下{setting}",
    ):
        if found := re.fullmatch(shape, clause, re.IGNORECASE):
            has_noun = re.search(f"(?i){nouns_of(operation)}", found["about"].replace("-", " "))
            if has_noun or found["verb"] == operation.name or not needs_noun(operation):
                return Order(operation, found["about"], values, found["setting"] or "")
    return None


def _clauses(text: str) -> Iterator[tuple[int, int]]:
    """Each without its polite words."""
    start = 0
    joints = [m.span() for m in re.finditer(rf"(?i){_QUOTED}|({_JOINT})", text) if m[1]]
    for end, following in [*joints, (len(text), 0)]:
        found = _whole(rf"{_POLITE_BEFORE}(.*?){_POLITE_AFTER}", text, start, end)
        if found and found[1]:
            yield found.span(1)
        start = following


def _whole(shape: str, text: str, start: int, end: int) -> re.Match[str] | None:
    return re.compile(shape, re.IGNORECASE).fullmatch(text, start, end)


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
