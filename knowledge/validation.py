"""The base of every model that checks outside input: settings, tool arguments and requests."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Strict(BaseModel):
    # Validators are built on first use, so a start pays only for the models that it needs.
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


def explain(error: ValidationError) -> str:
    """Each wrong field and why, without its value, which may be a secret."""
    return "; ".join(
        f"{'.'.join(map(str, wrong['loc']))}: {wrong['msg']}".removeprefix(": ")
        for wrong in error.errors()[:5]
    ).replace("Extra inputs are not permitted", "unknown key")
