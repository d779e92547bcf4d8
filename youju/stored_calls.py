"""The adapter for calls that another system stored, each as {"input": "<text>"}."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from knowledge.errors import YoujuError
from knowledge.readers.decoding import decode
from knowledge.validation import Strict, explain
from tools.tool import Rejected


class StoredCall(Strict):
    input: str


def read_stored_calls(path: Path) -> list[str]:
    """From JSON lines, one object or an array. One wrong call refuses the file, before any runs."""
    questions = []
    try:
        for value in _values(decode(path.read_bytes())):
            for call in value if isinstance(value, list) else [value]:
                questions.append(StoredCall.model_validate(call).input)
    except (ValueError, RecursionError, YoujuError) as error:
        why = explain(error) if isinstance(error, ValidationError) else error
        raise Rejected(
            "INVALID_REQUEST",
            f'{path}, call {len(questions) + 1}: it must be exactly {{"input": "<text>"}}. {why}',
            f'{path} 的第 {len(questions) + 1} 条：格式必须是 {{"input": "<文本>"}}。{why}',
        ) from None
    return questions


def _values(text: str) -> Iterator[object]:
    end = 0
    while start := re.compile(r"\S").search(text, end):
        value, end = json.JSONDecoder().raw_decode(text, start.start())
        yield value
