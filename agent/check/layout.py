"""Writes the answer: the reply as it was written, but for the claims that did not pass."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from agent.check.claims import Claim
from agent.check.markdown import CELL_BREAK, UNWRITTEN, Block, Container, Mark
from agent.check.quotes import merged
from agent.check.sources import Statement
from agent.verbatim import inline
from knowledge.language import Language, Message
from knowledge.passage import HEADING_SEPARATOR, Quote

SOURCE_SAYS = Message("The source says{heading}: ", "原文{heading}：")
HEADING = Message(" ({heading})", "（{heading}）")


class Shown(NamedTuple):
    claim: Claim
    quotes: list[Quote]
    instead: Statement | None = None  # for a claim that failed: the statement in its one quote


def lay_out(shown: Sequence[Shown], language: Language, numbered: bool) -> tuple[str, list[Quote]]:
    """The answer, and the quotes that its marks number. Sources that are `numbered` stay so."""
    whole = merged(quote for each in shown for quote in each.quotes)
    # Each claim's best quote comes before any claim's further ones.
    ranked = [each.quotes[0] for each in shown] + [q for each in shown for q in each.quotes[1:]]
    quotes = list(dict.fromkeys(whole[quote] for quote in ranked))
    number_of = {q: int(q.passage.id) if numbered else n for n, q in enumerate(quotes, 1)}
    numbers = {quote: number_of[joined] for quote, joined in whole.items()}

    parts: dict[Claim, Shown | None] = {}
    for each in shown:
        above = [*each.claim.captions * (not each.instead), *filter(None, [each.claim.header])]
        parts |= {**dict.fromkeys(above), each.claim: each}
    marks = _marks(
        shown, [part for part, each in parts.items() if not (each and each.instead)], numbers
    )
    by_block = defaultdict(list)
    for part in sorted(parts, key=lambda part: (part.block.number, part.start)):
        by_block[part.block].append(part)

    written: list[tuple[Block, str]] = []
    for block, own in by_block.items():
        text, end = "", own[0].start
        for part, failed in _runs(own, parts):
            text += _between(block, end, part.start)
            if failed:
                text += _replacement(failed, numbers[failed.quotes[0]], language)
            else:
                text += _as_written(part, marks[block.number])
            end = part.end
        written.append((block, _framed(block, text)))
    return "".join(_in_containers(written)).lstrip("\n"), quotes


def _runs(own: list[Claim], parts: dict[Claim, Shown | None]) -> list[tuple[Claim, Shown | None]]:
    """Sentences that stay side by side are written as one, so that bold runs on through them."""
    runs: list[tuple[Claim, Shown | None]] = []
    for part in own:
        shown = parts[part]
        failed = shown if shown and shown.instead else None
        touches = runs and not part.block.text[runs[-1][0].end : part.start].strip()
        if touches and not (failed or runs[-1][1]):
            part = replace(runs.pop()[0], end=part.end)
        runs.append((part, failed))
    return runs


def _marks(
    shown: Sequence[Shown], kept: Sequence[Claim], numbers: dict[Quote, int]
) -> dict[int, dict[int, set[int]]]:
    """By block and position. A mark stays where it was written, if those words stay."""
    stays = {
        mark
        for part in kept
        for mark in part.marks
        if mark.block == part.block.number
        and (part.start < mark.position <= part.end or part.start == mark.position == 0)
    }
    marks: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for claim, quotes, instead in shown:
        covering = [m for part in (claim, *claim.captions) for m in part.marks if m in stays]
        if instead or any(mark.block == UNWRITTEN for mark in claim.marks):
            continue
        for quote in quotes:
            own = (mark for mark in covering if mark.id == quote.passage.id)
            mark = next(own, Mark(claim.block.number, claim.end, ""))
            marks[mark.block][mark.position].add(numbers[quote])
    return marks


def _as_written(part: Claim, marks: dict[int, set[int]]) -> str:
    block = part.block
    if block.kind == "code":
        return _fenced(part.text, block.detail, _numbered(marks.get(part.end, set())))
    pieces: list[str] = []
    style: tuple[str, ...] = ()
    for at in range(part.start, part.end + 1):
        following = block.styles[at] if at < part.end else ()
        if following != style or at in marks:
            same = next(
                (n for n, s in enumerate(style) if following[n : n + 1] != (s,)), len(style)
            )
            pieces += reversed(style[same:])
            if at in marks and (at > part.start or not at):
                after = block.text[at : min(at + 1, part.end)]
                space = " " * (block.text[at - 1 : at].isascii() and at > 0)
                pieces.append(space + _numbered(marks[at]) + " " * (after == "("))
            pieces += following[same:]
            style = following
        pieces += block.written[at : min(at + 1, part.end)]
    return "".join(pieces)


def _between(block: Block, end: int, start: int) -> str:
    space = block.text[end:start]
    return space if not space.strip() else "\n" if "\n" in space else " "


def _numbered(numbers: set[int]) -> str:
    return "".join(f"[{number}]" for number in sorted(numbers))


def _replacement(shown: Shown, number: int, language: Language) -> str:
    statement, block = shown.instead, shown.claim.block
    assert statement
    names = inline(HEADING_SEPARATOR.join(_nearest(statement.captions)))
    label = SOURCE_SAYS.say(language, heading=HEADING.say(language, heading=names) if names else "")
    if statement.code is not None and block.kind == "code":
        return f"{label}[{number}]\n{_fenced(statement.code, block.detail, '')}"
    words = inline(statement.code or shown.quotes[0].text.removeprefix("- "))
    return f"{label}“{words.replace('|', '·') if block.kind == 'row' else words}” [{number}]"


def _nearest(captions: Sequence[str]) -> list[str]:
    """The last two, but not an article's number where its lead-in repeats it."""
    names = [name.rstrip(":： ") for name in captions]
    distinct = [name for name, below in pairwise([*names, ""]) if not below.startswith(name)]
    return distinct[-2:]


def _fenced(code: str, language: str, marks: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}" + f"\n{marks}" * bool(marks)


def _framed(block: Block, text: str) -> str:
    if block.kind == "heading":
        return f"{block.detail} {' '.join(text.splitlines())}"
    if block.kind in ("header", "row"):
        lacking = block.text.count(CELL_BREAK) - 1 - text.count(" | ")
        row = f"| {text} |" + " |" * lacking
        return f"{row}\n| {block.detail} |" if block.kind == "header" else row
    return text


def _in_containers(written: list[tuple[Block, str]]) -> Iterator[str]:
    opened: set[Container] = set()
    last: Block | None = None
    for block, text in written:
        indents = [c.marker if c.marker == "> " else " " * len(c.marker) for c in block.containers]
        first = [
            indent if container in opened else container.marker
            for container, indent in zip(block.containers, indents, strict=True)
        ]
        gap = _gap(last, block)
        if block.containers and block.containers[0] in opened and indents[0] == "> ":
            gap = gap.replace("\n\n", "\n>\n")  # or one quote would become two
        yield gap + "".join(first) + text.replace("\n", "\n" + "".join(indents))
        opened.update(block.containers)
        last = block


def _gap(above: Block | None, block: Block) -> str:
    """As it was, unless something between them was left out."""
    if not above:
        return ""
    if block.kind == "row":
        return "\n"
    in_one_list = above.containers and block.containers
    return block.gap if block.number == above.number + 1 or in_one_list else "\n\n"
