"""Answers from the documents: a real model's words through the check, or the documents' own."""

from dataclasses import replace

from agent.outcome import Answered, Outcome, Unanswered
from agent.request import Ask
from agent.run import Run
from knowledge.evidence.excerpts.markdown import DISAGREE, conflict_notices, offline_answer
from knowledge.evidence.excerpts.tallies import tally_line
from knowledge.evidence.results import Evidence
from knowledge.verbatim import inline


async def checked(run: Run, text: str, ask: Ask | None, *, quotes_only: bool = False) -> Outcome:
    """If nothing of it may be shown, and it did not decline, the search's own excerpts stand in."""
    from agent.check import check_reply  # the simulator has no need of it

    if not text.strip() or not run.context.shown:
        return Unanswered()
    question, shown = run.request.question, run.context.shown
    answer = await check_reply(text, question, shown, ask, quotes_only=quotes_only)
    if answer.quotes:
        draft = Answered(
            text=answer.text, quotes=answer.quotes, notices=answer.notices, checked=answer.checked
        )
        return _with_conflicts(run, _with_tallies(run, draft))
    # Code tells of actions, so a model's uncited words on them are no failed answer.
    if answer.declined or any(call.is_action for call in run.calls):
        return Unanswered()
    return excerpted(run, run.context.best_search).adding(notices=answer.notices)


def excerpted(run: Run, found: Evidence | None, *, brief: bool = False) -> Outcome:
    if not found or not found.enough:
        return Unanswered()
    text, quotes, notices = offline_answer(found, run.language, brief=brief)
    return Answered.exact(text, quotes).adding(notices=notices)


def _with_tallies(run: Run, draft: Answered) -> Answered:
    """A model sees only some rows of a long table, so what code counted over all goes first."""
    cited = {quote.passage.source for quote in draft.quotes}
    lines = (
        tally_line(found.tally, found.tally.matching, run.language)
        for found in run.context.searches
        if found.tally and not cited.isdisjoint(quote.passage.source for quote in found.quotes)
    )
    return replace(draft, text="").adding(*dict.fromkeys(lines), draft.text)


def _with_conflicts(run: Run, draft: Answered) -> Answered:
    """A model may cite one side of a conflict. The other side is shown too."""
    cited = {quote.passage.id for quote in draft.quotes}
    conflicts = [pair for found in run.context.searches for pair in found.conflicts]
    sides = [side for pair in conflicts if cited & {q.passage.id for q in pair} for side in pair]
    if not sides:
        return draft
    others = [*dict.fromkeys(side for side in sides if side.passage.id not in cited)]
    return replace(draft, text=DISAGREE.say(run.language), quotes=[*draft.quotes, *others]).adding(
        draft.text,
        *(f"> {inline(q.text)} [{n}]" for n, q in enumerate(others, len(draft.quotes) + 1)),
        notices=conflict_notices(sides),
    )
