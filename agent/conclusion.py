"""Decides a run's status from its calls. A model's word for its success counts for nothing."""

from dataclasses import replace

from agent.answer import from_documents
from agent.outcome import Outcome
from agent.result import Status, status_of
from agent.run import Call, Run
from knowledge.faults import Fault
from knowledge.language import Message
from tools.list_doc_files import list_doc_files
from tools.tool import Data, Rejected

MAYBE_WRITTEN = Message(
    "{tool} was sent but not confirmed: it may or may not have taken effect. Check before you "
    "ask again.",
    "{tool} 已发出但未得到确认，可能已经生效，也可能没有。请先核实，再决定是否重试。",
)


def conclude(run: Run, reply: str, documents: Outcome | None = None) -> Outcome:
    """An answer if one passed the check, else the actions that ran, else what stood in the way."""
    # Code tells of actions. With no passage in sight, a model's words on them are no failed answer.
    only_acted = any(map(_is_action, run.calls)) and not run.context.shown
    documents = documents or from_documents(run, "" if only_acted else reply)
    report, data = facts(run)
    unmet = _unmet(run)
    answered = documents.status is Status.ANSWERED
    declined = "NO_EVIDENCE" in reply and run.context.searches
    for call in unmet:
        assert call.fault
        failed = status_of(call.fault) is Status.FAILED
        # Documents can make up for a failed search, but not for an action.
        action_lost = _is_action(call) and (failed or call.outcome == "LIMIT_REACHED")
        if call.write or action_lost or (not answered and (failed or not (report or declined))):
            return stopped(run, call.fault, documents if answered else None)
    notices = documents.notices | ({"CALL_FAILED": _named(unmet)} if unmet else {})
    if answered or not report:
        return replace(
            documents, answer=_join(documents.answer, report), data=data, notices=notices
        )
    return Outcome(Status.DONE, report, data=data, notices=notices)


def stopped(run: Run, fault: Fault, so_far: Outcome | None = None) -> Outcome:
    """A guard or a fault ended the run. What had been done by then is still told."""
    report, data = facts(run)
    waiting = [call for call in run.calls if call.outcome == "APPROVAL_REQUIRED"]
    faults = [*(call.fault for call in waiting if call.fault), fault]
    if waiting:
        data = {**(data or {}), "approval_id": waiting[0].approval}
    if unconfirmed := [call for call in run.calls if call.unconfirmed]:
        data = {**(data or {}), "unconfirmed": [call.approval for call in unconfirmed]}
    answer = _join(
        so_far.answer if so_far else "",
        report,
        *dict.fromkeys(each.message.say(run.language) for each in faults),
        *(MAYBE_WRITTEN.say(run.language, tool=call.name) for call in unconfirmed),
    )
    so_far = so_far or Outcome(Status.FAILED, "")
    return replace(so_far, status=status_of(faults[0]), answer=answer, data=data, error=faults[0])


def facts(run: Run) -> tuple[str, Data | None]:
    """What the actions produced, in words that the tools wrote and as data."""
    results: dict[str, Data] = {}
    for call in run.calls:
        if call.tool is list_doc_files and (run.context.shown or run.context.searches):
            continue  # it was a step towards a document, and no result
        if call.data is not None and call.tool and call.tool.report:
            results[call.tool.report(call.arguments, call.data, run.language)] = call.data
    data = {name: value for result in results.values() for name, value in result.items()}
    if any(data[name] != result[name] for result in results.values() for name in result):
        data["results"] = list(results.values())  # or a later one would hide an earlier
    return "\n".join(results), data or None


def missing_call(tool: str) -> Rejected:
    return Rejected(
        "MISSING_CALL",
        f"The model did not call {tool}, so this was not done.",
        f"模型没有调用 {tool}，因此这件事没有完成。",
    )


def why_not(calls: list[Call], tool: str) -> Fault:
    """The last refusal among calls that should have done something, or that there was none."""
    return next((call.fault for call in calls[::-1] if call.fault), missing_call(tool))


def _is_action(call: Call) -> bool:
    return bool(call.tool and call.tool.report)


def _unmet(run: Run) -> list[Call]:
    """Calls that went wrong and were not made up for. A search that finds nothing went right."""
    right = [call for call in run.calls if call.outcome in ("OK", "NOT_FOUND")]

    def made_up(call: Call) -> bool:
        slip = call.outcome in ("INVALID_ARGUMENTS", "NOT_OPEN") or not _is_action(call)
        return any(
            other.name == call.name and (slip or other.arguments == call.arguments)
            for other in right
        )

    wrong = [call for call in run.calls if call.fault and not made_up(call)]
    return sorted(wrong, key=lambda call: (bool(call.write), call.ran))[::-1]  # the latest first


def _named(calls: list[Call]) -> Message:
    names = ", ".join(sorted({f"{c.name if c.tool else '?'} ({c.outcome})" for c in calls}))
    return Message(f"Some calls were refused or failed: {names}", f"部分调用被拒绝或失败：{names}")


def _join(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
