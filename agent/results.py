from agent.outcome import Outcome
from agent.result import Candidate, Result, Step, candidate, located
from agent.run import Call, Run


def result_of(run: Run, outcome: Outcome) -> Result:
    error, language = outcome.error, run.language
    return {
        "id": run.id,
        "mode": run.mode,
        "stage": run.request.stage,
        "status": outcome.status,
        "answer": outcome.answer,
        "citations": [
            {"passage_id": q.passage.id, "quote": q.text, **located(q.passage, q.place)}
            for q in outcome.quotes
        ],
        "candidates": _candidates(run),
        "closest": [],
        "checked": None,
        "context_ids": list(run.context.shown),
        "tool_calls": run.calls_made,
        "trace": [_step(call) for call in run.calls],
        "memory": run.memory,
        "data": outcome.data,
        "notices": [
            {"code": code, "message": message.say(language)}
            for code, message in outcome.notices.items()
        ],
        "usage": run.usage or None,
        "fallback": run.fallback,
        "error": {"code": error.code, "message": error.message.say(language)} if error else None,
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
    if call.approval and call.fault:
        step["approval_id"] = call.approval
    return step
