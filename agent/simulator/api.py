"""The steps that call an API: find each argument, and never make one up."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent.gate.names import fold, is_same, named_in
from agent.gate.provenance import may_mean, messages_of, stated
from agent.gate.shapes import VALUE, is_value, label
from agent.outcome import Done, Outcome, Reply, Unanswered
from agent.run import Call, Run
from agent.simulator.steps import Script, call, search
from agent.simulator.wording.commands import SAVE_FORM, Command, Order, without_nouns
from agent.simulator.wording.questions import METRIC, by_relevance, subjects_in
from agent.simulator.wording.unclear import MISSING, Unclear
from agent.simulator.wording.verbs import is_listed, is_prose, plain_form
from agent.simulator.wording.words import CODE, TOKEN
from knowledge.language import Message
from knowledge.sentences import spans
from tools.call_api import NAME as CALL_API
from tools.operations import Operation

NO_ARGUMENT = Message(
    "No single {parameters} was found for {names}, so the API was not asked about that.",
    "没有在文档中找到 {names} 唯一确定的 {parameters}，因此没有为其调用接口。",
)


class Plan(NamedTuple):
    operation: Operation
    values: dict[str, str]
    subject: str

    @property
    def missing(self) -> list[str]:
        return [name for name in self.operation.asked_for if name not in self.values]


class Api:
    def __init__(
        self, run: Run, operations: Sequence[Operation], *, own_words: bool = False
    ) -> None:
        """With `own_words`, a name that the user typed may itself be the argument."""
        self.run, self.operations, self.own_words = run, operations, own_words

    def send(self, plan: Plan) -> Script[Call]:
        return call(self.run, CALL_API, operation=plan.operation.name, **plan.values)

    def subjects(self) -> list[str]:
        """Of the question or, for a follow-up, of the user's last turn that has any."""
        found = (subjects_in(message, self._owners()) for message in messages_of(self.run))
        return next(filter(None, found), [])

    def search_for(self, phrases: Sequence[str]) -> Script[None]:
        if text := " ".join(phrases):
            yield from search(self.run, " ".join(re.findall(CODE, text)) or text)

    def read_of(self, subject: str, question: str) -> Plan | None:
        """The most relevant one whose arguments are all known, else the most relevant."""
        reads = by_relevance([each for each in self.operations if not each.writes], question)
        reads.sort(key=lambda each: not each.admits(self.run.context.groups))
        plans = [self.plan(each, subject, self._typed(each, question)) for each in reads]
        return min(plans, key=lambda plan: bool(plan.missing), default=None)

    def plan(self, operation: Operation, subject: str, given: dict[str, str]) -> Plan:
        """Where documents disagree on a value, it takes neither."""
        values, unused = dict(given), self.own_words and without_nouns(subject)
        wanted = [name for name in operation.asked_for if name not in given and subject]
        for name in (name for name in wanted if not is_prose(operation, name)):
            known = {each.value for each in stated(self.run, name) if is_same(each.owner, subject)}
            known = {value for value in known if operation.fits(name, value)}
            typed = (
                [v for v in (unused, unused.lower()) if operation.fits(name, v)] if unused else []
            )
            if len(known) == 1:
                values[name] = known.pop()
            elif known:
                continue
            elif unclear := next(self._unclear(operation, name, subject, not typed), None):
                values[name] = unclear
            elif typed:
                values[name], unused = typed[0], ""
        return Plan(operation, values, subject)

    def understand(self, command: Command) -> tuple[Plan | None, list[str]] | Unclear:
        """The one write that it orders, if any, and its subjects: all of them must be names."""
        form = plain_form(command.orders[0].operation) if command.orders else SAVE_FORM
        names: list[str] = []
        for phrase in command.subjects:
            if not (name := self._name(phrase)):
                return Unclear(self._beyond_names(phrase), form)
            names += [name] * (not any(is_same(name, other) for other in names))
        if not command.orders:
            return None, names
        readings = [self._understand(order, names) for order in command.orders]
        plans = [each for each in readings if isinstance(each, Plan)]
        plans = [each for each in plans if not each.missing] or plans[:1]
        if len(plans) == 1:
            return plans[0], [*filter(None, [plans[0].subject])]
        unclear = (each for each in readings if isinstance(each, Unclear) and not plans)
        return next(unclear, Unclear(self.run.request.question, form))

    def carry_out(self, command: Command) -> Script[Outcome]:
        yield from self.search_for(command.phrases)
        understood = self.understand(command)
        if isinstance(understood, Unclear):
            return understood.refusal()
        assert understood[0]
        return (yield from self.obey(understood[0]))

    def obey(self, plan: Plan) -> Script[Outcome]:
        if not plan.missing:
            yield from self.send(plan)
            return Done()
        if plan.subject and not plan.values and not self.own_words:
            return Unanswered(Reply(no_argument(plan).say(self.run.language)))
        return Unclear(", ".join(plan.missing), plain_form(plan.operation), MISSING).refusal()

    def _understand(self, order: Order, others: list[str]) -> Plan | Unclear:
        operation, about, values, setting = order
        form, bare = plain_form(operation), without_nouns(about, operation)
        subject = next(iter(others), "")
        if bare.lower() not in ("it", "它", "") and not (subject := self._name(about, operation)):
            return Unclear(self._beyond_names(bare), form)
        if second := [name for name in others if not is_same(name, subject)]:
            return Unclear(second[0], form)
        plan = self.plan(operation, subject, values)
        if setting:
            if len(plan.missing) != 1 or is_prose(operation, plan.missing[0]):
                return Unclear(setting, form)
            plan = plan._replace(values=plan.values | {plan.missing[0]: setting})
        is_unused = len(plan.values) == len(values) + bool(setting)
        return Unclear(subject, form) if subject and is_unused and not plan.missing else plan

    def _name(self, phrase: str, operation: Operation | None = None) -> str:
        """What is surely a name: a code, or one that the documents or the settings know."""
        bare = without_nouns(phrase, operation)
        if known := [o for o in self._owners() if is_same(o, phrase) or is_same(o, bare)]:
            return phrase if any(is_same(owner, phrase) for owner in known) else bare
        numbered = bare != phrase and bare.isdecimal()  # ticket 4711
        parameters = [(op, name) for op in self.operations for name in op.asked_for]
        words = {each.value for _, name in parameters for each in stated(self.run, name)}
        headings = (seen.heading.split(" > ")[-1] for seen in self.run.context.shown.values())
        words |= {fold(heading) for heading in headings if not heading.istitle()}
        listed = any(is_listed(op, name) and op.fits(name, bare) for op, name in parameters)
        is_code = re.fullmatch(rf"{CODE}|[A-Za-z]+(?:[-_][A-Za-z]+)+", bare)
        return bare if is_code or numbered or listed or bare in words else ""

    def _beyond_names(self, phrase: str) -> str:
        names = [*named_in(phrase, self._owners()), *re.findall(CODE, phrase)]
        edges = "|".join(f"^{re.escape(name)} ?" for name in names)
        return re.sub(edges, "", phrase, count=1) or phrase

    def _owners(self) -> set[str]:
        parameters = {name for operation in self.operations for name in operation.asked_for}
        return {each.owner for name in parameters for each in stated(self.run, name)}

    def _typed(self, operation: Operation, question: str) -> dict[str, str]:
        """For a read: what the user labelled, one of a parameter's listed words, or a metric."""
        values, text = {}, fold(question)
        for name in operation.asked_for if self.own_words else []:
            words = re.findall(rf"(?i){label(name)} ?[=:] ?({VALUE})", text)
            if is_listed(operation, name):
                words += re.findall(TOKEN, text)
            elif re.search(r"(?i)metric|measure|indicator|resource", name):
                words += re.findall(METRIC, text)
            forms = ([each for each in (w, w.lower()) if operation.fits(name, each)] for w in words)
            if len(fitting := {each[0] for each in forms if each}) == 1:
                values[name] = fitting.pop()
        return values

    def _unclear(
        self, operation: Operation, name: str, subject: str, any_code: bool
    ) -> Iterator[str]:
        """Values that may be the subject's, in a wording that the gate will put to a person."""
        known = stated(self.run, name)
        near = [each.value for each in known if may_mean(each, subject)]
        yield from (value for value in near if operation.fits(name, value))
        for passage in self.run.context.shown.values():
            is_subjects = bool(named_in(passage.heading, [subject]))
            for sentence in (fold(passage.text[slice(*span)]) for span in spans(passage.text)):
                named = bool(named_in(sentence, [subject]))
                labelled = re.search(label(name), sentence, re.IGNORECASE)
                after = labelled.end() if labelled else 0
                others = re.findall(CODE, sentence[:after])
                is_subjects = named or (is_subjects and not others)
                if is_subjects if labelled else named and any_code and self.own_words:
                    for value in re.findall(VALUE, f"{sentence[after:]} {sentence[:after]}"):
                        is_code = re.search(r"[0-9]|[A-Z]{2}", value) or f"={value}" in sentence
                        taken = is_same(value, subject) or any(value == k.value for k in known)
                        if (
                            is_code
                            and not taken
                            and is_value(value)
                            and operation.fits(name, value)
                        ):
                            yield value


def no_argument(*plans: Plan) -> Message:
    names, parameters = ", ".join(plan.subject for plan in plans), ", ".join(plans[0].missing)
    return Message(*(text.format(names=names, parameters=parameters) for text in NO_ARGUMENT))
