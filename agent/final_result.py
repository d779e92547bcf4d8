"""The one place where a run's outcome becomes a result."""

from contextlib import suppress
from dataclasses import replace

from agent.outcome import Outcome, Stopped, Unanswered, status_of
from agent.request import Request, new_id
from agent.result import Candidate, Result, Step, candidate, located
from agent.run import Call, Notices, Run
from knowledge.errors import YoujuError
from knowledge.evidence.excerpts.markdown import NO_ANSWER
from knowledge.language import Language, Message, language_of
from knowledge.readers.blocks import MARK
from knowledge.terms import terms_of

FILES_NAMED = 3

OFFLINE = Message(
    "This is the offline simulator's answer, not the model's. ",
    "这是离线模拟器的回答，并非模型的回答。",
)


def result_of(run: Run, outcome: Outcome) -> Result:
    best = run.context.best_search if isinstance(outcome, Unanswered) else None
    notices = {
        **outcome.notices,
        **{code: message for call in run.calls for code, message in call.notices.items()},
        **run.meter.notices,
        **({"FALLBACK": Message(*(t + run.fallback for t in OFFLINE))} if run.fallback else {}),
    }
    return {
        **without_run(run.request, outcome, run.language),
        "id": run.id,
        "mode": run.mode,
        "candidates": _candidates(run),
        "closest": [candidate(*hit) for hit in best.closest] if best else [],
        "context_ids": list(run.context.shown),
        "tool_calls": run.calls_made,
        "trace": [_step(call) for call in run.calls],
        "memory": run.memory,
        "notices": [
            {"code": code, "message": it.say(run.language)} for code, it in notices.items()
        ],
        "usage": run.meter.usage or None,
        "fallback": run.fallback,
    }


def failure(request: Request, error: YoujuError) -> Result:
    """The result of a request that failed before any runner could take it."""
    language = language_of(request.question)
    return without_run(request, Stopped(error, text=error.message.say(language)), language)


def without_run(request: Request, outcome: Outcome, language: Language = "en") -> Result:
    error = outcome.error if isinstance(outcome, Stopped) else None
    return {
        "id": new_id(),
        "mode": request.model or "simulated",
        "stage": request.stage,
        "status": status_of(outcome),
        "answer": outcome.text or NO_ANSWER.say(language),
        "citations": [
            {"passage_id": q.passage.id, "quote": q.text, **located(q.passage, q.place)}
            for q in outcome.quotes
        ],
        "candidates": [],
        "closest": [],
        "checked": outcome.checked._asdict() if outcome.checked else None,
        "context_ids": [],
        "tool_calls": 0,
        "trace": [],
        "memory": [],
        "data": outcome.data,
        "notices": [],
        "usage": None,
        "fallback": None,
        "error": {"code": error.code, "message": error.message.say(language)} if error else None,
    }


def explained(run: Run, outcome: Outcome) -> Outcome:
    """Adds what the documents lack. It may block."""
    if not run.context.searches or run.context.seconds_left <= 0:
        return outcome
    with suppress(YoujuError):  # an index that fails now takes nothing from the result
        outcome = outcome.adding(notices=_unread_files(run, outcome))
        found_nothing = not any(found.candidates for found in run.context.searches)
        if isinstance(outcome, Unanswered) and found_nothing and (lack := run.context.lack()):
            text = outcome.text or lack.say(run.language)
            return replace(outcome, text=text).adding(notices={"NO_DOCUMENTS": lack})
    return outcome


def _unread_files(run: Run, outcome: Outcome) -> Notices:
    """Told only where it may matter: an answer is lacking, or may be in what was not read."""
    skipped = [file.source for file in run.context.documents.skipped()]
    is_whole = not isinstance(outcome, Unanswered) and "PARTLY_ANSWERED" not in outcome.notices
    if skipped and is_whole:
        cited = [quote.passage for quote in outcome.quotes]
        asked = {term for term in terms_of(run.request.question) if len(term) > 1}

        def matters(source: str) -> bool:
            if quoted := [passage.text for passage in cited if passage.source == source]:
                return any(MARK in text for text in quoted)
            return not asked.isdisjoint(terms_of(source.rsplit(".", 1)[0]))

        skipped = [*filter(matters, skipped)]
    if not skipped:
        return {}
    files = ", ".join(skipped[:FILES_NAMED]) + ", …" * (len(skipped) > FILES_NAMED)
    return {
        "SKIPPED_FILES": Message(
            f"Not read, or not in full ({len(skipped)}): {files}. `youju index` says why.",
            f"未能读取或未读全（{len(skipped)} 项）：{files}。运行 `youju index` 查看原因。",
        )
    }


def _candidates(run: Run) -> list[Candidate]:
    """The hits of all searches, best first, then what was read without a search."""
    hits = [hit for found in run.context.searches for hit in found.candidates]
    hits.sort(key=lambda hit: -hit.score)
    best: dict[str, Candidate] = {}
    for passage, score in [*hits, *((passage, 0.0) for passage in run.context.shown.values())]:
        if passage.id not in best:
            best[passage.id] = candidate(passage, score)
    return list(best.values())


def _step(call: Call) -> Step:
    step: Step = {"tool": call.name, "outcome": call.outcome}
    if call.sources:
        step["sources"] = call.sources
    if call.approval and call.error:
        step["approval_id"] = call.approval
    return step
