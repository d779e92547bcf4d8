"""The source's own words for a claim: those that back it, or that take its place."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from agent.check.claims import Claim
from agent.check.commands import command_lines
from agent.check.comparison import Comparison
from agent.check.sources import Source, Statement
from agent.check.verdicts import Verdict
from agent.check.weighted_words import held, weight_of
from knowledge.passage import Quote

WORTH_ADDING = 0.2  # of a claim's weight, that a further statement must be the first to back
LONGEST_LIST = 12  # statements that come with their lead-in


class Judged(NamedTuple):
    claim: Claim
    verdict: Verdict
    quotes: list[Quote]  # that back it or, if it failed, that are on its subject
    instead: Statement | None = None  # what is shown in place of one that failed


def with_quotes(verdicts: Mapping[Comparison, Verdict], sources: Sequence[Source]) -> list[Judged]:
    """A statement that the answer has already takes no claim's place."""
    judged = []
    quoted = {each.quoted for each, verdict in verdicts.items() if verdict is Verdict.EXACT_QUOTE}
    for compared, verdict in verdicts.items():
        claim = compared.claim
        if verdict is Verdict.UNKNOWN_SOURCE:
            compared = Comparison(claim, sources, compared.question)
        if verdict.supported:
            judged.append(Judged(claim, verdict, _backing(compared)))
        elif statement := _subject_of(compared):
            instead = None if statement in quoted else statement
            judged.append(Judged(claim, verdict, [_whole_rule(statement)], instead))
            quoted.add(statement)
        else:
            judged.append(Judged(claim, verdict, []))
    return judged


def _backing(compared: Comparison) -> list[Quote]:
    """The statements that hold a claim's words and figures, the nearest first."""
    if compared.quoted:
        return [_whole_rule(compared.quoted)]
    chosen = [_subject_of(compared) or compared.nearest[0]]
    words = compared.words
    least = WORTH_ADDING * weight_of(words)
    amounts = set(compared.amounts)
    for statement in [*chosen, *compared.nearest]:
        stated = statement.amounts if amounts else set()
        backed = held(words, statement.all_terms)
        if statement is chosen[0] or backed > least or amounts & stated:
            chosen.append(statement)
            words = [word for word in words if not word.held_by(statement.all_terms)]
            amounts -= stated
    return [_whole_rule(statement) for statement in dict.fromkeys(chosen)]


def _subject_of(compared: Comparison) -> Statement | None:
    """The statement on what a claim speaks of, whether or not the claim is right about it."""
    is_code = compared.claim.block.kind == "code"
    related = [each for each in compared.nearest if _is_related(compared, each)]
    if is_code:
        lines = set(command_lines(compared.claim.text))
        related.sort(key=lambda each: lines.isdisjoint(command_lines(each.code or "")))
    return min(related, key=lambda each: (each.code is not None) != is_code, default=None)


def _is_related(compared: Comparison, statement: Statement) -> bool:
    if compared.cover(statement):
        return True
    sorts = {figure.dimension for figure in compared.figures}
    return any(figure.dimension in sorts for figure in statement.figures)


def _whole_rule(statement: Statement) -> Quote:
    """With the exceptions after it, the rule that it is an exception to, or the list it opens."""
    first = last = statement
    if first.is_exception and first.previous and not first.is_listed:
        first = first.previous
    for _ in range(LONGEST_LIST):
        if not (following := last.next):
            break
        listed = following.captions[-1:] == (statement.text,) and following.code is None
        if not (listed or following.is_exception):
            break
        last = following
    return statement.quote._replace(start=first.quote.start, end=last.quote.end)


def merged(quotes: Iterable[Quote]) -> dict[Quote, Quote]:
    """For each quote, the one that it becomes when those that overlap or touch are joined."""
    runs: list[tuple[Quote, list[Quote]]] = []
    for quote in sorted(set(quotes), key=lambda q: (q.passage.id, q.passage.position, q.start)):
        whole, parts = runs[-1] if runs else (quote, [])
        touches = not quote.passage.text[whole.end : quote.start].strip()
        if parts and whole.passage == quote.passage and touches:
            parts.append(quote)
            runs[-1] = whole._replace(end=max(whole.end, quote.end)), parts
        else:
            runs.append((quote, [quote]))
    return {part: whole for whole, parts in runs for part in parts}
