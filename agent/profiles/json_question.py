"""A question that is a JSON object with exactly a profile's fields."""

import json
from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from knowledge.validation import explain
from tools.tool import Rejected

Input = TypeVar("Input", bound=BaseModel)


def from_json(model: type[Input], question: str) -> Input | None:
    """None if the question is in words."""
    text = question.strip().removeprefix("\ufeff")
    if not text.startswith("{"):
        return None
    try:
        return from_fields(model, json.loads(text, object_pairs_hook=_once_each))
    except (ValueError, RecursionError) as error:
        raise _refusal(model, f"JSON: {error}") from None


def from_fields(model: type[Input], fields: Mapping[str, object] | None) -> Input:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise _refusal(model, "" if fields is None else explain(error)) from None


def _refusal(model: type[BaseModel], why: str) -> Rejected:
    names = ", ".join(model.model_fields)
    return Rejected(
        "INVALID_REQUEST",
        f"This takes exactly {names}, best as a JSON object. {why}".strip(),
        f"需要且只接受 {names}，建议写成 JSON 对象。{why}",
    )


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return dict(pairs)
