"""The `[[documents]]` tables of youju.toml."""

from datetime import date
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from knowledge.access.limits import Limits, audience_of
from knowledge.access.patterns import parts_of
from knowledge.dates import parse_date
from knowledge.errors import YoujuError
from knowledge.validation import Strict


def _day(value: object) -> date:
    try:
        return parse_date(value)
    except YoujuError as error:
        raise ValueError(str(error)) from None


Day = Annotated[date, BeforeValidator(_day)]


class Rule(Strict):
    """One `[[documents]]` table."""

    match: str
    readers: list[str] | None = None
    effective: Day | None = None
    expires: Day | None = None
    version: str | None = None
    optional: bool = False  # its folder is yet to come

    @field_validator("readers", mode="before")
    @classmethod
    def _one_group(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @field_validator("version", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return str(value) if isinstance(value, int | float | date) else value

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        parts_of(self.match)
        try:
            self.limits.checked()
        except YoujuError as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def limits(self) -> Limits:
        return Limits(
            () if self.readers is None else audience_of(self.readers),
            self.effective.isoformat() if self.effective else None,
            self.expires.isoformat() if self.expires else None,
            self.version,
        )


class RuleSettings(Strict):
    documents: list[Rule] = Field(default_factory=list)
