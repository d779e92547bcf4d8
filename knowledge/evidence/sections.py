"""A section: a heading path and what stands under it, in the document's order."""

from knowledge.index.reader import Reader
from knowledge.passage import Passage

REACH = 100  # passages on either side; a longer section is no section to a reader


def section_of(reader: Reader, passage: Passage) -> list[Passage]:
    # Fetched again by its id, since an edit may have moved it.
    for found in reader.passages([passage.id]):
        near = reader.document(found.source, found.position - REACH, found.position + REACH + 1)
        first = last = near.index(found)
        while first and near[first - 1].heading == found.heading:
            first -= 1
        while last + 1 < len(near) and near[last + 1].heading == found.heading:
            last += 1
        return near[first : last + 1]
    return []
