"""Checking an answer that another system wrote."""

from fastapi import APIRouter

from youju.checking import Report, Submission, report_on
from youju.server.api.dependencies import CallerDep

router = APIRouter(tags=["Checking"])


@router.post("/check")
async def check(body: Submission, caller: CallerDep) -> Report:
    """Judge each claim against the sources that come with it. No model or document is used."""
    return await report_on(body)
