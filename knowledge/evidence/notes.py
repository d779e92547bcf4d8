"""What a page says of itself: it is withdrawn, a draft, only for some, or in force from a day."""

import re
from datetime import date
from functools import lru_cache

from knowledge.evidence.periods import periods_in
from knowledge.evidence.sections import sentence_spans
from knowledge.index.reader import REMEMBERED, Reader
from knowledge.index.tags import place_tags
from knowledge.normalising import normalise
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote
from knowledge.sentences import Span

OPENING = 2  # passages; a note that stands further down speaks only for its own section
SCOPE = 4  # unless it is within this many, under a heading such as "Scope"
MAX_NOTES = 2
MAX_SEARCHED = 6  # passages that may give the effective date
NEAR = 20  # characters from "effective" to its date

_PAGE = (
    r"\b(?:this|these|the following) (?:\w+ ){0,2}?(?:polic|page|doc|guid|procedure|process"
    r"|handbook|manual|runbook|article|version|edition|standard|rule|content|information|notice"
    r"|benefit|program|scheme|offer|feature)"
    r"|[本此该][^,。]{0,6}?(?:政策|制度|办法|规定|通知|文档|文件|手册|页|文|指南|流程|条例|细则|标准|方案|版|福利|功能)"
)
_STATES = (  # noqa: SIM905
    "withdrawn|draft|deprecated|superseded|obsolete|archived|retired|outdated|out of date|repealed"
    "|rescinded|revoked|suspended|expired|no longer|not yet|replaced by|do not use"
    "|废止|作废|失效|过期|过时|停用|弃用|废弃|归档|撤销|撤回|草案|草稿|征求意见稿|未生效|未实施|未施行"
    "|不再适用|不再维护|不再执行|不再使用|不再更新|暂停执行|停止执行|停止施行"
).split("|")
_STATE = "|".join(rf"\b{state}\b" if state.isascii() else state for state in _STATES)
_STATE += "|已被.{0,20}(?:取代|替代)"
_REACH = (
    r"\breserved for\b|\b(?:part of|available (?:on|with|in)|requires?) [^.]{1,40} plans?\b"
    r"|需要付费|\bonly (?:appl|for\b|valid|covers)"
    r"|\b(?:appl\w+|is|are|valid|intended|available) (?:only|solely)\b"
    r"|\b(?:for|to) [^.]{1,40} only\b|n[o']t apply|[仅只](?:适用|限|供|对|针对)|不适用"
)
# Every note holds one of these, which spares most pages the pattern.
_CUES = [*_STATES, "only", "solely", "reserved", "plan", "t apply"]
_CUES += ["付费", "已被", "仅", "只", "不适用"]
_SCOPE = r"(?i)(?:scope|applicability|status|[适適]用(?:范围|範圍|对象|對象))\W*$"
_IN_FORCE = "施行|生效|实施|执行"
_LABEL = r"(?:\W|note|warning|caution|important|status|注意?|警告|提示|状态|重要|已|尚|暂)*"
# A sentence about the page itself, or a label such as "DRAFT" or "Status: superseded by ...".
_NOTE = (
    rf"(?:{_PAGE})[^;。]{{0,60}}?(?:{_STATE}|{_REACH})"
    rf"|^{_LABEL}(?:{_STATE})(?:\W*$|\s*[^\w\s]| (?:by|on|as of|since|in)\b)"
    rf"|^{_LABEL}(?:(?:applies )?only (?:applies )?(?:to|for) |[仅只](?:适用|限|供))"
)
# It is followed by its date, or in Chinese may stand around it.
_TAKES_EFFECT = (
    r"(?:^|\| )\W*(?:effective|valid from|in (?:force|effect) (?:from|since))"
    rf"|(?:{_IN_FORCE})(?:日期|时间)"
    rf"|(?:{_PAGE})[^;]{{0,40}}?(?:effect|in(?:to)? force|applies from)"
    rf"|(?:^|{_PAGE})[自于从](?=.{{4,16}}(?:{_IN_FORCE}))"
)
_EFFECTIVE_TERMS = dict.fromkeys(["effect", "forc", "valid", *_IN_FORCE.split("|")], 1)


def governing_notes(reader: Reader, source: str) -> list[Quote]:
    """Those at the opening of a document."""
    first = reader.document(source, 0, SCOPE)
    opening = [p for p in first if p.position < OPENING or re.search(_SCOPE, p.heading)]
    return [Quote(each, *span) for each in opening for span in _notes_in(each.text)][:MAX_NOTES]


def state_in_name(passage: Passage) -> str:
    """As in 通讯补贴(已废止).md, drafts/leave.md or the title "Relocation - DRAFT"."""
    title = passage.heading.partition(HEADING_SEPARATOR)[0]
    normal = normalise(f"{passage.source.rpartition('.')[0]}\n{title}")
    if not any(cue in normal for cue in (*_STATES, "archive")):
        return ""
    state = rf"已?(?:{_STATE}|\bdrafts\b|\barchive\b)"
    marked = rf"(?m)(?<=[(\[【]){state}(?=[)\]】])|(?<![^/]){state}(?=/)|(?:(?<=-)|(?<=- )){state}$"
    match = re.search(marked, normal.replace("_", "-"))
    return match[0] if match else ""


def effective_date(reader: Reader, source: str) -> date | None:
    """From its settings, or else the latest that its text gives, wherever that stands."""
    passages = reader.document(source, 0, OPENING)
    if passages and passages[0].effective:
        return date.fromisoformat(passages[0].effective)
    hits = reader.search(_EFFECTIVE_TERMS, MAX_SEARCHED, place_tags(source))
    passages += [passage for passage, _ in hits if passage.source == source]
    return max((day for passage in passages for day in _starts_in(passage.text)), default=None)


@lru_cache(maxsize=REMEMBERED)
def _notes_in(text: str) -> list[Span]:
    whole = " ".join(normalise(text).split())
    if not any(map(whole.__contains__, _CUES)):
        return []
    return [span for span, normal in _normal_sentences(text) if re.search(_NOTE, normal)]


@lru_cache(maxsize=256)
def _starts_in(text: str) -> list[date]:
    days = []
    for _, normal in _normal_sentences(text):
        if lead := re.search(_TAKES_EFFECT, normal):
            dated = (p for p in periods_in(normal[lead.end() :], None) if p.start < NEAR)
            days += [period.first for period in dated][:1]
    return days


def _normal_sentences(text: str) -> list[tuple[Span, str]]:
    return [(s, normalise(" ".join(text[slice(*s)].split()))) for s in sentence_spans(text)]
