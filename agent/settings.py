"""The keys of youju.toml that this layer reads."""

from collections.abc import Collection
from typing import Any

from pydantic import Field, JsonValue, field_validator

from agent.request import PROFILES, Mode, Request
from knowledge.validation import Strict
from tools.operations import Operation

# What a request holds, and that the service keeps none of it, is not for `extra_body` to change.
OWN_FIELDS = frozenset(
    "model messages input instructions tools tool_choice n stream store include background "  # noqa: SIM905
    "conversation previous_response_id".split()
)


class ModelSettings(Strict):
    default: Mode = "simulated"
    profiles: dict[str, Mode] = {}
    temperature: float | None = Field(default=None, ge=0, le=2)  # reasoning models refuse any
    managed_identity: bool = False  # for a server in Azure, in place of `az login`
    extra_body: dict[Mode, dict[str, JsonValue]] = {}  # by service, added to each request
    base_url: str | None = None  # these three are for `--model openai`
    name: str | None = None
    plain_http_host: str | None = Field(default=None, pattern=r"^[\w.:\[\]-]+$")

    @field_validator("profiles")
    @classmethod
    def _known(cls, routes: dict[str, Mode]) -> dict[str, Mode]:
        if not routes.keys() <= set(PROFILES):
            raise ValueError(f"the profiles are {', '.join(PROFILES)}")
        return routes

    @field_validator("extra_body", mode="before")
    @classmethod
    def _by_service(cls, bodies: object) -> object:
        for service, body in bodies.items() if isinstance(bodies, dict) else ():
            if service not in ("openai", "foundry") or not isinstance(body, dict):
                raise ValueError("its fields go under [models.extra_body.openai] or .foundry")
            if own := sorted(OWN_FIELDS.intersection(body)):
                raise ValueError(f"youju sets {', '.join(own)} itself")
        return bodies

    def decoding(self, service: Mode) -> dict[str, Any]:
        """The options of each request to that service."""
        options = {"temperature": self.temperature, "extra_body": self.extra_body.get(service)}
        return {name: value for name, value in options.items() if value is not None}


class CheckSettings(Strict):
    second_opinion: bool = True


class AgentSettings(Strict):
    users: dict[str, list[str]] = {}
    attributes: dict[str, dict[str, str | int]] = {}  # of each user, for `from_user`
    check: CheckSettings = Field(default_factory=CheckSettings.model_construct)
    models: ModelSettings = Field(default_factory=ModelSettings.model_construct)
    operations: list[Operation] = []

    @field_validator("operations")
    @classmethod
    def _distinct(cls, operations: list[Operation]) -> list[Operation]:
        if len({operation.name for operation in operations}) < len(operations):
            raise ValueError("two operations have the same name")
        return operations

    def mode_of(self, request: Request) -> Mode:
        routed = self.models.profiles.get(request.profile, self.models.default)
        return request.model or ("openai" if request.base_url else routed)

    def attributes_of(self, request: Request) -> dict[str, str]:
        """What the settings say of a user goes before what the way in vouches for."""
        known = {**request.attributes, **self.attributes.get(request.user, {})}
        return {name: str(value) for name, value in known.items()}

    def groups_of(self, user: str, vouched_for: Collection[str] = ()) -> frozenset[str]:
        return frozenset((*self.users.get(user, ()), *vouched_for))
