"""Where an API's argument came from. It starts from the value, and never parses the message."""

import re
from collections.abc import Collection, Iterator

from agent.run import Origin, Run
from knowledge.doubted_values import is_doubted
from knowledge.names import is_same, named_in, whole
from knowledge.normalising import fold
from knowledge.passage import HEADING_SEPARATOR, Passage, Quote
from knowledge.sentences import spans
from knowledge.stated_values import Statement, statements
from tools.call_api import ApiCall
from tools.operations import Operation
from tools.tool import Rejected

TURNS_BACK = 3  # in which a follow-up's subject may have been named


def trace_call(run: Run, call: ApiCall, *, own_words: bool = False) -> dict[str, Origin]:
    """With `own_words`, a value may also be one that the user typed."""
    operation = next(each for each in run.settings.operations if each.name == call.operation)
    origins = {"operation": Origin("settings", operation.name)}
    for name, value in call.values.items():
        if own_words and any(is_typed(value, message) for message in messages_of(run)):
            origins[name] = Origin("user", value)
        else:
            origins[name] = _in_documents(run, operation, name, value)
    return origins | {name: Origin("attribute", value) for name, value in call.own.items()}


def messages_of(run: Run) -> list[str]:
    """The user's, newest first."""
    earlier = [text for role, text in run.request.history[::-1] if role == "user"]
    return [run.request.question, *earlier[:TURNS_BACK]]


def is_typed(value: str, message: str) -> bool:
    return bool(re.search(whole(fold(value)), fold(message), re.IGNORECASE))


def stated(run: Run, parameter: str) -> list[Statement]:
    """All that the passages seen so far say of a parameter, in a known shape."""
    return [each for seen in run.context.shown.values() for each in statements(parameter, seen)]


def may_mean(statement: Statement, message: str) -> bool:
    """Whether an owner that the message does not name may still be what it names, as the heading
    `fan-1 (roof)` may be fan-1."""
    parts = re.split(r"[(),/:]| - ", fold(statement.owner))
    parts += re.findall(r"[A-Za-z][\w.-]*[0-9][\w-]*", statement.owner, re.ASCII)
    if statement.by_heading:
        parts += statement.quote.passage.heading.split(HEADING_SEPARATOR)
    return bool(named_in(message, map(str.strip, parts)))


def _in_documents(run: Run, operation: Operation, parameter: str, value: str) -> Origin:
    known, messages = stated(run, parameter), messages_of(run)
    owners = {each.owner for each in known}
    named = next(filter(None, (named_in(message, owners) for message in messages)), [])
    giving = [each for each in known if each.value == value]
    for each in giving:
        if each.owner in named:
            rivals = {other.value for other in known if is_same(other.owner, each.owner)} - {value}
            disputed = any(operation.fits(parameter, rival) for rival in rivals)
            view, passage = run.context.documents, each.quote.passage
            around = view.read(passage.source) if each.by_heading else view.section(passage)
            doubtful = disputed or is_doubted(each, parameter, around)
            return Origin("unclear" if doubtful else "document", value, each.quote, each.owner)
    if giving:
        unclear = [each.quote for each in giving if may_mean(each, messages[0])]
    else:
        unclear = [*_sentences_with(value, run.context.shown.values())]
    if unclear:
        return Origin("unclear", value, unclear[0])
    raise Rejected(
        "UNTRACED_ARGUMENT",
        f"No passage seen in this run gives that {parameter} to the thing asked about.",
        f"本次看到的段落中，没有一处表明该 {parameter} 属于所询问的对象。",
    )


def _sentences_with(value: str, passages: Collection[Passage]) -> Iterator[Quote]:
    for passage in passages:
        for span in spans(passage.text) if fold(value) in fold(passage.text) else []:
            if re.search(whole(fold(value)), fold(passage.text[slice(*span)])):
                yield Quote(passage, *span)
