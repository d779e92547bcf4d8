"""PowerPoint 97-2003, which is also what WPS saves as .dps. See Microsoft's [MS-PPT]."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from struct import iter_unpack, unpack_from
from typing import NamedTuple

from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import UNREAD, Block, Row, Table
from knowledge.readers.office import package
from knowledge.readers.options import Options
from knowledge.readers.slides import deck
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn

# Kinds of record.
_SIZE, _SLIDE, _ENTRY, _SHOW, _PLACEHOLDER, _FONT, _LIST = 1001, 1007, 1011, 1017, 3011, 4023, 4080
_TEXT_AT, _TEXT, _UTF16, _STYLES, _LATIN1 = 3998, 3999, 4000, 4001, 4008
_GROUP, _SHAPE, _OPTIONS, _MORE_OPTIONS, _BOX = 0xF003, 0xF004, 0xF00B, 0xF122, 0xF00D
_CHILD_ANCHOR, _ANCHOR = 0xF00F, 0xF010
_PICTURE, _TABLE, _FLAGS, _HIDDEN = 0x104, 0x39F, 0x3BF, 0x20002  # a shape's options
_TITLES, _BODIES, _NOTES, _RUNNING = (0, 6), (1, 7, 8), 2, (7, 8, 9, 10)
# Which bits of a mask announce each field, and its size.
_PARAGRAPH_FIELDS = (
    0xF,
    0x80,
    0x10,
    0x40,
    0x20,
    0x20,
    0x800,
    0x1000,
    0x2000,
    0x4000,
    0x100,
    0x400,
    0x8000,
)
_LATER_FIELDS, _TABS = (0x10000, 0xE0000, 0x200000), 0x100000
_TYPEFACE, _SYMBOL_FACE, _POSITION = 0x10000, 0x800000, 0x80000
_LETTER_FIELDS = (
    0xFFFF,
    _TYPEFACE,
    0x200000,
    0x400000,
    _SYMBOL_FACE,
    0x20000,
    0x40000,
    0x40000,
    _POSITION,
)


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


class _Shape(NamedTuple):
    box: tuple[int, ...]  # top, left, right, bottom
    role: int = -1
    text: str = ""
    rows: list[list[str]] | None = None


def _record(data: memoryview, at: int) -> _Record:
    head, kind, size = unpack_from("<HHI", data, at)
    return _Record(kind, head >> 4, data[at + 8 : at + 8 + size], head & 15 == 15 or kind == _BOX)


def read(path: Path, options: Options) -> Iterator[Block]:
    streams = package.streams(path, "PowerPoint Document", "Current User")
    token, edit = unpack_from("<2I", streams["Current User"], 12)
    if token == 0xF3D1C4DF:
        raise limits.locked()
    data = memoryview(streams["PowerPoint Document"])
    yield from deck.blocks(_Presentation(data, edit).slides(), options)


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
        self.width, self.height = self.document.number(_SIZE), self.document.number(_SIZE, 4)
        names = (
            bytes(it.data[:64]).decode("utf-16-le", "replace") for it in self.document.find(_FONT)
        )
        self.fonts = dict(enumerate(name.partition("\0")[0] for name in names))

    def _listed(self, instance: int) -> Iterator[tuple[int, _Record, list[list[_Record]]]]:
        """Each slide or page of notes, after its id and before the texts of its outline."""
        entries: list[tuple[_Record, list[list[_Record]]]] = []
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

    def slides(self) -> Iterator[deck.Slide]:
        notes = {
            identity: [it.text for it in self._shapes(page, texts) if it.role == _NOTES]
            for identity, page, texts in self._listed(2)
        }
        for number, (_, slide, texts) in enumerate(self._listed(0), 1):
            shapes, place = list(self._shapes(slide, texts)), Place(page=number)
            title = next((it for it in shapes if it.role in _TITLES), _Shape(()))
            blocks: list[Block] = []
            for shape in (it for it in shapes if it is not title):
                if shape.rows:
                    blocks.append(Table([Row(cells, place) for cells in shape.rows]))
                for line in shape.text.split("\r"):
                    blocks += deck.item(line, place, shape.role in _BODIES)
            own = "\r".join(notes.get(slide.number(_SLIDE, 16), [])).split("\r")
            yield deck.Slide(title.text, blocks, own, bool(slide.number(_SHOW, 10, 2) & 4))

    def _shapes(self, parent: _Record, outline: list[list[_Record]]) -> Iterator[_Shape]:
        for group in parent.find(_GROUP):
            yield from (it for it in self._group(group, outline) if self._on_slide(it.box))

    def _on_slide(self, box: tuple[int, ...]) -> bool:
        return box[0] < self.height and box[1] < self.width and box[2] >= 0 and box[3] >= 0

    def _group(self, group: _Record, outline: list[list[_Record]]) -> list[_Shape]:
        shapes: list[_Shape] = []
        for child in list(group.children())[1:]:  # the first describes the group itself
            own = next(child.find(_SHAPE), child) if child.kind == _GROUP else child
            options, box = _options(own), _box(own)
            if (
                options.get(_FLAGS, 0) & _HIDDEN == _HIDDEN
                or own.number(_PLACEHOLDER, 4, 1) in _RUNNING
            ):
                continue
            if child.kind == _GROUP:
                inner = self._group(child, outline)
                table = [_Shape(box, rows=_grid(inner))] if options.get(_TABLE, 0) & 1 else []
                shapes += table or [it._replace(box=box) for it in inner]
            elif held := next(own.find(_BOX), None):
                at = held.number(_TEXT_AT) if any(held.find(_TEXT_AT)) else len(outline)
                shapes.append(
                    _Shape(
                        box,
                        *self._text(outline[at] if at < len(outline) else list(held.children())),
                    )
                )
            elif _PICTURE in options:
                large = (box[2] - box[1]) * (
                    box[3] - box[0]
                ) > deck.LARGE * self.width * self.height
                shapes.append(_Shape(box, text=UNREAD * large))
            else:
                shapes.append(_Shape(box))
        return sorted(shapes, key=lambda it: it.box[:2])

    def _text(self, records: list[_Record]) -> tuple[int, str]:
        parts = {record.kind: bytes(record.data) for record in records}
        text = parts.get(_UTF16) or parts.get(_LATIN1, b"").decode("latin-1").encode("utf-16-le")
        spans, done = [], 0
        for count, look in [*_styles(parts.get(_STYLES, b""), len(text) // 2), (len(text), {})]:
            words, done = (
                text[done : done + 2 * count].decode("utf-16-le", "replace"),
                done + 2 * count,
            )
            private = any("\uf000" <= it <= "\uf0ff" for it in words) and _SYMBOL_FACE in look
            font = self.fonts.get(look.get(_SYMBOL_FACE if private else _TYPEFACE, -1), "")
            shown = "".join(
                drawn(it, font if it >= "\uf000" or not private else "") for it in words
            )
            spans.append(Span(shown, raised=look.get(_POSITION, 0) > 0))
        return int.from_bytes(parts.get(_TEXT, b"\4"), "little"), written(spans)


def _styles(data: bytes, length: int) -> Iterator[tuple[int, dict[int, int]]]:
    """How many letters have each look. The paragraphs' styles come first, and are only passed."""
    at = covered = 0
    while covered <= length and at + 10 <= len(data):
        count, _, mask = unpack_from("<IHI", data, at)
        at, covered = (
            at + 10 + 2 * sum(bool(mask & it) for it in _PARAGRAPH_FIELDS),
            covered + count,
        )
        at += 2 + 4 * int.from_bytes(data[at : at + 2], "little") if mask & _TABS else 0
        at += 2 * sum(bool(mask & it) for it in _LATER_FIELDS)
    while at + 8 <= len(data):
        count, mask = unpack_from("<2I", data, at)
        at, look = at + 8, {}
        for bits in (it for it in _LETTER_FIELDS if mask & it):
            look[bits], at = int.from_bytes(data[at : at + 2], "little", signed=True), at + 2
        yield count, look


def _options(shape: _Record) -> dict[int, int]:
    tables = (it for it in shape.children() if it.kind in (_OPTIONS, _MORE_OPTIONS))
    return {
        key & 0x3FFF: value
        for it in tables
        for key, value in iter_unpack("<HI", it.data[: 6 * it.instance])
    }


def _box(shape: _Record) -> tuple[int, ...]:
    for anchor in (it for it in shape.children() if it.kind in (_ANCHOR, _CHILD_ANCHOR)):
        box = unpack_from("<4h" if len(anchor.data) == 8 else "<4i", anchor.data)
        return box if anchor.kind == _ANCHOR else (box[1], box[0], *box[2:])
    return 0, 0, 0, 0


def _grid(shapes: list[_Shape]) -> list[list[str]]:
    """A table is a group of boxes, and the lines between them."""
    cells = [it for it in shapes if it.box[2] - it.box[1] > 9 < it.box[3] - it.box[0]]
    tops, lefts = (sorted({it.box[side] for it in cells}) for side in (0, 1))
    rows = [[""] * len(lefts) for _ in tops]
    for (top, left, right, bottom), _, text, _ in cells:
        first, last = bisect_left(lefts, left), bisect_left(lefts, right - 5)
        for row in rows[bisect_left(tops, top) : bisect_left(tops, bottom - 5)]:
            row[first:last] = [text] * (last - first)
    return rows
