"""Word 97-2003, which is also what WPS saves as .wps. See Microsoft's [MS-DOC]."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from struct import pack, unpack_from
from xml.etree.ElementTree import Element

from knowledge.errors import YoujuError
from knowledge.readers import limits
from knowledge.readers.blocks import Block
from knowledge.readers.office import package
from knowledge.readers.options import Options
from knowledge.readers.word import doc_structures as structures
from knowledge.readers.word import elements
from knowledge.readers.word.doc_structures import Sprms, number
from knowledge.readers.word.elements import Story, element
from knowledge.readers.word.walk import Source, blocks

# Where the header lists each table.
_STYLES, _CHARACTERS, _PARAGRAPHS, _FONTS, _PIECES, _LISTS, _LIST_USES = 1, 12, 13, 15, 33, 73, 74
_NOTES = ((2, 3, 1), (46, 47, 5))  # their references, their bounds, and the story of their text
_BOXES = 6  # the story of the text boxes

_TOGGLES = {0x0835: "b", 0x0837: "strike", 0x2A53: "dstrike", 0x083C: "vanish", 0x0800: "vanish"}
_TOGGLES |= {0x0838: "outline", 0x0839: "shadow", 0x0858: "emboss", 0x0854: "imprint"}
_STYLE, _RAISED, _FONT, _SYMBOL = 0x4A30, 0x2A48, 0x4A4F, 0x6A09
_IS_FORM, _DATA_AT, _MORE_AT = 0x0806, 0x6A03, (0x6645, 0x6646, 0x646B)
_IN_TABLE, _ENDS_ROW, _CENTRED = 0x2416, 0x2417, 0x2403
_SETTINGS = {0x460B: "numPr/numId", 0x260A: "numPr/ilvl", 0x2640: "outlineLvl"}
_SETTINGS |= {0x2407: "pageBreakBefore"}
_SHORT_CODES = {0x18: _IN_TABLE, 0x19: _ENDS_ROW, 0x41: 0x0800, 0x57: 0x0837, 0x5C: 0x083C}
_TITLE, _CONTENTS = 62, range(19, 28)  # built-in styles
_SIGNS = {"\t": "tab", "\x0b": "br", "\x0e": "br", "\x1e": "noBreakHyphen"}
_FIELD_MARKS = {"\x13": "begin", "\x14": "separate", "\x15": "end"}


def read(path: Path, options: Options) -> Iterator[Block]:
    streams = package.streams(path, "WordDocument", "0Table", "1Table", "Data")
    main = streams["WordDocument"]
    if number(main, 10) & 0x100:
        raise limits.locked()
    if number(main, 2) < 0xC0:
        raise YoujuError(
            "UNSUPPORTED",
            "saved by Word 95 or earlier; open it and save it as DOCX",
            "由 Word 95 或更早的版本保存，请打开后另存为 DOCX",
        )
    table = streams["1Table" if number(main, 10) & 0x200 else "0Table"]
    yield from blocks(_Document(main, table, streams.get("Data", b"")).source())


class _Document:
    def __init__(self, main: bytes, table: bytes, data: bytes) -> None:
        self.main, self.table, self.data = main, table, data
        self.characters = structures.Formatting(main, self._table(_CHARACTERS), paragraphs=False)
        self.paragraphs = structures.Formatting(main, self._table(_PARAGRAPHS), paragraphs=True)
        self.styles = structures.styles(self._table(_STYLES))
        self.fonts = list(structures.fonts(self._table(_FONTS)))
        pieces = self._table(_PIECES)
        self.edits: list[bytes] = []  # a fast save keeps changes of formatting beside the pieces
        while pieces[0] == 1:
            self.edits.append(pieces[3 : 3 + number(pieces, 1)])
            pieces = pieces[3 + number(pieces, 1) :]
        self.bounds, self.pieces = structures.positions(pieces[5:], 8)
        self.stories = [0, *accumulate(unpack_from("<7I", main, 0x4C))]
        self.references: dict[int, str] = {}  # to notes, by their position in the text

    def _where(self, index: int) -> tuple[int, ...]:
        return unpack_from("<2I", self.main, 0x9A + 8 * index)

    def _table(self, index: int) -> bytes:
        start, size = self._where(index)
        return self.table[start : start + size]

    def source(self) -> Source:
        notes: dict[tuple[str, str | None], Element] = {}
        for references, bounds, story in _NOTES:
            cited = structures.positions(self._table(references), 2)[0][:-1]
            texts = pairwise(structures.positions(self._table(bounds), 0)[0])
            for at, (start, stop) in zip(cited, texts, strict=False):
                self.references[at] = str(at)
                first = self.stories[story]
                notes["footnoteReference", str(at)] = self._story(first + start, first + stop)
        body = self._story(0, self.stories[1])
        body.extend(self._story(*self.stories[_BOXES : _BOXES + 2]))
        lists = structures.numbering(self.table, self._where(_LISTS)[0], self._table(_LIST_USES))
        contents = element("style", element("name", val="toc 1"), styleId="toc")
        return Source(body, element("styles", contents), lists, notes)

    def _runs(self, start: int, stop: int) -> Iterator[tuple[int, int, str, bytes]]:
        """Text in one style up to a control character: its position, offset, text, properties."""
        for index in range(max(0, bisect_right(self.bounds, start) - 1), len(self.pieces)):
            at, last = max(start, self.bounds[index]), min(stop, self.bounds[index + 1])
            if self.bounds[index] >= stop:
                return
            offset = number(self.pieces[index], 2, 4)
            edit = self._edit(number(self.pieces[index], 6))
            width, offset = (1, (offset & 0x3FFFFFFF) // 2) if offset >> 30 else (2, offset)
            offset += width * (at - self.bounds[index])
            while at < last and offset < len(self.main):
                look, end = self.characters.at(offset)
                count = max(1, min(last - at, (end - offset) // width))
                data = self.main[offset : offset + width * count]
                text = data.decode("cp1252" if width == 1 else "utf-16-le", "replace")
                for part in re.findall("[\0-\x1f]|[^\0-\x1f]+", text):
                    yield at, offset, part, look + edit
                    size = len(part.encode("utf-16-le")) // 2
                    at, offset = at + size, offset + width * size

    def _edit(self, prm: int) -> bytes:
        if prm & 1:
            return b"".join(self.edits[prm >> 1 : (prm >> 1) + 1])
        code = _SHORT_CODES.get(prm >> 1 & 0x7F)
        return pack("<HB", code, prm >> 8) if code else b""

    def _story(self, start: int, stop: int) -> Element:
        story, waiting = Story(), []
        for at, offset, text, look in self._runs(start, stop):
            waiting.append((at, text, look))
            if text not in "\r\x07\x0c":
                continue
            identity, own = self._paragraph_sprms(offset, look)
            if number(own.get(_ENDS_ROW, b"")):
                story.end_row(list(structures.cells(own)))
            else:
                in_table = bool(number(own.get(_IN_TABLE, b"")))
                story.add(self._paragraph(waiting, identity, own), in_table)
                if in_table and text == "\x07":
                    story.end_cell()
            waiting = []
        story.add(self._paragraph(waiting, 0, {}))
        return story.body

    def _style(self, index: int) -> tuple[int, Sprms]:
        return self.styles[index] if index < len(self.styles) else (0, {})

    def _paragraph_sprms(self, offset: int, edit: bytes) -> tuple[int, Sprms]:
        data = self.paragraphs.at(offset)[0]
        identity, inherited = self._style(number(data))
        own = structures.sprms(data[2:])
        for code in (it for it in _MORE_AT if it in own):  # too long for its page
            at = number(own[code], 0, 4)
            own |= structures.sprms(self.data[at + 2 : at + 2 + number(self.data, at)])
        edited = {code: it for code, it in structures.sprms(edit).items() if code >> 10 & 7 != 2}
        return identity, inherited | own | edited  # those of kind 2 are its mark's own look

    def _paragraph(self, runs: list[tuple[int, str, bytes]], identity: int, own: Sprms) -> Element:
        look = {path: str(number(own[code])) for code, path in _SETTINGS.items() if code in own}
        if identity == _TITLE or 1 <= identity <= 9:
            look["outlineLvl"] = str(-1 if identity == _TITLE else identity - 1)
        if identity in _CONTENTS:
            look["pStyle"] = "toc"
        if number(own.get(_CENTRED, b"")) == 1:
            look["jc"] = "center"
        look["shd"] = structures.paragraph_fill(own)
        return elements.paragraph([self._run(*run, own) for run in runs], look)

    def _run(self, at: int, text: str, data: bytes, paragraph: Sprms) -> Element:
        own = structures.sprms(data)
        style = paragraph | (self._style(number(own[_STYLE]))[1] if _STYLE in own else {})
        every = style | own
        look = {}
        for code, name in _TOGGLES.items():
            inherited, set_to = number(style.get(code, b"")) & 1, number(own.get(code, b"\x80"))
            if (set_to & 1) ^ (inherited and set_to > 1):  # 0x80 is as its style, 0x81 the opposite
                look[name] = "1"
        if number(every.get(_RAISED, b"")) == 1:
            look["vertAlign"] = "superscript"
        look |= structures.colours(every)
        look["rFonts"] = self._font(every.get(_FONT, b""))
        return elements.run(self._content(at, text, every), look)

    def _font(self, operand: bytes) -> str:
        return "".join(self.fonts[number(operand) : number(operand) + 1]) if operand else ""

    def _content(self, at: int, text: str, look: Sprms) -> str | Element:
        if at in self.references:
            return element("footnoteReference", id=self.references[at])
        if _SYMBOL in look and text >= " ":
            sign = look[_SYMBOL]
            return element("sym", font=self._font(sign[:2]), char=f"{number(sign, 2):X}")
        if text >= " ":
            return text
        if text in _FIELD_MARKS:
            return elements.field_mark(_FIELD_MARKS[text])
        if text == "\x01" and _IS_FORM in look:
            return structures.form_field(self.data, number(look.get(_DATA_AT, b""), 0, 4))
        if text == "\x08":
            return elements.floating_shape()
        if text == "\x0c":
            return element("br", type="page")
        return Element("object" if text == "\x01" else _SIGNS.get(text, ""))
