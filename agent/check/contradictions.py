"""Signs that a claim uses its source's words to say something else.

Each is enough to refuse a claim where code judges alone. Unlike an alteration, a second opinion may
overrule it. Each speaks only of a clause whose words the source has, since a word that the source
lacks may be what makes it right: "off limits" for "not allowed".
"""

from agent.check.alterations import turned_bounds
from agent.check.comparison import Clause, Comparison
from agent.check.misplaced_figures import misplaces
from agent.check.reading import BOUNDS, PAUSE, PERIODS, Reading, is_short, read
from agent.check.sources import Statement
from agent.check.weighted_words import LEAST_SURE, held, weight_of
from knowledge.figures import Figure, amount_of

SAME = 0.7  # of a clause's weight, that a statement must hold to be about the same thing
TRANSLATED = 0.5  # the same, across languages
RELATED = 0.35
SHORT_COPY, SHORT_CAPTION, LONGEST_SWAP = 13, 8, 4  # words, or Chinese characters


def contradicts(compared: Comparison) -> bool:
    if compared.claim.block.kind == "code":
        return False
    if any(misplaces(compared, number) for each in compared.clauses for number in each.numbers):
        return True
    return is_short(compared.own) and (
        _swaps_a_word(compared)
        or any(
            _turns_round(compared, clause)
            or any(_is_misused(compared, number, clause) for number in clause.numbers)
            for clause in compared.clauses
        )
    )


def _turns_round(compared: Comparison, clause: Clause) -> bool:
    words = clause.words
    source = max(compared.nearest, key=lambda each: held(words, each.all_terms))
    share = held(words, source.all_terms) / (weight_of(words) + 0.5)
    if share < RELATED or not is_short(source):
        return False
    mine = read(compared.claim.in_full) if compared.claim.captions else compared.own
    # "Only if" may stand for "not unless", and "not before" for "after".
    is_recast = "only" in mine.qualifiers - source.qualifiers or turned_bounds(mine, source)
    is_same = share >= (TRANSLATED if compared.languages == "translated" else SAME)
    return (
        (is_same and not is_recast and _adds_negation(compared, clause, source))
        or (not (is_recast or mine.is_negative) and _drops_negation(clause, source))
        or _is_optional(clause, source)
        or _sweeps(compared.own, source)
    )


def _adds_negation(compared: Comparison, clause: Clause, source: Statement) -> bool:
    """It says no, and nothing on its subject does."""
    claim, words = compared.claim, clause.words
    is_listed = bool(claim.block.containers and claim.captions)
    if not (clause.reading.is_negative or (is_listed and _bans(claim.captions[-1].text))):
        return False
    least = SAME * held(words, source.all_terms)
    alike = [each for each in compared.nearest if held(words, each.all_terms) >= least]
    exceptions = [source.next] if source.next and source.next.is_exception else []
    return not any(map(_has_negation, [*alike, *exceptions]))


def _drops_negation(clause: Clause, source: Statement) -> bool:
    """With no negation, it has the very word that the source negates."""
    if source.is_listed and any(map(_bans, source.captions[-1:])):
        return True
    if not source.is_negative:
        return False
    own = {term for word in clause.words if word.sureness >= LEAST_SURE for term in word.terms}
    own.update(*(term for term in list(own) if not term.isascii()))
    pairs = {(left, right) for left, _, right in clause.reading.joints}
    return any(
        (left if right == PAUSE else right) in own or (left, right) in pairs
        for left, qualifiers, right in source.joints
        if "not" in qualifiers or "optional" in qualifiers
    )


def _bans(caption: str) -> bool:
    """As "Not allowed:" does. A longer lead-in's negation need not reach its items."""
    return len(read(caption).joints) <= SHORT_CAPTION and read(caption).is_negative


def _has_negation(statement: Statement) -> bool:
    return any(each.is_negative for each in (statement.above, *statement.clauses.values()))


def _is_optional(clause: Clause, source: Statement) -> bool:
    """What the source demands, the claim only allows."""
    mine, lenient = clause.reading.qualifiers, {"may", "optional"}
    if not (mine and mine <= lenient and lenient.isdisjoint(source.qualifiers) and source.clauses):
        return False
    nearest = max(source.clauses.values(), key=lambda each: held(clause.words, each.terms))
    return "must" in nearest.qualifiers


def _sweeps(mine: Reading, source: Statement) -> bool:
    """It says "all" of a rule that has an exception, and names none."""
    if "all" not in mine.qualifiers or mine.qualifiers & {"except", "only"}:
        return False
    limited = source.next and source.next.is_exception and _has_negation(source.next)
    return "except" in source.qualifiers or (bool(limited) and "all" not in source.qualifiers)


def _is_misused(compared: Comparison, figure: Figure, clause: Clause) -> bool:
    """Wherever the source has this figure, it has another bound or period."""
    own = [
        (statement, statement.clauses[span])
        for statement in compared.nearest
        for span, figures in statement.figures_by_clause.items()
        if amount_of(figure) in map(amount_of, figures)
    ]
    periods = clause.reading.qualifiers & PERIODS
    return any(is_short(statement) for statement, _ in own) and (
        all(_has_other_bound(clause, beside) for _, beside in own)
        or all(periods and _lacks_period(periods, statement) for statement, _ in own)
    )


def _has_other_bound(clause: Clause, theirs: Reading) -> bool:
    """The bound of a clause with one figure is that figure's, wherever it stands."""
    mine = clause.reading
    if len(clause.numbers) > 1 or len(theirs.figures) > 1 or mine.is_negative != theirs.is_negative:
        return bool(turned_bounds(mine, theirs))
    return any(
        len(sort & mine.qualifiers) == 1 and sort - mine.qualifiers == sort & theirs.qualifiers
        for sort in BOUNDS
    )


def _lacks_period(periods: set[str], source: Statement) -> bool:
    theirs = source.qualifiers | source.above.qualifiers
    return periods.isdisjoint(theirs) and (bool(theirs & PERIODS) or "per" in source.terms)


def _swaps_a_word(compared: Comparison) -> bool:
    """It copies a whole statement but for one place, where it names something else."""
    statement = compared.nearest[0]
    mine, theirs = ([word for _, _, word in each.joints] for each in (compared.own, statement))
    start = _shared_start(mine, theirs)
    end = _shared_start(mine[start:][::-1], theirs[start:][::-1])
    swapped = (len(text) - start - end for text in (mine, theirs))
    new = (word for word in compared.words if word.held_by(statement.all_terms) < LEAST_SURE)
    return (
        len(mine) <= SHORT_COPY
        and all(0 < length <= min(LONGEST_SWAP, (start + end) / 2) for length in swapped)
        and any(word.entry.verb < 1 for word in new)
    )


def _shared_start(one: list[str], other: list[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
