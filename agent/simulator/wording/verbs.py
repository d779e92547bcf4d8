"""The words by which people ask for an operation. They come from its name and its description."""

import re

from knowledge.language import Message
from knowledge.names import AFTER, BEFORE, fold
from knowledge.terms import HAN
from tools.operations import Operation

# The verbs that the names of operations begin with, as people also say them.
VERBS = (
    "restart|reboot|重启|重新启动",
    "reset|重置|复位",
    "start|启动|开启",
    "stop|shutdown|shut down|停止|关停|关机",
    "enable|启用",
    "disable|禁用|停用",
    "create|open|add|file|raise|submit|创建|新建|添加|提交|开个|开张|开一个|开一张|提个|建个",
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
# What a name may be the name of. "Restart fan-1" need not say that it is a device.
_KINDS = "device|service|host|server|machine|unit|node|instance|equipment|asset|sensor"
KINDS = rf"{BEFORE}(?:{_KINDS}){AFTER}|设备|服务器|服务|主机|节点|实例|传感器"
_IN_CHINESE = {"ticket": "工单", "order": "订单", "alert": "告警", "alarm": "告警"}


def verbs_of(operation: Operation) -> str:
    """A pattern, as is `nouns_of`."""
    return _any_of([operation.name, *_verbs(operation)])


def nouns_of(operation: Operation) -> str:
    nouns = _nouns(operation)
    return _any_of([" ".join(nouns), *nouns, *_chinese_nouns(operation)])


def needs_noun(operation: Operation) -> bool:
    """Of delete_logs, since "delete web-1" asks for something else."""
    said = [word for name in operation.parameters for word in _words(name)]
    return any(noun not in said and not re.fullmatch(_KINDS, noun) for noun in _nouns(operation))


def without_nouns(phrase: str, operation: Operation | None = None) -> str:
    """fan-1, of "device fan-1" or "the speed of fan-1". "The host of fan-1" is another thing."""
    own = f"(?!{KINDS}){nouns_of(operation)}" if operation else "(?!)"
    before = rf"(?:{own}(?: (?:of|for|on)\b)?|{KINDS}|the | )*+"
    after = rf"(?:(?:'s | ?的)?{own}|{KINDS}| )*+"
    found = re.fullmatch(rf"{before}(.*?){after}", phrase, re.IGNORECASE)
    return found[1] if found else phrase


def is_prose(operation: Operation, parameter: str) -> bool:
    """Whether it takes a text, such as a summary, as against a name or a setting."""
    names = re.search(rf"(?i){_KINDS}|name|code|id$", parameter)
    takes_words = operation.fits(parameter, "two words")
    return takes_words and not names and parameter not in operation.placeholders


def is_listed(operation: Operation, parameter: str) -> bool:
    """Whether its pattern takes only certain words, or numbers."""
    return not any(
        operation.fits(parameter, word)
        for word in ("anyword", "ANYWORD", "any-1", "ANY-1", "a1", "A1")
    )


def plain_form(operation: Operation) -> Message:
    prose = [name for name in operation.asked_for if is_prose(operation, name)][:1]
    others = [name for name in operation.asked_for if name not in prose]
    first = others.pop(0) if others and not is_listed(operation, others[0]) else ""
    verbs, nouns = _verbs(operation), _nouns(operation) * (needs_noun(operation) or not first)
    pairs = [f"{name}=…" for name in others]
    english = " ".join(filter(None, [verbs[0], *nouns, first and "NAME", *pairs]))
    verb = next((each for each in verbs if not each.isascii()), verbs[0])
    noun = (_chinese_nouns(operation)[:1] or nouns) if nouns else []
    chinese = " ".join(filter(None, [verb, *noun, first and "名称", *pairs]))
    return Message(
        *(text + "".join(f": {p.upper()}" for p in prose) for text in (english, chinese))
    )


def _verbs(operation: Operation) -> list[str]:
    verb = _verb(operation)
    known = next((each.split("|") for each in VERBS if verb in each.split("|")), [])
    return [verb, *(known or re.findall(rf"^{HAN}{{2}}", fold(operation.description)))]


def _verb(operation: Operation) -> str:
    words = _words(operation.name)
    return next((w for w in words for each in VERBS if w in each.split("|")), words[0])


def _nouns(operation: Operation) -> list[str]:
    return [word for word in _words(operation.name) if word != _verb(operation)]


def _chinese_nouns(operation: Operation) -> list[str]:
    verbs = _any_of(_verbs(operation))
    described = re.findall(
        rf"^{verbs}(?:一?[个台张条])?({HAN}{{2,4}})$", fold(operation.description)
    )
    return [*described, *filter(None, map(_IN_CHINESE.get, _nouns(operation)))]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [name]


def _any_of(words: list[str]) -> str:
    forms = sorted(filter(None, words), key=len, reverse=True)
    bounded = (BEFORE * w.isascii() + re.escape(w) + AFTER * w.isascii() for w in forms)
    return f"(?:{'|'.join(bounded) or '(?!)'})"
