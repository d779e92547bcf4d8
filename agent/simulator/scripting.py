"""A script, which plays the model, yields each call that it proposes and returns its outcome."""

import json
from collections.abc import Generator
from typing import Any, TypeVar

from agent.outcome import Outcome
from agent.profiles.cited_answers import excerpted
from agent.run import Call, Run
from agent.simulator.filler_words import has
from knowledge.evidence.results import Evidence
from tools.search_docs import search_docs
from tools.tool import Data

LONGEST_READ = 300  # characters of a request to list or read
BRIEF = r"[简簡][洁潔短要]|concise|brief|short"
FULL = rf"[详詳][细細]|detail|(?:不要|[别別]|不用|\bnot\b|n't).{{0,8}}(?:{BRIEF})"

Wanted = tuple[str, Data]  # a tool, and its arguments
Proposal = tuple[str, str]  # the same with its arguments in JSON, as a model would send them
T = TypeVar("T")
Script = Generator[Proposal, None, T]


def call(run: Run, tool: str, /, **arguments: Any) -> Script[Call]:
    """Its last attempt. After an outage, what the model had already called is not called again."""
    for made in run.calls_to(tool)[::-1]:
        sent = made.arguments and made.arguments.model_dump(exclude_unset=True)
        if made.ran and sent == arguments:
            return made
    yield tool, json.dumps(arguments, ensure_ascii=False)
    return run.calls[-1]


def search(run: Run, query: str) -> Script[Evidence | None]:
    """None if it was refused or failed."""
    made = yield from call(run, search_docs.name, query=query)
    answered = [each for each in run.calls_to(made.name) if each.outcome in ("OK", "NOT_FOUND")]
    pairs = zip(answered, run.context.searches, strict=False)
    return next((found for each, found in pairs if each is made), None)


def look_up(run: Run, query: str) -> Script[Outcome]:
    """One search, then the documents' own words."""
    found = yield from search(run, query)
    on_length = [text for text in run.memory if has(f"{BRIEF}|{FULL}", text)]
    brief = bool(on_length) and not has(FULL, on_length[-1])
    # After an outage the model may have spent the calls. Then its searches must do.
    return excerpted(run, found or run.context.best_search, brief=brief)
