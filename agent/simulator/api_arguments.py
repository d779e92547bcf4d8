"""Finds the arguments of an API call, and never makes one up."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.gate.provenance import may_mean, messages_of, stated
from agent.profiles.profile import operations_for
from agent.run import Call, Run
from agent.simulator.actions import is_listed, is_prose, without_nouns
from agent.simulator.api_questions import METRIC, reads_for, subjects_in
from agent.simulator.filler_words import has
from agent.simulator.scripting import Script, call, search
from knowledge.codes import CODE, DOTTED
from knowledge.language import Message
from knowledge.names import is_same, spellings
from knowledge.normalising import fold
from knowledge.stated_values import VALUE, Statement, is_value, label
from tools.call_api import NAME as CALL_API
from tools.operations import Operation


class Plan(NamedTuple):
    operation: Operation
    subject: str
    values: dict[str, str]

    @property
    def missing(self) -> list[str]:
        return [name for name in self.operation.asked_for if name not in self.values]


class Api:
    def __init__(self, run: Run, *, own_words: bool = False) -> None:
        self.run, self.operations = run, operations_for(run)
        self.own_words = own_words  # whether a name that the user typed may itself be the argument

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
        reads = reads_for(self.run.request.question, self.operations, strict=self.own_words)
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
                words += re.findall(DOTTED, text)
            elif re.search(r"(?i)metric|measure|indicator|resource", name):
                words += re.findall(METRIC, text)
            forms = [_fitting(operation, name, [word, word.lower()]) for word in words]
            if len(fitting := {each[0] for each in forms if each}) == 1:
                values[name] = fitting.pop()
        return values

    def _near(self, name: str, subject: str, bare: bool) -> Iterator[str]:
        """Values that may be the subject's, in a wording that the gate will put to a person.

        They stand after its name and before the next one's, or else earlier in its sentence.
        With `bare`, a passage in `ops` need not have the parameter's label.
        """
        known = stated(self.run, name)
        yield from (each.value for each in known if may_mean(each, subject))
        for passage in self.run.context.shown.values():
            text = fold(f"{passage.heading}\n{passage.text}")
            if not has(label(name), text) and not (bare and self.own_words):
                continue
            for mention in re.finditer(spellings(subject), text, re.IGNORECASE):
                after, before = text[mention.end() :], text[: mention.start()]
                names = [m for m in re.finditer(CODE, after) if _is_sibling(m[0], subject)]
                after = after[: names[0].start()] if names else after
                labelled = re.split(f"(?i){label(name)}", after, maxsplit=1)[1:]
                nearby = " ".join([*labelled, after, re.split(r"\n|。|\. ", before)[-1]])
                for value in re.findall(VALUE, nearby):
                    is_code = re.search(r"[A-Za-z].*[0-9]|[0-9]{3}|[A-Z]{2}", value)
                    taken = is_same(value, subject) or any(value == k.value for k in known)
                    if (is_code or f"={value}" in text) and is_value(value) and not taken:
                        yield value


def _is_sibling(name: str, subject: str) -> bool:
    """As fan-2 is of fan-1."""
    kind = re.split(r"[-_ 0-9]", subject)[0]
    return not is_same(name, subject) and has(rf"^{re.escape(kind)}[-_0-9]", name)


def no_argument(*plans: Plan) -> Message:
    names, parameters = ", ".join(plan.subject for plan in plans), ", ".join(plans[0].missing)
    return Message(
        f"No single {parameters} was found for {names}, so the API was not asked about that.",
        f"没有在文档中找到 {names} 唯一确定的 {parameters}，因此没有为其调用接口。",
    )


def _fitting(operation: Operation, name: str, values: list[str]) -> list[str]:
    return [value for value in dict.fromkeys(values) if operation.fits(name, value)]
