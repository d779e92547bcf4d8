"""Scores one result against its label, and says where a miss was lost."""

from typing import NamedTuple

from agent.result import Result, Status
from tools.search_docs import search_docs
from youju.evaluation.case import Case
from youju.evaluation.label_matching import polarity, share_quoted
from youju.evaluation.report import Attempt, Cited, Judged, Loss
from youju.evaluation.verdicts import Answer, Verdict, holds_label, label_tells, verdict
from youju.result_text import where

PASSED = ("OK", "NOT_FOUND", "APPROVAL_REQUIRED")  # outcomes of a call that the gate let stand
CONCLUDED = (Status.ANSWERED, Status.NO_EVIDENCE, Status.DONE)
# What is shown in place of a reply that failed its check is the guard's doing, not the model's.
OF_THE_REPLY = ("facts", "own_words", "citation_support", "conditions_kept", "refused_right")
BEFORE_THE_REPLY = (Loss.WRONG_TOOL, Loss.NOT_RETRIEVED, Loss.CUT_BY_BUDGET)

Scores = dict[str, float]


def replied(result: Result) -> bool:
    """What a content filter blocks, it will block again. Other errors may pass."""
    filtered = bool(result["error"] and result["error"]["code"] == "CONTENT_FILTERED")
    return not result["fallback"] and (result["status"] != Status.FAILED or filtered)


class _Outcome(NamedTuple):
    right: bool | None  # None if no label says
    lost: Loss | None
    doubt: Verdict | None = None
    judged_by: Judged = "code"


def score(case: Case, result: Result, seconds: float, judged: bool | None = None) -> Attempt:
    """`judged` is a model's verdict on an answer that was unsure without it."""
    if replied(result):
        outcome, scores = _by_label(case, result, judged)
        outcome = _by_mark(case, result, outcome)
    else:
        outcome, scores = _Outcome(False if case.labelled else None, Loss.NO_REPLY), {}
    right, lost, doubt, judged_by = outcome
    guards = _guards(result)
    unaided = lost in (None, Loss.UNSURE) and _unaided(result, scores)
    if "check_failed" in guards and right is not None and not (judged_by == "person" or unaided):
        guards += ["rescued"] * right
        scores = {name: 0 if name in OF_THE_REPLY else value for name, value in scores.items()}
        right, lost, doubt = False, lost if lost in BEFORE_THE_REPLY else Loss.FAILED_CHECK, None
    return Attempt(
        replied=replied(result),
        right=right,
        lost=lost if right is False else None,
        doubt=doubt,
        judged_by=judged_by,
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


def _by_label(case: Case, result: Result, judged: bool | None) -> tuple[_Outcome, Scores]:
    answer = Answer.of(result)
    by_code = verdict(answer, case) if case.answers or case.evidence else Verdict.RIGHT
    final = by_code if judged is None else Verdict.RIGHT if judged else Verdict.WRONG
    scores = _scores(case, result, answer, final)
    lost = _loss(case, result, scores, final)
    right = not lost if case.labelled else None
    if judged is not None:
        return _Outcome(right, lost, by_code, "model"), scores
    return _Outcome(right, lost, by_code if lost is Loss.UNSURE else None), scores


def _by_mark(case: Case, result: Result, by_label: _Outcome) -> _Outcome:
    """A person's mark decides for as long as the answer stays the same."""
    if not (mark := case.mark):
        return by_label
    only_marked_wrong = not mark.right and not case.labelled
    # Where the marked answer was not kept, nothing shows that it has changed.
    if mark.is_of(result["answer"]) if mark.answer else only_marked_wrong:
        lost = Loss.MARKED_WRONG if by_label.lost in (None, Loss.UNSURE) else by_label.lost
        return _Outcome(mark.right, lost, judged_by="person")
    # A model seldom words an answer the same way twice, and a layout changes with a release.
    same_quote = [each["quote"] for each in result["citations"][:1]] == [mark.quote]
    if only_marked_wrong and (result["mode"] != "simulated" or same_quote):
        return _Outcome(False, Loss.UNSURE, Verdict.REWORDED)
    return by_label


def _unaided(result: Result, scores: Scores) -> bool:
    """Whether the answer lies in claims that passed the check, and not only in the source's words
    that stand in for the others."""
    passed = [count for how, count in (result["checked"] or {}).items() if how != "replaced"]
    return any(passed) and scores.get("own_words", 1) >= scores.get("facts", 0)


def _scores(case: Case, result: Result, answer: Answer, final: Verdict) -> Scores:
    scores: Scores = {}
    refused = result["status"] == Status.NO_EVIDENCE
    if case.tools is not None:
        scores["tool_choice"] = set(_tools(result)) == set(case.tools)
    if case.wants_refusal:
        return {**scores, "refused_right": refused}
    if case.answers and label_tells(case):
        scores["facts"] = final is Verdict.RIGHT
        if result["mode"] != "simulated":
            # If no quote has the label's words either, a judge found them in the reply.
            only_quoted = holds_label(answer.quoted, case) and not holds_label(
                answer.own_words, case
            )
            scores["own_words"] = scores["facts"] and not only_quoted
    if case.conditions:
        scores["conditions_kept"] = sum(map(answer.keeps, case.conditions)) / len(case.conditions)
    if case.wants_documents and result["status"] != Status.DONE:
        scores["not_refused"] = not refused
        is_worked_out = answer.own_words and not answer.by_model  # so that no passage holds it
        if _can_be_quoted(case) and (case.evidence or not is_worked_out):
            scores |= _retrieval(case, result)
    return scores


def _loss(case: Case, result: Result, scores: Scores, final: Verdict) -> Loss | None:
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
    if final is not Verdict.WRONG:
        if case.status not in (None, status):
            return Loss.WRONG_STATUS
        return None if final is Verdict.RIGHT else Loss.UNSURE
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
        return any(holds_label(text, case) for text in texts)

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
