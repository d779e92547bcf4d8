"""PowerPoint 97-2003, which is also what WPS saves as .dps. See Microsoft's [MS-PPT]."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path
from struct import iter_unpack, unpack_from
from typing import NamedTuple

from knowledge.readers import limits
from knowledge.readers.blocks import Block
from knowledge.readers.office import package
from knowledge.readers.office.colours import UNKNOWN
from knowledge.readers.office.model import Cell, Grid, Look, Run
from knowledge.readers.options import Options
from knowledge.readers.slides import deck
from knowledge.readers.slides.deck import Box, Role, Shape, Slide
from knowledge.readers.symbols import drawn

# Kinds of record.
_SIZE, _SLIDE, _ENTRY, _SHOW, _PLACEHOLDER, _FONT, _LIST = 1001, 1007, 1011, 1017, 3011, 4023, 4080
_TEXT_AT, _TEXT, _UTF16, _STYLES, _LATIN1 = 3998, 3999, 4000, 4001, 4008
_GROUP, _SHAPE, _OPTIONS, _MORE_OPTIONS, _BOX = 0xF003, 0xF004, 0xF00B, 0xF122, 0xF00D
_CHILD_ANCHOR, _ANCHOR, _DRAWING, _SCHEME = 0xF00F, 0xF010, 0xF002, 2032
_PICTURE, _TABLE, _FLAGS, _HIDDEN = 0x104, 0x39F, 0x3BF, 0x20002  # a shape's options
_FILL_KIND, _FILL_COLOUR, _FILL_FLAGS, _MASTER_SHAPE = 0x180, 0x181, 0x1BF, 0x301
_RUNNING = (7, 8, 9, 10)  # kinds of placeholder
_ROLES: dict[int, Role] = {0: "title", 6: "title", 1: "body", 7: "body", 8: "body", 2: "notes"}
# The bits of a mask that announce each two bytes of a style, in their order.
_BULLET_FIELDS = (0xF, 0x80, 0x10, 0x40, 0x20, 0x20)
_PARAGRAPH_FIELDS = (*_BULLET_FIELDS, 0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000)
_LATER_FIELDS, _TABS = (0x10000, 0xE0000, 0x200000), 0x100000
_EFFECTS, _TYPEFACE, _SYMBOL_FACE, _INK, _POSITION = 0xFFFF, 0x10000, 0x800000, 0x40000, 0x80000
_LETTER_FIELDS = (_EFFECTS, _TYPEFACE, 0x200000, 0x400000, _SYMBOL_FACE, 0x20000, _INK, _POSITION)


class _Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview
    container: bool

    def children(self) -> Iterator["_Record"]:
        at = 0
        while self.container and at + 8 <= len(self.data):
            yield (child := _record(self.data, at))
            at += 8 + len(child.data)

    def find(self, kind: int) -> Iterator["_Record"]:
        for child in self.children():
            yield from [child] if child.kind == kind else child.find(kind)

    def number(self, kind: int, at: int = 0, size: int = 4) -> int:
        """In the first record of this kind, or 0."""
        found = next(self.find(kind), None)
        return int.from_bytes(found.data[at : at + size], "little") if found else 0


_Outline = list[list[_Record]]  # the texts of a slide that are kept apart from its shapes


def _record(data: memoryview, at: int) -> _Record:
    head, kind, size = unpack_from("<HHI", data, at)
    return _Record(kind, head >> 4, data[at + 8 : at + 8 + size], head & 15 == 15 or kind == _BOX)


def read(path: Path, options: Options) -> Iterator[Block]:
    streams = package.streams(path, "PowerPoint Document", "Current User")
    token, edit = unpack_from("<2I", streams["Current User"], 12)
    if token == 0xF3D1C4DF:
        raise limits.locked()
    presentation = _Presentation(memoryview(streams["PowerPoint Document"]), edit)
    yield from deck.blocks(presentation.slides(), presentation.size, options)


class _Presentation:
    def __init__(self, data: memoryview, edit: int) -> None:
        """The stream also holds earlier versions, so it is read from the last edit back."""
        self.data, self.offsets = data, dict[int, int]()
        main = unpack_from("<I", data, edit + 24)[0]
        while edit:
            earlier, directory = unpack_from("<2I", data, edit + 16)
            numbers = (it for (it,) in iter_unpack("<I", _record(data, directory).data))
            for entry in numbers:
                for key in range(entry & 0xFFFFF, (entry & 0xFFFFF) + (entry >> 20)):
                    self.offsets.setdefault(key, next(numbers, 0))
            edit = earlier if earlier < edit else 0
        self.document = _record(data, self.offsets[main])
        self.size = Box(0, 0, self.document.number(_SIZE, 4), self.document.number(_SIZE))
        names = (str(it.data[:64], "utf-16-le", "replace") for it in self.document.find(_FONT))
        self.fonts = dict(enumerate(name.partition("\0")[0] for name in names))
        self.scheme = b""  # the eight colours of the slide at hand

    def _listed(self, instance: int) -> Iterator[tuple[int, _Record, _Outline]]:
        """Each slide (0), master (1) or page of notes (2), with its id and its outline's texts."""
        entries: list[tuple[_Record, _Outline]] = []
        for listing in (it for it in self.document.find(_LIST) if it.instance == instance):
            for record in listing.children():
                if record.kind == _ENTRY:
                    entries.append((record, []))
                elif record.kind == _TEXT and entries:
                    entries[-1][1].append([record])
                elif entries and entries[-1][1]:
                    entries[-1][1][-1].append(record)
        for entry, texts in entries:
            key, _, _, identity = unpack_from("<4I", entry.data)
            if key in self.offsets or not instance:  # notes may be missing, but not a slide
                yield identity, _record(self.data, self.offsets[key]), texts

    def slides(self) -> Iterator[Slide]:
        masters = {key: (page, self._shapes(page, [])) for key, page, _ in self._listed(1)}
        notes = {key: self._shapes(page, texts) for key, page, texts in self._listed(2)}
        for _, slide, texts in self._listed(0):
            master, backdrop = masters.get(slide.number(_SLIDE, 12), (slide, []))
            follows = slide.number(_SLIDE, 20, 2)  # its master's scheme (2) and ground (4)
            records = (master if follows & 2 else slide).children()
            self.scheme = next((bytes(it.data) for it in records if it[:2] == (_SCHEME, 1)), b"")
            drawings = (master if follows & 4 else slide).find(_DRAWING)
            grounds = (it for each in drawings for it in each.children() if it.kind == _SHAPE)
            said = (it for it in notes.get(slide.number(_SLIDE, 16), []) if it.role == "notes")
            yield Slide(
                self._shapes(slide, texts),
                [paragraph for it in said for paragraph in it.body],
                bool(slide.number(_SHOW, 10, 2) & 4),
                next((self._fill(_options(it)) for it in grounds), UNKNOWN),
                backdrop,
            )

    def _shapes(self, page: _Record, outline: _Outline) -> list[Shape]:
        return [it for group in page.find(_GROUP) for it in self._group(group, outline)]

    def _group(self, group: _Record, outline: _Outline) -> Iterator[Shape]:
        for child in list(group.children())[1:]:  # the first describes the group itself
            own = next(child.find(_SHAPE), child) if child.kind == _GROUP else child
            options, box = _options(own), _box(own)
            hidden = options.get(_FLAGS, 0) & _HIDDEN == _HIDDEN
            if hidden or own.number(_PLACEHOLDER, 4, 1) in _RUNNING:
                continue
            if child.kind == _GROUP:
                parts = list(self._group(child, outline))
                is_table = options.get(_TABLE, 0) & 1
                yield Shape(box, body=[_table(parts)]) if is_table else Shape(box, parts=parts)
            elif held := next(own.find(_BOX), None):
                at = held.number(_TEXT_AT) if any(held.find(_TEXT_AT)) else len(outline)
                records = outline[at] if at < len(outline) else held.children()
                yield self._text_box(box, records, self._fill(options))
            else:
                yield Shape(box, "picture" if _PICTURE in options else "other")

    def _text_box(self, box: Box, records: Iterable[_Record], fill: str) -> Shape:
        parts = {record.kind: bytes(record.data) for record in records}
        role = _ROLES.get(int.from_bytes(parts.get(_TEXT, b"\4"), "little"), "other")
        text = parts.get(_UTF16) or parts.get(_LATIN1, b"").decode("latin-1").encode("utf-16-le")
        depths, looks = _styles(parts.get(_STYLES, b""), text)
        lines: list[list[Run]] = [[]]
        for count, look in [*looks, (len(text), {})]:
            words, text = text[: 2 * count].decode("utf-16-le", "replace"), text[2 * count :]
            first, *others = (self._run(it, look) for it in words.split("\r"))
            lines[-1].append(first)
            lines += ([it] for it in others)
        body = [deck.paragraph(it, depths.get(at, 0), role) for at, it in enumerate(lines)]
        return Shape(box, role, body, fill)

    def _run(self, words: str, look: dict[int, int]) -> Run:
        """It may have a second font, which draws only its symbols."""
        private = any("\uf000" <= it <= "\uf0ff" for it in words) and _SYMBOL_FACE in look
        font = self.fonts.get(look.get(_SYMBOL_FACE if private else _TYPEFACE, -1), "")
        text = "".join(drawn(it, font if it >= "\uf000" or not private else "") for it in words)
        *rgb, index = look.get(_INK, -1).to_bytes(4, "little", signed=True)
        ink = bytes(rgb).hex() if index == 0xFE else self._of_scheme(index)
        shadowed = bool(look.get(_EFFECTS, 0) & 0x210)  # or embossed
        return Run(text, Look(raised=look.get(_POSITION, 0) > 0, outlined=shadowed, ink=ink))

    def _fill(self, options: dict[int, int]) -> str:
        said, filled = (options.get(_FILL_FLAGS, 0) & it for it in (0x100000, 0x10))
        if not (filled if said else _MASTER_SHAPE not in options):
            return ""
        *rgb, flags = options.get(_FILL_COLOUR, 0xFFFFFF).to_bytes(4, "little")
        if options.get(_FILL_KIND) or flags not in (0, 8):
            return UNKNOWN
        return self._of_scheme(rgb[0]) if flags else bytes(rgb).hex()

    def _of_scheme(self, index: int) -> str:
        return self.scheme[4 * index : 4 * index + 3].hex() or UNKNOWN


def _styles(data: bytes, text: bytes) -> tuple[dict[int, int], list[tuple[int, dict[int, int]]]]:
    """Each paragraph's level; and how many letters have each look."""
    levels, looks = [], []
    text += b"\r\0"  # the last paragraph's end, which is styled but not stored
    at = done = 0
    while done < len(text) and at + 10 <= len(data):
        count, level, mask = unpack_from("<IHI", data, at)
        levels += [level] * text[done : done + 2 * count].decode("utf-16-le", "replace").count("\r")
        done += 2 * count
        at += 10 + 2 * sum(bool(mask & it) for it in _PARAGRAPH_FIELDS)
        at += 2 + 4 * int.from_bytes(data[at : at + 2], "little") if mask & _TABS else 0
        at += 2 * sum(bool(mask & it) for it in _LATER_FIELDS)
    while at + 8 <= len(data):
        count, mask = unpack_from("<2I", data, at)
        at, look = at + 8, {}
        for bits in (it for it in _LETTER_FIELDS if mask & it):
            size = 4 if bits == _INK else 2
            look[bits], at = int.from_bytes(data[at : at + size], "little", signed=True), at + size
        looks.append((count, look))
    return dict(enumerate(levels)), looks


def _options(shape: _Record) -> dict[int, int]:
    tables = (it for it in shape.children() if it.kind in (_OPTIONS, _MORE_OPTIONS))
    return {
        key & 0x3FFF: value
        for it in tables
        for key, value in iter_unpack("<HI", it.data[: 6 * it.instance])
    }


def _box(shape: _Record) -> Box:
    for anchor in (it for it in shape.children() if it.kind in (_ANCHOR, _CHILD_ANCHOR)):
        *corner, right, bottom = unpack_from("<4h" if len(anchor.data) == 8 else "<4i", anchor.data)
        top, left = corner if anchor.kind == _ANCHOR else reversed(corner)
        return Box(top, left, bottom, right)
    return Box()


def _table(shapes: list[Shape]) -> Grid:
    """A table is a group of boxes, and the lines between them."""
    cells = [it for it in shapes if it.box.right - it.box.left > 9 < it.box.bottom - it.box.top]
    tops, lefts = sorted({it.box.top for it in cells}), sorted({it.box.left for it in cells})
    rows = [[Cell()] * len(lefts) for _ in tops]
    for cell in sorted(cells, key=lambda it: it.box):
        top, left, bottom, right = cell.box
        first, last = bisect_left(lefts, left), bisect_left(lefts, right - 5)
        for row in rows[bisect_left(tops, top) : bisect_left(tops, bottom - 5)]:
            row[first:last] = Cell(cell.body).across(last - first)
    return Grid(rows)
