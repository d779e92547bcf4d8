"""A file or a folder that a question names: "in vendor-b.docx", "under hr/", "在人事文件夹里"."""

import re
from typing import NamedTuple

from knowledge.index.reader import Reader
from knowledge.index.tags import LONGEST, place_tag
from knowledge.normalising import squashed

_EXTENSION = r"(?i)(?<=[^\s.])\.(?:md|markdown|txt|pdf|docx?|xlsx?|pptx?|csv|tsv|html?)(?![a-z0-9])"
_FOLDER = (
    r"(?i)(?<=\w)(?:[/\\](?![^\s?,，？里中下])| (?:folder|directory)\b"
    r"| ?(?:文件夹|目录|資料夾|目錄))"
)
_INSIDE = r"(?i)\b(?:in|from|under|per|according to)(?: the)?\W*$|(?:在|根据|按照)\W*$"
_HINTS = (".", "/", "\\", "folder", "directory", "夹", "录", "夾", "錄")


class Scope(NamedTuple):
    tags: tuple[str, ...] = ()  # that every passage must have
    is_file: bool = False
    unknown_file: str = ""  # a name that is no document's, so only a text that holds it may answer


def scope_of(reader: Reader, question: str) -> tuple[Scope, str]:
    """The scope, and the question without the words that name it."""
    if not any(hint in question.rstrip(".") for hint in _HINTS):
        return Scope(), question
    file = re.search(_EXTENSION, question)
    if not (mark := file or re.search(_FOLDER, question)):
        return Scope(), question
    tags: list[str] = []
    start = stop = mark.start()
    while (found := _name_before(reader, question, stop)) is not None:
        tags.append(place_tag(question[found:stop]))
        start, stop = found, found - 1
        if question[max(stop, 0) : start] not in ("/", "\\"):
            break
    if not tags:
        name = re.search(r"[\w-]*$", question[max(stop - LONGEST, 0) : stop], re.ASCII)
        unknown = squashed(f"{name[0] if name else ''}{mark[0]}") if file else ""
        return Scope(unknown_file=unknown), question
    before, after = re.sub(_INSIDE, "", question[:start]), question[mark.end() :]
    after = re.sub("^ ?[里中内下]面?", "", after)
    return Scope(tuple(tags), bool(file)), f"{before} {after}".strip()


def _name_before(reader: Reader, question: str, stop: int) -> int | None:
    """Where the longest name of a file or folder starts that ends at `stop`. Names hold spaces,
    and Chinese has none around them, so the index is asked about every start."""
    starts = [
        start
        for start in range(max(stop - LONGEST, 0), stop)
        if question[start].isalnum()
        and not re.match("[a-zA-Z0-9]{2}|[-_]", question[start - 1 : start + 1])
    ]
    tags = {start: place_tag(question[start:stop]) for start in starts}
    counts = reader.frequencies(tags.values())
    return next((start for start, tag in tags.items() if counts[tag]), None)
