"""Finds the arguments of an API call, and never makes one up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agent.gate.provenance import may_mean, messages_of, stated
from agent.run import Call, Run
from agent.simulator.steps import Script, call, search
from agent.simulator.wording.questions import (
    METRIC,
    asks_only_status,
    by_relevance,
    shared_words,
    subjects_in,
    topics,
)
from agent.simulator.wording.verbs import is_listed, is_prose, without_nouns
from agent.simulator.wording.words import CODE, TOKEN
from knowledge.language import Message
from knowledge.names import fold, is_same, named_in
from knowledge.sentences import spans
from knowledge.stated_values import VALUE, Statement, is_value, label
from tools.call_api import NAME as CALL_API
from tools.operations import Operation

NO_ARGUMENT = Message(
    "No single {parameters} was found for {names}, so the API was not asked about that.",
    "没有在文档中找到 {names} 唯一确定的 {parameters}，因此没有为其调用接口。",
)


class Plan(NamedTuple):
    operation: Operation
    subject: str
    values: dict[str, str]

    @property
    def missing(self) -> list[str]:
        return [name for name in self.operation.asked_for if name not in self.values]


@dataclass
class Api:
    run: Run
    operations: Sequence[Operation]
    own_words: bool = False  # whether a name that the user typed may itself be the argument

    def send(self, plan: Plan) -> Script[Call]:
        return call(self.run, CALL_API, operation=plan.operation.name, **plan.values)

    def search_for(self, phrases: Sequence[str]) -> Script[None]:
        if text := " ".join(phrases):
            yield from search(self.run, " ".join(re.findall(CODE, text)) or text)

    def statements(self) -> list[Statement]:
        parameters = {name for operation in self.operations for name in operation.asked_for}
        return [each for name in parameters for each in stated(self.run, name)]

    def subjects(self) -> list[str]:
        """Of the question or, for a follow-up, of the user's last turn that has any."""
        owners = {each.owner for each in self.statements()}
        found = (subjects_in(message, owners) for message in messages_of(self.run))
        return next((each for each in found if each != []), None) or []

    def reads(self, subjects: Sequence[str]) -> list[Plan]:
        """For each, the most relevant read whose arguments are all known, else the first."""
        reads = [each for each in self.operations if not each.writes]
        about = topics(fold(question := self.run.request.question))
        # Of several, one is not chosen only because it can be called.
        fits_any = not self.own_words or asks_only_status(question)
        asked = [
            each for each in reads if shared_words(about, each) or (each.asked_for and fits_any)
        ]
        reads = by_relevance(asked if len(reads) > 1 else reads, question)
        reads.sort(key=lambda each: not each.admits(self.run.context.groups))
        plans = ([self.plan(r, each, self._typed(r)) for r in reads] for each in subjects or [""])
        return [min(own, key=lambda plan: bool(plan.missing)) for own in plans if own]

    def plan(self, operation: Operation, subject: str, given: dict[str, str]) -> Plan:
        """Where documents disagree on a value, it takes neither."""
        values, word = dict(given), without_nouns(subject) * self.own_words
        for name in operation.asked_for:
            if name in given or not subject or is_prose(operation, name):
                continue
            known = [each.value for each in stated(self.run, name) if is_same(each.owner, subject)]
            typed = _fitting(operation, name, [word, word.lower()])
            if known := _fitting(operation, name, known):
                values |= {name: known[0]} if len(known) == 1 else {}
            elif unclear := _fitting(operation, name, [*self._near(name, subject, not typed)]):
                values[name] = unclear[0]
            elif typed:
                values[name], word = typed[0], ""
        return Plan(operation, subject, values)

    def _typed(self, operation: Operation) -> dict[str, str]:
        """For a read: what the user labelled, one of a parameter's listed words, or a metric."""
        values, text = {}, fold(self.run.request.question)
        for name in operation.asked_for if self.own_words else []:
            words = re.findall(rf"(?i){label(name)} ?[=:] ?({VALUE})", text)
            if is_listed(operation, name):
                words += re.findall(TOKEN, text)
            elif re.search(r"(?i)metric|measure|indicator|resource", name):
                words += re.findall(METRIC, text)
            forms = [_fitting(operation, name, [word, word.lower()]) for word in words]
            if len(fitting := {each[0] for each in forms if each}) == 1:
                values[name] = fitting.pop()
        return values

    def _near(self, name: str, subject: str, unlabelled: bool) -> Iterator[str]:
        """Values that may be the subject's, in a wording that the gate will put to a person."""
        known = stated(self.run, name)
        yield from (each.value for each in known if may_mean(each, subject))
        for passage in self.run.context.shown.values():
            is_about = bool(named_in(passage.heading, [subject]))
            for sentence in (fold(passage.text[slice(*span)]) for span in spans(passage.text)):
                named = bool(named_in(sentence, [subject]))
                before, *after = re.split(f"(?i){label(name)}", sentence, maxsplit=1)
                is_about = named or (is_about and not re.search(CODE, before))
                if is_about if after else named and unlabelled and self.own_words:
                    for value in re.findall(VALUE, " ".join([*after, before])):
                        is_code = re.search(r"[0-9]|[A-Z]{2}", value) or f"={value}" in sentence
                        taken = is_same(value, subject) or any(value == k.value for k in known)
                        yield from [value] if is_code and is_value(value) and not taken else []


def no_argument(*plans: Plan) -> Message:
    names, parameters = ", ".join(plan.subject for plan in plans), ", ".join(plans[0].missing)
    return Message(*(text.format(names=names, parameters=parameters) for text in NO_ARGUMENT))


def _fitting(operation: Operation, name: str, values: list[str]) -> list[str]:
    return [value for value in dict.fromkeys(values) if operation.fits(name, value)]
