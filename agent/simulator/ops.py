"""Procedures come from the documents. The API is asked only for a present value or an order."""

import re

from agent.outcome import Answered, Done, Outcome, Unanswered
from agent.profiles.conclusion import quoting
from agent.profiles.ops import NO_PRESENT_VALUE
from agent.run import Run
from agent.simulator.api_arguments import Api
from agent.simulator.api_commands import obey_or_answer
from agent.simulator.api_questions import HOW_TO, Present, alarms_in, clauses, presentness, timeless
from agent.simulator.filler_words import phrases
from agent.simulator.scripting import Script, look_up, search
from knowledge.language import Message
from knowledge.names import named_in
from knowledge.normalising import fold
from knowledge.passage import Passage

NOT_READ = Message(
    "Documents hold no present values, and no API was called.",
    "文档中没有实时数值，也没有调用接口。",
)
NAME_IT = Message("Say which {parameters} you mean.", "请说明要查询的 {parameters}。")


def script(run: Run) -> Script[Outcome]:
    api = Api(run, own_words=True)
    return obey_or_answer(api, _answer(api))


def _answer(api: Api) -> Script[Outcome]:
    run, question = api.run, api.run.request.question
    present = presentness(question)
    procedures = " ".join(part for part in clauses(question) if re.search(HOW_TO, part))
    query = (timeless(question) or question) if present is Present.PROBABLY else question
    yield from search(run, query)
    # Where the wording leaves doubt, the documents go first.
    wants_api = present >= (Present.SURELY if _is_documented(run) else Present.PROBABLY)
    reads = api.reads(api.subjects()) if wants_api else []
    if any(plan.missing and plan.subject for plan in reads):
        yield from api.search_for(api.subjects())
        reads = api.reads(api.subjects())
    possible = [plan for plan in reads if not plan.missing]
    for plan in possible:
        yield from api.send(plan)
    if possible and not procedures:
        return Done()
    is_unsure = present is Present.SURELY and reads and not api.subjects()
    if (present is Present.MEASURED or is_unsure) and not procedures:  # a threshold is no reading
        hints = [NAME_IT.say(run.language, parameters=", ".join(p.missing)) for p in reads[:1]]
        return Unanswered(text=" ".join([NOT_READ.say(run.language), *hints]))
    if (procedures or not present) and (runbook := _runbook(run)):
        return quoting(runbook)
    outcome = yield from look_up(run, procedures if possible else query)
    if present >= Present.SURELY and not possible and isinstance(outcome, Answered):
        return outcome.adding(notices={"NO_PRESENT_VALUE": NO_PRESENT_VALUE})
    return outcome


def _is_documented(run: Run) -> bool:
    asked = phrases(fold(run.request.question).lower())
    texts = (fold(f"{each.heading} {each.text}").lower() for each in run.context.shown.values())
    has_every_word = any(all(phrase in text for phrase in asked) for text in texts)
    return has_every_word or any(found.enough for found in run.context.searches)


def _runbook(run: Run) -> list[Passage]:
    """Whole passages, since a procedure with a step left out is a wrong one."""
    for alarm in alarms_in(fold(run.request.question)):
        if headed := [p for p in run.context.shown.values() if named_in(p.heading, [alarm])]:
            return sorted(headed, key=lambda passage: (passage.source, passage.position))
    return []
