"""The `[search]` table of youju.toml, and the limits of a search."""

from functools import cached_property
from typing import Annotated

from pydantic import Field

from knowledge.validation import Strict

DEFAULT_BUDGET = 4000  # characters of context
DEFAULT_TOP_K = 12
MAX_TOP_K = 20

Synonyms = Annotated[list[Annotated[str, Field(pattern=r"\w")]], Field(min_length=2)]


class SearchSettings(Strict):
    threshold: float = Field(default=0.5, ge=0, le=1)  # the least confidence that is an answer
    synonyms: list[Synonyms] = []  # each list holds words or phrases that mean the same

    @cached_property
    def synonym_forms(self) -> list[list[str]]:
        from knowledge.evidence.concepts import form_of

        return [list(filter(None, map(form_of, group))) for group in self.synonyms]
