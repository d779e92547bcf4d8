"""The parts of youju.toml that say what the documents are and where their index lives."""

import codecs
import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from knowledge.access.limits import Limits, audience_of
from knowledge.access.patterns import parts_of
from knowledge.dates import parse_date
from knowledge.errors import YoujuError
from knowledge.evidence.settings import SearchSettings
from knowledge.readers.decoding import decode
from knowledge.semantic.settings import SemanticSettings
from knowledge.strict import Strict


def _day(value: object) -> date:
    try:
        return parse_date(value)
    except YoujuError as fault:
        raise ValueError(str(fault)) from None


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
        except YoujuError as fault:
            raise ValueError(str(fault)) from None
        return self

    @property
    def limits(self) -> Limits:
        return Limits(
            () if self.readers is None else audience_of(self.readers),
            self.effective.isoformat() if self.effective else None,
            self.expires.isoformat() if self.expires else None,
            self.version,
        )


class IndexSettings(Strict):
    """The `[index]` table. All but the first two keys concern OpenSearch."""

    encodings: list[str] = Field(default_factory=list)  # tried on text that is not Unicode
    include: list[Literal["notes", "hidden-cells"]] = Field(default_factory=list)
    url: str | None = None
    prefix: str = Field(default="youju", pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")
    ca_file: str | None = None
    shards: int = Field(default=2, ge=1, le=1024)
    replicas: int = Field(default=1, ge=0)  # at most: a cluster of one node keeps none
    timeout: float = Field(default=5, gt=0, le=600)  # seconds, for a search

    @field_validator("encodings")
    @classmethod
    def _known(cls, names: list[str]) -> list[str]:
        try:
            return [codecs.lookup(name).name for name in names]
        except LookupError as error:
            raise ValueError(str(error)) from None

    @field_validator("url")
    @classmethod
    def _no_secret(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"https?://[^@/?#\s]+(/[^@?#\s]*)?", url):
            raise ValueError(
                "write it as https://host:9200, and put credentials in "
                "YOUJU_OPENSEARCH_USER and YOUJU_OPENSEARCH_PASSWORD"
            )
        return url


class KnowledgeSettings(Strict):
    documents: list[Rule] = Field(default_factory=list)
    index: IndexSettings = Field(default_factory=IndexSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
    semantic: SemanticSettings | None = None


def read_toml(path: Path, name: str | None = None) -> dict[str, Any]:
    """`name` is what a fault calls the file."""
    import tomllib

    name = name or path.name
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise YoujuError(
            "BAD_CONFIG",
            f"Cannot read {name}: {error.strerror}.",
            f"无法读取 {name}：{error.strerror}。",
        ) from error
    except (YoujuError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise YoujuError(
            "BAD_CONFIG",
            f"{name} is not valid TOML: {error}. Use straight quotes, and / in paths.",
            f"{name} 不是有效的 TOML：{error}。请使用半角引号，路径用 / 分隔。",
        ) from error
