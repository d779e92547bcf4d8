"""A question on a table, as filters on its rows and an operation on those that pass.

It is understood only if every word is: as a cell's value, a bound, a column, the table's name or
an operation.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import NamedTuple, TypeVar

from knowledge.evidence.bounds import Bound, amount_bounds, day_bounds
from knowledge.evidence.concepts import Concept, concepts_asked, searchable
from knowledge.evidence.lookups.tables.table import Row, Table
from knowledge.evidence.results import Operation
from knowledge.evidence.wording import GRAMMAR, SWAP
from knowledge.negation import NEGATION
from knowledge.normalising import normalise

T = TypeVar("T")

SURE = 0.8
MAX_SAID = 4  # values that a filter's description names
COUNT = (
    r"\b(?:how many|(?:total )?number of|count)\b"
    r"|(?:多少|几)[个条笔位名件家单人行台项张种]|总?[人个行]数"
)
OPERATIONS: dict[Operation, str] = {  # the first that fits counts
    "average": r"\b(?:average|mean)\b|平均",
    "largest": r"\b(?:largest|biggest|highest|greatest|priciest)\b"
    r"|\b(?:most expensive|the most)\b(?! recent| expensive)|最[大高多贵]",
    "smallest": r"\b(?:smallest|lowest|cheapest|least expensive|fewest)\b"
    r"|最[小低少]|最便宜",
    "earliest": r"\b(?:earliest|oldest)\b|最早",
    "latest": r"\b(?:latest|newest|most recent(?:ly)?)\b|最[晚新近]",
    "count": COUNT,
    "sum": r"\b(?:total|sum|altogether|combined)\b|一共|总共|[合总共]计|总[额和]?|加起来",
}
LISTING = r"\b(?:which|who|list|all|every)\b|谁|哪[些几个一位笔]|所有|全部|列出|都有"
ADDING = ("count", "sum", "average")
_NOT = rf"{NEGATION}|\b(?:except|but|other than|(?:is|are)nt)\b|除"
_OTHER_THAN = r"(?:(?:\bnot|n't|\bexcept|\bother than) (?:(?:in|at|from|for) )?|不[在是]|非|除了?)"
_PEOPLE = r"(?:多少|几)[个位名]?人|人数"
_THOSE = r"\b(?:those|these|them)\b|其中|[这那]些|[它他她]们"
_MOST = "(?:the most|fewest)(?! expensive| recent)|最[多少]"
_UNDONE = r"\bun(?:[a-z]{2,}ed|paid|sold|sent)\b"
_OF_MONEY = r"expensive|cheap|pricie|\b(?:costs?|worth|spen[dt])\b|贵|便宜|钱"
_YES = frozenset({"yes", "y", "true", "✓", "✔", "✅", "是", "有"})
_ASKING = frozenset(
    """all cost costs currently dated different during each entries entry every give item items list
    made many much number one ones placed record records row rows sheet show spend spent still table
    unique worth 一 共有 个数 位 全部 共 列出 单 名 哪几 家 所有 数量 条 现在 目前 笔 行 记录 件 人
    不同 钱 花 表 份 各 外 以外 里 中 上 里面""".split()  # noqa: SIM905
)


class Filter(NamedTuple):
    said: str  # such as "Status = late", so that the reader can check what was counted
    allowed: dict[str, set[str]]  # a row passes with any of these cells, by their column
    literal: bool = False  # whether the question spells the cell out, so that ranking finds its row

    def passes(self, row: Row) -> bool:
        return any(row.cells.get(column) in cells for column, cells in self.allowed.items())


class TableQuestion:
    """Each step blanks the words that it understands, until none may be left."""

    def __init__(self, table: Table, name: str, normal: str, today: date) -> None:
        normal = re.sub(_UNDONE, lambda word: _as_negation(word[0], table), normal)
        self._table, self._name, self._normal, self._rest = table, name, normal, normal
        self._named: dict[str, int] = {}  # columns, and where the question names them
        self._alternatives = 0  # values beside the first of each filter
        bounds = self._take_bounds(today)
        self.filters = list(self._take_values())
        self._narrows = bool(self._take(_THOSE))
        for column in sorted(table.cells, key=len, reverse=True):
            if column and (match := self._take(_whole(normalise(column)))):
                self._named[column] = match.start()
        self.operation = self._take_operation()
        words = [c for c in concepts_asked(self._rest)[0] if c.word not in _ASKING]
        words = [
            concept for concept in words if not re.fullmatch(f"(?:{_NOT})[是有]?", concept.word)
        ]
        for concept in words:
            concept.widen()
        self._names_table = any(_names(concept, name) for concept in words)
        placed = [self._place(concept) for concept in words if not _names(concept, name)]
        flags = list(self._flags())
        limits = [self._limit(bound) for bound in bounds]
        self.filters += filter(None, limits)
        negated = re.search(_NOT, re.sub("有没有|是不是", "", self._rest))
        # Only values of one column may be joined by "or".
        either = len(re.findall(r"\bor\b|或", self._rest)) > self._alternatives
        self.understood = all(placed) and all(limits) and not negated and not either
        self.filters += flags if self.understood else []

    def leans(self) -> bool:
        """Whether it needs the question before it."""
        return self._swaps() or self._narrows or not (self.filters or self._names_table)

    def _swaps(self) -> bool:
        return bool(re.search(SWAP, self._normal)) and len(concepts_asked(self._normal)[0]) <= 3

    def follow(self, earlier: "TableQuestion") -> None:
        """Keeps what it does not replace of the question before: "And in Shenzhen?"."""
        self.filters = [_narrowed(each, _columns_of(earlier.filters)) for each in self.filters]
        own = _columns_of(self.filters)
        if self._narrows:
            self.filters[:0] = [each._replace(literal=False) for each in earlier.filters]
        else:
            self.filters[:0] = [each for each in earlier.filters if own.isdisjoint(each.allowed)]
        self.understood &= earlier.understood
        lists = re.search(LISTING, self._normal) or not self._swaps()  # unlike 其中夜班呢
        if not self.operation and not (self._narrows and lists):
            self.operation, self._named = earlier.operation, self._named or earlier._named
            self._normal = earlier._normal

    def counted(self) -> str | None:
        """The column that is counted in place of rows: how many customers?"""
        said = re.search(f"(?:{COUNT}) ?(?:different |unique |不同的?)?", self._normal)
        named = (column for column, at in self._named.items() if said and at == said.end())
        column = next((column for column in named if not self._yeses(column)), None)
        return column or (self._people() if re.search(_PEOPLE, self._normal) else None)

    def _people(self) -> str | None:
        """The column of people, where a row is no person: a rota has each of them many times."""
        columns = self._table.cells
        is_roster = any(re.search("姓名|员工|工号", column) for column in columns)
        return None if is_roster else _only([column for column in columns if column.endswith("人")])

    def is_doubtful(self) -> bool:
        """In "except Acme and Birch", it is not known how far the negation reaches."""
        literal = _columns_of([each for each in self.filters if each.literal])
        return bool(literal & _columns_of([each for each in self.filters if not each.literal]))

    def is_grouped(self) -> bool:
        """Whether it asks for a figure for each value of a column: the total by customer."""
        adds_up = self.operation in ADDING or (self.operation and re.search(_MOST, self._normal))
        groups = self._table.groups - _columns_of(self.filters) - {self.counted()}
        if normalise(self._table.key) in self._name:  # an order of several rows is still no group
            groups -= {self._table.key}
        others = {at for column, at in self._named.items() if column not in groups}
        return bool(adds_up and set(self._named.values()) - others)

    def measured(self) -> str | None:
        """The column that the operation is on, if there is no doubt of it."""
        if self.operation in ("earliest", "latest"):
            return _only(self._preferred(self._table.days))
        if re.search(_MOST, self._normal):
            return _only(self._named.keys() & self._table.amounts)  # "the most orders" is none
        others = self._named.keys() - {*self._table.amounts, *self._table.days, self._table.key}
        if any(re.match(r"\W*[0-9]", cell) for c in others for cell in self._table.cells[c]):
            return None  # it names figures that cannot be compared, such as 2 kg and 5 g
        columns = self._preferred(self._table.amounts)
        return _only(columns) or _only(set(columns) - _columns_of(self.filters))

    def _preferred(self, columns: Collection[str]) -> list[str]:
        """Those that the question names; else those of money; else all, if it is not on money."""
        named = [column for column in columns if column in self._named]
        prices = [c for c, it in self._table.amounts.items() if c in columns and it.is_money]
        return named or prices or ([] if re.search(_OF_MONEY, self._normal) else list(columns))

    def _take_bounds(self, today: date) -> list[Bound]:
        bounds = self._taken(amount_bounds(self._rest))
        days = {day for column in self._table.days.values() for day in column.values()}
        year = _only({date.fromordinal(day).year for day in days})
        return bounds + self._taken(day_bounds(self._rest, today, year) if days else ())

    def _taken(self, found: Iterable[Bound]) -> list[Bound]:
        bounds = list(found)
        for bound in bounds:
            self._blank(bound.start, bound.end)
        return bounds

    def _limit(self, bound: Bound) -> Filter | None:
        """On the column that is named nearest to it, or on the only one that it may be on."""
        allowed = self._table.within(bound)
        named = [column for column in allowed if column in self._named]
        named.sort(
            key=lambda c: (self._named[c] > bound.end + 1, abs(bound.start - self._named[c]))
        )
        column = named[0] if named else _only(self._preferred(allowed) if bound.figure else allowed)
        said = f"{column} {bound.sign} {bound.said}"
        return Filter(said, {column: allowed[column]}) if column else None

    def _take_values(self) -> Iterator[Filter]:
        """The longest first, so that "not shipped" is never taken for "shipped"."""
        places = defaultdict(list)
        for column, cells in self._table.cells.items():
            for cell in cells:
                if len(cell) > len(self._rest) or (normal := normalise(cell)) not in self._rest:
                    continue
                # The 10 of "the 10 largest" is no cell's.
                if len(cell) > 2 or not cell.isdecimal() or normalise(column) in self._rest:
                    places[normal].append((column, cell))
        wanted: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for normal in sorted(places.keys() - GRAMMAR - _YES, key=lambda each: (-len(each), each)):
            places[normal] = self._meant(normal, places[normal])
            (column, cell), *others = places[normal]
            if not others and self._take(_OTHER_THAN + _whole(normal)):
                yield Filter(f"{column} ≠ {cell}", {column: self._table.cells[column] - {cell}})
            elif not re.fullmatch(_NOT, normal) and self._take(_whole(normal)):
                columns = tuple(column for column, _ in places[normal])
                self._alternatives += columns in wanted  # values of one column are alternatives
                for column, cell in places[normal]:
                    wanted[columns][column].add(cell)
        yield from (_among(allowed, literal=True) for allowed in wanted.values())

    def _meant(self, normal: str, places: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Of the columns that hold a name: that beside it, or for "Ann's" that of her own row."""
        if len(places) == 1:
            return places
        name = _whole(normal)
        for beside in ("{role}人? ?(?:is|是|为|:)? ?{name}", "{name} ?(?:as|the|作为)? ?{role}"):
            for place in places:
                role = re.escape(normalise(place[0]).removesuffix("人"))
                if role and re.search(beside.format(role=role, name=name), self._rest):
                    return [place]
        owns = re.search(f"{name}(?:['’]s|[的在呢])|\\bof {name}", self._rest)
        return places[:1] if owns and places[0][0] not in self._table.groups else places

    def _take_operation(self) -> Operation | None:
        found = [name for name, pattern in OPERATIONS.items() if re.search(pattern, self._rest)]
        if found[:1] == ["count"]:  # "how many in total" is one operation
            self._take(OPERATIONS["sum"])
        return found[0] if found and self._take(OPERATIONS[found[0]]) else None

    def _place(self, concept: Concept) -> bool:
        """Takes a word as part of a column's name, or else of some cells of one column."""
        if columns := [c for c in self._table.cells if _names(concept, normalise(c))]:
            self._named = dict.fromkeys(columns, concept.start) | self._named
            return True
        found = {
            column: some
            for column, cells in self._table.cells.items()
            if (some := {cell for cell in cells if _names(concept, normalise(cell))})
        }
        held = [normalise(cell) for some in found.values() for cell in some]
        vague = len(concept.word) < 2 + concept.word.isdecimal()
        if len(found) != 1 or vague or any(re.search(_NOT, cell) for cell in held):
            return False
        self.filters.append(_among(found, literal=True))
        return True

    def _flags(self) -> Iterator[Filter]:
        """Which orders are late, or are not, where a column "Late" holds yes or no."""
        for column, at in self._named.items():
            if yes := self._yeses(column):
                if negation := re.search(f"(?:{_NOT})[是有]? ?$", self._rest[:at]):
                    self._blank(*negation.span())
                yield _among({column: self._table.cells[column] - yes if negation else yes})

    def _yeses(self, column: str) -> set[str]:
        cells = self._table.cells[column]
        return {cell for cell in cells if normalise(cell) in _YES} if len(cells) <= 2 else set()

    def _take(self, pattern: str) -> re.Match[str] | None:
        if match := re.search(pattern, self._rest):
            self._blank(*match.span())
        return match

    def _blank(self, start: int, end: int) -> None:
        self._rest = self._rest[:start] + " " * (end - start) + self._rest[end:]


def _as_negation(word: str, table: Table) -> str:
    """Unpaid is "not paid", unless the table has the word itself."""
    texts = (text for column, cells in table.cells.items() for text in (column, *cells))
    return word if any(word in text.lower() for text in texts) else f"not {word[2:]}"


def _among(allowed: dict[str, set[str]], *, literal: bool = False) -> Filter:
    cells = sorted({cell for some in allowed.values() for cell in some})
    said = " / ".join([*cells[:MAX_SAID], *["…"] * (len(cells) > MAX_SAID)])
    return Filter(f"{' / '.join(allowed)} = {said}".removeprefix(" = "), allowed, literal)


def _narrowed(own: Filter, columns: set[str]) -> Filter:
    """A name that several columns hold is looked for where the last one was."""
    kept = {column: cells for column, cells in own.allowed.items() if column in columns}
    return _among(kept, literal=own.literal) if 0 < len(kept) < len(own.allowed) else own


def _columns_of(filters: list[Filter]) -> set[str]:
    return {column for each in filters for column in each.allowed}


def _only(options: Collection[T]) -> T | None:
    return next(iter(options)) if len(options) == 1 else None


def _whole(normal: str) -> str:
    """A pattern for a phrase, or its plural, where it is no part of a longer word or code."""
    escaped = re.escape(normal)
    return f"(?<![a-z0-9.-]){escaped}s?(?![a-z0-9]|[.-][0-9])" if normal.isascii() else escaped


def _names(concept: Concept, normal: str) -> bool:
    return bool(concept.forms_in(searchable(normal), SURE))
