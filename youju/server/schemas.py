"""What a client may send, and what it is given back, over HTTP and MCP alike."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from agent.request import MAX_HISTORY_TURNS, MAX_QUESTION_CHARACTERS
from agent.result import Result
from knowledge.evidence.results import Turn
from knowledge.language import Message
from knowledge.validation import Strict

HOW_TO_APPROVE = Message(
    "Approve or deny it on the server's page, under Approvals.", "请在网页的“审批”中批准或拒绝。"
)

RequestId = Annotated[
    str,
    Field(min_length=1, max_length=200, description="Sent again, it makes a write happen once."),
]
RunId = Annotated[str, Field(max_length=64, description="The `id` of the result that it is about.")]
Before = Annotated[int | None, Field(ge=1, le=10**15)]
Limit = Annotated[int, Field(ge=1, le=1_000)]
Offset = Annotated[int, Field(ge=0, le=10**9)]


class Saved(TypedDict):
    id: str


class Body(Strict):
    model_config = ConfigDict(defer_build=False)  # or FastAPI warns at the first request


class HistoryTurn(Body):
    role: Literal["user", "assistant"]
    content: str


class Question(Body):
    # `Request.check` enforces these two limits, for every way in.
    question: str = Field(description=f"Up to {MAX_QUESTION_CHARACTERS:,} characters.")
    history: list[HistoryTurn] | None = Field(
        default=None, description=f"Up to {MAX_HISTORY_TURNS:,} earlier turns, oldest first."
    )

    @property
    def turns(self) -> list[Turn]:
        return [Turn(said.role, said.content) for said in self.history or ()]


def for_clients(result: Result) -> Result:
    for candidate in (*result["candidates"], *result["closest"]):
        candidate.pop("score", None)  # term statistics can tell of passages that were not shown
    for notice in result["notices"]:
        if notice["code"] == "HOW_TO_APPROVE":  # it names commands, which a client cannot run
            notice["message"] = HOW_TO_APPROVE.say("en" if notice["message"].isascii() else "zh")
    return result
