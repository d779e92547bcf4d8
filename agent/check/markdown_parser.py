"""A reply's Markdown as a flat list of blocks, each with its words and how they were written."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from pyromark import Markdown, Options

from agent.check.citations import LABEL, PLACEHOLDER, Citation, is_hidden

Kind = Literal["heading", "paragraph", "header", "row", "code"]

CELL_BREAK = "\t"
UNWRITTEN = -1  # the block of a mark that is only implied
MAX_DEPTH = 20
FIRST_NUMBERS = 9  # that a numbered list may begin with

_PARSER = Markdown(options=Options.ENABLE_TABLES)
_KINDS: dict[str, Kind] = {
    "Heading": "heading",
    "TableHead": "header",
    "TableRow": "row",
    "CodeBlock": "code",
}
_EMPHASIS = {"Emphasis": 1, "Strong": 2}
_RULERS = {"None": "---", "Left": ":---", "Center": ":---:", "Right": "---:"}
# To Markdown, these lines go on with the paragraph or item above. Their writer meant otherwise.
_OWN_LINE = (
    rf"\*\*[^*]+\*\*[:：]?|[^.。]{{1,40}}[:：]|[^\w⟦]*+(?:{LABEL}[^\w⟦]*+)?(?:{PLACEHOLDER})++"
)


class Mark(NamedTuple):
    block: int
    position: int
    id: str


@dataclass(eq=False)
class Container:
    """A list item, or a block quote."""

    marker: str  # "- ", "2. " or "> "


@dataclass(eq=False)
class Block:
    number: int
    kind: Kind
    containers: tuple[Container, ...]
    gap: str  # what stood between it and the block above: a line break, a blank line or a rule
    detail: str = ""  # a heading's signs, a header's ruler, or the language of code
    text: str = ""  # as a reader sees it
    written: list[str] = field(default_factory=list)  # each character of the text, as Markdown
    styles: list[tuple[str, ...]] = field(default_factory=list)  # and the signs around it
    marks: list[Mark] = field(default_factory=list)


@lru_cache(maxsize=64)
def is_code(style: tuple[str, ...]) -> bool:
    return "`" in "".join(style)


def parse(reply: str, citations: list[Citation], sources: str) -> list[Block]:
    """`sources` is their text: a [3] or an item's number that stands there is theirs."""
    return _Parser(reply, citations, sources).blocks()


class _Parser:
    def __init__(self, reply: str, citations: list[Citation], sources: str) -> None:
        self.reply, self.citations, self.sources = reply, citations, sources
        self.source = reply.encode()  # the library's offsets count bytes
        self.found: list[Block] = []
        self.block: Block | None = None
        self.characters: list[str] = []
        self.containers: list[Container] = []
        self.style: tuple[str, ...] = ()
        self.addresses: list[str] = []  # of the open links
        self.ruler = ""
        self.ruled = False

    def blocks(self) -> list[Block]:
        events: Any = _PARSER.events_with_range(self.reply, merge_text=False)
        for event, where in events:
            kind, value = _named(event)
            start, end = where["start"], where["end"]
            if kind == "Start":
                self._start(*_named(value), start)
            elif kind == "End":
                self._end(_named(value)[0], start)
            elif kind == "Rule":
                self._close()
                self.ruled = True
            elif kind in ("SoftBreak", "HardBreak"):
                self._break(start, end)
            else:
                self._inline(kind, value, start, end)
        self._close()
        return self.found

    def _start(self, tag: str, detail: Any, at: int) -> None:
        if tag in _EMPHASIS:
            self.style += (self.source[at : at + _EMPHASIS[tag]].decode(),)
        elif tag in ("Link", "Image"):
            is_web = detail["dest_url"].startswith(("https://", "http://", "mailto:"))
            self.addresses.append(detail["dest_url"].removeprefix("mailto:") if is_web else "")
        elif tag == "TableCell":
            return
        else:
            self._close()
        if tag == "Item":
            self.containers.append(Container(f"{self._marker(at)} "))
        elif tag == "BlockQuote":
            self.containers.append(Container("> "))
        elif tag == "Table":
            self.ruler = " | ".join(_RULERS[alignment] for alignment in detail)
        elif tag in _KINDS:
            self._open(_KINDS[tag], at).detail = self._detail(tag, detail)

    def _marker(self, at: int) -> str:
        """An item's bullet or number. A number that counts nothing could pass for a figure."""
        found = re.compile(rb"[-*+]|(\d+)[.)]").search(self.source, at)
        marker = found[0].decode() if found else "-"
        counts = not (found and found[1]) or int(found[1]) <= len(self.found) + FIRST_NUMBERS
        return marker if counts or f"\n{marker}" in self.sources else "-"

    def _detail(self, tag: str, detail: Any) -> str:
        if tag == "Heading":
            return "#" * int(detail["level"][1])
        if tag == "CodeBlock":
            language = re.fullmatch(r"[A-Za-z+#-]{1,20}", _named(detail)[1] or "")
            return language[0] if language else ""
        return self.ruler

    def _end(self, tag: str, at: int) -> None:
        if tag in _EMPHASIS:
            self.style = self.style[:-1]
        elif tag in ("Link", "Image"):
            address = self.addresses.pop()
            if address and "".join(self.characters[-len(address) :]) != address:
                self._text(f" ({address})", at)
        elif tag == "TableCell":
            self._add(CELL_BREAK, at, " | ")
        else:
            self._close()
        if tag in ("Item", "BlockQuote"):
            self.containers.pop()

    def _break(self, start: int, end: int) -> None:
        stop = self.source.find(b"\n", end)
        line = self.source[end : stop if stop >= 0 else None].decode()
        unindented = self.source[end - 1 : end] == b"\n" and not line.startswith((" ", "\t", ">"))
        if unindented and not self.style and re.fullmatch(_OWN_LINE, line.rstrip()):
            self._close()
            self._open("paragraph", end).containers = ()
        else:
            self._add("\n", start)

    def _inline(self, kind: str, value: str, start: int, end: int) -> None:
        written = self.source[start:end].decode()
        if kind == "Code":
            fence = written[: len(written) - len(written.lstrip("`"))]
            self.style += (fence,)
            self._text(value, start, code=True)
            self.style = self.style[:-1]
        elif self.block and self.block.kind == "code":
            self._text(value, start, code=True)
        elif re.fullmatch(r"<br ?/?>", value):
            self._add(" ", start)
        elif written.startswith("&") and written != value:
            if not is_hidden(value[0]):
                self._add(value[0], start, written)
        elif self.source[start - 1 : start] == b"\\" and self.characters[-1:] != ["\\"]:
            self._add(value[0], start, f"\\{value[0]}")
            self._text(value[1:], start)
        else:
            self._text(value, start)

    def _text(self, text: str, at: int, code: bool = False) -> None:
        first, *rest = re.split(PLACEHOLDER, text if code else text.replace(CELL_BREAK, " "))
        self._add(first, at)
        for number, following in zip(rest[::2], rest[1::2], strict=True):
            ids, written = self.citations[int(number)]
            if code and written:
                self._add(written, at)
            elif not ids and written in self.sources:
                # A document's own footnote must not look like a checked citation.
                is_index = re.fullmatch(r"[\w\]]", "".join(self.characters[-1:]), re.ASCII)
                self._add(written if is_index else f"({written[1:-1]})", at)
            else:
                self._mark(ids, at)
            self._add(following, at)

    def _mark(self, ids: list[str], at: int) -> None:
        block = self.block or self._open("paragraph", at)
        while self.characters[-1:] == [" "]:
            del self.characters[-1], block.written[-1], block.styles[-1]
        block.marks += [Mark(block.number, len(self.characters), id) for id in ids]

    def _add(self, text: str, at: int, written: str = "") -> None:
        block = self.block or self._open("paragraph", at)
        self.characters += text
        block.written += [written] if written else text
        block.styles += [self.style] * len(text)

    def _open(self, kind: Kind, at: int) -> Block:
        line = self.source.rfind(b"\n", 0, at)
        above = self.source[self.source.rfind(b"\n", 0, max(line, 0)) + 1 : max(line, 0)]
        gap = "\n\n---\n\n" if self.ruled else "\n" if above.strip(b" \t>") else "\n\n"
        self.block = Block(len(self.found), kind, tuple(self.containers[:MAX_DEPTH]), gap)
        self.ruled = False
        return self.block

    def _close(self) -> None:
        if self.block:
            self.block.text = "".join(self.characters)
            if self.block.kind == "code":
                end = len(self.block.text.rstrip())
                self.block.marks = [mark._replace(position=end) for mark in self.block.marks]
            self.found.append(self.block)
        self.block, self.characters = None, []


def _named(event: Any) -> tuple[str, Any]:
    """The library gives a bare name, or a name with one value."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
