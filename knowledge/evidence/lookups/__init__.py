"""Questions that code answers exactly: a clause by its number, a page by its name, a table's rows.

Each gives None for a question that is not of its kind, and a finding without quotes to refuse one.
"""

from collections.abc import Sequence

from knowledge.evidence.candidates import Candidate
from knowledge.evidence.lookups.clauses import clause_by_number
from knowledge.evidence.lookups.pages import page_by_name
from knowledge.evidence.query import Query
from knowledge.evidence.results import Finding
from knowledge.index.reader import Reader
from knowledge.index.tags import OPENING
from knowledge.sentences import CELL_SEPARATOR

LIKELIEST = 3  # passages, one of which must hold rows for a table to be read


def look_up(reader: Reader, query: Query, candidates: Sequence[Candidate]) -> Finding | None:
    if finding := clause_by_number(reader, query) or page_by_name(reader, query, candidates):
        return finding
    likely = [c.reading.passage for c in candidates[:LIKELIEST] if not all(c.reading.barred)]
    if not likely and query.scope.is_file:  # "how many rows" has no word of the table
        likely = [passage for passage, _ in reader.search({OPENING: 1}, 1, query.scope.tags)]
    if tabular := next((passage for passage in likely if CELL_SEPARATOR in passage.text), None):
        from knowledge.evidence.lookups.tables import matching_rows  # most questions are spared it

        return matching_rows(reader, query, tabular, tabular is likely[0])
    return None
