"""What a question is about, and whether it asks for a present value. No write rests on these."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum

from agent.simulator.filler_words import has, phrases
from knowledge.codes import CODE, DOTTED
from knowledge.evidence import lexicon
from knowledge.names import named_in
from knowledge.normalising import fold
from knowledge.terms import terms_of
from tools.operations import Operation

MAX_SUBJECTS = 5

QUESTION = (
    r"\?|吗|没有?$|怎[么样]|如何|什么|是否|还是|要不要|多久|哪"
    r"|^\W*(?:how|what|when|where|why|who|which|should|is|are|was|did|does|has|can i|may i)\b"
)
HOW_TO = (
    r"(?:怎么(?!样|了)|怎样(?=\w)|如何(?=\w)|步骤|流程|手册|预案|规[则定范]|政策|联系|找谁|是谁"
    r"|负责人|什么意思|含义|该做什么|(?i:\bhow (?:do|to|can|should)|\bwhat (?:should|do|to)\b"
    r"|\b(?:steps?|procedures?|process for|runbook|playbook|polic(?:y|ies)|rules?|contacts?|whom?"
    r"|means?|handle|troubleshoot)\b))"
)
ALARM = r"(?:告警|报警|警报|(?i:\b(?:alarm|alert)s?\b))"
_HANDLING = (
    r"怎么(?:处理|办)|如何(?:处理|处置|应对)|处[理置](?:步骤|流程|手册|方法)?|收到|触发|出现|应?该"
    r"|(?i:\b(?:runbook|handle|steps|fir(?:ed|ing|es)|got|received)\b)"
)
_NOW = (
    r"现在|当前|目前|实时|此刻|此时|眼下|最新|查[询看一下].*状态"
    r"|(?i:\b(?:now|current(?:ly)?|live|latest|present|real-?time|at the moment|status of)\b)"
)
_STATUS = (
    r"状态|状况|在线|正常|健康|[怎咋]么?样|挂了|实时|还在[转跑]|有没有故障|status"
    r"|(?i:\b(?:status|state|health\w*|online|offline|live|real-?time|how's"
    r"|how (?:full|high|busy|is)|wrong with|is .+ (?:up|down|ok|online|running|alive))\b)"
)
_VALUE = rf"{_STATUS}|情况|多少|查|(?i:\b(?:check|query|get|show|how (?:much|many))\b)"
_RULE = (
    r"阈值|上限|下限|标准|超过|应该|应当|范围|多久|电话|时[,，]|如果|(?i:\b(?:threshold|limit|should"
    r"|must|when|if|target|sla|allowed|maximum|minimum|phone)\b)"
)
ASKS_RULE = (
    r"(?:阈值|上限|下限|标准|电话)[是为]|允许|(?i:what.*\b(?:threshold|limit|sla|phone)\b"
    r"|\b(?:can|may) (?:i|we)\b(?! (?:get|see|have|check|know|ask))|\ballowed to\b)"
)
# What is measured, as against the thing that it is measured on.
METRIC = (
    r"(?i:(?<![a-z0-9_-])(?:[cg]pu|ram|mem|memory|disk|io|iops|[qtr]ps|load|latency|usage|rate"
    r"|utili[sz]ation|temp|temperature|humidity|pressure|uptime|traffic|errors?|connections"
    r"|space|level|lag|p\d\d)(?![a-z0-9_-]))|内存|磁盘|负载|延迟|[用误功]率|[温湿]度|压力|流量|连接数"
)
READING = rf"{_VALUE}|看|简报|(?i:\bbrief)"
MY_FIGURE = (
    r"我.*(?:剩|余|还有|有多少|有几)|余额|还剩"
    r"|(?i:\b(?:my|i)\b.*\b(?:left|remaining|have(?! to))\b|\b(?:remaining|balance)\b)"
)
# In such a clause, a name is not of the thing asked about.
_ASIDE = (
    r"(?i)\b(?:not|except|but|without|besides?|(?:other|rather) than|instead of|apart from|next to"
    r"|near|opposite|behind|unlike|ignore|skip|replacement|(?:up|down)stream|neighbou?r\w*)\b|n't"
    r"|[0-9](?:\+| (?:pro|plus|max|mini|lite)\b)|(?<!是)不是|不[要用]|别|除"
    r"|以外|旁边|隔壁|对面|附近|[上下]游"
)
_FOR_EACH = (
    r"\b(?:please|check|get|query|show|me|(?:what|how)(?:'s| is| are)|are|the|current|status(?:es)?"
    r"|brief|on|of|for|both|and|now|online|up|doing)\b|请|帮我|查[询看]?|看看?|一?下|现在|当前|分别|都"
    r"|状态|如何|怎么样|是什么|在线|正常|[的吗和与及、,. ]"
)
_NO_SUBJECT = r"\S+\.(?:md|txt|json|pdf|docx)\b|\w+ ?= ?\S+"
_ANY_TOPIC = (
    r"(?i)\b(?:days?|hours?|left|remaining|balance|user|employee|own|one|them|they|asker|who|asks)\b"
    r"|还剩|还有|剩[余下]?|余额|[几多少]+[天个]|天数?|我|本人|员工|用户|有"
)


def clauses(question: str) -> list[str]:
    joint = r"[,;?!。\n]|\.\s|另外|以及|(?i:\band (?=(?:how|what|who|when|can|may|do|is)\b))"
    return [part.strip() for part in re.split(joint, fold(question)) if part.strip()]


def subjects_in(question: str, owners: Collection[str]) -> list[str] | None:
    """The codes and the known owners that it asks about, else its likeliest phrase.

    None if it has several names, and is more than a plain request for each.
    """
    text = re.sub(_NO_SUBJECT, " ", fold(question), flags=re.ASCII)
    parts = [part for each in clauses(text) for part in re.split("[()]", each) if part.strip()]
    asking = [part for part in parts if not re.search(_ASIDE, part)]
    names = _names(", ".join(asking), owners)
    if len(everyone := _names(", ".join(parts), owners)) > 1:
        any_name = "|".join(map(re.escape, sorted(everyone, key=len, reverse=True)))
        is_plain = re.fullmatch(rf"(?i)(?:{any_name}|{METRIC}|{_FOR_EACH})*+", ",".join(asking))
        has_cue = asking == parts or re.search(READING, " ".join(asking))
        return names[:MAX_SUBJECTS] if names and has_cue and is_plain else None
    if everyone:
        return names or None
    found = [each for part in asking for each in phrases(re.sub(METRIC, ",", part))]
    after_of = r"(?i)\b(?:of|for|on|about|with) (?:the )?"
    return ([each for each in found if re.search(after_of + re.escape(each), text)] or found)[:1]


def _names(text: str, owners: Collection[str]) -> list[str]:
    """Beside a code, "the fan" only describes it."""
    codes = [code for code in re.findall(CODE, text) if not re.fullmatch(METRIC, code)]
    names = named_in(text, [*owners, *codes])
    if codes and not re.search(r"(?i)\band\b|[和与及、]", text):
        names = [name for name in names if re.search("[0-9]", name)]
    return [*{re.sub(r"[-_ ]", "", name.lower()): name for name in names}.values()]


def topics(clause: str) -> list[str]:
    """Its words that say what it is about."""
    return [word for each in phrases(re.sub(_ANY_TOPIC, ",", clause)) for word in each.split()]


def shared_words(words: Sequence[str], operation: Operation) -> list[str]:
    """Those that its name, its description or its reply has too, in either language."""
    described = ", ".join([operation.name, operation.description, *operation.response])
    about = topics(fold(described.replace("_", " ")))
    terms = _terms(" ".join(about))

    def is_shared(word: str) -> bool:
        entries = lexicon.look_up(_terms(word)).values()
        meanings = {link for entry in entries for link, sure in entry.links().items() if sure > 0.3}
        return not terms.isdisjoint({*_terms(word), *" ".join(meanings).split()})

    return [word for word in words if is_shared(word)]


def _terms(text: str) -> set[str]:
    return {term for term in terms_of(text) if len(term) > 1}


class Present(IntEnum):
    """How surely a question asks for a present value."""

    NO = 0
    PROBABLY = 1  # what is the current maintenance window?
    SURELY = 2  # is payments healthy? check db-01
    MEASURED = 3  # what is the CPU usage now?


def presentness(question: str) -> Present:
    """By a word such as "now", or by one such as "status" where no rule or alarm is in question."""
    text = fold(question)
    asking = [each for each in clauses(question) if not re.search(f"{HOW_TO}|{ASKS_RULE}", each)]
    now = any(re.search(_NOW, clause) for clause in asking)
    by_the_book = re.search(f"{HOW_TO}|{_RULE}|{ALARM}", text)
    if not now and (by_the_book or not any(re.search(_VALUE, clause) for clause in asking)):
        return Present.NO
    if re.search(METRIC, text):
        return Present.MEASURED if now else Present.SURELY
    if re.search(_STATUS, text) or re.search(CODE, text):
        return Present.SURELY
    return Present.PROBABLY if now else Present.NO


def reads_for(question: str, operations: Sequence[Operation], *, strict: bool) -> list[Operation]:
    """Those that share most words with it first; then those that give a status.

    If `strict`, one is not taken only because it can be called: a status is no leave balance.
    """
    reads, text = [each for each in operations if not each.writes], fold(question)
    if len(reads) < 2:
        return reads
    about = topics(text)
    fits_any = not strict or len(about) <= 1 or has(f"{_STATUS}|{METRIC}|情况", text)
    shared = {each.name: len(shared_words(about, each)) for each in reads}
    reads = [each for each in reads if shared[each.name] or (each.asked_for and fits_any)]
    return sorted(reads, key=lambda each: (-shared[each.name], "status" not in each.name.lower()))


def timeless(question: str) -> str:
    """Without "now" or "current", which no document would say."""
    return " ".join(re.sub(_NOW, " ", question).split())


def alarms_in(question: str) -> list[str]:
    """All that is left of "what do I do about X", or the words that look like an alarm's name."""
    left = phrases(re.sub(f"{ALARM}|{_HANDLING}", ",", question))
    if len(left) != 1:
        named = rf"\b[A-Z]++[a-z0-9]++[A-Z]\w*|\b[A-Z]+_[A-Z_0-9]+|{DOTTED}(?= ?{ALARM})"
        chinese = [each + "告警" for each in left if f"{each}告警" in question]
        left = re.findall(named, question, re.ASCII) + chinese
    return left
