"""All that decides a model's answers, so that a report can be traced and a change explained."""

import json
from importlib.metadata import version

from agent.loop.prompt import instructions
from agent.profiles.profile import profile_named
from agent.request import Request
from agent.runner import Runner
from tools.store import digest
from youju.app import App

SHORT = 12  # hex digits of a hash


def versions_of(app: App, runner: Runner, request: Request, files: list[str]) -> dict[str, str]:
    assert request.model
    model = runner.model(request.model, request.base_url, request.model_name)
    real = request.model != "simulated"
    decoding = {"temperature": None, **app.settings.models.decoding(request.model), **model.options}
    tools = runner.tools(request)
    schemas = [(t.name, t.description, t.arguments.model_json_schema()) for t in tools]
    search, semantic = app.settings.search, app.settings.semantic
    ranking = [each and each.model_dump(mode="json") for each in (search, semantic)]
    rankers = f", {semantic.embedder}, {semantic.reranker}" if semantic else ""
    chosen = ("profile", "stage", "user", "as_of", "budget", "max_calls")
    options = {name: getattr(request, name) for name in chosen}
    return {
        "product": f"youju {version('youju')}",
        "framework": f"agent-framework-core {version('agent-framework-core')}",
        "model": f"{request.model}: {model.name}" if real else "simulated (offline, no model)",
        "decoding": json.dumps(decoding) if real else "none",
        "prompt": _hash(instructions(profile_named(request.profile).rules, ())),
        "tools": f"{_hash(schemas)} ({', '.join(tool.name for tool in tools) or 'none'})",
        "documents": app.library.fingerprint(),
        "readable": f"{_hash(sorted(files))} ({len(files)} files)",
        "search": f"{_hash(ranking)} (threshold {search.threshold}{rankers})",
        "options": ", ".join(f"{name} {it}" for name, it in options.items() if it is not None),
    }


def _hash(value: object) -> str:
    return digest(value)[:SHORT]
