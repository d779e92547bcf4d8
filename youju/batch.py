"""Reads a file of questions, one JSON object a line, or a JSON list of them."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import ConfigDict, ValidationError

from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.readers.decoding import decode
from knowledge.validation import Strict, explain
from tools.tool import Rejected


class _Lenient(Strict):
    model_config = ConfigDict(extra="ignore")


class _Said(_Lenient):
    role: Literal["user", "assistant"]
    content: str


class _Named(_Lenient):
    id: str | int | None = None


class _Line(_Named):
    question: str
    history: list[_Said] | None = None


class Case(NamedTuple):
    id: str | int | None
    question: str = ""
    history: tuple[Turn, ...] = ()
    fault: YoujuError | None = None


def read_batch(path: Path) -> Iterator[Case]:
    """A bad line is a case with a fault, so that it gets its result and the rest still run."""
    return (_case(number, line) for number, line in read_lines(path))


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each object's JSON, after the number of its line."""
    text = read_text(path)
    lines = text.split("\n")  # `splitlines` also splits at characters that a JSON string may hold
    if text.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            lines = [json.dumps(case) for case in json.loads(text)]
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def read_text(path: Path) -> str:
    """The path - is standard input."""
    try:
        return decode(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
    except (YoujuError, OSError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        raise YoujuError(
            "BAD_BATCH", f"Cannot read {path}: {why}", f"无法读取 {path}：{why}"
        ) from None


def id_in(line: str) -> str | int | None:
    """That of a line which may be wrong in other ways."""
    try:
        return _Named.model_validate_json(line).id
    except ValidationError:
        return None


def _case(number: int, text: str) -> Case:
    try:
        line = _Line.model_validate_json(text)
    except ValidationError as error:
        fault = Rejected("INVALID_REQUEST", f"Line {number}: {explain(error)}")
        return Case(id_in(text), fault=fault)
    return Case(line.id, line.question, tuple(Turn(t.role, t.content) for t in line.history or ()))
