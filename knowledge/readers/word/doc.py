"""Word 97-2003, which is also what WPS saves as .wps. See Microsoft's [MS-DOC]."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from struct import pack, unpack_from

from knowledge.errors import YoujuError
from knowledge.readers import limits
from knowledge.readers.blocks import UNREAD, Block
from knowledge.readers.office import package, walk
from knowledge.readers.office.colours import UNKNOWN, WHITE
from knowledge.readers.office.model import Body, Content, Event, Inset, Paragraph, Run
from knowledge.readers.options import Options
from knowledge.readers.symbols import drawn
from knowledge.readers.word import doc_structures as structures
from knowledge.readers.word.doc_structures import Sprms, number
from knowledge.readers.word.fields import Fields
from knowledge.readers.word.story import Story

# Where the header lists each table.
_STYLES, _CHARACTERS, _PARAGRAPHS, _FONTS, _PIECES, _LISTS, _LIST_USES = 1, 12, 13, 15, 33, 73, 74
_IN_HEADERS, _DRAWN = 41, 50  # the places of the headers' shapes, and the options of all shapes
_NOTES = ((2, 3, 1), (46, 47, 5))  # their references, their bounds, and the story of their text
_BOXES = 6  # the story of the text boxes
# A shape that is flagged as the background, and whose first option is a fill's kind or colour.
_PAGE_FILL = re.compile(rb"(?s)\x0a\xf0\x08\0{3}.{5}[\x0c\x0e]\0\0..\x0b\xf0.{4}[\x80\x81]\x01")

_STYLE, _FONT, _SYMBOL = 0x4A30, 0x4A4F, 0x6A09
_IS_FORM, _DATA_AT, _MORE_AT = 0x0806, 0x6A03, (0x6645, 0x6646, 0x646B)
_IN_TABLE, _ENDS_ROW, _CENTRED, _STARTS_PAGE = 0x2416, 0x2417, 0x2403, 0x2407
_LIST, _DEPTH, _OUTLINE = 0x460B, 0x260A, 0x2640
_SHORT_CODES = {0x18: _IN_TABLE, 0x19: _ENDS_ROW, 0x41: 0x0800, 0x57: 0x0837, 0x5C: 0x083C}
_BUILT_IN = {62: "title"} | {it: f"heading {it}" for it in range(1, 10)}
_BUILT_IN |= {18 + it: f"toc {it}" for it in range(1, 10)}
_SIGNS = {"\t": " ", "\x0b": "\n", "\x0e": "\n", "\x1e": "-", "\x01": UNREAD}
_EVENTS = {"\x0c": Event.NEW_PAGE, "\x08": Event.BACKDROP}  # any floating shape may be one
_FIELD_MARKS = {"\x13": "begin", "\x14": "separate", "\x15": "end"}

_Text = tuple[int, str, bytes]  # its position, its letters and their properties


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
    document = _Document(main, table, streams.get("Data", b""))
    return walk.document(document.body(), document.paper())


class _Document:
    def __init__(self, main: bytes, table: bytes, data: bytes) -> None:
        self.main, self.table, self.data = main, table, data
        self.characters = structures.Formatting(main, self._table(_CHARACTERS), paragraphs=False)
        self.paragraphs = structures.Formatting(main, self._table(_PARAGRAPHS), paragraphs=True)
        self.styles = structures.styles(self._table(_STYLES))
        self.fonts = dict(enumerate(structures.fonts(self._table(_FONTS))))
        pieces = self._table(_PIECES)
        self.edits: list[bytes] = []  # a fast save keeps changes of formatting beside the pieces
        while pieces[0] == 1:
            self.edits.append(pieces[3 : 3 + number(pieces, 1)])
            pieces = pieces[3 + number(pieces, 1) :]
        self.bounds, self.pieces = structures.positions(pieces[5:], 8)
        self.stories = [0, *accumulate(unpack_from("<7I", main, 0x4C))]
        self.lists = structures.lists(table, self._where(_LISTS)[0], self._table(_LIST_USES))
        self.fields = Fields()
        self.notes: dict[int, Body] = {}  # by the position of their references in the text

    def _where(self, index: int) -> tuple[int, ...]:
        return unpack_from("<2I", self.main, 0x9A + 8 * index)

    def _table(self, index: int) -> bytes:
        start, size = self._where(index)
        return self.table[start : start + size]

    def paper(self) -> str:
        shapes, drawings = structures.positions(self._table(_IN_HEADERS), 26), self._table(_DRAWN)
        behind = sum(number(it, 20) >> 14 & 1 for it in shapes[1])
        pictured = behind > drawings.count(walk.WATERMARK.encode("utf-16-le"))
        return UNKNOWN if pictured or _PAGE_FILL.search(drawings) else WHITE

    def body(self) -> Body:
        for references, bounds, story in _NOTES:
            cited = structures.positions(self._table(references), 2)[0][:-1]
            texts = pairwise(structures.positions(self._table(bounds), 0)[0])
            for at, (start, stop) in zip(cited, texts, strict=False):
                first = self.stories[story]
                self.notes[at] = self._story(first + start, first + stop)
        return [*self._story(0, self.stories[1]), *self._story(*self.stories[_BOXES : _BOXES + 2])]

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

    def _story(self, start: int, stop: int) -> Body:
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

    def _paragraph(self, texts: list[_Text], identity: int, own: Sprms) -> Paragraph:
        settings = {code: number(it) for code, it in own.items()}
        runs = [Run(Event.NEW_PAGE)] if settings.get(_STARTS_PAGE) else []
        for at, text, data in texts:
            direct = structures.sprms(data)
            style = own | (self._style(number(direct[_STYLE]))[1] if _STYLE in direct else {})
            content = _EVENTS.get(text) or self._content(at, text, style | direct)
            runs.append(Run(content, structures.look(style, direct)))
        self.fields.end_paragraph()
        return Paragraph(
            runs,
            _BUILT_IN.get(identity, ""),
            outline=settings.get(_OUTLINE, 9) + 1,
            numbering=self.lists.get(settings.get(_LIST, 0)),
            depth=settings.get(_DEPTH, 0) if _LIST in own else None,
            centred=settings.get(_CENTRED) == 1,
            shading=structures.fill(own, structures.PARAGRAPH_SHADING),
        )

    def _content(self, at: int, text: str, look: Sprms) -> Content:
        if at in self.notes:
            return Inset(self.notes.pop(at), is_note=True)
        if text in _FIELD_MARKS:
            return self.fields.mark(_FIELD_MARKS[text])
        if text == "\x01" and _IS_FORM in look:
            state = structures.form_field(self.data, number(look.get(_DATA_AT, b""), 0, 4))
            return self.fields.mark("form", state)
        if text < " ":
            return self.fields.text(_SIGNS.get(text, ""))
        font = look.get(_SYMBOL) or look.get(_FONT)
        if _SYMBOL in look:  # its font, and then its code
            text = chr(code) if (code := number(look[_SYMBOL], 2)) >= 0x20 else UNREAD
        return drawn(self.fields.text(text), self.fonts.get(number(font), "") if font else "")
