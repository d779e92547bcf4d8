"""Writes small Word and PowerPoint 97-2003 files, for which Python has no library."""

from struct import pack, pack_into

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def compound(streams):
    """An OLE file. Each stream is padded, so that none needs the table of small ones."""

    def entry(name, kind, right, child, start, size):
        encoded = (name + "\0").encode("utf-16-le")
        return pack(
            "<64sHBB3I36xIQ", encoded, len(encoded), kind, 1, FREE, right, child, start, size
        )

    chains, body, directory = [0xFFFFFFFD, END], b"", entry("Root Entry", 5, FREE, 1, END, 0)
    for number, (name, data) in enumerate(streams.items(), 1):
        data = data.ljust(max(4096, -(-len(data) // 512) * 512), b"\0")
        right = number + 1 if number < len(streams) else FREE
        directory += entry(name, 2, right, FREE, len(chains), len(data))
        chains += [*range(len(chains) + 1, len(chains) + len(data) // 512), END]
        body += data
    head = pack(
        "<8s16x5H6x9I",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        62,
        3,
        0xFFFE,
        9,
        6,
        0,
        1,
        1,
        0,
        4096,
        END,
        0,
        END,
        0,
    )
    table = pack(f"<{len(chains)}I", *chains).ljust(512, b"\xff")
    return (head + bytes(4)).ljust(512, b"\xff") + table + directory.ljust(512, b"\0") + body


def sprm(code, operand=b"\1"):
    return pack("<H", code) + operand


def doc(runs, flags=0, data=b"", tables=None):
    """Each run is its text, its own properties, and those of the paragraph that it ends."""
    text = "".join(run[0] for run in runs).encode("utf-16-le")
    bounds = [2048]
    for run in runs:
        bounds.append(bounds[-1] + 2 * len(run[0]))

    def page(entries, entry_size):
        made, free = bytearray(512), 510
        pack_into(f"<{len(bounds)}I", made, 0, *bounds)
        for index, entry in enumerate(entries):
            free -= len(entry) + len(entry) % 2
            made[free : free + len(entry)] = entry
            made[4 * len(bounds) + entry_size * index] = free // 2
        made[511] = len(runs)
        return made

    letters = [b"".join(run[1:2]) for run in runs]
    paragraphs = [bytes(2) + b"".join(run[2:3]) for run in runs]
    font = bytes(39) + "Symbol\0".encode("utf-16-le")
    parts = {
        12: pack("<3I", bounds[0], bounds[-1], 2),
        13: pack("<3I", bounds[0], bounds[-1], 3),
        15: pack("<2HB", 1, 0, len(font)) + font,
        33: pack("<B3IHIH", 2, 16, 0, len(text) // 2, 0, bounds[0], 0),
    }
    head, table = bytearray(1024), b""
    pack_into("<2H6xH", head, 0, 0xA5EC, 0xC1, flags)
    pack_into("<I", head, 0x4C, len(text) // 2)
    for index, part in (parts | (tables or {})).items():
        pack_into("<2I", head, 0x9A + 8 * index, len(table), len(part))
        table += part
    head += page([bytes([len(it)]) + it for it in letters], 1)
    head += page([bytes([len(it) // 2 + 1]) + it + bytes(1 - len(it) % 2) for it in paragraphs], 13)
    return compound({"WordDocument": bytes(head) + text, "0Table": table, "Data": data})


def record(kind, *content, instance=0):
    """A container if it is given a list."""
    held = isinstance(content[0], list)
    data = b"".join(content[0] if held else content)
    return pack("<HHI", instance << 4 | 15 * held, kind, len(data)) + data


def options(values):
    entries = (pack("<HI", *it) for it in values.items())
    return record(0xF00B, b"".join(entries), instance=len(values))


def box(text, role, top=0, styles=b"", own=b""):
    parts = [record(3999, pack("<I", role)), record(4000, text.encode("utf-16-le"))]
    anchor = record(0xF010, pack("<4h", top, 0, 900, top + 90))
    return record(0xF004, [own, anchor, record(0xF00D, [*parts, record(4001, styles)])])


def ppt(slides, token=0xE391C05F):
    """Each slide is its boxes, its notes and whether it is hidden."""

    def page(kind, boxes, *more):
        group = record(0xF003, [record(0xF004, []), *boxes])
        return record(kind, [*more, record(1036, [record(0xF002, [group, record(0xF004, [])])])])

    pages, listed = [], {0: [], 2: []}
    for number, (boxes, notes, hidden) in enumerate(slides, 256):
        atoms = record(1007, pack("<16xI4x", number)), record(1017, pack("<10xH4x", 4 * hidden))
        for instance, made in (0, page(1006, boxes, *atoms)), (2, page(1008, [box(notes, 2)])):
            pages.append(made)
            listed[instance].append(record(1011, pack("<I8xI4x", len(pages) + 1, number)))
    lists = [record(4080, entries, instance=at) for at, entries in listed.items()]
    stream, offsets = b"", []
    for part in [record(1000, [record(1001, pack("<2I", 5760, 4320)), *lists]), *pages]:
        offsets.append(len(stream))
        stream += part
    directory = record(6002, pack(f"<{len(offsets) + 1}I", len(offsets) << 20 | 1, *offsets))
    edit = record(4085, pack("<8x3I8x", 0, len(stream), 1))
    user = record(4086, pack("<3I", 20, token, len(stream + directory)))
    return compound({"PowerPoint Document": stream + directory + edit, "Current User": user})
