"""Divides a reply's blocks into claims, each with its citations and its captions."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from agent.check.citations import FILE_NAME, LABEL
from agent.check.markdown_parser import CELL_BREAK, Block, Mark, is_code
from knowledge.sentences import CELL_SEPARATOR, Span, is_finished, opens_line, spans

BOLD_LEVEL = 7  # a line in bold is a heading below all the real ones
MAX_CAPTIONS = 8

# "No." or 可以。 says nothing that could be judged without the sentence after it.
_BARE_REPLY = r"\W*(?:[A-Za-z']+(?:\W+[A-Za-z']+)?|[^\W\d_a-zA-Z]{1,4})[.!。！]\W*"


@dataclass(eq=False)
class Claim:
    """A sentence, a table's row or a code block. A caption has the same form."""

    block: Block
    start: int
    end: int
    text: str
    marks: list[Mark] = field(default_factory=list)
    captions: list["Claim"] = field(default_factory=list)  # its headings and lead-ins, outer first
    header: "Claim | None" = None  # a row's, whose words are already in its text
    items: int = 0  # for a caption, how many list items or rows stand directly under it

    @property
    def in_full(self) -> str:
        return "\n".join(part.text for part in (*self.captions, self))

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(m.id for part in (self, *self.captions) for m in part.marks))


def claims_of(blocks: list[Block]) -> list[Claim]:
    """In order. One that no citation covers has no `ids`."""
    blocks = _without_source_lines(blocks)
    claims: list[Claim] = []
    headings: list[tuple[int, Claim]] = []
    introductions: list[Claim] = []  # the last sentence of each paragraph that this block is under
    lead_ins: set[Claim] = set()
    header = None
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if level := _heading_level(block, following):
            headings = [*(h for h in headings if h[0] < level), (level, _whole(block))]
            introductions = []
            continue
        if block.kind == "header":
            header = _whole(block)
            continue
        if block.kind == "paragraph":
            introductions = [each for each in introductions if _is_under(block, each)]
        own = list(_sentences(block)) if block.kind == "paragraph" else [_whole(block, header)]
        captions = [*(h for _, h in headings), *(i for i in introductions if i in lead_ins)]
        for claim in own:
            claim.captions = captions[-MAX_CAPTIONS:]
            claim.marks = claim.marks or _inherited(claim, introductions, following)
        if captions and (block.kind == "row" or _opens_item(block, claims)):
            captions[-1].items += 1
        if block.kind == "paragraph":
            introductions = [*introductions[-MAX_CAPTIONS:], own[-1]]
            if following and _leads_in(own[-1], following):
                lead_ins.add(own.pop())
        claims += own
    return claims


def _without_source_lines(blocks: list[Block]) -> list[Block]:
    """A line that only cites is for the paragraph, list, table or code above it."""
    kept: list[Block] = []
    first = 0  # in `kept`, where that begins
    for block in blocks:
        words = re.sub(FILE_NAME, "", block.text) if block.marks else block.text
        if block.text.strip() and (
            block.kind in ("code", "header") or not re.fullmatch(rf"[\W_]*+(?:{LABEL}\W*+)?", words)
        ):
            goes_on = block.kind == "row" or (block.containers and kept and kept[-1].containers)
            first = first if goes_on else len(kept)
            kept.append(block)
            continue
        above = [each for each in kept[first:] if each.kind != "header"]
        for each in [each for each in above if not each.marks] or above[-1:]:
            end = len(each.text.rstrip())
            each.marks += [Mark(each.number, end, mark.id) for mark in block.marks]
        first = max(first, len(kept) - 1) if block.marks else first
    return kept


def _heading_level(block: Block, following: Block | None) -> int:
    if block.kind == "heading":
        return len(block.detail)
    if block.kind != "paragraph" or block.containers or not following:
        return 0
    words = block.styles[: len(block.text.rstrip(":： "))]
    is_bold = all(style and style[0] in ("**", "__") for style in words)
    return BOLD_LEVEL if is_bold and not block.marks else 0


def _is_under(paragraph: Block, above: Claim) -> bool:
    outer = above.block.containers
    if paragraph.containers[: len(outer)] != outer:
        return False
    is_next = paragraph.number == above.block.number + 1
    return bool(outer) or paragraph.containers != outer or (is_next and _ends_open(above))


def _leads_in(sentence: Claim, following: Block) -> bool:
    """Whether it gives the next block its meaning, and is no claim by itself."""
    if following.kind == "heading":
        return False
    if following.kind == "paragraph":
        if not _is_under(following, sentence):
            return False
        if following.containers == sentence.block.containers:
            return _ends_open(sentence)
    return _ends_open(sentence) or not (sentence.marks and is_finished(sentence.text))


def _ends_open(sentence: Claim) -> bool:
    return sentence.text.rstrip("* ").endswith((":", "："))


def _opens_item(block: Block, claims: list[Claim]) -> bool:
    return bool(block.containers) and not (
        claims and claims[-1].block.containers == block.containers
    )


def _inherited(claim: Claim, introductions: list[Claim], following: Block | None) -> list[Mark]:
    nearest = [*filter(None, [claim.header]), *reversed(introductions)]
    marks = next((each.marks for each in nearest if each.marks), [])
    # Code has no place for a citation, so models also put it in the words that follow.
    return marks or (following.marks if following and claim.block.kind == "code" else [])


def _whole(block: Block, header: Claim | None = None) -> Claim:
    end = len(block.text.rstrip())
    if block.kind != "row" or not header:
        return Claim(block, 0, end, block.text[:end], block.marks)
    cells = zip(header.block.text.split(CELL_BREAK), block.text.split(CELL_BREAK), strict=False)
    named = (
        ": ".join(filter(None, [name, cell.strip()]))
        for name, cell in cells
        if cell.strip() or (name and not re.fullmatch(LABEL, name))
    )
    return Claim(block, 0, end, CELL_SEPARATOR.join(named), block.marks, header=header)


def _sentences(block: Block) -> Iterator[Claim]:
    """A sentence cannot use a source that only a later one cites, or their figures could swap."""
    places = _spans(block)
    starts = [start for start, _ in places[1:]]
    own: list[list[Mark]] = [[] for _ in places]
    for mark in block.marks:
        own[bisect_left(starts, mark.position)].append(mark)
    cited = [at for at, marks in enumerate(own) if marks]
    earlier: dict[str, Mark] = {}
    for at, (start, end) in enumerate(places):
        nearest = own[cited[min(bisect_left(cited, at), len(cited) - 1)]] if cited else []
        named = {mark.id for mark in nearest}
        others = [mark for id, mark in earlier.items() if id not in named]
        yield Claim(block, start, end, block.text[start:end], [*nearest, *others])
        earlier |= {mark.id: mark for mark in own[at]}


def _spans(block: Block) -> list[Span]:
    joined: list[Span] = []
    cited = {mark.position for mark in block.marks}
    for start, end in spans(block.text):
        above, own = block.text[slice(*joined[-1])] if joined else "", block.text[start:end]
        is_wrapped = re.search("[a-z]$", above) and joined[-1][1] not in cited
        if joined and (
            (len(joined) == 1 and re.fullmatch(_BARE_REPLY, above))
            or (is_wrapped and not opens_line(own, above))
            or not all(re.search(r"[^\W\d_]", each) for each in (above, own))
            or all(map(is_code, block.styles[start - 1 : start + 1]))
        ):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined
