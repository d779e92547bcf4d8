"""Saved state with a short head, which every command reads, and a long body, which few do."""

import zlib
from pathlib import Path


def pack(head: bytes, body: bytes) -> bytes:
    """The head is one line of JSON."""
    return b"%08x%b\n%b" % (zlib.crc32(body, zlib.crc32(head + b"\n")), head, body)


def unpack(record: bytes) -> tuple[bytes, bytes] | None:
    """None if it is damaged."""
    if record[:8] != b"%08x" % zlib.crc32(memoryview(record)[8:]):
        return None
    head, _, body = record.partition(b"\n")
    return head[8:], body


def load(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
