"""The caller's own conversations. Nobody else, not even an owner, can reach them."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from typing_extensions import TypedDict

from agent.result import Result
from youju.server.api.dependencies import Before, CallerDep, Limit, Offset, ServiceDep
from youju.server.errors import not_found
from youju.server.markup.answers import answer_blocks
from youju.server.markup.nodes import Content
from youju.server.records import gaps, marks
from youju.server.records.conversations import Summary

ConversationId = Annotated[
    str,
    Field(
        pattern=r"^[\w:@+=~-][\w.:@+=~ -]*$",  # it must be able to stand in a path
        max_length=200,
        description="Of the caller's choosing. Without one, no text is kept.",
    ),
]

router = APIRouter(prefix="/conversations", tags=["Conversations"])


class Exchange(TypedDict):
    question: str
    result: Result | None  # None if it rests on a document that the caller may no longer read
    blocks: Content  # the answer's Markdown, parsed


class Turn(Exchange):
    number: int
    created: datetime
    request_id: str  # sent again with the question, it replaces this turn
    profile: str
    mark: marks.Label | None
    sent: bool  # to the owners


class Conversation(TypedDict):
    id: str
    title: str
    updated: datetime
    turns: list[Turn]


@router.get("")
def list_conversations(
    service: ServiceDep,
    caller: CallerDep,
    q: Annotated[str, Query(max_length=500, description="Words that one turn must hold.")] = "",
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[Summary]:
    """The latest first."""
    return service.conversations(caller).listed(limit, offset, q)


@router.get("/{id}")
def get_conversation(
    id: str, service: ServiceDep, caller: CallerDep, limit: Limit = 100, before: Before = None
) -> Conversation:
    """Its last turns, or those before the one with that number, oldest first."""
    conversations = service.conversations(caller)
    if not (summary := conversations.summary(id)):
        raise not_found()
    kept = conversations.turns(id, limit, before)
    runs = [str(turn.result["id"]) for turn in kept if turn.result]
    marked = marks.labels_of(service.store, caller.user, runs)
    sent = gaps.sent_from(service.store, caller.user, runs)
    turns: list[Turn] = [
        {
            **exchange_of(turn.question, turn.result),
            "number": turn.number,
            "created": turn.created,
            "request_id": turn.request_id,
            "profile": turn.profile,
            "mark": marked.get(run),
            "sent": run in sent,
        }
        for turn in kept
        for run in [str(turn.result and turn.result["id"])]
    ]
    return {"id": id, "title": summary["title"], "updated": summary["updated"], "turns": turns}


@router.delete("/{id}", status_code=204)
def delete_conversation(id: str, service: ServiceDep, caller: CallerDep) -> None:
    if not service.conversations(caller).delete(id):
        raise not_found()


def exchange_of(question: str, result: Result | None) -> Exchange:
    if not result:
        return {"question": question, "result": None, "blocks": []}
    answer, error = result["answer"], result["error"]
    if error and error["code"] == "APPROVAL_REQUIRED":  # the approval tells how it stands by now
        answer = answer.replace(error["message"], "")
    blocks = answer_blocks(answer, len(result["citations"]))
    return {"question": question, "result": result, "blocks": blocks}
