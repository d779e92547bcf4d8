"""How the service is used, for its owners."""

from datetime import date, datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from typing_extensions import TypedDict

from youju.server.api.caller import OwnerDep
from youju.server.records import marks, usage
from youju.server.schemas import Limit

MOST_CITED = 10

router = APIRouter(tags=["Owners"])


class CitedDocument(TypedDict):
    source: str
    answers: int


class Stats(TypedDict):
    days: list[usage.Day]
    questions: int
    answered: int
    refused: int
    share_answered: float | None  # of those answered or refused; actions and failures are neither
    marks: dict[str, int]
    # These three span all time, and only the documents that this owner may read.
    most_cited: list[CitedDocument]
    never_cited: list[str]
    never_cited_count: int


async def _save_counts(caller: OwnerDep) -> None:
    await caller.service.usage.save()


@router.get("/stats", dependencies=[Depends(_save_counts)])
def get_stats(
    caller: OwnerDep,
    days: Annotated[int, Query(ge=1, le=3_660, description="Up to today.")] = 30,
    limit: Limit = 100,
    offset: Annotated[int, Query(ge=0, description="With `limit`, for `never_cited`.")] = 0,
) -> Stats:
    first = date.today() - timedelta(days - 1)
    daily = usage.daily(caller.store, first, date.today())
    answered, refused = sum(d["answered"] for d in daily), sum(d["refused"] for d in daily)
    counts = usage.citations(caller.store)
    readable = caller.view.sources()
    cited = sorted(filter(counts.__contains__, readable), key=lambda source: -counts[source])
    never = [source for source in readable if source not in counts]
    return {
        "days": daily,
        "questions": sum(day["questions"] for day in daily),
        "answered": answered,
        "refused": refused,
        "share_answered": answered / (answered + refused) if answered + refused else None,
        "marks": marks.count_since(caller.store, datetime.combine(first, time()).timestamp()),
        "most_cited": [
            {"source": each, "answers": counts[each]}
            for each in cited[:MOST_CITED]
            if caller.may_read(each)
        ],
        "never_cited": list(filter(caller.may_read, never[offset : offset + limit])),
        "never_cited_count": len(never),
    }
