"""The base of every model that checks outside input: settings, tool arguments and requests."""

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails


class Strict(BaseModel):
    # Validators are built on first use, so a start pays only for the models that it needs.
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


def explain(error: ValidationError) -> str:
    """Each wrong field and why, without its value, which may be a secret."""
    return "; ".join(
        f"{'.'.join(map(str, wrong['loc']))}: {_why(wrong)}".removeprefix(": ")
        for wrong in error.errors()[:5]
    )


def _why(wrong: ErrorDetails) -> str:
    if wrong["type"] == "extra_forbidden":
        return "unknown key"
    if wrong["type"] == "list_type" and isinstance(wrong["input"], dict):
        return (
            "must be a list (in TOML, put a table's name in [[double brackets]], and a name that "
            "has a dot in quotes)"
        )
    return wrong["msg"].removeprefix("Value error, ")
