"""Loads youju.toml and .env. Each layer defines the keys that it reads."""

import io
import os
import sys
from pathlib import Path

from pydantic import Field, ValidationError

from agent.settings import AgentSettings
from knowledge.errors import YoujuError
from knowledge.readers.decoding import decode
from knowledge.settings import KnowledgeSettings
from knowledge.toml_file import read_toml
from knowledge.validation import explain
from tools.store import StoreSettings
from youju.server.settings import ServerSettings

DEFAULT_CONFIG = Path("youju.toml")


class Settings(KnowledgeSettings, AgentSettings):
    store: StoreSettings = Field(default_factory=StoreSettings)
    server: ServerSettings = Field(default_factory=ServerSettings)


def load_settings(config: Path | None) -> Settings:
    try:
        return Settings.model_validate(read_toml(config) if config else {})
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
        except YoujuError as fault:
            raise YoujuError(fault.code, *(f".env: {why}" for why in fault.message)) from None
        for name, value in dotenv_values(stream=io.StringIO(text)).items():
            if value and not os.environ.get(name):
                os.environ[name] = value
