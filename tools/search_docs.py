"""Search the documents that this user may read."""

from collections.abc import Sequence

from pydantic import Field, field_validator

from knowledge.evidence.settings import DEFAULT_BUDGET, MAX_TOP_K
from knowledge.passage import Passage
from knowledge.validation import Strict
from tools.context import Context
from tools.tool import Data, Tool, ToolError

MAX_QUERY_CHARACTERS = 10_000
WITH_SECTIONS = 2 * DEFAULT_BUDGET  # characters: the hits, and as much again of what is around them


class Search(Strict):
    query: str = Field(
        pattern=r"\S", max_length=MAX_QUERY_CHARACTERS, description="A question or keywords."
    )
    top_k: int | None = Field(
        default=None, ge=1, le=MAX_TOP_K, description="The most matches to give."
    )

    @field_validator("top_k", mode="before")
    @classmethod
    def _digits(cls, value: object) -> object:
        """Many models send "5". Nothing else is converted."""
        is_digits = isinstance(value, str) and value.isascii() and value.isdecimal()
        return int(str(value)) if is_digits and len(str(value)) < 10 else value


def _search(context: Context, search: Search) -> Data:
    found = context.documents.search(
        search.query,
        context.history,
        budget=None if context.budget is None else context.room(DEFAULT_BUDGET),
        top_k=search.top_k,
    )
    context.searches.append(found)
    if not found.context:
        why = "No matching passage fits the budget." if found.candidates else "No passage matches."
        raise ToolError("NOT_FOUND", why)
    passages = [*found.context, *(_around(context, found.context) if context.with_sections else ())]
    # A passage may be cited once it is shown, and they are listed in the result best first.
    shown = {passage: context.show(passage) for passage in passages}
    return {"passages": [shown[passage] for passage in _by_section(passages)]}


def _around(context: Context, hits: Sequence[Passage]) -> list[Passage]:
    """The rest of the hits' sections, as far as there is room: the best hit's, nearest first."""
    room = context.room(WITH_SECTIONS) - sum(len(hit.text) for hit in hits)
    held = {(hit.source, hit.position) for hit in hits}
    added = []
    for hit in hits:
        if room <= 0 or all((hit.source, at) in held for at in range(*hit.section)):
            continue
        section = context.documents.section(hit)
        # What follows a hit is likelier to matter than what comes before it.
        for passage in sorted(section, key=lambda each: abs(each.position - hit.position - 1)):
            if (passage.source, passage.position) in held or passage.id in context.shown:
                continue
            if len(passage.text) > room:
                break
            held.add((passage.source, passage.position))
            room -= len(passage.text)
            added.append(passage)
    return added


def _by_section(passages: Sequence[Passage]) -> list[Passage]:
    """The best section first, and each in its document's order."""
    sections: dict[object, list[Passage]] = {}
    for passage in passages:
        sections.setdefault((passage.source, passage.section), []).append(passage)
    return [p for own in sections.values() for p in sorted(own, key=lambda each: each.position)]


search_docs = Tool(
    "search_docs",
    "Search the team's documents. Use it before stating any policy, procedure, figure or other "
    "fact. It gives the sections that match best, each as passages in the document's order.",
    Search,
    _search,
)
