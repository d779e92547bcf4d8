"""The objects of a JSON file: one on each line, a list of them, or a single one."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from knowledge.errors import YoujuError
from knowledge.readers import limits
from knowledge.readers.decoding import decode


class JsonObject(NamedTuple):
    """One that cannot be read has an error and no fields, so that those after it still count."""

    where: str  # such as "line 7"
    fields: dict[str, object]
    error: str = ""  # a clause that begins with `where`


def read_text(path: Path, encodings: Sequence[str] = ()) -> str:
    """The path - is standard input."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        limits.TEXT_SIZE.check(len(data))
        return decode(data, encodings, guess=True)
    except (YoujuError, OSError) as error:
        raise unreadable(path, error.strerror if isinstance(error, OSError) else error) from None


def unreadable(path: Path, why: object) -> YoujuError:
    return YoujuError("BAD_FILE", f"Cannot read {path}: {why}", f"无法读取 {path}：{why}")


def read_objects(path: Path, encodings: Sequence[str] = ()) -> Iterator[JsonObject]:
    text = read_text(path, encodings)
    try:
        whole = from_json(text)
    except ValueError as error:
        if re.match(r"\s*[\[{][ \t]*\n", text):  # laid out over many lines, none of them whole
            raise unreadable(path, f"it is not valid JSON: {error}") from None
        return _lines(text)
    if isinstance(whole, list):
        return (_object(f"item {number}", value) for number, value in enumerate(whole, 1))
    return iter([_object("line 1", whole)])


def _lines(text: str) -> Iterator[JsonObject]:
    # `splitlines` would also split at characters that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), 1):
        # Each of several files that were joined into one may bring its byte order mark.
        if line := line.removeprefix("\ufeff").strip():
            where = f"line {number}"
            try:
                yield _object(where, from_json(line))
            except ValueError as error:
                why = str(error).replace("line 1 ", "")
                yield JsonObject(where, {}, f"{where} is not valid JSON: {why}")


def _object(where: str, value: object) -> JsonObject:
    if isinstance(value, dict):
        return JsonObject(where, value)
    return JsonObject(where, {}, f"{where} must be a JSON object")
