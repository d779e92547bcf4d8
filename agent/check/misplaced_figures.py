"""Finds a number that the source gives to one thing, and the claim to another.

A number's reach is the clauses that say what it is for. The claim's number is misplaced if the
reach of another number in the source has all that its own has of the claim's reach, and more.
"""

from collections.abc import Collection, Iterable, Iterator

from agent.check.comparison import Comparison
from agent.check.reading import BOUNDS, Reading, is_short
from agent.check.sources import Statement
from agent.check.weighted_words import LEAST_SURE
from knowledge.figures import Figure, amount_of
from knowledge.normalising import normalise
from knowledge.sentences import CELL_SEPARATOR, Span

TELLING = {"not"}.union(*BOUNDS)  # the qualifiers that tell one case of a rule from another

Reach = list[Span]


def misplaces(compared: Comparison, number: Figure) -> bool:
    own, alone = compared.own, {number.value}
    at = next(each.span for each in compared.clauses if number in each.numbers)
    reach = next(
        (its for values, its in _reaches(own, number) if values == alone and at in its), []
    )
    words = [word for each in compared.clauses if each.span in reach for word in each.words]
    said = {word for span in reach for word in own.clauses[span].words}
    amount = amount_of(number)
    marks = _marks(own, reach) - {amount, (True, amount), (False, amount)}  # nor its sides

    def among(statements: Iterable[Statement], with_it: bool) -> Iterator[tuple[Statement, Reach]]:
        for each in statements:
            found = _reaches(each, number)
            yield from ((each, its) for values, its in found if (alone <= values) == with_it)

    def shared(statement: Statement, its: Collection[Span]) -> set[object]:
        terms = statement.above.terms.union(*(statement.clauses[span].terms for span in its))
        held = {word.terms for word in words if word.held_by(terms) >= LEAST_SURE}
        return marks & _marks(statement, its) | held | _named_cells(statement, its, own)

    def beats(other: Statement, theirs: Reach, statement: Statement, its: Reach) -> bool:
        if other is statement:
            return shared(other, theirs) > shared(statement, its)
        # A sentence names its subject only once, and a row is all about one thing.
        whole = other.clauses if CELL_SEPARATOR in other.text else theirs
        return shared(other, whole) > shared(statement, statement.clauses)

    def is_outdone(statement: Statement, its: Reach) -> bool:
        clauses = [statement.clauses[span] for span in its]
        is_plain = CELL_SEPARATOR in statement.text or is_short(*clauses)
        names_another = not all(each.words <= said for each in (*clauses, statement.above))
        return is_plain and names_another and any(beats(*each, statement, its) for each in rivals)

    def is_rival(statement: Statement, its: Reach) -> bool:
        """Not a cell of the row whose key is this number, nor a cell that the claim gives too."""
        cell = statement.figures_by_clause[its[0]] if CELL_SEPARATOR in statement.text else ()
        is_given = any(amount_of(figure) in marks for figure in cell)
        return not is_given and amount not in _marks(statement, its)

    others = among(compared.nearest, False) if reach else ()
    rivals = [each for each in others if is_rival(*each)]
    if not rivals or not all(is_outdone(*each) for each in among(compared.nearest, True)):
        return False  # as for most claims, which spares reading the figures of whole sources
    stating = [each for source in compared.sources for each in among(source.statements, True)]
    return bool(stating) and all(is_outdone(*each) for each in stating)


def _reaches(text: Reading, like: Figure) -> list[tuple[set[str], Reach]]:
    """The values of its numbers of that sort, each with the clauses that lead up to it and those
    that end its part of the sentence. In a row: with the first cell, and those that have none."""
    is_row = CELL_SEPARATOR in text.text
    values = {
        span: {each.value for each in figures if _is_like(each, like, is_row)}
        for span, figures in text.figures_by_clause.items()
    }
    if is_row:
        keys = [span for span in values if span[0] == 0 or not values[span]]
        return [(held, [span, *keys]) for span, held in values.items() if held]
    found: list[tuple[set[str], Reach]] = []
    waiting, has_number = Reach(), False  # since the last number, and since the last semicolon
    for span, held in values.items():
        waiting.append(span)
        if held:
            found.append((held, waiting))
            waiting, has_number = [], True
        if has_number and text.text[span[1] : span[1] + 1] in ("", ";", "；", "。"):
            found[-1][1].extend(waiting)
            waiting, has_number = [], False
    return found


def _is_like(one: Figure, other: Figure, in_row: bool) -> bool:
    """A bare 400 may count anything. In a row, it may measure what its column names."""
    may_be_bare = in_row or one.dimension == other.dimension == "count"
    is_bare = may_be_bare and not (one.unit and other.unit)
    return one.kind == "number" and (is_bare or one.unit == other.unit)


def _named_cells(row: Statement, reach: Collection[Span], claim: Reading) -> set[str]:
    """The columns whose whole cell the claim has, which tells 李明's row from 李明华's."""
    if CELL_SEPARATOR not in row.text:
        return set()
    worded = (span for span in reach if not row.figures_by_clause[span])
    cells = (row.text[start:end].strip().partition(": ") for start, end in worded)
    said = normalise(claim.text)
    return {name for name, _, cell in cells if cell and normalise(cell) in said}


def _marks(text: Reading, reach: Collection[Span]) -> set[object]:
    """Its amounts, its telling qualifiers, and the side of each limit that it speaks of."""
    clauses = [text.clauses[span] for span in reach]
    amounts = (amount_of(each) for span in reach for each in text.figures_by_clause[span])
    sides = (side for each in clauses for side in each.sides)
    return {*amounts, *sides, *(word for each in clauses for word in each.qualifiers & TELLING)}
