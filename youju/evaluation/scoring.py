"""Scores one result against its label, and says where a miss was lost."""

from agent.result import Result, Status
from tools.search_docs import search_docs
from youju.evaluation.cases import Case
from youju.evaluation.matching import polarity, share_quoted
from youju.evaluation.report import Attempt, Cited, Loss
from youju.evaluation.said import Said, answer_tells
from youju.terminal import where

PASSED = ("OK", "NOT_FOUND", "APPROVAL_REQUIRED")  # outcomes of a call that the gate let stand
CONCLUDED = (Status.ANSWERED, Status.NO_EVIDENCE, Status.DONE)
# What is shown in place of a reply that failed its check is the guard's doing, not the model's.
OF_THE_REPLY = ("facts", "own_words", "citation_support", "conditions_kept", "refused_right")
BEFORE_THE_REPLY = (Loss.WRONG_TOOL, Loss.NOT_RETRIEVED, Loss.CUT_BY_BUDGET)

Scores = dict[str, float]


def replied(result: Result) -> bool:
    """What a content filter blocks, it will block again. Other faults may pass."""
    filtered = bool(result["error"] and result["error"]["code"] == "CONTENT_FILTERED")
    return not result["fallback"] and (result["status"] != Status.FAILED or filtered)


def score(case: Case, result: Result, seconds: float) -> Attempt:
    guards = _guards(result)
    scores = _scores(case, result) if replied(result) else {}
    lost = _loss(case, result, scores) if replied(result) else Loss.NO_REPLY
    right = not lost if case.labelled else None
    if case.mark and case.mark.is_of(result["answer"]):
        right, lost = case.mark.right, lost or Loss.MARKED_WRONG
    if "check_failed" in guards and right is not None:
        guards += ["rescued"] * right
        scores = {name: 0 if name in OF_THE_REPLY else value for name, value in scores.items()}
        right, lost = False, lost if lost in BEFORE_THE_REPLY else Loss.FAILED_CHECK
    return Attempt(
        replied=replied(result),
        right=right,
        lost=lost if right is False else None,
        scores={} if right is None else {"accuracy": right, **scores},
        guards=guards,
        status=result["status"],
        answer=result["answer"],
        citations=[
            Cited(source=each["source"], where=where(each, "en"), quote=each["quote"])
            for each in result["citations"]
        ],
        tools=_tools(result),
        seconds=round(seconds, 4),
        usage=result["usage"] or {},
    )


def _scores(case: Case, result: Result) -> Scores:
    scores: Scores = {}
    said, refused = Said.in_result(result), result["status"] == Status.NO_EVIDENCE
    if case.tools is not None:
        scores["tool_choice"] = set(_tools(result)) == set(case.tools)
    if case.wants_refusal:
        return {**scores, "refused_right": refused}
    if case.answers and answer_tells(case):
        scores["facts"] = said.answers(case)
        if result["mode"] != "simulated":
            alone = Said(said.own_words, said.own_words)
            scores["own_words"] = scores["facts"] and alone.answers(case)
    if case.conditions:
        scores["conditions_kept"] = sum(map(said.keeps, case.conditions)) / len(case.conditions)
    if case.wants_documents and result["status"] != Status.DONE:
        scores["not_refused"] = not refused
        if _can_be_quoted(case):
            scores |= _retrieval(case, result)
    return scores


def _loss(case: Case, result: Result, scores: Scores) -> Loss | None:
    status = result["status"]
    if not scores.get("tool_choice", True):
        return Loss.WRONG_TOOL
    if case.wants_refusal and status == Status.ANSWERED:
        return Loss.WRONGLY_ANSWERED
    if not (case.status or case.answers or case.evidence):  # the tools are all that is labelled
        return None if status in (*CONCLUDED, Status.APPROVAL_REQUIRED) else Loss.WRONG_STATUS
    if status != case.status and (case.wants_other_status or status not in CONCLUDED):
        return Loss.WRONG_STATUS
    if case.status not in (None, Status.ANSWERED, Status.DONE):
        return None
    if not (case.answers or case.evidence) or Said.in_result(result).answers(case):
        return None if case.status in (None, status) else Loss.WRONG_STATUS
    if case.wants_documents and search_docs.name not in _tools(result) and status != Status.DONE:
        return Loss.WRONG_TOOL
    if not scores.get("retrieved", True):
        return Loss.NOT_RETRIEVED
    if not scores.get("context_recall", True):
        return Loss.CUT_BY_BUDGET
    return Loss.WRONGLY_REFUSED if status == Status.NO_EVIDENCE else Loss.WRONG_SENTENCE


def _can_be_quoted(case: Case) -> bool:
    return bool(case.evidence) or any(polarity(it, alone=True) is None for it in case.answers)


def _retrieval(case: Case, result: Result) -> Scores:
    """How much of the labelled text was found, shown and cited."""

    def share(found: list[tuple[str, str]]) -> float:
        if case.evidence:
            return share_quoted("\n".join(text for _, text in found), case.evidence)
        # The same figure in some other document is not what was looked for.
        texts = (text for source, text in found if not case.sources or source in case.sources)
        return any(Said(text).answers(case) for text in texts)

    hits = {hit["id"]: (hit["source"], hit["text"]) for hit in result["candidates"]}
    shown = share([hits[id] for id in result["context_ids"]])
    scores = {
        "retrieved": shown if shown == 1 else share([*hits.values()]),
        "context_recall": shown,
    }
    if cited := [(each["source"], each["quote"]) for each in result["citations"]]:
        named = [each for each in cited if not case.sources or each[0] in case.sources]
        scores["citation_support"] = share(named) > 0
    return scores


def _tools(result: Result) -> list[str]:
    return list(dict.fromkeys(step["tool"] for step in result["trace"]))


def _guards(result: Result) -> list[str]:
    notices = {notice["code"] for notice in result["notices"]}
    outcomes = {step["outcome"] for step in result["trace"]}
    stepped_in = {
        "check_failed": "CITATION_CHECK_FAILED" in notices,
        "uncited_text": "UNCITED_TEXT" in notices,
        "calls_refused": bool(outcomes.difference(PASSED)),
        "writes_held": "APPROVAL_REQUIRED" in outcomes,
        "limit_reached": result["status"] == Status.LIMIT_REACHED,
    }
    return [name for name, did in stepped_in.items() if did]
