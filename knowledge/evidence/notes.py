"""Notes that govern a whole page: it is withdrawn, or a draft, or applies only to some."""

import re

from knowledge.evidence.sections import sentences_of
from knowledge.index.reader import Reader
from knowledge.normalising import normalise
from knowledge.passage import Passage, Quote

OPENING = 2  # passages; a note that stands further down speaks only for its own section
MAX_NOTES = 2

_PAGE = (
    r"\b(?:this|these|the following) (?:\w+ ){0,2}?(?:polic|page|doc|guid|procedure|process"
    r"|handbook|manual|runbook|article|version|edition|standard|rule|content|information|notice)"
    r"|[本此该][^,。]{0,6}?(?:政策|制度|办法|规定|通知|文档|文件|手册|页|文|指南|流程|条例|细则|标准|方案|版)"
)
_STATE = (
    r"\b(?:withdrawn|draft|deprecated|superseded|obsolete|archived|retired|outdated|out of date"
    r"|repealed|rescinded|revoked|suspended|expired|no longer|not yet|replaced by|do not use)\b"
    r"|废止|作废|失效|过期|过时|停用|弃用|废弃|归档|撤销|撤回|草案|草稿|征求意见稿|[尚暂]未(?:生效|实施|施行)"
    r"|不再(?:适用|维护|执行|使用|更新)|[暂停]停?止?(?:执行|施行)|已被.{0,20}(?:取代|替代)"
)
_REACH = (
    r"\bonly (?:appl|for\b|valid|covers)|\b(?:appl\w+|is|are|valid|intended) (?:only|solely)\b"
    r"|\b(?:for|to) [^.]{1,40} only\b|n[o']t apply|[仅只](?:适用|限|供|对|针对)|不适用"
)
_LABEL = r"(?:\W|note|warning|caution|important|status|注意?|警告|提示|状态|重要|已)*"
# A sentence about the page itself, or a label such as "DRAFT" or "Status: superseded by ...".
_NOTE = (
    rf"(?:{_PAGE})[^;。]{{0,60}}?(?:{_STATE}|{_REACH})"
    rf"|^{_LABEL}(?:{_STATE})(?:\W*$|\s*[^\w\s]| (?:by|on|as of|since|in)\b)"
    rf"|^{_LABEL}(?:(?:applies )?only (?:applies )?(?:to|for) |[仅只](?:适用|限|供))"
)


def governing_notes(reader: Reader, passage: Passage) -> list[Quote]:
    """Those at the opening of a passage's document."""
    notes = []
    for opening in reader.document(passage.source, 0, OPENING):
        for sentence in sentences_of(opening):
            normal = normalise(" ".join(sentence.text.split()))
            if re.search(_NOTE, normal):
                notes.append(sentence)
    return notes[:MAX_NOTES]
