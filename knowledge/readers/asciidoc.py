"""AsciiDoc. No well-kept library in Python reads it under a fitting licence."""

import csv
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Block, Code, Heading, Row, Table, Text, unwrap
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options
from knowledge.readers.symbols import TICKED, UNTICKED

Lines = Iterator[tuple[int, str]]

_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```\w*|[|,]={3,}")
_FRAME = re.compile(r"={4,}|\*{4,}|_{4,}|--|\+|'{3,}|<<<|toc::\[\]")
_HEADING = re.compile(r"(={1,6}|#{1,6}) +(.+)")
_ITEM = re.compile(r" *(?:(\*{1,5}|-)|(\.{1,5})|(\d+\.|<\d+>)) +(.*)")
_CELL = re.compile(
    r"(?:(?<!\S)(?:(\d+)?(?:\.(\d+))?([+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|"
)
_INLINE = (
    (
        r"\[\.?(?:line-through|strike\w*|del)\](#{1,2}|\*{1,2}).*?\1|\[\[[^]\n]*\]\]|\(\(\([^()]*\)\)\)",
        "",
    ),
    (r"\b(?:image|icon):[^\s\[]{1,300}\[([^][,=]+)(?:,[^][]*)?\]", r"\1"),
    (r"\b(?:image|icon):[^\s\[]{1,300}\[[^][]*\]", UNREAD),
    (r"(?:link:)?(https?://[^\s\[]{1,500})\[([^][]+?)\^?\]", r"\2 (\1)"),
    (r"footnote:\w*\[([^][]*)\]", r" (\1)"),
    (r"\b(?:link|xref|mailto|kbd|btn|menu|pass|stem):[^\s\[]{0,300}\[([^][]+)\]", r"\1"),
    (r"\b(?:link:|xref:|(?=https?://))([^\s\[]{1,500})\[\]", r"\1"),
    (r"<<(?:[^,<>]*, *)?([^<>]*)>>", r"\1"),
    (r"(?:\[[.#\w -]{1,40}\])?(\*\*|__|##|``|\+\+\+?)(.{1,500}?)\1", r"\2"),
    *[
        (
            r"(?:\[[.#\w -]{1,40}\])?(?<![A-Za-z0-9*])"
            r"([*_#`+])(?!\s)(.{1,500}?)(?<!\s)\1(?![A-Za-z0-9])",
            r"\2",
        )
    ]
    * 2,
    (r"\^(\d+)\^(?=\d)", r"^\1 "),
    (r"\^([^\s^]{1,40})\^", r"^\1"),
    (r" \+$", ""),
)


def read(path: Path, options: Options) -> Iterator[Block]:
    return _Parser().blocks(read_text(path, options.encodings))


class _Parser:
    def __init__(self) -> None:
        self.attributes = {
            "nbsp": " ",
            "sp": " ",
            "empty": "",
            "plus": "+",
            "vbar": "|",
            "deg": "°",
        }
        self.style = self.title = ""  # from the lines before the next block
        self.attached = False  # whether a + has tied the next paragraph to a list's item
        self.counts: dict[int, int] = {}  # of the open numbered lists, by depth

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
                self.style, self.counts = "", {}
                yield Heading(len(heading[1]), self._plain(heading[2]), Place(number))
            elif line and not self._only_describes(line):
                held, start = [line], number
        yield from self._paragraph(held, Place(start)) if held else ()

    def _included(self, lines: Lines) -> Lines:
        """Without those that a condition leaves out."""
        shown: list[bool] = []
        for number, line in lines:
            if test := re.fullmatch(r"if(n?)(?:def|eval)::([^\[]*)\[(.*)\]", line):
                holds = any(it in self.attributes for it in re.split("[,+]", test[2])) != bool(
                    test[1]
                )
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
        marker = ""
        if item:
            depth = len(item[2] or "")
            self.counts = {at: it for at, it in self.counts.items() if at <= depth or not depth}
            self.counts[depth] = self.counts.get(depth, 0) + 1
            marker = "- " if item[1] else f"{self.counts[depth]}. " if depth else f"{item[3]} "
            lines[0] = re.sub(
                r"^\[([ x*])\]", lambda it: TICKED if it[1] != " " else UNTICKED, item[4]
            )
        elif not self.attached:
            self.counts = {}
        self.attached = False
        text = re.sub(r"(?<=\S)::+(?=\s|$)", ":", self._plain("\n".join(lines)), count=1)
        yield Text(marker + unwrap(text), place, literal=bool(marker))

    def _delimited(self, fence: str, lines: list[str], number: int) -> Iterator[Block]:
        style, titles = self._take(Place(number - 1))
        if fence[0] in "|,":
            yield self._table(lines, number, style + "format=csv" * (fence[0] == ","))._replace(
                caption="".join(it.text for it in titles)
            )
            return
        yield from titles
        if fence[0] == "+":
            from knowledge.readers.html import fragment

            yield from fragment("\n".join(lines), number)
        elif fence[0] != "/" and "".join(lines).strip():
            named = re.search(r"\[(?:source)?, *([\w+#-]+)", style)
            language = named[1] if named else fence.lstrip("`-.")
            yield Code("\n".join(lines), Place(number), language, fenced=True)

    def _table(self, lines: list[str], number: int, style: str) -> Table:
        headed = "noheader" not in style and ("header" in style or lines[1:2] == [""] != lines[:1])
        if "format=csv" in style:
            records = enumerate(csv.reader(lines), number)
            return Table([Row(cells, Place(at)) for at, cells in records], 1 if headed else None)
        text = "\n".join("" if it.startswith("//") else it for it in lines)
        starts = list(_CELL.finditer(text))
        first = takewhile(lambda it: "\n" not in text[starts[0].end() : it.end()], starts)
        width = sum(int(it[1] or 1) for it in first)
        if listed := re.search(r'cols="?([^"\]]+)', style):
            parts = re.split("[,;]", listed[1])
            counts = [re.match(r" *(\d+)\*", it) for it in parts]
            width = (
                int(parts[0])
                if listed[1].isdecimal()
                else sum(int(it[1]) if it else 1 for it in counts)
            )
        width, grid, places, at, counted = (
            min(max(width, 1), 100),
            dict[int, str](),
            dict[int, Place](),
            0,
            0,
        )
        for start, following in zip(starts, [*starts[1:], None], strict=True):
            cell = self._plain(text[start.end() : following.start() if following else None])
            number, counted = number + text.count("\n", counted, start.start()), start.start()
            while at in grid:
                at += 1
            places.setdefault(at // width, Place(number))
            for down in range(min(int(start[2] or 1), 100)):
                for across in range(min(int(start[1] or 1), width)):
                    grid[at + down * width + across] = cell.replace("\\|", "|")
        rows = [
            Row([grid.get(row * width + it, "") for it in range(width)], place)
            for row, place in places.items()
        ]
        return Table(rows, 1 if headed else None)
