"""Blocks and their parts as Markdown again, the way that they were written."""

from collections.abc import Iterator

from agent.check.claims import Claim
from agent.check.markdown_parser import CELL_BREAK, Block, Container
from knowledge.verbatim import fence_for


def in_containers(written: list[tuple[Block, str]]) -> Iterator[str]:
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


def framed(block: Block, text: str) -> str:
    if block.kind == "heading":
        return f"{block.detail} {' '.join(text.splitlines())}"
    if block.kind in ("header", "row"):
        lacking = block.text.count(CELL_BREAK) - 1 - text.count(" | ")
        row = f"| {text} |" + " |" * lacking
        return f"{row}\n| {block.detail} |" if block.kind == "header" else row
    return text


def as_written(part: Claim, marks: dict[int, set[int]]) -> str:
    block = part.block
    if block.kind == "code":
        return fenced(part.text, block.detail, _numbered(marks.get(part.end, set())))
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


def between(block: Block, end: int, start: int) -> str:
    space = block.text[end:start]
    return space if not space.strip() else "\n" if "\n" in space else " "


def fenced(code: str, language: str, marks: str) -> str:
    fence = fence_for(code)
    return f"{fence}{language}\n{code}\n{fence}" + f"\n{marks}" * bool(marks)


def _numbered(numbers: set[int]) -> str:
    return "".join(f"[{number}]" for number in sorted(numbers))


def _gap(above: Block | None, block: Block) -> str:
    """As it was, unless something between them was left out."""
    if not above:
        return ""
    if block.kind == "row":
        return "\n"
    in_one_list = above.containers and block.containers
    return block.gap if block.number == above.number + 1 or in_one_list else "\n\n"
