"""Carries out a command, once each name in it has proved to be one."""

import re
from collections.abc import Callable

from agent.outcome import Done, Outcome, Reply, Unanswered
from agent.simulator.arguments import Api, Plan, no_argument
from agent.simulator.steps import Script
from agent.simulator.wording.commands import SAVE_FORM, Command, Order
from agent.simulator.wording.unclear import MISSING, Unclear
from agent.simulator.wording.verbs import is_listed, is_prose, plain_form, without_nouns
from agent.simulator.wording.words import CODE
from knowledge.names import fold, is_same, named_in
from knowledge.passage import HEADING_SEPARATOR
from tools.operations import Operation

IDENTIFIER = rf"{CODE}|[A-Za-z]+(?:[-_][A-Za-z]+)+"


def obey(api: Api, plan: Plan | None, subjects: list[str]) -> Script[Outcome]:
    assert plan
    if not plan.missing:
        yield from api.send(plan)
        return Done()
    if plan.subject and not plan.values and not api.own_words:
        return Unanswered(Reply(no_argument(plan).say(api.run.language)))
    return Unclear(", ".join(plan.missing), plain_form(plan.operation), MISSING).refusal()


def obey_or_answer(
    api: Api,
    command: Command | Unclear | None,
    answer: Callable[[Api], Script[Outcome]],
    obey: Callable[[Api, Plan | None, list[str]], Script[Outcome]] = obey,
) -> Script[Outcome]:
    """`obey` gets the one write that is ordered, if any, and the command's subjects."""
    if command is None:
        return (yield from answer(api))
    if isinstance(command, Unclear):
        if not command.asks:
            return command.refusal()
        return command.noted_in((yield from answer(api)), api.run.language)

    yield from api.search_for(command.phrases)
    form = plain_form(command.orders[0].operation) if command.orders else SAVE_FORM
    subjects = [_name(api, phrase) for phrase in command.subjects]
    if "" in subjects:
        return Unclear(_beyond_name(api, command.subjects[subjects.index("")]), form).refusal()
    if not command.orders:
        return (yield from obey(api, None, [*dict.fromkeys(subjects)]))
    readings = [_plan(api, order, subjects) for order in command.orders]
    plans = [each for each in readings if isinstance(each, Plan)]
    plans = [each for each in plans if not each.missing] or plans[:1]
    if len(plans) != 1:  # none, or two operations that it might be
        parts = [each for each in readings if isinstance(each, str) and not plans]
        return Unclear(next(iter(parts), api.run.request.question), form).refusal()
    return (yield from obey(api, plans[0], [*filter(None, [plans[0].subject])]))


def _plan(api: Api, order: Order, others: list[str]) -> Plan | str:
    """Or the words that have no place in it."""
    operation, about, values, setting = order
    bare, subject = without_nouns(about, operation), next(iter(others), "")
    if bare.lower() not in ("it", "它", "") and not (subject := _name(api, about, operation)):
        return _beyond_name(api, about)
    if second := [name for name in others if not is_same(name, subject)]:
        return second[0]
    plan = api.plan(operation, subject, values)
    if subject and plan.values == values and len(plan.missing) == bool(setting):
        return subject
    if setting and (len(plan.missing) != 1 or is_prose(operation, plan.missing[0])):
        return setting
    return plan._replace(values=plan.values | {plan.missing[0]: setting}) if setting else plan


def _name(api: Api, phrase: str, operation: Operation | None = None) -> str:
    """What is surely a name: an identifier, or a word that the documents or the settings know."""
    bare, known = without_nouns(phrase, operation), api.statements()
    for name in (phrase, bare):
        if any(is_same(each.owner, name) for each in known):
            return name
    seen = api.run.context.shown.values()
    headings = {fold(each.heading.split(HEADING_SEPARATOR)[-1]) for each in seen}
    is_name = (
        re.fullmatch(IDENTIFIER, bare)
        or (bare.isdecimal() and bare != phrase)  # ticket 4711
        or (bare in headings and not bare.istitle())  # `payments` is a name, and `Policy` none
        or any(bare == each.value for each in known)
        or any(is_listed(o, p) and o.fits(p, bare) for o in api.operations for p in o.asked_for)
    )
    return bare if is_name else ""


def _beyond_name(api: Api, phrase: str) -> str:
    names = named_in(
        phrase, [*(each.owner for each in api.statements()), *re.findall(CODE, phrase)]
    )
    return (phrase.removeprefix(names[0]).strip() if names else "") or phrase
