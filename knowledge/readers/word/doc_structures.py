"""The structures in which a Word 97-2003 file keeps its formatting, styles, fonts and lists.

Names and offsets are those of Microsoft's [MS-DOC].
"""

from bisect import bisect_right
from collections.abc import Iterator
from struct import unpack_from

from knowledge.readers.office.colours import BLACK, HIGHLIGHTS, UNKNOWN
from knowledge.readers.office.model import Cell, Joins, Look
from knowledge.readers.office.numbering import Level, Numbering
from knowledge.readers.word import fields

Sprms = dict[int, bytes]  # each property's operand, by its code

_TABLE_DEFINITION, _HIGHLIGHT, _RAISED, _BOLD = 0xD608, 0x2A0C, 0x2A48, 0x0835
_UNSEEN = (0x0837, 0x2A53, 0x083C, 0x0800)  # struck once or twice, hidden, deleted
_OUTLINED = (0x0838, 0x0839, 0x0858, 0x0854)  # outline, shadow, emboss, imprint
# Each of these has a code for any colour, and an older one for the sixteen named colours.
_INK, _RUN_SHADING = (0x6870, 0x2A42), (0xCA71, 0x4866)
PARAGRAPH_SHADING, _CELL_SHADING = (0xC64D, 0x442D), (0xD612, 0xD609)
_NAMED = dict(enumerate(HIGHLIGHTS.values(), 1))
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_NUMBERS = {1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 22: "decimalZero"}
_NUMBERS |= {18: "decimalEnclosedCircle", 28: "decimalEnclosedCircle", 23: "bullet", 255: "none"}
_NUMBERS |= {30: "ideographTraditional"} | dict.fromkeys((10, 11, *range(33, 40)), "chinese")


def number(data: bytes, at: int = 0, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size], "little")


def string(data: bytes, at: int) -> tuple[str, int]:
    """UTF-16 after its length, and where it ends."""
    stop = at + 2 + 2 * number(data, at)
    return data[at + 2 : stop].decode("utf-16-le", "replace"), stop


def positions(plc: bytes, size: int) -> tuple[tuple[int, ...], list[bytes]]:
    """A Plc: the bounds of some stretches, and `size` bytes about each."""
    count = max(0, (len(plc) - 4) // (4 + size))
    start = 4 * (count + 1)
    data = [plc[start + size * at : start + size * (at + 1)] for at in range(count)]
    return unpack_from(f"<{count + 1}I", plc) if plc else (), data


def sprms(data: bytes) -> Sprms:
    found, at = {}, 0
    while at + 2 < len(data):
        code, at = number(data, at), at + 2
        if code == _TABLE_DEFINITION:
            size, at = number(data, at) - 1, at + 2
        elif (fixed := _OPERAND_SIZES[code >> 13]) is None:
            size, at = data[at], at + 1
        else:
            size = fixed
        found[code], at = data[at : at + size], at + max(size, 0)
    return found


class Formatting:
    """The properties of characters or of paragraphs, by where their text is in the stream."""

    def __init__(self, stream: bytes, index: bytes, paragraphs: bool) -> None:
        found = []
        for entry in positions(index, 4)[1]:
            start = 512 * (number(entry, 0, 4) & 0x3FFFFF)
            page = stream[start : start + 512]
            count = page[511]
            bounds = unpack_from(f"<{count + 1}I", page)
            for run in range(count):
                at = 2 * page[4 * (count + 1) + run * (13 if paragraphs else 1)]
                size = page[at] if at else 0
                if paragraphs and at:
                    size, at = (2 * size - 1, at) if size else (2 * page[at + 1], at + 1)
                found.append((bounds[run + 1], page[at + 1 : at + 1 + size]))
        found.sort()
        self._ends = [end for end, _ in found]
        self._data = [data for _, data in found]

    def at(self, offset: int) -> tuple[bytes, int]:
        """The properties there, and where they end."""
        index = bisect_right(self._ends, offset)
        return (self._data[index], self._ends[index]) if index < len(self._ends) else (b"", 1 << 32)


def styles(sheet: bytes) -> list[tuple[int, Sprms]]:
    """Each style's built-in identity, and its properties with those that it inherits."""
    at, own = 2 + number(sheet), []
    for _ in range(number(sheet, 2)):
        data = sheet[at + 2 : at + 2 + number(sheet, at)]
        at += 2 + len(data)
        kind, base, found = number(data, 2) & 15, number(data, 2) >> 4, Sprms()
        part = string(data, number(sheet, 4))[1] + 2
        for skip in {1: (2, 0), 2: (0,)}.get(kind, ()):  # a paragraph's start with its own index
            part += part % 2
            found |= sprms(data[part + 2 + skip : part + 2 + number(data, part)])
            part += 2 + number(data, part)
        own.append((number(data) & 0xFFF, base if data else len(sheet), found))
    resolved = []
    for identity, base, found in own:
        for _ in range(10):  # a damaged file may base styles on each other
            if base < len(own):
                found, base = own[base][2] | found, own[base][1]
        resolved.append((identity, found))
    return resolved


def fonts(table: bytes) -> Iterator[str]:
    at = 4
    while at < len(table):
        name = table[at + 40 : at + 1 + table[at]]
        yield name.decode("utf-16-le", "replace").partition("\0")[0]
        at += 1 + table[at]


def lists(stream: bytes, start: int, uses: bytes) -> dict[int, Numbering]:
    """By their numbers from 1. `start` is that of their designs, whose levels follow them."""
    count = number(stream, start) if uses else 0
    at, designs, found = start + 2 + 28 * count, {}, {}
    for entry in range(start + 2, at, 28):
        design = designs[number(stream, entry, 4)] = Numbering()
        for depth in range(1 if stream[entry + 26] & 1 else 9):
            design.levels[depth], at = _level(stream, at)
    count = min(number(uses, 0, 4), len(uses) // 16)
    at = 4 + 16 * count
    for index in range(count):
        use, at, levels, restarts = uses[4 + 16 * index : 20 + 16 * index], at + 4, {}, {}
        for _ in range(number(use, 12, 1)):
            first, flags, at = number(uses, at, 4), number(uses, at + 4), at + 8
            if flags & 0x20:
                levels[flags & 15], at = _level(uses, at)
                first = levels[flags & 15].start
            if flags & 0x10:
                restarts[flags & 15] = first
        if used := designs.get(number(use, 0, 4)):
            found[index + 1] = used.varied(levels, restarts)
    return found


def _level(data: bytes, at: int) -> tuple[Level, int]:
    text, stop = string(data, at + 28 + number(data, at + 24, 1) + number(data, at + 25, 1))
    pattern = "".join(f"%{ord(it) + 1}" if it < "\t" else it for it in text)
    kind = _NUMBERS.get(number(data, at + 4, 1), "decimal")
    return Level(kind, pattern, number(data, at, 4), bool(number(data, at + 5, 1) & 4)), stop


def form_field(data: bytes, at: int) -> str:
    """The state of a check box or a drop-down list, from its FFData."""
    at += number(data, at + 4) + 4
    kind, chosen = number(data, at) & 3, number(data, at) >> 2 & 31
    at = string(data, at + 6)[1] + 2
    default, entries = number(data, at), []
    if kind == 2:
        at += 2
        for _ in range(5):  # its format, help texts and macros
            at = string(data, at)[1] + 2
        count, at = number(data, at + 2), at + 6
        for _ in range(min(count, 25)):
            entry, at = string(data, at)
            entries.append(entry)
    return fields.form(kind, chosen, default, entries)


def cells(row: Sprms) -> Iterator[tuple[int, Cell]]:
    """Those of a table's row, each after its right edge and without its content."""
    definition = row.get(_TABLE_DEFINITION, b"")
    count = number(definition, 0, 1)
    for at in range(count):
        right = int.from_bytes(definition[3 + 2 * at : 5 + 2 * at], "little", signed=True)
        flags = number(definition, 3 + 2 * count + 20 * at)
        joins: Joins = "left" if flags & 3 == 2 else "above" if flags >> 5 & 3 == 1 else ""
        yield right, Cell((), fill(row, _CELL_SHADING, at), joins)


def look(style: Sprms, own: Sprms) -> Look:
    def is_on(code: int) -> bool:
        """0x80 is as its style, and 0x81 the opposite."""
        inherited, set_to = number(style.get(code, b"")) & 1, number(own.get(code, b"\x80"))
        return bool((set_to & 1) ^ (inherited and set_to > 1))

    every = style | own
    exact, named = (every.get(code, b"") for code in _INK)
    return Look(
        bold=is_on(_BOLD),
        raised=number(every.get(_RAISED, b"")) == 1,
        unseen=any(map(is_on, _UNSEEN)),
        outlined=any(map(is_on, _OUTLINED)),
        ink=_colour(exact) if exact else _NAMED.get(number(named), ""),
        highlight=_NAMED.get(number(every.get(_HIGHLIGHT, b"")), ""),
        shading=fill(every, _RUN_SHADING),
    )


def _colour(reference: bytes) -> str:
    """A COLORREF; nothing if it is automatic."""
    return reference[:3].hex() if reference[3:4] == b"\0" else ""


def fill(own: Sprms, codes: tuple[int, int], index: int = 0) -> str:
    """The colour that a Shd or a Shd80 gives: a pattern's, drawn on a ground."""
    if shading := own.get(codes[0], b"")[10 * index : 10 * index + 10]:
        front, back, pattern = _colour(shading[:4]), _colour(shading[4:8]), number(shading, 8)
    else:
        bits = number(own.get(codes[1], b""), 2 * index)
        front, back, pattern = _NAMED.get(bits & 31, ""), _NAMED.get(bits >> 5 & 31, ""), bits >> 10
    return {0: back, 1: front or BLACK, 0x3F: "", 0xFFFF: ""}.get(pattern, UNKNOWN)
