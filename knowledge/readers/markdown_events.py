"""The Markdown parser's events. They take ten times the room of their text, so a long text is
parsed a stretch at a time."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyromark

STRETCH = 512 << 10  # bytes

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
_LINK_DEFINITION = rb"""(?m)^ {0,3}(\[[^^\]\n][^\]\n]{0,999}\]:\s*+\S++)(?: +["'(].*)? *$"""

Event = tuple[Any, int]  # and the byte at which it starts


def events(source: bytes) -> Iterator[Event]:
    if len(source) <= STRETCH:
        return iter(_parsed(source, 0))
    return _in_stretches(source)


def _in_stretches(source: bytes) -> Iterator[Event]:
    # A link may be defined anywhere, so every stretch is given all the definitions.
    links = b"".join(link + b"\n\n" for link in re.findall(_LINK_DEFINITION, source))
    start, size = 0, STRETCH
    while start < len(source):
        stop = source.find(b"\n", start + size) + 1 or len(source)
        found = _parsed(links + source[start:stop], start - len(links))
        if found and stop < len(source):
            # The last block may go on, so the next stretch begins with it.
            stop = max(start, source.rfind(b"\n", 0, max(found[-1][1], 0)) + 1)
        yield from (event for event in found if start <= event[1] < stop)
        start, size = stop, (STRETCH if stop > start else 2 * size)


def _parsed(source: bytes, offset: int) -> Sequence[Event]:
    found = _PARSER.events_with_range(source.decode(), merge_text=True)
    return [(event, offset + where["start"]) for event, where in found]
