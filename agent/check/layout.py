"""Writes the answer: the reply as it was written, but for the claims that did not pass."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from agent.check.claims import Claim
from agent.check.markdown_parser import UNWRITTEN, Block, Mark
from agent.check.markdown_writer import as_written, between, fenced, framed, in_containers
from agent.check.quotes import merged
from agent.check.sources import Statement
from knowledge.language import Language, Message
from knowledge.passage import HEADING_SEPARATOR, Quote
from knowledge.verbatim import inline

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
            text += between(block, end, part.start)
            if failed:
                text += _replacement(failed, numbers[failed.quotes[0]], language)
            else:
                text += as_written(part, marks[block.number])
            end = part.end
        written.append((block, framed(block, text)))
    return "".join(in_containers(written)).lstrip("\n"), quotes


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


def _replacement(shown: Shown, number: int, language: Language) -> str:
    statement, block = shown.instead, shown.claim.block
    assert statement
    names = inline(HEADING_SEPARATOR.join(_nearest(statement.captions)))
    label = SOURCE_SAYS.say(language, heading=HEADING.say(language, heading=names) if names else "")
    if statement.code is not None and block.kind == "code":
        return f"{label}[{number}]\n{fenced(statement.code, block.detail, '')}"
    words = inline(statement.code or shown.quotes[0].text.removeprefix("- "))
    return f"{label}“{words.replace('|', '·') if block.kind == 'row' else words}” [{number}]"


def _nearest(captions: Sequence[str]) -> list[str]:
    """The last two, but not an article's number where its lead-in repeats it."""
    names = [name.rstrip(":： ") for name in captions]
    distinct = [name for name, below in pairwise([*names, ""]) if not below.startswith(name)]
    return distinct[-2:]
