"""Loads youju.toml and .env. Each layer defines the keys that it reads, and `[server]` is here."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints, ValidationError, field_validator

from agent.request import PROFILES
from agent.settings import AgentSettings
from knowledge.errors import YoujuError
from knowledge.readers.decoding import decode
from knowledge.settings import KnowledgeSettings
from knowledge.toml_file import read_toml
from knowledge.validation import Strict, explain
from tools.store import StoreSettings
from tools.urls import is_https_or_loopback

DEFAULT_CONFIG = Path("youju.toml")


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


class Settings(KnowledgeSettings, AgentSettings):
    store: StoreSettings = Field(default_factory=StoreSettings.model_construct)
    server: ServerSettings = Field(default_factory=ServerSettings.model_construct)


def load_settings(config: Path | None) -> Settings:
    if not config:  # defaults need no validator, and building one takes 9 ms
        return Settings.model_construct()
    try:
        return Settings.model_validate(read_toml(config))
    except ValidationError as error:
        why = explain(error)
        raise YoujuError("INVALID_SETTINGS", f"{config}: {why}", f"{config} 有误：{why}") from None


def load_environment() -> None:
    """Fill what the environment leaves unset from .env: here, or else beside the script."""
    files = [Path(".env"), Path(sys.argv[0]).parent / ".env"]
    if file := next((file for file in files if file.is_file()), None):
        from dotenv import dotenv_values

        try:
            text = decode(file.read_bytes())
        except YoujuError as error:
            raise YoujuError(error.code, *(f".env: {why}" for why in error.message)) from None
        for name, value in dotenv_values(stream=io.StringIO(text)).items():
            if value and not os.environ.get(name):
                os.environ[name] = value
