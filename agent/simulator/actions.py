"""What can be ordered: a task, a file, or an operation, whose words come from its name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agent.simulator.filler_words import any_of, has, run_of
from knowledge.codes import CODE
from knowledge.language import Message
from knowledge.normalising import HAN, fold
from tools.operations import Operation
from tools.task_tools import complete_task, create_task

QUOTED = r'(?:["“「][^"”」]+["”」]|(?<!\w)\'[^\']+\')'
KINDS = (  # "Restart fan-1" need not say that it is a device
    "device|service|host|server|machine|unit|node|instance|equipment|asset|sensor"
    "|设备|服务器|服务|主机|节点|实例|传感器"
)
# The verbs that the names of operations begin with, as people also say them.
_VERBS = (
    "create|open|add|file|raise|submit|创建|新建|添加|提交"
    "|(?:log|make|new)(?=(?: an?| new)* ticket)|[开提建](?=一?[个张条]|工单)",  # not 开发
    "restart|reboot|重启|重新启动",
    "reset|重置|复位",
    "start|启动|开启",
    "stop|shutdown|shut down|停止|关停|关机",
    "enable|启用",
    "disable|禁用|停用",
    "delete|remove|删除|移除",
    "update|set|change|更新|设置|修改",
    "ack|acknowledge|确认",
    "close|resolve|关闭",
    "cancel|取消",
    "silence|mute|静默|屏蔽",
    "scale|扩容|缩容",
    "rollback|roll back|回滚",
    "calibrate|校准",
    "lock|锁定",
    "unlock|解锁",
    "send|notify|发送|通知",
)
_IN_CHINESE = {"ticket": "工单", "order": "订单", "alert": "告警", "alarm": "告警"}
_ARTICLES = run_of("the|an?|new|my|support|一下|下(?= |[a-z])|一?[个张条项]|我的|新的?")
_SETTING = r"(?:(?: to | ?[到为成至] ?)(?P<setting>[\w.-]+))?"


class Action(NamedTuple):
    name: str
    verb: str  # a pattern, as are the next three
    noun: str
    sign: str  # that a message speaks of it
    shapes: list[str]  # of a clause that orders it. They may have the groups `about` and `setting`.
    form: Message  # the plain command, to show
    parameters: Sequence[str] = ()
    prose: str = ""  # the parameter that takes the user's own sentence


_TASK = any_of("(?:task|to-?do)s?(?: list)?|任务列表|任务清单|待办事项|任务|待办")
_NEW = any_of("create|add|make|new|put|创建|新建|新增|增加|建立?|记[录到]?|添?加入?到?")
_WISH = "(?:i (?:need|want|would like) to |i'd like to |i need an? |我[想要])?"
CREATE_TASK = Action(
    create_task.name,
    _NEW,
    _TASK,
    f"{_NEW}{_ARTICLES}{_TASK}",
    [f"{_WISH}{_NEW}{_ARTICLES}{_TASK}[里中]?吧?"],
    Message("Create a task: TITLE", "创建任务：标题"),
    ["title"],
    "title",
)

_DONE = any_of("done|completed?|finished|已?经?完成了?|做完了?|搞定了")
_FINISH = any_of("complete|finish|close|(?:check|tick) off|i(?: have|'ve)? (?:finished|completed)")
_ID = rf"(?:{_TASK} ?:? ?[t#]?|\bt|(?<={HAN})t)(?P<about>\d{{1,9}})(?![\w-]{{0,9}}[a-z])"
TICK_IT = rf"(?:check|tick) it off|mark it (?:as )?{_DONE}|勾掉|标记?(?:一下)?为?{_DONE}"
COMPLETE_TASK = Action(
    complete_task.name,
    f"(?:{_DONE}|{_FINISH}|mark|关闭|勾掉)",
    _TASK,
    _ID,
    [
        rf"(?:{_FINISH}|我?{_DONE}|关闭|勾掉) ?{_ID}",
        rf"(?:mark |set |[把将] ?|标记 ?)?{_ID} ?(?:{_TASK}|的状态)?"
        rf"(?:as |to |is |-> |(?:标记?|设置?|改)?[为成]?){_DONE}",
    ],
    Message("Mark T1 as done", "完成任务 T1"),
)

_SAVING = (
    r"保存|另存|储存|导出|\b(?:save|export)\b"
    r"|(?:\b(?:write|put|create|generate)\b|[写存]|生成|输出)(?=.*\.(?:md|txt|json)\b)"
)
_BRIEF = run_of("it|that|this|the|an?|brief|briefing|report|results?|summary|file")
_ABOUT = r"(?:(?:for|on|of|about) (?P<about>.+?) ?)?"
_IT = "[把将]?(?:简报|报告|结果|它)?"
_PATH = rf"(?P<setting>{QUOTED}|[^\s\"]*\.[A-Za-z0-9]+)"
SAVE = Action(
    "write_file",
    _SAVING,
    "(?!)",
    _SAVING,
    [
        rf"(?:save|export|write|store|put|create|generate) {_BRIEF}{_ABOUT}"
        rf"(?:(?:to|as|in|into) {_BRIEF})?(?<= ){_PATH}",
        rf"(?:save|export)\b{_BRIEF}{_ABOUT}(?:to a file)?",
        rf"{_IT}(?:保存|另存|储存|存|导出|写|输出|生成|创建)(?:一份|简报|报告|结果|文件)*"
        rf"(?:[到为入成至在](?:文件)? ?| ){_PATH} ?吧?",
        rf"{_IT}(?:保存|导出)(?:简报|报告|结果|一下|下来|[到为成]文件)*",
    ],
    Message("Check NAME and save it to report.md", "查询 名称 的状态，保存到 report.md"),
)


def action_of(operation: Operation) -> Action:
    words, described = _words(operation.name), fold(operation.description)
    known = ((word, each.split("|")) for word in words for each in _VERBS)
    first, verbs = next(
        ((word, verbs) for word, verbs in known if word in verbs),
        (words[0], [words[0], *re.findall(rf"^{HAN}{{2}}", described)]),
    )
    verb = any_of("|".join([re.escape(operation.name), *verbs]))
    english = [word for word in words if word != first]
    chinese = re.findall(rf"^{verb}(?:一?[个台张条])?({HAN}{{2,4}})$", described)
    chinese += filter(None, map(_IN_CHINESE.get, english))
    noun = any_of("|".join([" ".join(english), *english, *chinese]))
    # "Delete web-1" asks for something else than delete_logs.
    implied = {*KINDS.split("|"), *(word for name in operation.parameters for word in _words(name))}
    needs_noun = not implied.issuperset(english)
    named = f"{noun}|{re.escape(operation.name)}"
    with_noun = f"(?=.*(?:{named}))" * needs_noun
    wish = _WISH * (verbs[0] == "create")  # "I need to restart it" may be a plan of one's own
    shapes = [
        rf"{wish}{verb}{_ARTICLES}(?P<about>.*?){_SETTING}(?: ?一?下|一[遍次])?",
        rf"[把将给对] ?(?P<about>.+?) ?(?:进行|执行)?{verb}(?:一?下|一[遍次])?{_SETTING}",
        rf"(?P<about>{CODE})(?: ?{verb}一?下|: ?{verb})",
        rf"(?:do|perform|run) an? (?:quick )?{verb} (?:of|on) (?P<about>.+)",
        rf"give (?P<about>.+) an? (?:quick )?{verb}",
    ]

    prose = next((name for name in operation.asked_for if is_prose(operation, name)), "")
    others = [name for name in operation.asked_for if name != prose]
    subject = others.pop(0) if others and not is_listed(operation, others[0]) else ""

    def form(verb: str, nouns: list[str], name: str) -> str:
        nouns = nouns if needs_noun or not subject else []
        parts = [verb, *nouns, subject and name, *(f"{other}=…" for other in others)]
        return " ".join(filter(None, parts)) + (prose and f": {prose.upper()}")

    in_chinese = next((each for each in verbs if not each.isascii()), first)
    return Action(
        operation.name,
        verb,
        noun,
        named if needs_noun else f"{named}|{CODE}",
        [f"{with_noun}{shape} ?吧?" for shape in shapes],
        Message(form(first, english, "NAME"), form(in_chinese, chinese[:1] or english, "名称")),
        operation.asked_for,
        prose,
    )


def without_nouns(phrase: str, noun: str = "(?!)") -> str:
    """fan-1, of "device fan-1" or "the speed of fan-1". "The host of fan-1" is another thing."""
    kind = any_of(KINDS)
    before = rf"(?:(?!{kind}){noun}(?: (?:of|for|on)\b)?|{kind}|the | )*+"
    after = rf"(?:(?:'s | ?的)?(?!{kind}){noun}|(?:这[台个])?{kind}| )*+"
    found = re.fullmatch(rf"{before}(.*?){after}", phrase, re.IGNORECASE)
    return found[1] if found else phrase


def is_prose(operation: Operation, parameter: str) -> bool:
    """Whether it takes a text, such as a summary, as against a name or a setting."""
    is_name = has(rf"{KINDS}|name|code|id$", parameter) or parameter in operation.placeholders
    return operation.fits(parameter, "two words") and not is_name


def is_listed(operation: Operation, parameter: str) -> bool:
    """Whether its pattern takes only certain words, or numbers."""
    anything = ("anyword", "ANYWORD", "any-1", "ANY-1", "a1", "A1")
    return not any(operation.fits(parameter, word) for word in anything)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [name]
