"""Questions that code answers exactly: a clause by its number, a page by its name, a table's rows.

Each gives None for a question that is not of its kind, and a finding without quotes to refuse one.
"""

from collections.abc import Sequence

from knowledge.evidence.assembly import Finding
from knowledge.evidence.candidates import Candidate
from knowledge.evidence.lookups.clauses import clause_by_number
from knowledge.evidence.lookups.pages import page_by_name
from knowledge.evidence.query import Query
from knowledge.index.reader import Reader
from knowledge.sentences import CELL_SEPARATOR

LIKELIEST = 3  # passages, one of which must hold rows for a table to be read


def look_up(reader: Reader, query: Query, candidates: Sequence[Candidate]) -> Finding | None:
    if finding := clause_by_number(reader, query) or page_by_name(reader, query, candidates):
        return finding
    readings = (c.reading for c in candidates[:LIKELIEST] if not all(c.reading.barred))
    if tabular := next((r for r in readings if CELL_SEPARATOR in r.passage.text), None):
        from knowledge.evidence.lookups.tables import matching_rows  # most questions are spared it

        return matching_rows(reader, query, tabular.passage, tabular is candidates[0].reading)
    return None
