"""AsciiDoc. No well-kept library in Python reads it under a fitting licence."""

import csv
import re
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from pathlib import Path

from knowledge.line_breaks import unwrap
from knowledge.passage import Place
from knowledge.readers.blocks import (
    UNREAD,
    Block,
    Code,
    Heading,
    Row,
    Table,
    Text,
    list_indent,
    list_marker,
)
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options
from knowledge.readers.symbols import TICKED, UNTICKED
from knowledge.readers.tables.spanned import Cell, SpannedRows

Lines = Iterator[tuple[int, str]]

_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```\w*|[|,]={3,}")
_FRAME = re.compile(r"={4,}|\*{4,}|_{4,}|--|\+|'{3,}|<<<|toc::\[\]")
_HEADING = re.compile(r"(={1,6}|#{1,6}) +(.+)")
_ITEM = re.compile(r" *(?:(?P<sign>\*{1,5}|-|\.{1,5})|(?P<number>\d+\.|<\d+>)) +(?P<text>.*)")
_CELL = re.compile(
    r"(?:(?<!\S)(?:(\d+)?(?:\.(\d+))?([+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|"
)
_ATTRIBUTES = {"nbsp": " ", "sp": " ", "empty": "", "plus": "+", "vbar": "|", "deg": "°"}
_ROLE = r"(?:\[[.#\w -]{1,40}\])?"
_STRESSED = rf"{_ROLE}(?<![A-Za-z0-9*])([*_#`+])(?!\s)(.{{1,500}}?)(?<!\s)\1(?![A-Za-z0-9])"
# Each kind of markup within a line, and what is seen of it.
_INLINE = (
    (r"\[\.?(?:line-through|strike\w*|del)\](#{1,2}|\*{1,2}).*?\1", ""),
    (r"\[\[[^]\n]*\]\]|\(\(\([^()]*\)\)\)", ""),  # an anchor, or a term for the index
    (r"\b(?:image|icon):[^\s\[]{1,300}\[([^][,=]+)(?:,[^][]*)?\]", r"\1"),
    (r"\b(?:image|icon):[^\s\[]{1,300}\[[^][]*\]", UNREAD),
    (r"(?:link:)?(https?://[^\s\[]{1,500})\[([^][]+?)\^?\]", r"\2 (\1)"),
    (r"footnote:\w*\[([^][]*)\]", r" (\1)"),
    (r"\b(?:link|xref|mailto|kbd|btn|menu|pass|stem):[^\s\[]{0,300}\[([^][]+)\]", r"\1"),
    (r"\b(?:link:|xref:|(?=https?://))([^\s\[]{1,500})\[\]", r"\1"),
    (r"<<(?:[^,<>]*, *)?([^<>]*)>>", r"\1"),
    (_ROLE + r"(\*\*|__|##|``|\+\+\+?)(.{1,500}?)\1", r"\2"),
    (_STRESSED, r"\2"),
    (_STRESSED, r"\2"),  # again, for *_one in another_*
    (r"\^(\d+)\^(?=\d)", r"^\1 "),
    (r"\^([^\s^]{1,40})\^", r"^\1"),
    (r" \+$", ""),
)


def read(path: Path, options: Options) -> Iterator[Block]:
    return _Parser().blocks(read_text(path, options.encodings))


class _Parser:
    def __init__(self) -> None:
        self.attributes = dict(_ATTRIBUTES)
        self.style = self.title = ""  # from the lines before the next block
        self.attached = False  # whether a + has tied the next paragraph to a list's item
        self.lists: dict[str, int] = {}  # the open ones by their signs, with their items so far

    def blocks(self, text: str) -> Iterator[Block]:
        lines = self._included(enumerate(map(str.rstrip, text.split("\n")), 1))
        held: list[str] = []
        start = 0
        for number, line in lines:
            if re.match(r"//(?!//)", line):
                held += [""] * bool(held)
                continue
            ends = not line or _ITEM.match(line) or re.fullmatch(r"\[.*\]|.*\S::(?: .*)?", line)
            if held and (ends or _VERBATIM.fullmatch(line) or _FRAME.fullmatch(line)):
                yield from self._paragraph(held, Place(start))
                held = []
            if held:
                held.append(line)
            elif _VERBATIM.fullmatch(line):
                closing = line.rstrip("abcdefghijklmnopqrstuvwxyz")
                inner = [it for _, it in takewhile(lambda it: it[1] != closing, lines)]  # noqa: B023
                yield from self._delimited(line, inner, number + 1)
            elif heading := _HEADING.fullmatch(line):
                self.style, self.lists = "", {}
                yield Heading(len(heading[1]), self._plain(heading[2]), Place(number))
            elif line and not self._only_describes(line):
                held, start = [line], number
        yield from self._paragraph(held, Place(start)) if held else ()

    def _included(self, lines: Lines) -> Lines:
        """Without those that a condition leaves out."""
        shown: list[bool] = []
        for number, line in lines:
            if test := re.fullmatch(r"if(n?)(?:def|eval)::([^\[]*)\[(.*)\]", line):
                defined = any(it in self.attributes for it in re.split("[,+]", test[2]))
                holds = not defined if test[1] else defined
                if not (test[2] and test[3]):
                    shown.append(holds or not test[2])
                elif holds and all(shown):
                    yield number, test[3]
            elif line.startswith("endif::"):
                shown = shown[:-1]
            elif all(shown):
                yield number, line

    def _only_describes(self, line: str) -> bool:
        if attribute := re.fullmatch(r":(!?)([\w-]+)(!?):(?: +(.*))?", line):
            self.attributes[attribute[2]] = self._substituted(attribute[4] or "")[:1000]
            if attribute[1] or attribute[3]:
                del self.attributes[attribute[2]]
        elif re.fullmatch(r"\[[^]]*\]\]?", line):
            self.style += line
        elif re.match(r"\.[^\s.]", line):
            self.title = self._plain(line[1:])
        else:
            self.attached = self.attached or line == "+"
            return bool(_FRAME.fullmatch(line))
        return True

    def _substituted(self, text: str) -> str:
        return re.sub(r"\{([\w-]+)\}", lambda it: self.attributes.get(it[1], it[0]), text)

    def _plain(self, text: str) -> str:
        text = self._substituted(text)
        for pattern, shown in _INLINE:
            text = re.sub(pattern, shown, text, flags=re.MULTILINE)
        return text

    def _take(self, place: Place) -> tuple[str, list[Text]]:
        style, title, self.style, self.title = self.style, self.title, "", ""
        return style, [Text(title, place.below(-1), literal=True)] if title else []

    def _paragraph(self, lines: list[str], place: Place) -> Iterator[Block]:
        style, titles = self._take(place)
        yield from titles
        if style.startswith("[comment"):
            return
        if re.match(r"(?:include|image|video|audio)::\S*\[", lines[0]):
            yield Text(UNREAD, place)
            lines, place = lines[1:] or [""], place.below(1)
        item = _ITEM.match(lines[0])
        if style.startswith("[source") or (lines[0].startswith(" ") and not item):
            yield Code("\n".join(lines), place)
            return
        marker = self._marker(item) if item else ""
        if item:
            lines[0] = re.sub(r"^\[[x*]\]", TICKED, re.sub(r"^\[ \]", UNTICKED, item["text"]))
        elif not self.attached:
            self.lists = {}
        self.attached = False
        text = re.sub(r"(?<=\S)::+(?=\s|$)", ":", self._plain("\n".join(lines)), count=1)
        yield Text(marker + unwrap(text), place, literal=bool(marker))

    def _marker(self, item: re.Match[str]) -> str:
        """A sign that no open list has starts a list inside them."""
        sign = item["sign"] or "1."
        self.lists[sign] = self.lists.get(sign, 0) + 1
        depth = list(self.lists).index(sign) + 1
        self.lists = dict(list(self.lists.items())[:depth])
        if item["number"]:
            return f"{list_indent(depth)}{item['number']} "
        return list_marker(self.lists[sign] if sign[0] == "." else None, depth)

    def _delimited(self, fence: str, lines: list[str], number: int) -> Iterator[Block]:
        style, titles = self._take(Place(number - 1))
        if fence[0] in "|,":
            headed = "header" in style or lines[1:2] == [""] != lines[:1]
            depth = 1 if headed and "noheader" not in style else None
            if fence[0] == "," or "format=csv" in style:
                rows = [Row(cells, Place(at)) for at, cells in enumerate(csv.reader(lines), number)]
            else:
                rows = self._rows(lines, number, style)
            yield Table(rows, depth, "".join(it.text for it in titles))
            return
        yield from titles
        if fence[0] == "+":
            from knowledge.readers.html import fragment

            yield from fragment("\n".join(lines), number)
        elif fence[0] != "/" and "".join(lines).strip():
            named = re.search(r"\[(?:source)?, *([\w+#-]+)", style)
            language = named[1] if named else fence.lstrip("`-.")
            yield Code("\n".join(lines), Place(number), language, fenced=True)

    def _rows(self, lines: list[str], number: int, style: str) -> list[Row]:
        """Cells follow one another whatever their lines, and a row ends when it is full."""
        text = "\n".join("" if it.startswith("//") else it for it in lines)
        starts = list(_CELL.finditer(text))
        first = takewhile(lambda it: "\n" not in text[starts[0].end() : it.end()], starts)
        width = _declared_width(style) or sum(int(it[1] or 1) for it in first)
        grid, counted = SpannedRows(), 0
        for start, following in zip_longest(starts, starts[1:]):
            number, counted = number + text.count("\n", counted, start.start()), start.start()
            while not grid.has_room(max(width, 1)):
                grid.start_row(Place(number))
            cell = self._plain(text[start.end() : following.start() if following else None])
            across, down = int(start[1] or 1), min(int(start[2] or 1), 100)
            grid.add(Cell(cell.replace("\\|", "|"), across, down))
        return grid.rows()


def _declared_width(style: str) -> int:
    """Of cols="3", cols="1,2,1" or cols="2*,1"; else 0."""
    if not (listed := re.search(r'cols="?([^"\]]+)', style)):
        return 0
    if listed[1].isdecimal():
        return int(listed[1])
    repeats = [re.match(r" *(\d+)\*", it) for it in re.split("[,;]", listed[1])]
    return sum(int(it[1]) if it else 1 for it in repeats)
