"""The `[server]` table of youju.toml."""

from typing import Annotated

from pydantic import Field, StringConstraints, field_validator

from agent.request import PROFILES
from knowledge.validation import Strict
from tools.urls import is_https_or_loopback

Host = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]+$", to_lower=True)]


class OidcSettings(Strict):
    issuer: str
    audience: str = Field(min_length=1)
    user_claim: str = "sub"
    groups_claim: str = "groups"
    # Values of that claim, each with the group that it stands for. Entra ID sends object ids.
    groups: dict[str, str] = {}
    client_id: str | None = None  # puts a sign-in button on the page
    scope: str = ""  # that the page asks for, and that a user's token must have
    application_roles: list[str] = []  # an application with one of these may call as itself

    @field_validator("issuer")
    @classmethod
    def _secure(cls, issuer: str) -> str:
        if not is_https_or_loopback(issuer):
            raise ValueError("must be an https:// address")
        return issuer


class ServerSettings(Strict):
    hosts: list[Host] = []  # the names that it is reached by, beside this machine's own
    owners: list[str] = []  # groups that look after the documents; without any, the local user
    collect_gaps: bool = False
    conversation_days: int = Field(default=365, ge=1, le=36_500)  # kept after their last turn
    profiles: list[str] = ["default"]
    requests_per_minute: int = Field(default=30_000, ge=1)  # these two are for each user
    requests_at_once: int = Field(default=500, ge=1)
    oidc: OidcSettings | None = None

    @field_validator("profiles")
    @classmethod
    def _known(cls, names: list[str]) -> list[str]:
        if not names or set(names) - set(PROFILES):
            raise ValueError(f"must name one or more of {', '.join(PROFILES)}")
        return names
