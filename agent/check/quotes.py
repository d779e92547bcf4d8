"""The source's own words for a claim: those that back it, or that take its place."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from agent.check.commands import command_lines
from agent.check.comparison import Comparison
from agent.check.sources import Statement
from agent.check.weighted_words import held, weight_of
from knowledge.passage import Quote

WORTH_ADDING = 0.2  # of a claim's weight, that a further statement must be the first to back
LONGEST_LIST = 12  # statements that come with their lead-in


def backing(compared: Comparison) -> list[Quote]:
    """The statements that hold a claim's words and figures, the nearest first."""
    if compared.quoted:
        return [whole_rule(compared.quoted)]
    chosen = [subject_of(compared) or compared.nearest[0]]
    words = compared.words
    least = WORTH_ADDING * weight_of(words)
    amounts = set(compared.amounts)
    for statement in [*chosen, *compared.nearest]:
        stated = statement.amounts if amounts else set()
        backed = held(words, statement.terms)
        if statement is chosen[0] or backed > least or amounts & stated:
            chosen.append(statement)
            words = [word for word in words if not word.held_by(statement.terms)]
            amounts -= stated
    return [whole_rule(statement) for statement in dict.fromkeys(chosen)]


def subject_of(compared: Comparison) -> Statement | None:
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


def whole_rule(statement: Statement) -> Quote:
    """With the exceptions after it, the rule that it is an exception to, or the list it opens."""
    first = last = statement
    if first.is_exception and first.previous and not first.is_listed:
        first = first.previous
    for following in _following(statement):
        listed = following.captions[-1:] == (statement.text,) and following.code is None
        if not (listed or following.is_exception):
            break
        last = following
    return statement.quote._replace(start=first.quote.start, end=last.quote.end)


def _following(statement: Statement) -> Iterator[Statement]:
    for _ in range(LONGEST_LIST):
        if not statement.next:
            return
        yield (statement := statement.next)


def merged(quotes: Iterable[Quote]) -> dict[Quote, Quote]:
    """For each quote, the one that it becomes when those that overlap or touch are joined."""
    joined: dict[Quote, Quote] = {}
    ordered = sorted(set(quotes), key=lambda q: (q.passage.id, q.passage.position, q.start, q.end))
    for _, own in groupby(ordered, lambda quote: quote.passage):
        runs: list[tuple[Quote, list[Quote]]] = []
        for quote in own:
            if runs and not quote.passage.text[runs[-1][0].end : quote.start].strip():
                whole, parts = runs.pop()
                parts.append(quote)
                runs.append((whole._replace(end=max(whole.end, quote.end)), parts))
            else:
                runs.append((quote, [quote]))
        joined |= {part: whole for whole, parts in runs for part in parts}
    return joined
