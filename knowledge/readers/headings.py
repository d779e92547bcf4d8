"""Finds the headings that writers make by hand: numbered, bold, or asked as a question."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from knowledge.passage import Place
from knowledge.readers.blocks import INDENT, MARK, Heading, Prose, Text
from knowledge.sentences import NUMERALS, is_finished

LONGEST = 90  # bytes
BY_HAND = 20  # these nest under every heading that a format marks itself

_COUNT = rf"第[{NUMERALS}\d]{{1,8}}"
# From the outermost to the innermost.
_NUMBERINGS = {
    "part": rf"{_COUNT}(?:[编編篇]|部分)|(?:Part|PART) [\dIVX]+\b",
    "chapter": rf"{_COUNT}章|(?:Chapter|CHAPTER) [\dIVX]+\b",
    "section": rf"{_COUNT}[节節]|(?:Section|SECTION) [\dIVX]+(?:\.\d+)*\b",
    "article": rf"{_COUNT}[条條](?:之[{NUMERALS}]+)?|(?:Article|ARTICLE) [\dIVX]+(?:\.\d+)*\b",
    "numeral": rf"[{NUMERALS}]{{1,3}}[、．.]",
    "bracketed": rf"[(（][{NUMERALS}]{{1,3}}[)）]",
    "digit": r"\d{1,2}[.、．](?!\d)",
    "bold": r"(?!)",  # no number at all
    "two_digits": r"\d{1,2}\.\d{1,2}\.? (?=[^a-z\d])",
    "three_digits": r"\d{1,2}\.\d{1,2}\.\d{1,2}\.? ",
    "question": r"(?:Q|问|問|问题|問題|Question) ?\d{0,3}[:：]",
}
_NUMBERING = re.compile("|".join(f"(?P<{kind}>{it})" for kind, it in _NUMBERINGS.items()))
_LEVELS = {kind: BY_HAND + depth for depth, kind in enumerate(_NUMBERINGS, 1)}
_DIVISIONS = ("part", "chapter", "section", "article")


def with_headings(blocks: Iterable[Prose]) -> Iterator[Prose]:
    before: Prose | None = None
    held: Text | None = None  # a possible heading, until what follows it is known
    heads = set[int]()  # the levels that have had a heading
    outdent = False  # whether the item that these are nested in became a heading
    for block in chain(blocks, [None]):
        if held:
            for judged in _judge(held, before, block, heads):
                judged = judged._replace(recognised=held.recognised)
                if isinstance(judged, Heading):
                    heads.add(judged.level)
                yield judged
                outdent = isinstance(judged, Heading)
            before, held = held, None
        if outdent and isinstance(block, Text) and block.text.startswith(INDENT):
            block = block._replace(text=block.text.removeprefix(INDENT), literal=True)
        else:
            outdent = False
        if isinstance(block, Text) and _kind(block):
            held = block
        elif block:
            yield block
            before = block


def is_title(text: str) -> bool:
    """Whether it reads as a name rather than as a statement."""
    plain = not re.search(r"[，；;。\n\t]|[:：].", text) and not is_finished(text)
    return plain and len(text.encode()) <= LONGEST


def is_numbered(text: str) -> bool:
    return bool(_NUMBERING.match(text))


def titled(level: int, text: str, place: Place) -> Iterator[Heading | Text]:
    """A heading. It cannot be quoted, so with a figure, a gloss or a colon it is text too."""
    yield Heading(level, text, place)
    number = _NUMBERING.match(text) or re.match(r"\d{1,2} +(?=[A-Z])", text)
    name = re.sub(r"(?<!\d)20\d\d(?![\d元])", "", text[number.end() if number else 0 :])
    if re.search(r"[\d(（]|[:：]$", name):
        yield Text(text, place, literal=True)


def _kind(block: Prose | None) -> str:
    if not isinstance(block, Text) or block.literal or block.text == MARK:
        return ""
    if number := _NUMBERING.match(block.text):
        return str(number.lastgroup)
    return "bold" if block.bold else "question" if _asks(block.text) else ""


def _asks(text: str) -> bool:
    short = text.endswith(("?", "？")) and len(text) < 150
    return short and not re.search(r"^[-*•]|[。！!]|[a-z]{3}\. ", text)


def _judge(
    block: Text, before: Prose | None, after: Prose | None, heads: set[int]
) -> Iterator[Heading | Text]:
    text, place, kind = block.text, block.place, _kind(block)
    level = _LEVELS[kind]
    number = _NUMBERING.match(text)
    name = text[number.end() :] if number else text
    # Once 一、 was a heading, 二、 ends it. Digits also number the lists under such a heading.
    sibling = kind in ("numeral", "bracketed") and level in heads
    introduced = (
        isinstance(before, Text) and before.text.endswith((":", "：")) and kind != "numeral"
    )
    listed = after is None or introduced or kind in (_kind(before), _kind(after))
    stands_out = block.bold or sibling or not listed
    if kind == "bold" and before is None and _kind(after):
        level = BY_HAND  # the document's title
    if kind == "question" or (stands_out and _asks(text)):
        # Some write the answer on the question's own line.
        answered = re.search(r"[?？\s](?:A|答|答案|Answer)[:：]", text)
        yield Heading(level, text[: answered.start() + 1] if answered else text, place)
        if answered:
            yield block
    elif is_title(name.lstrip(":：.、 ")) and (stands_out or kind in _DIVISIONS):
        yield from titled(level, text, place)
    else:
        if number and kind in _DIVISIONS and re.match(r"[\s【：:.、](?![a-z])", name):
            yield Heading(level, number[0], place)
        elif sibling or (kind.endswith("_digits") and level in heads):
            yield Heading(level, "", place)
            if not sibling:  # 3.2 has ended 3.1, and 3.3 has nothing to end
                heads.remove(level)
        yield block
