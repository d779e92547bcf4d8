"""The words that name nothing, so that what is left of a phrase is a name.

Patterns here and in the rest of the simulator read folded text: half-width and Simplified.
"""

import re

from knowledge.codes import AFTER, BEFORE
from knowledge.normalising import HAN


def any_of(words: str) -> str:
    """A pattern for one of these, given with | between them. An English word must stand whole."""
    outside_groups = filter(None, re.split(r"\|(?![^()]*\))", words))
    longest_first = sorted(outside_groups, key=len, reverse=True)
    english = "|".join(word for word in longest_first if word.isascii()) or "(?!)"
    chinese = [word for word in longest_first if not word.isascii()]
    return f"(?i:{'|'.join([f'{BEFORE}(?:{english}){AFTER}', *chinese])})"


def run_of(words: str) -> str:
    """A pattern for any number of these, in any order."""
    return rf"(?:{any_of(words)}| )*+"


def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def first_match(shapes: list[str], text: str) -> re.Match[str] | None:
    """Of the first shape that is the whole text."""
    return next(filter(None, (re.fullmatch(shape, text, re.IGNORECASE) for shape in shapes)), None)


PLEASE = (
    "please|pls|plz|kindly|hi|hello|hey|ok|okay|now|thanks|thx|thank you|for me"
    "|请|请你|麻烦|麻烦你|劳驾|辛苦|帮我|给我|替我|帮忙|你好|您好|好的|现在|谢谢|🙏"
)
ASKING = (
    f"{PLEASE}|can you|could you|tell|show|display|view|list|me|my|our|your|all|of|the|any|what's"
    "|what|which|is|are|there|exist|do|i|we|you|have|got|current|currently|right now|available"
    "|请问|告诉我|我想|我要|列出|列举|查看|查询|看看|显示|一下|我们|我|你|的|目前|当前|所有|全部|现有"
    "|可用|都|有|哪些|什么|列表|清单|吗|吧|呢|啊|了"
)
_FILLER = any_of(
    f"{ASKING}|a|an|this|that|these|those|it|its|it's|us|here|was|be|been|has|had|does|doing|did"
    "|can|could|would|will|should|must|may|and|or|then|also|for|about|on|in|at|to|into|as|by|from"
    "|with|via|using|use|uses|whats|how|how's|when|if|whether|give|get|fetch|find|look|check|query"
    "|call|see|know|want|need|like|make|write|prepare|create|generate|produce|brief|briefing|report"
    "|summary|summari[sz]e|update|status|state|health|healthy|condition|present|latest|live|right"
    "|today|real-time|up|down|online|offline|running|working|still|much|many|value|reading|result"
    "|devices?|model|unit|equipment|api|quick|short|one-page|one-line|up-to-date"
    "|请求|想知道|知道|了解|查一查|查查|查一下|查下|检查|核实|确认|看一下|看下|获取|生成|整理|汇报|给出"
    "|写一|做一|出一|一份|一个|关于|实时|最新|此刻|今天|运行|工作|在线|离线|健康|状态|状况|情况|简报"
    "|报告|结果|是否|是不是|有没有|正常|怎么样|如何|怎样|多少|然后|以及|设备|型号|这台|那台|这个|这款"
    "|使用|调用|接口|需要|可以|通过|份|[是把将和与及它其该此那]"
)


def phrases(text: str) -> list[str]:
    """What is left between the fillers and the punctuation."""
    fillers = (
        rf"{_FILLER}(?!')|'s\b|(?i:(?<=how )(?:full|high|busy|hot)\b)"
        rf"|(?<!{HAN})[查看写给为用在时本并再还]|[时还在为用](?!{HAN})"
    )
    parts = re.split(rf"{fillers}|[^\w\s#.-]|[.-](?![A-Za-z0-9])", text)
    return [part.strip() for part in parts if re.search(r"[A-Za-z0-9]|\w\w", part)]
