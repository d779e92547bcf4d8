"""The caller's own conversations. Nobody else, not even an owner, can reach them."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from agent.result import Result
from youju.server.api.caller import CallerDep
from youju.server.errors import found
from youju.server.markup.answers import answer_blocks
from youju.server.markup.nodes import Content
from youju.server.records import gaps, marks
from youju.server.records.conversations import Summary
from youju.server.schemas import Before, Limit, Offset

ConversationId = Annotated[
    str,
    Field(
        pattern=r"^[\w:@+=~-][\w.:@+=~ -]*$",  # it must be able to stand in a path
        max_length=200,
        description="Of the caller's choosing. Without one, no text is kept.",
    ),
]

router = APIRouter(prefix="/conversations", tags=["Conversations"])


class Turn(BaseModel):
    question: str
    result: Result | None  # None if it rests on a document that the caller may no longer read
    blocks: Content  # the answer's Markdown, parsed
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
    caller: CallerDep,
    q: Annotated[str, Query(max_length=500, description="Words that one turn must hold.")] = "",
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[Summary]:
    """The latest first."""
    return caller.conversations.listed(limit, offset, q)


@router.get("/{id}")
def get_conversation(
    id: str, caller: CallerDep, limit: Limit = 100, before: Before = None
) -> Conversation:
    """Its last turns, or those before the one with that number, oldest first."""
    summary = found(caller.conversations.summary(id))
    kept = caller.conversations.turns(id, limit, before)
    runs = [str(turn.result and turn.result["id"]) for turn in kept]
    marked = marks.labels_of(caller.store, caller.user, runs)
    sent = gaps.sent_from(caller.store, caller.user, runs)
    turns = [
        Turn(**turn._asdict(), blocks=blocks(turn.result), mark=marked.get(run), sent=run in sent)
        for turn, run in zip(kept, runs, strict=True)
    ]
    return {"id": id, "title": summary["title"], "updated": summary["updated"], "turns": turns}


@router.delete("/{id}", status_code=204)
def delete_conversation(id: str, caller: CallerDep) -> None:
    found(caller.conversations.delete(id))


def blocks(result: Result | None) -> Content:
    if not result:
        return []
    answer, error = result["answer"], result["error"]
    if error and error["code"] == "APPROVAL_REQUIRED":  # the approval tells how it stands by now
        answer = answer.replace(error["message"], "")
    return answer_blocks(answer, len(result["citations"]))
