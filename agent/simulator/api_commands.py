"""Carries out a command for an API, once each name in it has proved to be one."""

import re
from collections.abc import Callable

from agent.outcome import Done, Outcome, Unanswered
from agent.simulator.actions import SAVE, action_of, is_listed, is_prose, without_nouns
from agent.simulator.api_arguments import Api, Plan, no_argument
from agent.simulator.command_grammar import MISSING, Command, NotUnderstood, Order, read_command
from agent.simulator.scripting import Script
from knowledge.codes import CODE
from knowledge.names import is_same, named_in
from knowledge.normalising import fold
from knowledge.passage import HEADING_SEPARATOR

IDENTIFIER = rf"{CODE}|[A-Za-z]+(?:[-_][A-Za-z]+)+"

# Gets the one write that is ordered, if any, the command's subjects, and the path to save to.
Brief = Callable[[Api, Plan | None, list[str], str | None], Script[Outcome]]


def obey(api: Api, plan: Plan) -> Script[Outcome]:
    if not plan.missing:
        yield from api.send(plan)
        return Done()
    if plan.subject and not plan.values and not api.own_words:
        return Unanswered(text=no_argument(plan).say(api.run.language))
    return NotUnderstood(", ".join(plan.missing), action_of(plan.operation).form, MISSING).refusal()


def obey_or_answer(
    api: Api, answer: Script[Outcome], brief: Brief | None = None, *, among_others: bool = False
) -> Script[Outcome]:
    actions = [action_of(each) for each in api.operations if each.writes] + [SAVE] * bool(brief)
    command = read_command(api.run.request.question, actions, among_others=among_others)
    if isinstance(command, Command):
        return (yield from _carry_out(api, command, brief))
    if command and not command.asks:
        return command.refusal()
    outcome = yield from answer
    return command.noted_in(outcome, api.run.language) if command else outcome


def _carry_out(api: Api, command: Command, brief: Brief | None) -> Script[Outcome]:
    orders, phrases, path = command
    abouts = [each.about for each in orders if without_nouns(each.about, each.action.noun)]
    yield from api.search_for([*dict.fromkeys([*phrases, *abouts])])
    form = (orders[0].action if orders else SAVE).form
    subjects = [_name(api, phrase) for phrase in phrases]
    if "" in subjects:
        return NotUnderstood(_beyond_name(api, phrases[subjects.index("")]), form).refusal()
    if brief and not orders:
        return (yield from brief(api, None, [*dict.fromkeys(subjects)], path))
    readings = [_plan(api, order, subjects) for order in orders]
    plans = [each for each in readings if isinstance(each, Plan)]
    plans = [each for each in plans if not each.missing] or plans[:1]
    if len(plans) != 1:  # none, or two operations that it might be
        unclear = api.run.request.question if plans else str(readings[0])
        return NotUnderstood(unclear, form).refusal()
    if brief and plans[0].subject:
        return (yield from brief(api, plans[0], [plans[0].subject], path))
    return (yield from obey(api, plans[0]))


def _plan(api: Api, order: Order, others: list[str]) -> Plan | str:
    """Or the words that have no place in it."""
    action, about, setting, values = order
    operation = next(each for each in api.operations if each.name == action.name)
    bare, subject = without_nouns(about, action.noun), next(iter(others), "")
    if bare.lower() not in ("it", "它", "") and not (subject := _name(api, about, action.noun)):
        return _beyond_name(api, about)
    if second := [name for name in others if not is_same(name, subject)]:
        return second[0]
    plan = api.plan(operation, subject, values)
    if subject and plan.values == values and len(plan.missing) == bool(setting):
        return subject
    if setting and (len(plan.missing) != 1 or is_prose(operation, plan.missing[0])):
        return setting
    return plan._replace(values=plan.values | {plan.missing[0]: setting}) if setting else plan


def _name(api: Api, phrase: str, noun: str = "(?!)") -> str:
    """What is surely a name: an identifier, or a word that the documents or the settings know."""
    bare, known = without_nouns(phrase, noun), api.statements()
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
    owners = [each.owner for each in api.statements()]
    names = named_in(phrase, [*owners, *re.findall(CODE, phrase)])
    return (phrase.removeprefix(names[0]).strip() if names else "") or phrase
