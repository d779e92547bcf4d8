"""The few shapes in which a document gives a value to its owner. No other wording is read.

a row        model: fan-1 | device_code: A1
a line       device_code: A1, under the heading fan-1
a sentence   The device code of fan-1 is A1.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from knowledge import sentences
from knowledge.names import is_same
from knowledge.normalising import fold, squashed
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote

VALUE = r"[A-Za-z0-9]+(?:[-_.:/@+]+[A-Za-z0-9]+)*"
QUOTE = "[\"'`“”「」]?"

# How guides in Chinese write the words of a parameter's name.
_IN_CHINESE = {
    **{"code": "编码|代码|编号", "id": "编号|标识", "number": "编号|号码", "serial": "序列号?"},
    **{"name": "名称?", "tag": "标签|位号", "device": "设备", "asset": "资产", "host": "主机"},
    **{"sensor": "传感器", "service": "服务", "node": "节点", "site": "站点", "order": "订单"},
    **{"summary": "摘要|标题|内容"},
}
# Words that name nothing. A caption or a heading may have them beside the owner, and no others.
GENERIC = (
    r"(?:\b(?:the|api|status|query|lookup|request|parameters?|settings?|values?|details|guide"
    r"|manual|identification|identifiers|configuration|info|information)\b|状态|查询|接口|调用|参数|配置|基本|信息|详情|使用"
    r"|操作|说明|指南|手册|内容|取?值|[^\w()])"
)
_NAMES_IT = r"(?:device|host|service)?[ _]?name|model|device|(?:设备|服务)?(?:名称|型号)|设备"
_NUMBERS_ROWS = r"#|no\.?|序号"
_POINTS_BACK = r"^(?:its?|this|that|these|those|they|each|which|whose)\b|[它其该本此这那]"
_NO_VALUE = (
    r"n/?a|none|null|nil|tb[adc]|todo|unknown|unassigned|pending|missing|required|x{3,}|\W*"
    r"|暂?无|[待未]\w*"
)
_FIELD = r"(?P<name>[^:=]{1,40}?) ?[:=] ?(?P<value>\S.*)"

_OWNER = r"(?:the )?(?P<owner>[^,;:]{1,80}?)"
_IS = r"(?: is | ?[:=是为] ?)"
_SENTENCES = (
    r"(?:the )?{label} (?:of|for) {owner}{is_}{value}",
    r"{owner} (?:has|uses) (?:the )?{label}(?:{is_}| ){value}",
    r"{owner}(?:'s | ?(?:对应)?的 ?){label}{is_}{value}",
    # Without a digit, it may be "Avoid:".
    r"(?=[^:]*[0-9]){owner}(?::| [-–—]) ?{label}(?:{is_}| ){value}",
)
_BETWEEN_CLAUSES = r"[,;] ?(?:and |while )?| and "


class Statement(NamedTuple):
    owner: str
    value: str
    quote: Quote
    by_heading: bool = False


def label(parameter: str) -> str:
    """A pattern for a parameter's name, to be used without regard to case."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", parameter) or [re.escape(parameter)]
    return "[-_ ]?".join(f"(?:{word}|{_IN_CHINESE.get(word.lower(), word)})" for word in words)


def is_value(text: str) -> bool:
    return not _is(_NO_VALUE, text)


@lru_cache(maxsize=512)
def statements(parameter: str, passage: Passage) -> tuple[Statement, ...]:
    name = rf"{label(parameter)}(?: ?\(?{label(parameter)}\)?)?"  # 设备编码（device_code）
    if not re.search(name, fold(passage.text), re.IGNORECASE):
        return ()
    found = (*_rows(name, passage), *_lines(name, passage), *_sentences(name, passage))
    return tuple(each for each in found if squashed(each.owner) and is_value(each.value))


def _rows(name: str, passage: Passage) -> Iterator[Statement]:
    first_column = None
    for span in sentences.lines(passage.text):
        quote = Quote(passage, *span)
        if not sentences.is_row(passage.text, *span):
            first_column = None
            continue
        parts = (cell.partition(": ") for cell in quote.text.split(sentences.CELL_SEPARATOR))
        cells = [(fold(column), text) for column, _, text in parts]
        cells = [cell for cell in cells if not _is(_NUMBERS_ROWS, cell[0])] or cells
        first_column = first_column or cells[0][0]  # an empty cell is left out of its row
        is_on_its_side = _is(name, fold(cells[0][1]) or cells[0][0])
        if is_on_its_side:  # each column is an owner's
            for column, value in cells[1:]:
                generic = bool(_is(f"{GENERIC}+", column))
                yield Statement(_subject(passage) if generic else column, value, quote, generic)
        others = [cell for cell in cells if not _is(name, cell[0])]
        owners = [text for column, text in others if _is(_NAMES_IT, column)]
        if others and (
            others[0][0] == first_column or (len(others) == 1 and _is(name, first_column))
        ):
            owners.append(others[0][1])
        for column, value in cells:
            if _is(name, column):
                yield from (Statement(owner, value, quote) for owner in dict.fromkeys(owners))


def _lines(name: str, passage: Passage) -> Iterator[Statement]:
    """A line is its heading's, unless a lead-in, an item or a name above it may claim it."""
    owner, is_headings = _subject(passage), True
    shape = (
        rf"(?:{GENERIC}+:\s?)?{QUOTE}{name} ?[:=] ?{QUOTE}(?P<value>[^\s\"'`”」,;]+?){QUOTE}[.。]?"
    )
    for quote in fields_apart(passage):
        text = unmarked(quote.text)
        if found := _is(shape, text):
            if is_headings:
                yield Statement(owner, found["value"], quote, by_heading=True)
        elif field := _is(_FIELD, text):
            kind = re.split(r"[-_ 0-9]", owner)[0] or owner  # Sensor: sensor-b2, under sensor-a1
            names = _is(
                f"{re.escape(kind)}|(?:device[ _])?name|device|(?:设备)?名称?|设备", field["name"]
            )
            is_headings = is_same(field["value"], owner) if names else is_headings
        elif not _is(rf"{GENERIC}+|```\w*", text):
            is_headings = sentences.is_finished(text) and not sentences.marker_end(quote.text)


def _sentences(name: str, passage: Passage) -> Iterator[Statement]:
    """The owner must be named: "it" will not do, nor "the fan" under the heading fan-2."""
    value = rf"{QUOTE}(?P<value>{VALUE}){QUOTE}"
    shapes = [shape.format(label=name, owner=_OWNER, is_=_IS, value=value) for shape in _SENTENCES]
    for span in sentences.spans(passage.text):
        quote = Quote(passage, *span)
        if not re.search(name, text := unmarked(quote.text), re.IGNORECASE):
            continue
        clauses = re.split(_BETWEEN_CLAUSES, re.sub("[.。;]$", "", text))
        read = [found for part in clauses for shape in shapes if (found := _is(shape, part))]
        if len(read) == len(clauses):  # or the rest of the sentence may take it back
            for found in read:
                owner = found["owner"]
                is_kind = re.match(rf"(?i){re.escape(owner)}[-_ ]?[a-z]?[0-9]", _subject(passage))
                if not is_kind and not re.search(_POINTS_BACK, owner, re.IGNORECASE):
                    yield Statement(owner, found["value"], quote)


def _subject(passage: Passage) -> str:
    """The innermost heading that names something."""
    for heading in fold(passage.heading).split(HEADING_SEPARATOR)[::-1]:
        around = rf"(?i)^(?:[\d.一二三四五六七八九十]+[.、] ?(?!\d)|{GENERIC})+|{GENERIC}+$"
        if name := re.sub(around, "", heading):
            return name
    return ""


def fields_apart(passage: Passage) -> Iterator[Quote]:
    """Each line as its writer meant it. Fields, one below another, only look like a wrapped one."""
    for start, end in sentences.lines(passage.text):
        parts = [*re.compile(r"\S[^\n]*").finditer(passage.text, start, end)]
        apart = parts[0][0].startswith("```") or all(_is(_FIELD, fold(part[0])) for part in parts)
        spans = [part.span() for part in parts] if apart else [(start, end)]
        yield from (Quote(passage, *span) for span in spans)


def unmarked(text: str) -> str:
    return " ".join(fold(text[sentences.marker_end(text) :]).split())


def _is(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE)
