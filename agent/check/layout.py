"""Writes the answer: the reply as it was written, but for the claims that did not pass."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from agent.check.claims import Claim
from agent.check.markdown_parser import CELL_BREAK, UNWRITTEN, Block, Container, Mark
from agent.check.quotes import Judged, merged
from knowledge.language import Language, Message
from knowledge.passage import HEADING_SEPARATOR, Quote
from knowledge.verbatim import fence_for, inline

SOURCE_SAYS = Message("The source says{heading}: ", "原文{heading}：")
HEADING = Message(" ({heading})", "（{heading}）")


def lay_out(shown: Sequence[Judged], language: Language, numbered: bool) -> tuple[str, list[Quote]]:
    """The answer, and the quotes that its marks number. Sources that are `numbered` stay so."""
    whole = merged(quote for each in shown for quote in each.quotes)
    # Each claim's best quote comes before any claim's further ones.
    ranked = [each.quotes[0] for each in shown] + [q for each in shown for q in each.quotes[1:]]
    quotes = list(dict.fromkeys(whole[quote] for quote in ranked))
    number_of = {q: int(q.passage.id) if numbered else n for n, q in enumerate(quotes, 1)}
    numbers = {quote: number_of[joined] for quote, joined in whole.items()}

    replaced = {
        each.claim: _replacement(each, numbers[each.quotes[0]], language)
        for each in shown
        if each.instead
    }
    passed = [each for each in shown if not each.instead]
    kept = {part for each in passed for part in (each.claim, *each.claim.captions)}
    kept |= {each.claim.header for each in shown if each.claim.header}
    marks = _marks(passed, kept, numbers)
    parts = sorted([*kept, *replaced], key=lambda part: (part.block.number, part.start))
    written = [
        (block, _framed(block, _joined(list(own), replaced, marks[block.number])))
        for block, own in groupby(parts, lambda part: part.block)
    ]
    return "".join(_in_containers(written)).lstrip("\n"), quotes


def _marks(
    passed: Sequence[Judged], kept: Collection[Claim], numbers: dict[Quote, int]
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
    for claim, _, quotes, _ in passed:
        if any(mark.block == UNWRITTEN for mark in claim.marks):
            continue
        covering = [m for part in (claim, *claim.captions) for m in part.marks if m in stays]
        for quote in quotes:
            own = (mark for mark in covering if mark.id == quote.passage.id)
            mark = next(own, Mark(claim.block.number, claim.end, ""))
            marks[mark.block][mark.position].add(numbers[quote])
    return marks


def _joined(parts: list[Claim], replaced: Mapping[Claim, str], marks: dict[int, set[int]]) -> str:
    """Sentences that stay side by side are written as one, so that bold runs on through them."""
    run, text = parts[0], ""
    for part in parts[1:]:
        gap = part.block.text[run.end : part.start]
        if not (gap.strip() or run in replaced or part in replaced):
            run = replace(run, end=part.end)
            continue
        text += replaced.get(run) or _as_written(run, marks)
        text += gap if not gap.strip() else "\n" if "\n" in gap else " "
        run = part
    return text + (replaced.get(run) or _as_written(run, marks))


def _as_written(part: Claim, marks: dict[int, set[int]]) -> str:
    block, start, end = part.block, part.start, part.end
    if block.kind == "code":
        return _fenced(part.text, block.detail) + f"\n{_numbered(marks[end])}" * bool(marks[end])
    lengths = (len(list(run)) for _, run in groupby(block.styles[start:end]))
    marked = {at for at in marks if start < at <= end or start == at == 0}
    text, style = "", tuple[str, ...]()
    for at, stop in pairwise([*sorted({*accumulate(lengths, initial=start), *marked}), end]):
        following = block.styles[at] if at < end else ()
        same = next((n for n, s in enumerate(style) if following[n : n + 1] != (s,)), len(style))
        text += "".join(reversed(style[same:]))
        if at in marked:
            text += " " * (at > 0 and block.text[at - 1].isascii()) + _numbered(marks[at])
            text += " " * block.text.startswith("(", at, end)  # or it would become a link
        text += "".join([*following[same:], *block.written[at:stop]])
        style = following
    return text


def _replacement(failed: Judged, number: int, language: Language) -> str:
    statement, block = failed.instead, failed.claim.block
    assert statement
    names = inline(HEADING_SEPARATOR.join(_nearest(statement.captions)))
    label = SOURCE_SAYS.say(language, heading=HEADING.say(language, heading=names) if names else "")
    if statement.code is not None and block.kind == "code":
        return f"{label}[{number}]\n{_fenced(statement.code, block.detail)}"
    words = inline(statement.code or failed.quotes[0].text.removeprefix("- "))
    return f"{label}“{words.replace('|', '·') if block.kind == 'row' else words}” [{number}]"


def _nearest(captions: Sequence[str]) -> list[str]:
    """The last two, but not an article's number where its lead-in repeats it."""
    names = [name.rstrip(":： ") for name in captions]
    distinct = [name for name, below in pairwise([*names, ""]) if not below.startswith(name)]
    return distinct[-2:]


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


def _fenced(code: str, language: str) -> str:
    fence = fence_for(code)
    return f"{fence}{language}\n{code}\n{fence}"


def _numbered(numbers: set[int]) -> str:
    return "".join(f"[{number}]" for number in sorted(numbers))
