"""One `[[operations]]` table of youju.toml: all that `call_api` can reach."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Literal, Self
from urllib.parse import quote, urlencode, urlsplit

from pydantic import BeforeValidator, Field, model_validator

from knowledge.validation import Strict
from tools.urls import is_https_or_loopback

PLACEHOLDER = r"\{([^{}]*)\}"
MAX_VALUE = 1000

Method = Annotated[
    Literal["GET", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(lambda m: str(m).upper())
]
FieldType = Annotated[str, Field(pattern=r"^(string|integer|number|boolean|array|object)\??$")]


class Operation(Strict):
    name: str = Field(pattern=r"^[\w.-]+$", max_length=64)  # {1,64} takes 20 ms to compile
    description: str = ""
    url: str
    method: Method = "GET"
    parameters: dict[str, str] = {}  # each with the pattern that its value must match
    response: dict[str, FieldType] = {}  # a type ending in ? may be missing or null
    timeout: float = Field(default=5, gt=0, le=120)
    users: list[str] | None = None  # groups; without any list, everyone
    approvers: list[str] | None = Field(default=None, min_length=1)
    self_approval: bool = False
    from_user: list[str] = []  # parameters that are the user's own attributes
    profiles: list[Literal["default", "briefing", "ops"]] = []  # the last two: always
    token_env: str | None = Field(default=None, pattern=r"^[A-Za-z_]\w*$")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not is_https_or_loopback(self.url) or "{" in urlsplit(self.url).netloc:
            raise ValueError("url needs https:// (or http:// to this machine) and a fixed host")
        if unknown := set(self.placeholders) - {*self.parameters, *self.from_user}:
            raise ValueError(f"url has {{{min(unknown)}}}, which is not among the parameters")
        if "operation" in (*self.parameters, *self.from_user):
            raise ValueError("a parameter cannot be named operation")
        if not self.writes and not self.response:
            raise ValueError('response must name the fields to read, as in { status = "string" }')
        for name, pattern in self.parameters.items():
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"the pattern of {name} is wrong: {error}") from None
        return self

    @property
    def writes(self) -> bool:
        return self.method != "GET"

    @property
    def placeholders(self) -> list[str]:
        return re.findall(PLACEHOLDER, self.url)

    @property
    def asked_for(self) -> list[str]:
        """The parameters that a model gives."""
        return [name for name in self.parameters if name not in self.from_user]

    def admits(self, groups: Collection[str]) -> bool:
        return self.users is None or not set(self.users).isdisjoint(groups)

    def fits(self, parameter: str, value: str) -> bool:
        # Encoding leaves dots alone, and as a part of a path they would climb out of it.
        plain = value.strip(".") and value.isprintable() and len(value) <= MAX_VALUE
        return bool(plain and re.fullmatch(self.parameters.get(parameter, ".+"), value))

    def request(self, values: Mapping[str, str]) -> tuple[str, dict[str, str] | None]:
        """The URL and the JSON body. What the URL has no place for goes in its query or body."""
        url = re.sub(PLACEHOLDER, lambda name: quote(values[name[1]], safe=""), self.url)
        rest = {name: values[name] for name in values if name not in self.placeholders}
        if self.method not in ("GET", "DELETE"):
            return url, rest
        return (f"{url}{'&' if '?' in url else '?'}{urlencode(rest)}" if rest else url), None
