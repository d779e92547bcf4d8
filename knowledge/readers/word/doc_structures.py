"""The tables in which a Word 97-2003 file keeps its formatting, styles, fonts and lists.

Names and offsets are those of Microsoft's [MS-DOC].
"""

from bisect import bisect_right
from collections.abc import Iterator
from struct import unpack_from
from xml.etree.ElementTree import Element

from knowledge.readers.word import elements

Sprms = dict[int, bytes]  # each property's operand, by its code

TABLE_DEFINITION = 0xD608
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
        if code == TABLE_DEFINITION:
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


def numbering(stream: bytes, start: int, overrides: bytes) -> Element:
    """`start` is that of the lists, whose levels follow them in the stream."""
    made = Element("numbering")
    count = number(stream, start) if overrides else 0
    at = start + 2 + 28 * count
    for entry in range(start + 2, at, 28):
        design = elements.element("abstractNum", abstractNumId=str(number(stream, entry, 4)))
        for depth in range(1 if stream[entry + 26] & 1 else 9):
            level, at = _level(stream, at, depth)
            design.append(level)
        made.append(design)
    count = min(number(overrides, 0, 4), len(overrides) // 16)
    at = 4 + 16 * count
    for index in range(count):
        used, at = overrides[4 + 16 * index : 20 + 16 * index], at + 4
        use = elements.settings("num", {"abstractNumId": str(number(used, 0, 4))})
        use.set("numId", str(index + 1))
        for _ in range(number(used, 12, 1)):
            first, flags, at = number(overrides, at, 4), number(overrides, at + 4), at + 8
            override = elements.element("lvlOverride", ilvl=str(flags & 15))
            if flags & 0x20:
                first = number(overrides, at, 4)
                level, at = _level(overrides, at, flags & 15)
                override.append(level)
            if flags & 0x10:
                override.append(elements.element("startOverride", val=str(first)))
            use.append(override)
        made.append(use)
    return made


def _level(data: bytes, at: int, depth: int) -> tuple[Element, int]:
    text, stop = string(data, at + 28 + number(data, at + 24, 1) + number(data, at + 25, 1))
    pattern = "".join(f"%{ord(it) + 1}" if it < "\t" else it for it in text)
    kind = _NUMBERS.get(number(data, at + 4, 1), "decimal")
    level = elements.level(depth, kind, pattern, number(data, at, 4))
    level.extend([Element("isLgl")] if number(data, at + 5, 1) & 4 else [])
    return level, stop


def form_field(data: bytes, at: int) -> Element:
    """The state of a check box or a drop-down list, from its FFData."""
    at += number(data, at + 4) + 4
    kind, chosen = number(data, at) & 3, number(data, at) >> 2 & 31
    at = string(data, at + 6)[1] + 2
    chosen = number(data, at) if chosen == 25 else chosen  # as by default
    if kind != 2:
        return elements.check_box(bool(chosen)) if kind == 1 else Element("ffData")
    at += 2
    for _ in range(5):  # its format, help texts and macros
        at = string(data, at)[1] + 2
    form = elements.settings("ffData", {"ddList/result": str(chosen)})
    count, at = number(data, at + 2), at + 6
    for _ in range(min(count, 25)):
        entry, at = string(data, at)
        form[0].append(elements.element("listEntry", val=entry))
    return form
