"""The real models by name. Each is imported when first used, since their clients load slowly."""

from pkgutil import resolve_name

from agent.models.model import Model
from knowledge.faults import needs_extra

SERVICES = {
    "foundry": "agent.models.foundry:Foundry",
    "openai": "agent.models.openai:OpenAICompatible",
}


def model_named(name: str) -> type[Model]:
    with needs_extra("cloud"):
        model: type[Model] = resolve_name(SERVICES[name])
    return model
