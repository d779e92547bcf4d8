"""The one grammar of plain commands, in which every word of a message is accounted for.

Its clauses may order one action, save one file, ask for a status, report a breakdown, or be
polite. Whatever is left of a clause must be a name, which `api_commands` then looks up.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.outcome import Outcome, Stopped, Unanswered
from agent.simulator.actions import CREATE_TASK, QUOTED, SAVE, Action
from agent.simulator.api_questions import HOW_TO, QUESTION, READING
from agent.simulator.filler_words import PLEASE, any_of, first_match, has, run_of
from knowledge.codes import BEFORE
from knowledge.evidence.excerpts.markdown import NO_ANSWER
from knowledge.language import Language, Message
from knowledge.normalising import fold
from knowledge.stated_values import label
from knowledge.verbatim import inline
from tools.tool import Rejected

_JOINT = r"[,;。!、~]|\.(?= |$)|\b(?:and|then)\b|并且?|然后|再|和"
_BEFORE = run_of(
    f"{PLEASE}|(?:could|can|would) you please|i(?: need| want|'d like) you to|just|let's|go ahead"
    "|first|good morning|我需要你|现在就|立即|立刻|马上|赶紧|赶快|快|直接|那就|先"
)
_AFTER = run_of(f"{PLEASE}|right now|right away|immediately|asap|real quick|就行|哈")
_CHECKING = run_of(
    "check|get|query|show|tell|give|look at|look up|write|generate|make|me|the|an?|its?|current"
    "|status|state|brief|briefing|report|of|on|for|about|查询|查看|检查|查|看看|看|生成|一下|下|一份"
    "|当前|现在|运行|状态|简报|报告|的|它|吧"
)
_ASIDES = [  # clauses that only name the subject
    r"(?P<about>\S+?) ?(?:(?:is|'s|has) (?:stuck|frozen|hung|crashed|down|offline|not responding)"
    r"(?: again)?|isn't responding|又?(?:卡死|卡住|死机|挂|离线|掉线|不转)了|没有?[反响]应了?)",
    rf"(?=.*(?:check|status|brief|查|状态|简报)){_CHECKING}(?P<about>.*?)(?:'s)?{_CHECKING}",
    rf"{_CHECKING}(?P<about>.+?){_CHECKING}",
]
_CALLED = r" (?:called|named|titled|saying) |,? ?(?:叫做?|(?:标题|内容|摘要)[是为])"

LONGEST_PART = 80  # characters

NOT_UNDERSTOOD = Message(
    "Nothing was changed: “{part}” was not understood as a command. Offline, youju acts only on "
    "a plain one, such as `{form}`.",
    "没有执行任何操作：未能把“{part}”理解为指令。离线时，有据只执行明确的指令，例如 `{form}`。",
)
MISSING = Message(
    "Nothing was changed: which {part}? Write it as `{form}`.",
    "没有执行任何操作：请提供 {part}，写作 `{form}`。",
)


class Order(NamedTuple):
    action: Action
    about: str  # the subject, or the action's own noun, or both
    setting: str  # the 3 of "scale web-1 to 3", or a file's path
    values: dict[str, str]  # that the user labelled or marked off


class Command(NamedTuple):
    orders: list[Order]  # the ways to read its one order, where actions share a verb
    subjects: list[str]  # of its other clauses
    path: str | None  # to save to; "" if the user names none


class NotUnderstood(NamedTuple):
    """A message that speaks of a write, and is no plain command. Nothing is written for it."""

    part: str  # the words that were not understood, or the argument that is missing
    form: Message  # the plain command
    why: Message = NOT_UNDERSTOOD
    asks: bool = False  # it also asks something, which can still be answered

    def say(self, language: Language) -> str:
        part = inline(self.part[:LONGEST_PART] + "…" * (len(self.part) > LONGEST_PART))
        return self.why.say(language, part=part, form=self.form.say(language))

    def refusal(self) -> Stopped:
        code = "MISSING_ARGUMENT" if self.why is MISSING else "NOT_UNDERSTOOD"
        return Stopped(Rejected(code, self.say("en"), self.say("zh")))

    def noted_in(self, outcome: Outcome, language: Language) -> Outcome:
        unsaid = isinstance(outcome, Unanswered) and not outcome.text
        return outcome.adding(NO_ANSWER.say(language) * unsaid, self.say(language))


def read_command(
    message: str, actions: Sequence[Action], *, among_others: bool = False
) -> Command | NotUnderstood | None:
    """None if it speaks of no action. `among_others` is for where most messages are questions on
    other things, so that a verb alone is no sign of one."""
    actions = [each for each in actions if has(each.verb, fold(message))]
    rest, values = _without_values(" ".join(message.split()), actions)
    clauses = list(_clauses(rest)) if actions else []

    def leads(action: Action, clause: str) -> bool:
        return has(rf"^(?:[把将].+)?(?:{action.verb})", fold(clause))

    spoken_of = [
        action
        for action in actions
        if has(action.sign, fold(rest))
        or values.keys() & action.parameters
        or (not among_others and any(leads(action, clause) for clause in clauses))
    ]
    if not spoken_of:
        return None
    command = _read(clauses, spoken_of, values)
    named = [*command.subjects, *(order.about for order in command.orders)]
    if has(HOW_TO, " ".join(named)):
        return NotUnderstood(message, spoken_of[0].form, asks=True)
    if command.orders or command.path is not None:
        return command
    verbs = "|".join(action.verb for action in spoken_of)
    part = next((clause for clause in clauses if has(verbs, fold(clause))), message)
    insists = has(f"^(?:{verbs})", fold(part)) and not among_others
    asks = has(f"{QUESTION}|{READING}", fold(rest)) and not insists
    return NotUnderstood(part, spoken_of[0].form, asks=asks)


def _read(clauses: list[str], actions: list[Action], values: dict[str, str]) -> Command:
    """A second order or a second file is left as a subject, which no name will match."""
    orders, subjects, path = list[Order](), list[str](), None
    for clause in clauses:
        found = [order for action in actions if (order := _order(action, clause, values))]
        if found and found[-1].action is SAVE and path is None:
            path = found[-1].setting
            subjects.append(found[-1].about)
        elif found and found[-1].action is not SAVE and not orders:
            orders = found
        else:
            aside = first_match(_ASIDES, fold(clause))
            subjects.append(aside["about"] if aside else fold(clause))
    return Command(orders, [*filter(None, subjects)], path)


def _order(action: Action, clause: str, values: dict[str, str]) -> Order | None:
    found = first_match(action.shapes, fold(clause))
    if not found or not (action is SAVE or values.keys() <= set(action.parameters)):
        return None
    parts = found.groupdict("")
    setting = clause[slice(*found.span("setting"))] if parts.get("setting") else ""
    return Order(action, parts.get("about", ""), _unquoted(setting), values)


def _without_values(message: str, actions: Sequence[Action]) -> tuple[str, dict[str, str]]:
    """Takes out a sentence that is marked off, such as a title, and each `name=value`."""
    shapes = [(each.prose, shape) for each in actions if each.prose for shape in _prose(each)]
    for name in (name for action in actions for name in action.parameters):
        value = rf"(?P<value>{QUOTED}|[^\s,;。?]*[^\s,;。.!?])"
        shapes.append((name, rf"(?P<cut>(?:\bwith )?{BEFORE}{label(name)} ?[=:] ?{value})"))
    values = {}
    for name, shape in shapes:
        if name not in values and (found := re.search(shape, fold(message), re.IGNORECASE)):
            values[name] = _unquoted(message[slice(*found.span("value"))])
            message = message[: found.start("cut")] + message[found.end("cut") :]
    return " ".join(message.split()), values


def _prose(action: Action) -> list[str]:
    """The ways to mark a sentence off. Without the group `cut`, a plain order must be left."""
    gap = r'[^:"“「]{0,80}?'
    head = rf"^{gap}{action.verb}{gap}{action.noun}{gap}"
    labelled = rf"(?:[,.。]? ?(?:with )?(?:the )?{label(action.prose)})?"
    thanks = r"(?:[,.。] ?(?:thanks|谢谢)\W*)?"
    between = r" ?(?P<value>[^,;?。]+?) ?"
    shapes = [
        rf"{head}(?P<cut>(?:{_CALLED}|{labelled} ?[:=]?) ?(?P<value>{QUOTED}))"
        rf"(?=(?:\W|{any_of(PLEASE)})*$)",
        rf"{head}(?P<cut>(?:{_CALLED}|{labelled} ?:) ?(?P<value>(?=.*\w).+?){thanks}$)",
        rf"{action.verb}一?[个张条项](?P<cut>(?:(?:名|标题)[为叫]|叫做?|关于){between}的){action.noun}",
    ]
    if action is CREATE_TASK:  # what is added to a ticket makes no new one
        shapes += [
            rf"(?P<cut>[把将]{between})(?=(?:添?加入?到?|记到)(?:我的)?{action.noun})",
            rf"\b(?:add|put) (?P<cut>{between} (?:(?:to|on) my|as a(?: new)?)) {action.noun}",
        ]
    return shapes


def _clauses(message: str) -> Iterator[str]:
    """Each without its polite words."""
    start, text = 0, fold(message)
    joints = [m.span() for m in re.finditer(rf"(?i){QUOTED}|({_JOINT})", text) if m[1]]
    for end, following in [*joints, (len(text), 0)]:
        found = re.compile(rf"{_BEFORE}(.*?){_AFTER}").fullmatch(text, start, end)
        if found and found[1]:
            yield message[slice(*found.span(1))]
        start = following


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text
