"""JSON and JSON lines. Keys become headings, and a list of objects becomes a table."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from knowledge.errors import YoujuError
from knowledge.line_breaks import one_line
from knowledge.passage import Place
from knowledge.readers import limits
from knowledge.readers.blocks import Block, Heading, Row, Table, Text
from knowledge.readers.decoding import read_text
from knowledge.readers.options import Options

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{\[]|[^\s,:"{}\[\]]+')
_HALF_PAIR = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_VALUE_START = re.compile(r"\S")
# Numbers stay as written, and pairs keep a key that stands twice.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str, strict=False
)


class _Node(NamedTuple):
    key: str  # "" in a list
    place: Place
    text: str = ""
    fields: Sequence["_Node"] = ()
    items: Sequence["_Node"] = ()


def read(path: Path, options: Options) -> Iterator[Block]:
    # Half of an escaped pair, as a cut-off emoji leaves, is no character and cannot be stored.
    text = _HALF_PAIR.sub(lambda it: it[1] or "\ufffd", read_text(path, options.encodings))
    places = _places(text)
    values = [_locate("", value, places) for value in _values(text)]
    yield from _blocks(values[0], 1) if len(values) == 1 else _items(values, 1)


def _values(text: str) -> Iterator[Any]:
    end = 0
    while start := _VALUE_START.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise YoujuError(
                "DAMAGED",
                f"not valid JSON at line {error.lineno}, column {error.colno}",
                f"第 {error.lineno} 行第 {error.colno} 列不是有效的 JSON",
            ) from error
        yield value


def _places(text: str) -> Iterator[Place]:
    """Where each key and value starts, in the order that the decoder meets them."""
    place, counted = Place(1), 0
    for count, token in enumerate(_TOKEN.finditer(text)):
        limits.CELLS.check(count / 2)
        if below := text.count("\n", counted, token.start()):
            place = place.below(below)
        counted = token.start()
        yield place


def _locate(key: str, value: Any, places: Iterator[Place]) -> _Node:
    place = next(places)
    if isinstance(value, tuple):
        fields = [_locate(name, it, places) for name, it in value if next(places)]
        return _Node(key, place, fields=fields)
    if isinstance(value, list):
        return _Node(key, place, items=[_locate("", it, places) for it in value])
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return _Node(key, place, text)


def _blocks(node: _Node, level: int) -> Iterator[Block]:
    if node.fields or node.items:
        yield Heading(level, node.key, node.place)
        for field in node.fields:
            yield from _blocks(field, level + 1)
        yield from _items(node.items, level + 1)
        yield Heading(level, "", node.place)
    elif text := one_line(node.text):
        marker = f"{one_line(node.key)}: " if node.key else "- " * (level > 1)
        yield Text(marker + text, node.place, literal=True)


def _items(items: Sequence[_Node], level: int) -> Iterator[Block]:
    for names, group in groupby(items, key=_columns):
        if names:
            rows = [Row([_cell(it) for _, it in _leaves(item)], item.place) for item in group]
            yield Table([Row(names, rows[0].place), *rows], header_rows=1)
        else:
            for item in group:  # its first value says which record this is
                name = next((field.text for field in item.fields if field.text), "")
                yield from _blocks(item._replace(key=name), level)


def _columns(record: _Node) -> list[str]:
    """The names of a record's cells; none if it holds records itself."""
    leaves = list(_leaves(record))
    nested = any(item.fields or item.items for _, leaf in leaves for item in leaf.items)
    return [] if nested else [name for name, _ in leaves]


def _leaves(record: _Node, prefix: str = "") -> Iterator[tuple[str, _Node]]:
    for field in record.fields:
        if field.fields:
            yield from _leaves(field, f"{prefix}{field.key}.")
        else:
            yield prefix + field.key, field


def _cell(leaf: _Node) -> str:
    return leaf.text or ", ".join(item.text for item in leaf.items)
