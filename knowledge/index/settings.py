"""The `[index]` table of youju.toml."""

import codecs
import re
from typing import Literal

from pydantic import Field, field_validator

from knowledge.validation import Strict


class IndexSettings(Strict):
    """All but the first two keys concern OpenSearch."""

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
