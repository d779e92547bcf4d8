"""A document's own text as Markdown. It stays text there, and reads well printed as it is.

What Markdown would act on is put in a code span, not behind backslashes, so that a command or a
path can be copied from a terminal.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from knowledge import sentences
from knowledge.line_breaks import is_wide, unwrap
from knowledge.passage import Quote

CUT = "…"
_ACTIVE = (
    r"[*`]|~~|(?<![0-9A-Za-z])[_~]|[_~](?![0-9A-Za-z])|<[A-Za-z/!?]|\\(?![0-9A-Za-z])|&#?\w+;"
    r"|\][(:\[]|\[\d+\]|\[\^"
)
_MAY_BE_ACTIVE = r"[*`~_<\\&\[\]]"
_OPENS_BLOCK = r"(?:#+|[-+=]+|\d+[.)])(?= |$)|[>|][!-~]*|[-:][-:|]+(?= |$)"
_MARKDOWN_ITEM = rf"(?:[-*+–{sentences.BULLETS}]|(\d{{1,3}}[.)])) ?"


class Cited(NamedTuple):
    quote: Quote
    number: int  # of its citation
    marked: bool = False
    after_cut: bool = False


@dataclass
class _Line:
    kind: Literal["text", "item", "row", "code"]
    text: str  # Markdown; but a row's and a code block's is still the document's
    apart: bool = True  # whether a blank line comes before it
    indent: int = 0  # in the document
    marker: str = ""
    marks: str = ""  # of citations, each after a space
    marked: bool = False


def inline(text: str, *, may_open: bool = True) -> str:
    """On one line, and meaning nothing to Markdown. Unless it `may_open` a block, as in a heading,
    its "4." needs no guard."""
    text = unwrap(text)
    opening = may_open and re.match(_OPENS_BLOCK, text)
    if not opening and not re.search(_MAY_BE_ACTIVE, text):
        return text
    lead = re.match("[!-~]+", text) if opening else None
    rest = re.sub("[!-~]+", lambda word: _inert(word[0]), text[lead.end() if lead else 0 :])
    return (_code_span(lead[0]) if lead else "") + rest


def as_markdown(pieces: Sequence[Cited], *, goes_on: bool = False) -> str:
    """Pieces of one section, in order."""
    lines: list[_Line] = []
    last: Quote | None = None
    for piece in pieces:
        _add(lines, piece, last)
        last = piece.quote
    if goes_on and lines[-1].kind == "text":
        lines[-1].marks += f" {CUT}"
    elif goes_on:
        lines.append(_Line("text", CUT))
    blocks = (
        _table(list(group)) if rows else _prose(list(group))
        for rows, group in groupby(lines, lambda line: line.kind == "row")
    )
    return "\n\n".join(blocks)


def fence_for(code: str, shortest: int = 3) -> str:
    """Longer than any run of backticks inside, so that nothing closes it early."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])


def _inert(word: str) -> str:
    return _code_span(word) if re.search(_ACTIVE, word) else word


def _code_span(word: str) -> str:
    fence = fence_for(word, shortest=1)
    return f"{fence} {word} {fence}" if "`" in word else f"`{word}`"


def _add(lines: list[_Line], piece: Cited, last: Quote | None) -> None:
    passage, first, final = piece.quote
    text = passage.text
    done = last.end if last and last.passage == passage and not piece.after_cut else None
    cut = piece.after_cut
    for opening, close in sentences.lines(text):
        start, end = max(opening, first), min(close, final)
        if start >= end:
            continue
        line = _line(text, start, end, opens=start == opening, marked=piece.marked)
        if done is not None and start > opening and lines[-1].kind in ("text", "item"):
            joined = is_wide(lines[-1].text[-1]) and is_wide(line.text[0])
            lines[-1].text += line.text if joined else f" {line.text}"
        else:
            listing = line.kind == "item" and bool(lines) and lines[-1].kind == "item"
            line.apart = not listing if done is None else text.count("\n", done, start) > 1
            if cut and line.kind == "text":
                line.text = f"{CUT} {line.text}"
            elif cut and line.kind != "row":
                lines.append(_Line("text", CUT))
            lines.append(line)
        done, cut = end, False
    # Only the answer has its mark beside it. Others wait for the line's end, to leave prose whole.
    if piece.marked and lines[-1].kind in ("text", "item"):
        lines[-1].text += f" [{piece.number}]"
    elif lines[-1].kind == "code" and lines[1:] and lines[-2].kind in ("text", "item"):
        lines[-2].marks += f" [{piece.number}]"  # a fence can have nothing beside it
    else:
        lines[-1].marks += f" [{piece.number}]"


def _line(text: str, start: int, end: int, *, opens: bool, marked: bool) -> _Line:
    indent = start - text.rfind("\n", 0, start) - 1 if opens else 0
    if opens and sentences.is_code(text, start, end):
        return _Line("code", text[start:end])
    if opens and sentences.is_row(text, start, end):
        return _Line("row", text[start:end], marked=marked)
    body = sentences.marker_end(text, start) if opens else start
    item = re.fullmatch(_MARKDOWN_ITEM, text[start:body]) if body < end else None
    said = inline(text[body if item else start : end])
    said = f"**{said}**" if marked else said
    if item:
        return _Line("item", said, indent=indent, marker=f"{item[1] or '-'} ")
    return _Line("text", said, indent=indent)


def _prose(lines: Sequence[_Line]) -> str:
    written: list[str] = []
    items: list[tuple[int, int]] = []  # those still open: their indent, and that of their content
    for before, line in zip([None, *lines], lines, strict=False):
        while items and items[-1][0] >= line.indent:
            items.pop()
        margin = " " * (items[-1][1] if items else 0)
        if before and not line.apart and before.kind == line.kind == "text":
            written[-1] += "  "  # a line break that Markdown keeps
        elif before and (line.apart or not before.kind == line.kind == "item"):
            written.append("")
        if line.kind == "code":
            written += _code(line)
        else:
            written.append(margin + line.marker + line.text + line.marks)
        if line.kind == "item":
            items.append((line.indent, len(margin + line.marker)))
    return "\n".join(written)


def _code(line: _Line) -> list[str]:
    opening, *body, _ = line.text.split("\n")
    body = [row for each in body for row in each.rstrip("\t").split("\r")]
    fence = fence_for("\n".join(body))
    language = re.sub(r"[^\w+#.-]", "", opening)
    return [fence + language, *body, fence, *filter(None, [line.marks.strip()])]


def _table(lines: Sequence[_Line]) -> str:
    """Rows that name their columns are a table again. Others are a list."""
    rows = [
        [cell.partition(": ") for cell in line.text.split(sentences.CELL_SEPARATOR)]
        for line in lines
    ]
    named = [{name: value for name, colon, value in row if colon} for row in rows]
    if any(len(n) < len(row) for n, row in zip(named, rows, strict=True)):
        bullet = "- " * (len(rows) > 1)
        return "\n".join(bullet + _row_text(inline(line.text), line) for line in lines)
    columns = list(dict.fromkeys(name for row in named for name in row))
    written = [[*map(_cell, columns), ""], ["---"] * (len(columns) + 1)]  # the last, for marks
    for line, row in zip(lines, named, strict=True):
        cells = [_cell(row.get(column, "")) for column in columns]
        cells = [f"**{cell}**" if cell and line.marked else cell for cell in cells]
        written.append([*cells, line.marks.strip()])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in written)


def _row_text(text: str, line: _Line) -> str:
    return (f"**{text}**" if line.marked else text) + line.marks


def _cell(text: str) -> str:
    return inline(text).replace("|", "\\|")
