"""Holds a model's draft against the run's calls. Every fact about an action is written here."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from agent.outcome import Answered, Done, Outcome, Stopped, Unanswered
from agent.run import Call, Run
from knowledge.language import Language, Message
from knowledge.passage import Passage, Quote
from knowledge.verbatim import Cited, as_markdown, inline
from tools.call_api import NAME as CALL_API
from tools.list_doc_files import list_doc_files
from tools.tool import Data, Rejected

SLIPS = ("INVALID_ARGUMENTS", "NOT_OPEN")  # which a model may mend, or do without

MAYBE_WRITTEN = Message(
    "{tool} was sent but not confirmed: it may or may not have taken effect. Check before you "
    "ask again.",
    "{tool} 已发出但未得到确认，可能已经生效，也可能没有。请先核实，再决定是否重试。",
)
ORIGINS = {
    "user": Message("{argument} is from your message.", "{argument} 来自你的消息。"),
    "attribute": Message("{argument} is the asker's own.", "{argument} 是提问者本人的。"),
    "document": Message("{argument} is from {place}:", "{argument} 出自 {place}："),
    "unclear": Message(
        "{argument} is from {place}, in words that only a person can confirm:",
        "{argument} 出自 {place}，其措辞须由人确认：",
    ),
}
CLOSED = Message(
    "{argument} is from a document that you may not read.", "{argument} 出自你无权阅读的文档。"
)

AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)


def conclude(run: Run, draft: Outcome) -> Outcome:
    """An answer if one passed the check, else the actions that ran, else what stood in the way."""
    if isinstance(draft, Stopped):
        return _stopped(run, draft)
    unmet, acted = _unmet(run), bool(_reported(run))
    for call in unmet:
        if call.error and _is_fatal(call, run, isinstance(draft, Answered), acted):
            return _stopped(run, Stopped.showing(draft, error=call.error))
    outcome = facts(run, draft).adding(notices={"CALL_FAILED": _named(unmet)} if unmet else {})
    if isinstance(draft, Answered):
        return outcome
    is_done = acted or (isinstance(draft, Done) and outcome.text)
    return (Done if is_done else Unanswered).showing(outcome)


def _stopped(run: Run, draft: Stopped) -> Stopped:
    """A guard or an error ended the run. What had been done by then is still told."""
    outcome, language = facts(run, draft), run.language
    waiting = [call for call in run.calls if call.outcome == "APPROVAL_REQUIRED"]
    for call in waiting:
        outcome = _with_origins(_saying(outcome, call.report(language)), call, language)
    outcome = _saying(outcome, draft.error.message.say(language))
    data = dict(outcome.data or {})
    if unconfirmed := [call for call in run.calls if call.unconfirmed]:
        data["unconfirmed"] = [call.approval for call in unconfirmed]
        outcome = outcome.adding(*(MAYBE_WRITTEN.say(language, tool=c.name) for c in unconfirmed))
    if waiting:
        data["approval_id"] = id = waiting[0].approval
        waits = Message(f"It waits as {id}.", f"审批编号为 {id}。")
        outcome = replace(outcome, error=waiting[0].error or draft.error)
        outcome = outcome.adding(notices={"HOW_TO_APPROVE": waits})
    return replace(outcome, data=data or None)


def facts(run: Run, outcome: AnyOutcome) -> AnyOutcome:
    """Adds what the actions produced, in words that the tools wrote and as data."""
    reported = _reported(run)
    for report, call in reported.items():
        outcome = _with_origins(outcome.adding(report), call, run.language)
    results: list[Data] = [call.data or {} for call in reported.values()]
    data = {name: value for result in results for name, value in result.items()}
    if any(data[name] != result[name] for result in results for name in result):
        data["results"] = results  # or a later one would hide an earlier
    return replace(outcome, data=data or None)


def quoting(passages: Sequence[Passage]) -> Answered:
    """Nothing but these passages, whole, each under its heading."""
    quotes = [Quote(each, 0, len(each.text)) for each in passages]
    blocks, numbered = [], enumerate(quotes, 1)
    for heading, section in groupby(numbered, lambda pair: pair[1].passage.heading):
        blocks += [f"### {inline(heading)}"] * bool(heading)
        blocks.append(as_markdown([Cited(quote, number) for number, quote in section]))
    return Answered.exact("\n\n".join(blocks), quotes)


def missing_call(tool: str) -> Rejected:
    return Rejected(
        "MISSING_CALL",
        f"The model did not call {tool}, so this was not done.",
        f"模型没有调用 {tool}，因此这件事没有完成。",
    )


def _reported(run: Run) -> dict[str, Call]:
    looked = run.context.shown or run.context.searches
    return {
        call.report(run.language): call
        for call in run.calls
        if call.data is not None and call.is_action
        if not (call.tool is list_doc_files and looked)  # then it was a step, and no result
    }


def _with_origins(outcome: AnyOutcome, call: Call, language: Language) -> AnyOutcome:
    """Each argument that an API is sent, and its source."""
    for name, (kind, value, quote, _) in call.origins.items() if call.name == CALL_API else ():
        argument = inline(f"{name}={value}")
        if quote:
            quotes = [*dict.fromkeys([*outcome.quotes, quote])]
            place = inline(" > ".join(filter(None, [quote.passage.source, quote.passage.heading])))
            text = ORIGINS[kind].say(language, argument=argument, place=place)
            text += f"\n\n> {inline(quote.text)} [{quotes.index(quote) + 1}]"
            outcome = (
                outcome if text in outcome.text else replace(outcome.adding(text), quotes=quotes)
            )
        elif origin := CLOSED if kind == "document" else ORIGINS.get(kind):
            outcome = outcome.adding(origin.say(language, argument=argument))
    return outcome


def _saying(outcome: Stopped, message: str) -> Stopped:
    return outcome if message in outcome.text else outcome.adding(message)


def _is_fatal(call: Call, run: Run, answered: bool, acted: bool) -> bool:
    """Documents can make up for a lost search, but not for a lost action."""
    if call.write or call.approval:
        return True
    if call.is_action:
        mended = call.outcome == "UNTRACED_ARGUMENT" and any(
            c.data for c in run.calls_to(call.name)
        )
        return not mended and not (answered and call.outcome in SLIPS)
    went_on = acted or run.context.searches
    return not answered and not (isinstance(call.error, Rejected) and went_on)


def _unmet(run: Run) -> list[Call]:
    """Calls that went wrong and were not made up for. A search that finds nothing went right."""

    def made_up(at: int, call: Call) -> bool:
        slip = call.outcome in SLIPS and not call.write
        return any(
            not call.is_action or other.arguments == call.arguments or (slip and later > at)
            for later, other in enumerate(run.calls)
            if other.name == call.name and other.outcome in ("OK", "NOT_FOUND")
        )

    wrong = [call for at, call in enumerate(run.calls) if call.error and not made_up(at, call)]
    return sorted(wrong, key=lambda call: (bool(call.write), call.ran))[::-1]  # the latest first


def _named(calls: list[Call]) -> Message:
    names = ", ".join(sorted({f"{c.name if c.tool else '?'} ({c.outcome})" for c in calls}))
    return Message(f"Some calls were refused or failed: {names}", f"部分调用被拒绝或失败：{names}")
