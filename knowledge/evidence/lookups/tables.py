"""All the rows of a table that match, their number, or the largest.

A question is taken only if every word of it is understood: as a column, a cell's value, the
table's name, a bound or a superlative. One that asks for a set of rows in other words is refused,
since a few likely rows would pass for all of them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from operator import ge, gt, le, lt
from typing import Literal

from knowledge.document_names import path_words
from knowledge.evidence.assembly import Finding
from knowledge.evidence.codes import subject
from knowledge.evidence.concepts import Concept, concepts_of, probe, searchable
from knowledge.evidence.lookups.table import Row, Table, table_of
from knowledge.evidence.query import Query
from knowledge.evidence.results import Tally
from knowledge.evidence.wording import GRAMMAR
from knowledge.index.reader import Reader
from knowledge.normalising import normalise
from knowledge.passage import Passage

MAX_SHOWN = 25  # rows
SURE = 0.8
_COUNT = r"\b(?:how many|number of|count)\b|(?:多少|几)[个条笔位名件家单人行]"
_OF_ROWS = (
    rf"{_COUNT}|\b(?:which|who|list|all|every|total|sum|average)\b"
    r"|谁|哪些|哪几|哪[个一位笔]|所有|全部|列出|一共|总共|合计|总[额和数]|平均|都有"
)
_LARGEST = r"\b(?:largest|biggest|highest|greatest|(?:the )?most expensive|the most)\b|最[大高多贵]"
_SMALLEST = r"\b(?:smallest|lowest|cheapest|least expensive|fewest)\b|最[小低少]|最便宜"
_BOUNDS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "at least|不[低少小]于|至少": ge,
    "at most|up to|不[高多大]于|不超过": le,
    "over|above|(?:more|greater|higher|larger) than|>|超过|[高多大]于": gt,
    "under|below|(?:less|fewer|lower|smaller) than|<|[低少小]于|不到|不足": lt,
}
_NOT = (
    r"\b(?:not|no|never|without|except|but|other than|non)\b|n't\b|\b(?:is|are)nt\b|[不没未非无除]"
)
_PRICE = "price|cost|amount|fee|价|金额|费"
_YES = frozenset({"yes", "y", "true", "✓", "✔", "✅", "是", "有"})
_ASKING = frozenset(
    """all count currently each entries entry every give item items list many much number one
    ones record records row rows show still 一 一共 共有 个数 位 全部 共 列出 单 名 哪几 家 总共
    所有 数量 条 现在 目前 笔 行 记录 件 人""".split()  # noqa: SIM905
)

Test = Callable[[Row], bool]
Extreme = Literal["largest", "smallest", None]


def matching_rows(reader: Reader, query: Query, passage: Passage, first: bool) -> Finding | None:
    """`passage` holds rows, and is the `first` of the candidates or comes soon after it."""
    normal = normalise(query.text)
    of_rows = bool(re.search(f"{_OF_ROWS}|{_LARGEST}|{_SMALLEST}", normal))
    if not (of_rows or first):
        return None
    table = table_of(reader, passage)
    name = normalise(f"{path_words(passage.source)} {passage.heading} {passage.place.sheet or ''}")
    asked = table and _Question(table, name, normal)
    if table and asked and query.before and not asked.tests and not asked.names_table:
        earlier = _Question(table, name, normalise(query.before))
        asked.tests, asked.understood = earlier.tests, asked.understood and earlier.understood
    if not (table and asked and asked.understood and (asked.tests or of_rows)):
        is_sheet = bool(passage.place.row)
        several = not table or not asked or sum(map(asked.passes, table.rows)) > 1
        return (
            Finding([]) if of_rows and first and several and (is_sheet or _is_long(table)) else None
        )
    rows = list(filter(asked.passes, table.rows))
    if query.codes:  # RTX-210S is no RTX-210
        rows = [
            r for r in rows if subject(normalise(r.quote.text), query.codes, False) is not False
        ]
    tally = Tally(len(rows), len(table.rows))
    if asked.counts_column and not asked.extreme:
        return None if len(rows) == 1 else Finding([])
    if asked.extreme and len(rows) > 1:
        if not (column := asked.measured()):
            return Finding([])
        numbers = table.numbers(column) or {}
        values = {at: numbers[r.cells[column]] for at, r in enumerate(rows) if column in r.cells}
        top = (max if asked.extreme == "largest" else min)(values.values(), default=None)
        rows = [rows[at] for at, value in values.items() if value == top]
        tally = tally._replace(extreme=asked.extreme, column=column)
    quotes = [row.quote for row in rows[:MAX_SHOWN]]
    if len(quotes) <= 1 and not re.search(f"{_COUNT}|{_LARGEST}|{_SMALLEST}", normal):
        return None if quotes or not of_rows else Finding([])  # one row is answered as any sentence
    return Finding([], 1.0, quotes, marked=quotes * (len(quotes) == 1), exact=True, tally=tally)


def _is_long(table: Table | None) -> bool:
    return not table or len(table.rows) > MAX_SHOWN


class _Question:
    """Each step takes the words that it understands out of `rest`."""

    def __init__(self, table: Table, name: str, normal: str) -> None:
        self._table, self._rest = table, f" {normal} "
        self._columns: list[str] = []  # those that are named
        # How many customers, or who has the most orders, is no count or measure of rows.
        counted = re.search(f"(?:{_COUNT}|the most|fewest) ?(?:different )?(.*)", normal)
        others = (normalise(column) for column in table.columns[1:] if column)
        self.counts_column = bool(counted and counted[1].startswith(tuple(others)))
        self._by_number = bool(re.search("the most(?! expensive)|fewest|最[多少]", normal))
        self._by_price = bool(re.search("expensive|cheap|贵|便宜", normal))
        self._bounds = list(self._take_bounds())
        self.tests: list[Test] = list(self._take_values())
        self._columns += [c for c in sorted(table.columns, key=len, reverse=True) if self._take(c)]
        self.extreme: Extreme = None
        if self._take_pattern(_LARGEST):
            self.extreme = "largest"
        elif self._take_pattern(_SMALLEST):
            self.extreme = "smallest"
        negated = bool(re.search(_NOT, re.sub("有没有|是不是", "", self._rest)))
        words = [c for c in concepts_of(self._rest)[0] if c.word not in _ASKING]
        for concept in words:
            concept.widen()
        self.names_table = any(_names(concept, name) for concept in words)
        placed = [self._place(concept) for concept in words if not _names(concept, name)]
        self.tests += self._flags()
        self.understood = all(placed) and not negated and self._bound()

    def passes(self, row: Row) -> bool:
        return all(test(row) for test in self.tests)

    def measured(self) -> str | None:
        """The column of amounts that is named, or else the only one. The first is often a key."""
        amounts = [column for column in self._table.columns[1:] if self._table.numbers(column)]
        named = [column for column in amounts if column in self._columns]
        named = named or [c for c in amounts if self._by_price and re.search(_PRICE, c.lower())]
        amounts = named if named or self._by_number else amounts
        return amounts[0] if len(amounts) == 1 else None

    def _take_bounds(self) -> Iterator[tuple[Callable[[Decimal, Decimal], bool], Decimal]]:
        for words, compare in _BOUNDS.items():
            amount = r" ?[$£€¥]? ?([0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)(?![0-9.,]*[万千亿km%])元?"
            if match := self._take_pattern(f"(?<![a-z])(?:{words}){amount}"):
                yield compare, Decimal(match[1].replace(",", ""))

    def _bound(self) -> bool:
        if not self._bounds or not (column := self.measured()):
            return not self._bounds
        numbers = self._table.numbers(column) or {}
        allowed = {c for c, n in numbers.items() if all(holds(n, b) for holds, b in self._bounds)}
        self.tests.append(_among({column: allowed}))
        return True

    def _take_values(self) -> Iterator[Test]:
        """The longest first, so that "not shipped" is never taken for "shipped"."""
        said = self._rest
        places = defaultdict(list)
        for column in self._table.columns:
            for cell in {row.cells.get(column, "") for row in self._table.rows}:
                if 0 < len(cell) <= len(said) and (normal := normalise(cell).strip()) in said:
                    places[normal].append((column, cell))
        wanted: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for normal in sorted(places, key=len, reverse=True):
            alone = len(places[normal]) == 1 and not re.search(_NOT, normal)
            if alone and self._take_pattern(
                rf"(?:\bnot (?:in |at |from )?|不[在是]){re.escape(normal)}(?![a-z0-9])"
            ):
                yield _other_than(*places[normal][0])
            elif (
                normal not in GRAMMAR | _YES
                and not re.fullmatch(_NOT, normal)
                and self._take(normal)
            ):
                for column, cell in places[normal]:
                    wanted[tuple(c for c, _ in places[normal])][column].add(cell)
        yield from map(_among, wanted.values())  # values of one column are alternatives

    def _place(self, concept: Concept) -> bool:
        """Takes a word as part of a column's name, or else of some cells of one column."""
        if columns := [c for c in self._table.columns if _names(concept, normalise(c))]:
            self._columns += columns
            return True
        cells = defaultdict(set)
        for column in self._table.columns:
            for cell in {row.cells.get(column, "") for row in self._table.rows}:
                if _names(concept, normalise(cell)):
                    cells[column].add(cell)
        held = [normalise(cell) for some in cells.values() for cell in some]
        if len(cells) != 1 or len(concept.word) < 2 or any(re.search(_NOT, cell) for cell in held):
            return False
        self.tests.append(_among(cells))
        return True

    def _flags(self) -> Iterator[Test]:
        """Which orders are late, where a column "Late" holds yes or no."""
        if not self.tests:
            for column in self._columns:
                cells = {row.cells.get(column, "") for row in self._table.rows} - {""}
                if len(cells) <= 2 and (yes := {c for c in cells if normalise(c) in _YES}):
                    yield _among({column: yes})

    def _take(self, phrase: str) -> bool:
        escaped = re.escape(normalise(phrase))
        return bool(
            phrase
            and self._take_pattern(
                f"(?<![a-z0-9.-]){escaped}s?(?![a-z0-9]|[.-][0-9])" if phrase.isascii() else escaped
            )
        )

    def _take_pattern(self, pattern: str) -> re.Match[str] | None:
        if match := re.search(pattern, self._rest):
            self._rest = f"{self._rest[: match.start()]} {self._rest[match.end() :]}"
        return match


def _among(allowed: dict[str, set[str]]) -> Test:
    return lambda row: any(row.cells.get(column) in cells for column, cells in allowed.items())


def _other_than(column: str, cell: str) -> Test:
    return lambda row: row.cells.get(column, cell) != cell


def _names(concept: Concept, normal: str) -> bool:
    text = searchable(normal)
    return any(sure >= SURE and probe(form) in text for form, sure in concept.forms.items())
