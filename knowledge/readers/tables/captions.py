"""Gives a table its caption and unit, so that each of its rows has them wherever it is cut."""

import re
from collections.abc import Iterable, Iterator

from knowledge.line_breaks import one_line
from knowledge.readers.blocks import Block, Heading, Table, Text
from knowledge.sentences import is_finished

LONGEST = 250  # characters; a longer note must open with the unit
REACH = 4  # paragraphs above a table

_CAPTION = re.compile(
    r"(?i)(?:(?:appendix |annex )?(?:table|tableau|tabelle|tabla|exhibit|schedule)|[附续續]?表)"
    r"(?::| No\.)? ?[A-Z]{0,2}[-.–]?[\dIVX一二三四五六七八九十]+(?:[-.–]\d+)*+(?-i:[a-zA-Z]\b)?"
    r"(?! (?-i:[a-z]{2})|[,)，、）]|[所中列显给的为是])"
)
_SCALE = r"(?:(?:thousand|[mb]illion|lakh|crore|tonne|ton|percentage|['’]?000)s?|per ?cent)"
_MONEY = r"(?:[$€£¥]|US\$|USD|EUR|GBP|RMB|CNY|HKD|Rs\.?|(?:\w+ )?dollars|euros?|pounds|yuan)"
_UNIT = re.compile(
    r"(?i)(?:[金额額币幣]{0,2}[单單]位|[币幣][种種]) ?(?:[:：]|均?[为為是])\s*(?:人民[币幣])?"
    r"[%％a-z十百千万萬亿億美港欧歐日公平立方]{0,4}"
    r"(?:[%％a-z元吨噸人个個件台户戶克斤米里亩畝顷次天时時度升股币幣家])"
    r"(?![^币幣审\0-\u4dff\ua000-\uffff]\w)"
    r"|以(?:人民[币幣])?[十百千万萬亿億美港]*元(?:[为為][单單]位|列示|[计計])"
    r"|^[(（](?:人民[币幣])?[十百千万萬亿億美港]*元[)）]$"
    rf"|(?:^|[(\[]|\b(?:amounts?|figures|numbers|values|prices|data|dollars)\b[^.\d]{{0,25}})"
    rf"(?:in )(?:{_MONEY} ?)?(?:{_SCALE}|{_MONEY})(?!\w)"
    rf"|(?:^|[(\[])(?:{_MONEY} ?(?:in )?|\W )?(?:{_SCALE}|(?<=[$€£¥])(?:m|bn))"
    rf"(?: of)?(?: {_MONEY})?(?:[)\],;]|$)"
    r"|\b(?:units?|currency) ?: ?\S"
)


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def is_unit(text: str) -> bool:
    """Whether it says what a table's figures are counted in."""
    return bool(_UNIT.search(text) if len(text) < LONGEST else _UNIT.match(text))


def _short(caption: str) -> str:
    return caption if len(caption) <= 180 else f"{caption[:120]}… {caption[-58:]}"


def captioned(blocks: Iterable[Block]) -> Iterator[Block]:
    above: list[Text] = []
    for block in blocks:
        if isinstance(block, Text):
            above = [*above[1 - REACH :], block]
        elif isinstance(block, Heading):
            above = []
        elif isinstance(block, Table):
            block, above = _with_caption(block, above) if block.rows else block, []
        yield block


def _with_caption(table: Table, above: list[Text]) -> Table:
    page = table.rows[0].place.page
    texts = [one_line(it.text) for it in above if it.place.page == page and len(it.text) < 999]
    start = max((at for at, text in enumerate(texts) if is_caption(text)), default=None)
    caption = table.caption or ("" if start is None else _short(texts[start]))
    units = [_short(text) for text in texts[start:] if is_unit(text) and text not in caption]
    if start is not None and not units:  # whatever stands between them is about the table
        units = [it for it in texts[start + 1 :] if len(it) < 100 and not is_finished(it)]
    return table._replace(caption=caption, unit=table.unit or "".join(units[-1:]))
