"""Signs that a claim uses its source's words to say something else.

Each is enough to refuse a claim where code judges alone. Unlike an alteration, a second opinion may
overrule it. Each speaks only of a clause whose words the source has, since a word that the source
lacks may be what makes it right: "off limits" for "not allowed".
"""

from agent.check.alterations import turned_bounds
from agent.check.comparison import Clause, Comparison
from agent.check.reading import PAUSE, PERIODS, Reading, read
from agent.check.sources import Statement
from agent.check.weighted_words import LEAST_SURE, Word, held, weight_of
from knowledge.figures import Figure, amount_of

SAME = 0.7  # of a clause's weight, that a statement must hold to be about the same thing
TRANSLATED = 0.5  # the same, across languages
RELATED = 0.35
# In words; Chinese may have half as many characters again.
# In a longer sentence, the reach of a word cannot be told.
SHORT_SENTENCE, SHORT_CAPTION, LONGEST_SWAP = 20, 8, 4


def contradicts(compared: Comparison) -> bool:
    if compared.claim.block.kind == "code" or not _is_short(compared.own):
        return False
    return _swaps_a_word(compared) or any(
        _turns_round(compared, clause)
        or any(_is_misused(compared, number, clause) for number in clause.numbers)
        for clause in compared.clauses
    )


def _is_short(sentence: Reading) -> bool:
    return len(sentence.joints) <= SHORT_SENTENCE * (1 if sentence.text.isascii() else 1.5)


def _turns_round(compared: Comparison, clause: Clause) -> bool:
    words = clause.words
    source = max(compared.nearest, key=lambda each: held(words, each.all_terms))
    share = held(words, source.all_terms) / (weight_of(words) + 0.5)
    if share < RELATED or not _is_short(source):
        return False
    mine = read(compared.claim.in_full) if compared.claim.captions else compared.own
    # "Only if" may stand for "not unless", and "not before" for "after".
    is_recast = "only" in mine.qualifiers - source.qualifiers or turned_bounds(mine, source)
    is_same = share >= (TRANSLATED if compared.languages == "translated" else SAME)
    return (
        (is_same and not is_recast and _adds_negation(compared, clause, source))
        or (not (is_recast or mine.is_negative) and _drops_negation(words, source))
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


def _drops_negation(words: list[Word], source: Statement) -> bool:
    """With no negation, it has the very word that the source negates."""
    if source.is_listed and any(map(_bans, source.captions[-1:])):
        return True
    if not source.is_negative:
        return False
    own = {term for word in words if word.sureness >= LEAST_SURE for term in word.terms}
    own.update(*(term for term in list(own) if not term.isascii()))
    return any(
        (left if right == PAUSE else right) in own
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
    """The source gives this thing another figure, or has this one with another bound or period."""
    amount = amount_of(figure)
    words = clause.words if len(compared.amounts) > 1 else compared.words
    own: list[tuple[float, Statement, Reading]] = []
    rival = 0.0
    for statement in compared.nearest:
        for other in statement.figures:
            if other.kind != "number" or amount_of(other)[1] != amount[1]:
                continue
            clauses = statement.clauses.items()
            beside = next((each for (_, end), each in clauses if other.start < end), read(""))
            fit = compared.cover(statement) + held(words, beside.terms)
            if amount_of(other) == amount:
                own.append((fit, statement, beside))
            elif figure.unit and amount_of(other) not in compared.amounts:
                rival = max(rival, fit)
    periods = clause.reading.qualifiers & PERIODS
    return any(_is_short(statement) for _, statement, _ in own) and (
        rival > 1.1 * max(fit for fit, _, _ in own) + 0.5
        or all(turned_bounds(clause.reading, beside) for _, _, beside in own)
        or all(periods and _lacks_period(periods, statement) for _, statement, _ in own)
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
        len(mine) <= SHORT_SENTENCE * 0.65
        and all(0 < length <= min(LONGEST_SWAP, (start + end) / 2) for length in swapped)
        and any(word.entry.verb < 1 for word in new)
    )


def _shared_start(one: list[str], other: list[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
