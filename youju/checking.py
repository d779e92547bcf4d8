"""The check for an answer that another system wrote, for the command, HTTP and MCP alike."""

from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from agent.check import MAX_REPLY, Ask, Check
from agent.check.quotes import Judged
from agent.check.sources import Source
from agent.check.verdicts import REASONS
from agent.request import MAX_QUESTION_CHARACTERS
from agent.result import Notice
from agent.threads import in_thread
from knowledge.errors import YoujuError
from knowledge.language import Language
from knowledge.readers import read_document
from knowledge.validation import Strict
from tools.tool import Rejected

MAX_SOURCES = 100
MAX_SOURCE_CHARACTERS = 1_000_000  # in all


class Submission(Strict):
    model_config = ConfigDict(extra="ignore", defer_build=False)

    id: str | int | None = None
    answer: str = Field(
        description="Markdown. [2] cites the second source; no mark cites them all."
    )
    sources: list[str] = Field(description="The texts that the answer should rest on.")
    question: str | None = None


class ClaimReport(TypedDict):
    text: str
    supported: bool
    verdict: str
    reason: str
    quotes: list[str]
    sources: list[int]  # that of each quote, from 1


class Report(TypedDict):
    id: str | int | None
    supported: bool
    claims: list[ClaimReport]
    answer: str
    error: NotRequired[Notice]


async def report_on(
    given: Submission, ask: Ask | None = None, files: Sequence[Path] = ()
) -> Report:
    """`files` are further sources, which only the command line may name."""
    question = given.question or ""
    wanted: list[str | Path] = [*given.sources, *files]
    if not given.answer.strip():
        raise Rejected("INVALID_REQUEST", "The answer is empty.", "回答是空的。")
    _within(len(given.answer), MAX_REPLY, "characters of answer", "个字符的回答")
    _within(len(question), MAX_QUESTION_CHARACTERS, "characters of question", "个字符的问题")
    _within(len(wanted), MAX_SOURCES, "sources", "个来源")
    sources = {str(n): _source(str(n), each) for n, each in enumerate(wanted, 1)}
    size = sum(len(source.text) for source in sources.values())
    _within(size, MAX_SOURCE_CHARACTERS, "characters of sources", "个字符的来源")
    check = await in_thread(lambda: Check(given.answer, question, sources, numbered=True))
    answer = await check.finish(ask)
    claims = [_claim(each, check.language) for each in answer.claims]
    supported = all(claim["supported"] for claim in claims) and bool(claims or answer.declined)
    return {"id": given.id, "supported": supported, "claims": claims, "answer": answer.text}


def _claim(judged: Judged, language: Language) -> ClaimReport:
    claim, verdict, quotes, _ = judged
    return {
        "text": claim.in_full,
        "supported": verdict.supported,
        "verdict": verdict.value,
        "reason": REASONS[verdict].say(language),
        "quotes": [quote.text for quote in quotes],
        "sources": [int(quote.passage.id) for quote in quotes],
    }


def _source(id: str, text_or_file: str | Path) -> Source:
    if isinstance(text_or_file, str):
        return Source.of_text(id, text_or_file)
    try:
        passages = read_document(text_or_file, text_or_file.name).passages
    except YoujuError as error:
        raise YoujuError(error.code, *(f"{text_or_file}: {why}" for why in error.message)) from None
    return Source([passage._replace(id=id) for passage in passages])


def _within(size: int, limit: int, english: str, chinese: str) -> None:
    if size > limit:
        raise Rejected(
            "TOO_LARGE",
            f"A check may have {limit:,} {english}, and this has {size:,}.",
            f"一次最多核对 {limit} {chinese}，这次有 {size}。",
        )
