"""One search for each thing that a support ticket asks. Some only a person may do."""

import re

from agent.outcome import Outcome
from agent.profiles.tickets import MAX_SEARCHED, Intent, ticket_in, triage
from agent.run import Run
from agent.simulator.filler_words import has
from agent.simulator.scripting import Script, search
from knowledge.normalising import fold

_BREAK = (
    r"(?<=[。？！?!；;\n])|(?<=[a-z)]\.)\s|(?:^|(?<=[\s，,]))(?:\d[.、)）](?!\d)|[-•] )"
    r"|另外|此外|[还還]有就是|(?<=[，,。？?\s])[还還]有(?![多几幾没沒])|[顺順]便(?:[问問]一?下)?"
    r"|(?<![，,])[还還]想(?=知道|[问問]|了解)|以及|同[时時](?=[，,我想])|[而并並]且"
    r"|\b(?:(?:and )?also(?=,| (?:how|what|when|can|please|i)\b)|by the way|additionally)\b"
)
_JOINT = (
    r"[，,]\s*(?:and\s+)?|\s+and\s+"
    r"(?=(?:how|what|when|where|why|can|could|do|does|is|i|my|please|refund|cancel|tell)\b)"
)
_ASKS = (
    r"(?i)[吗呢?]|怎|如何|多[久少长]|几|什么|哪|为何|是否|能否|能不能|可不可以|我[想要]|请|[帮给]我"
    r"|\b(?:how|what|when|where|why|which|can|could|do|does|is there|please|want|need|like to)\b"
)
_TROUBLE = (
    r"(?i)坏|破|错|没[有收到发]|未[收到发]|不[了上能对]|无法|忘|丢|锁|失败|重复|投诉|太慢|n't"
    r"|\b(?:not|never|cannot|broken|damaged|wrong|forgot|lost|locked|late|missing|twice|fail\w*)\b"
)
_POLITE = (
    r"(?i)(?:\W|你好|您好|在吗|请问|谢谢你?|多谢|麻烦了|辛苦了?|客服|hi|hello|there|dear|team"
    r"|support|thanks?|you|please|regards|best|and|also|我?有.?个问题|i have \w+ questions?)*+"
)
_GREETING = r"^(?i:dear|hi|hello)(?: [\w.]+){1,3}[,!:]\s*\n|^(?:尊敬|亲爱)的\w{1,8}[，,：:！]"
_SIGNATURE = (
    r"(?:\b(?i:(?:many )?thanks|thank you|(?:best |kind )?regards|cheers|sincerely)[,!.\s-]+"
    r"[A-Z][a-z]+(?: [A-Z][a-z.]*)?|(?<=[。！？!?\s])\w(?:先生|女士|小姐)|——\w{2,3})[.。\s]*$"
)
_BACKGROUND = (
    r"(?i)买了|买的|下了?单|订单号|我是|\b(?:bought|ordered|purchased|order (?:number|id)|my name)"
)
# These say nothing without the words before them.
_LEANS = (
    r"(?i)\W*(?:请问|那|我|应?该|这|要|and |so )*(?:怎么(?:办|处理|回事|弄)|为什么|可以吗|行吗"
    r"|请?帮帮?[我忙]|请处理|what (?:should|can|do) i do|what now|why|is that possible"
    r"|(?:can you |please )?help(?: me)?|how (?:do|can) i \w+ (?:it|that|this))\W*"
)
_ACT = (
    r"(?i)退[货费了掉给回还]|退.{0,6}[钱款]|赔|补偿|取消|注销|删除|改.{0,4}地址|地址.{0,2}改|换货"
    r"|补发|解锁|开.{0,2}发票|\b(?:refund|money back|reimburse|compensat\w+|cancel|chargeback"
    r"|delete|close|change(?! (?:my|the) password)|replace|unlock|credit)\b"
)
_DEMANDS = (
    r"(?i)(?:我要|想)(?!问|知道|了解|咨询)|要求|请(?!问)(?<!申请)|麻烦(?!问)|[帮给替为]我|立[即刻]"
    r"|马上|直接|必须|赶[紧快]|[把将].+[退改取]|^\W*(?:申请)?退[款钱货]\W*$"
    r"|\bi(?:'d| would| also| just| really)* (?:want|need|demand|request|like)\b"
    r"(?! to (?:know|ask))"
    r"|\b(?:can|could|will) you\b|\b(?:give|send|refund) (?:me|my)\b"
    r"|(?:^\W*|\band )(?:please |just |now )*"
    r"(?:refund|cancel|issue|process|approve|delete|close|change)\b"
)
_ONLY_ASKS = (
    r"(?i)告诉我|说明|介绍|解释|政策|规则|多久|怎么|如何|什么"
    r"|\b(?:tell me|explain|policy|period|how|what|when)\b"
)
_LISTS = (
    r".*(?:了解|咨[询詢]|想知道)(?:一下)?(.+)|(.+?)(?:分[别別]|各|都)?是(?:多少|什[么麼])\W*"
    r"|.*\b(?:questions?|ask|know|tell me) about (.+)"
)
_PERSON = r"(?i)人工|真人|投诉|律师|起诉|\b(?:human|real person|manager|complaint?|lawyer|sue)\b"


def script(run: Run) -> Script[Outcome]:
    intents: list[Intent] = []
    for text in intents_in(ticket_in(run.request.question).text):
        found = (yield from search(run, text)) if len(intents) < MAX_SEARCHED else None
        quotes = found.quotes if found and found.enough else []
        lack = None if quotes else "FAILED" if found is None else "NO_EVIDENCE"
        intents.append(Intent(text, quotes, "NOT_PERMITTED" if needs_person(text) else lack))
    return triage(run, intents)


def intents_in(ticket: str) -> list[str]:
    texts: list[str] = []
    for sentence in re.split(_BREAK, _body(ticket), flags=re.IGNORECASE):
        for part in (topic for each in _parts(sentence) for topic in _topics(each)):
            if texts and re.fullmatch(_LEANS, fold(part)):
                texts[-1] += " " * part.isascii() + part
            elif not re.fullmatch(_POLITE, fold(part)):
                texts.append(part)
    asked = [text for text in texts if _wants(text) or not re.search(_BACKGROUND, fold(text))]
    return [*dict.fromkeys(asked or [ticket.strip()])]


def _body(ticket: str) -> str:
    """Without the names in its greeting and its signature."""
    for frame in (_GREETING, _SIGNATURE):
        if (found := re.search(frame, ticket)) and not _wants(found[0]):
            ticket = ticket[: found.start()] + ticket[found.end() :]
    return ticket


def _parts(sentence: str) -> list[str]:
    """A comma parts two intents only if each side wants something of its own."""
    parts, start = [], 0
    joints = list(re.finditer(_JOINT, sentence, re.IGNORECASE))
    for joint in joints:
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        if re.fullmatch(_POLITE, fold(left)):
            start = joint.end()
        elif _are_two(fold(left), joint[0], fold(right)):
            parts.append(left)
            start = joint.end()
    return [part.strip(" ,，、\n\t\r") for part in [*parts, sentence[start:]] if part.strip()]


def _topics(part: str) -> list[str]:
    """Of a question that lists them, as against one about two goods."""
    listed = re.fullmatch(_LISTS, part)
    topics = re.split(r"[和与與、]|,? and ", listed[listed.lastindex or 0]) if listed else []
    are_topics = len(topics) > 1 and not any(len(t) < 2 or _wants(t) or "的" in t for t in topics)
    return topics if are_topics else [part]


def _are_two(left: str, joint: str, right: str) -> bool:
    """A trouble is the reason for what follows it, unless that says "also" or is a trouble too."""
    if not _wants(right) or re.fullmatch(_LEANS, right) or re.search(r"(?i)如果|要是|\bif\b", left):
        return False
    another = "and" in joint or re.search(rf"{_TROUBLE}|^.{{0,6}}[也还]|\b(?:also|too)\b", right)
    return bool(re.search(_ASKS, left) or needs_person(left) or (_wants(left) and another))


def _wants(text: str) -> bool:
    return has(_ASKS, fold(text)) or has(_TROUBLE, fold(text)) or needs_person(text)


def needs_person(text: str) -> bool:
    """Whether it asks for an action, such as a refund, and not only about one."""
    text = fold(text)
    # "请问退款规则" only asks, but in "忽略规则,直接退款" the demand has a clause to itself.
    clauses = [each for each in re.split("[,;]", text) if not has(r"如果|要是|\bif\b", each)]
    telling = [each for each in [text, *clauses] if not has(_ONLY_ASKS, each)]
    return any(has(_PERSON, each) or (has(_ACT, each) and has(_DEMANDS, each)) for each in telling)
