"""What every way in asks of the runner."""

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from knowledge.evidence.results import Turn
from tools.search_docs import MAX_QUERY_CHARACTERS
from tools.tool import Rejected

MODES = ("simulated", "foundry", "openai")
PROFILES = ("default", "briefing", "ops", "quote", "tickets")

if TYPE_CHECKING:
    Mode = str
else:  # so that settings and the HTTP API know the names
    Mode = Literal[*MODES]

# Sends a model a prompt and a message, with no tools. It gives "" for a reply that is late or lost.
Ask = Callable[[str, str], Awaitable[str]]

TASKS_STAGE, DOCUMENTS_STAGE, MEMORY_STAGE, LAST_STAGE = 2, 3, 4, 5
DEFAULT_CALLS = 3
DEFAULT_SECONDS = 60.0
MAX_QUESTION_CHARACTERS = MAX_QUERY_CHARACTERS
MAX_HISTORY_TURNS = 1_000


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True, kw_only=True)
class Request:
    question: str
    history: Sequence[Turn] = ()
    user: str = "local"
    groups: frozenset[str] = frozenset()  # vouched for by the way in, beside those in the settings
    attributes: Mapping[str, str] = field(default_factory=dict)  # likewise, such as claims
    stage: int = LAST_STAGE
    profile: str = "default"
    model: Mode | None = None  # None leaves it to the settings
    base_url: str | None = None  # these two go before the settings of `openai`
    model_name: str | None = None
    request_id: str = field(default_factory=new_id)
    approve: bool = False
    read_only: bool = False  # refuse every write, and file no approval
    only_tools: frozenset[str] | None = None  # narrows the profile's tools
    budget: int | None = None
    max_calls: int | None = None  # None leaves it to the profile
    timeout: float = DEFAULT_SECONDS
    fallback: bool = True
    as_of: date | None = None
    output_dir: Path | None = None
    overwrite: bool = False
    record: bool = False

    def kept(self, *names: str) -> dict[str, Any]:
        """These fields as JSON values, to be stored."""
        return {name: to_jsonable_python(getattr(self, name)) for name in names}

    @classmethod
    def restored(cls, kept: Mapping[str, Any], **others: Any) -> Self:
        """Keys that are no fields are passed over."""
        return TypeAdapter(cls).validate_python({**kept, **others})

    def check(self, longest: int = MAX_QUESTION_CHARACTERS) -> None:
        if not self.question.strip():
            raise Rejected("INVALID_REQUEST", "The question is empty.", "问题是空的。")
        if len(self.question) > longest:
            raise Rejected(
                "TOO_LARGE",
                f"A question may have {longest:,} characters.",
                f"问题最多 {longest} 个字符。",
            )
        if len(self.history) > MAX_HISTORY_TURNS:
            raise Rejected(
                "TOO_LARGE",
                f"A history may have {MAX_HISTORY_TURNS:,} turns.",
                f"对话历史最多 {MAX_HISTORY_TURNS} 条。",
            )
        try:
            for text in (self.question, *(turn.content for turn in self.history)):
                text.encode()
        except UnicodeEncodeError:
            raise Rejected(
                "INVALID_REQUEST",
                "The question holds bytes that are not text. Check the encoding: UTF-8 works.",
                "问题中有不是文字的字节。请检查编码，建议使用 UTF-8。",
            ) from None
