"""The default profile where it has operations: one message may ask an API and the documents."""

import re

from agent.outcome import Done, Outcome, Unanswered
from agent.run import Run
from agent.simulator.api_arguments import Api
from agent.simulator.api_commands import obey_or_answer
from agent.simulator.api_questions import (
    HOW_TO,
    MY_FIGURE,
    Present,
    clauses,
    presentness,
    shared_words,
    topics,
)
from agent.simulator.scripting import Script, look_up
from knowledge.language import Message

REST_UNANSWERED = Message(
    "For the rest, no answer was found in the documents.", "其余部分没有在文档中找到答案。"
)


def with_api(run: Run) -> Script[Outcome]:
    api = Api(run)
    return obey_or_answer(api, _answer(api), among_others=True)


def _answer(api: Api) -> Script[Outcome]:
    run, question = api.run, api.run.request.question
    rest, about, is_answered = list[str](), list[str](), True
    for clause in clauses(question):
        if answered := (yield from _ask_api(api, clause)):
            about += topics(clause)
            is_answered &= len(answered) >= len(topics(clause))
        elif topics(clause):
            rest.append(clause)
    if not about or (not rest and not is_answered):
        return (yield from look_up(run, question))
    if not rest:
        return Done()
    # "Can I carry them over?" is about what the API was asked for.
    outcome = yield from look_up(run, " ".join([*rest, *about]))
    if isinstance(outcome, Unanswered):
        return Done(notices={"PARTLY_ANSWERED": REST_UNANSWERED})
    return outcome


def _ask_api(api: Api, clause: str) -> Script[list[str]]:
    """The clause's words that an operation has answered."""
    is_present = presentness(clause) >= Present.SURELY
    if not is_present and not (re.search(MY_FIGURE, clause) and not re.search(HOW_TO, clause)):
        return []
    words = topics(clause)
    reads = [each for each in api.operations if not each.writes]
    shared = [(shared_words(words, each), each) for each in reads if not each.asked_for]
    about, operation = max(shared, key=lambda pair: len(pair[0]), default=([], None))
    if about and operation:
        yield from api.send(api.plan(operation, "", {}))
        return about
    if is_present and any(each.asked_for for each in reads) and (subjects := api.subjects()):
        yield from api.search_for(subjects)
        possible = [plan for plan in api.reads(api.subjects()) if plan.values and not plan.missing]
        for plan in possible:
            yield from api.send(plan)
        return [plan.subject for plan in possible]
    return []
