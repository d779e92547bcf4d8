"""Markdown, as its reader sees it: without markup, comments or struck-out text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from knowledge.passage import Place
from knowledge.readers import front_matter, site_tags
from knowledge.readers.blocks import (
    UNREAD,
    Block,
    Code,
    FrontMatter,
    Heading,
    Row,
    Table,
    Text,
    list_marker,
)
from knowledge.readers.decoding import read_text
from knowledge.readers.markdown_events import events
from knowledge.readers.options import Options
from knowledge.sentences import numbered_lines

_SPANS = {"Emphasis": "*", "Strong": "**", "Strikethrough": "~~", "Link": "", "Image": ""}
# Anything else in angle brackets, such as <order number>, is the writer's own text.
_TAG = re.compile(
    r"(?i)<!--|</?(a|b|big|br|center|code|del|div|em|font|i|img|ins|kbd|li|mark|ol|p|s|small"
    r"|span|strike|strong|sub|sup|u|ul)(?:\s+[\w-]+=|\s*/?>)"
)
# CommonMark does not see **注意：**内容 as bold, but its writer did.
_MISSED_BOLD = re.compile(r"(?<![*0-9A-Za-z])\*\*([^*\s][^*\n]{0,200})\*\*")
_UNSEEN = re.compile(r"line-through|display: *none|visibility: *hidden")
# Indented text is code to CommonMark, but many writers indent their paragraphs.
_PROSE = re.compile(r"\A(?:\*\*|[^\n#/]*[。，]|[A-Z][a-z]* [^=;{}]*[a-z]\.\s*\Z)")

# In YAML or TOML: quoted, folded over the lines below, or plain.
_TITLE = (
    r"""(?m)^title *[:=] *(?:"((?:\\.|[^"\\])*)"|'((?:''|[^'])*)'|[>|][+-]? *((?:\n +.*)+)"""
    r"|([^\s#].*?)(?: #.*)?$)"
)
_STATUS = (
    r"""(?im)^(?:(?:status|状态) *[:：=] *+["']?+"""
    r"(?!published|active|current|final|approved|已发布|有效|现行)\w.*"
    r"|(?:draft|deprecated|archived) *[:=] *true\b.*)"
)


def read(path: Path, options: Options) -> Iterator[Block]:
    whole = read_text(path, options.encodings)
    matter, text = front_matter.split(whole)
    yield FrontMatter(matter)
    status = list(_status(matter, whole.count("\n", 0, whole.find(matter)) + 1))
    del whole
    if path.suffix.lower() == ".mdx":
        text = site_tags.without_scripts(text)
    found = blocks(text)
    del text  # which may be large, and of which the walk has a smaller copy
    if first := next(found, None):
        if isinstance(first, Heading) and first.level == 1:
            yield first
            yield from status
        else:  # a site shows the title above the page
            yield from chain(_title(matter), status, [first])
        yield from found


def _title(matter: str) -> Iterator[Heading]:
    if matter and (found := re.search(_TITLE, matter)):
        yield Heading(0, re.sub(r"""\\(")|'(')""", r"\1\2", found[found.lastindex or 0]), Place(1))


def _status(matter: str, first_line: int) -> Iterator[Text]:
    """A line such as `status: deprecated`, which whoever is answered from the page must see."""
    if matter and (found := re.search(_STATUS, matter)):
        line = first_line + matter.count("\n", 0, found.start())
        yield Text(found[0].strip(), Place(line), literal=True)


def blocks(text: str) -> Iterator[Block]:
    return _Walk(site_tags.strip(text)).blocks()


class _Walk:
    """Gathers the parser's events into blocks."""

    def __init__(self, source: bytes) -> None:
        self.source = source  # the parser's offsets count bytes
        self.line, self.counted = 1, 0
        self.parts: list[str] = []  # of the block being read, which began at `start`
        self.start = 0
        self.marker = ""
        self.fence: str | None = None  # what follows the open code block's fence, if it has one
        self.numbers: list[int | None] = []  # the next number of each open list
        self.spans: list[tuple[int, str]] = []  # open inline spans: first part, closing text
        self.bold = ""  # the last bold span
        self.struck: tuple[str, int] | None = None  # a tag such as <del>, and its first part
        self.rows: list[Row] = []

    def blocks(self) -> Iterator[Block]:
        for event, at in events(self.source):
            if isinstance(event, str):
                self.parts.append("" if event == "Rule" else "\n")
                continue
            kind, value = event.popitem()
            if kind == "End":
                tag, detail = (value, None) if isinstance(value, str) else value.popitem()
                yield from self._close(tag, detail, at)
            elif kind == "Start":
                tag, detail = (value, None) if isinstance(value, str) else value.popitem()
                if tag in _SPANS:
                    self._open_span(tag, detail, at)
                    continue
                if self.parts:  # an item's own text, before its sublist
                    yield from self._paragraph()
                self._open(tag, detail, at)
            else:
                if not self.parts:
                    self.start = at
                self.parts.append(value if kind == "Text" else self._inline(kind, value))

    def _open(self, tag: str, detail: Any, at: int) -> None:
        if tag == "List":
            self.numbers.append(detail)
        elif tag == "Item":
            number = self.numbers[-1]
            self.marker = list_marker(number, len(self.numbers))
            self.numbers[-1] = None if number is None else number + 1
        elif tag == "CodeBlock":
            self.fence = None if isinstance(detail, str) else detail["Fenced"]
        elif tag == "FootnoteDefinition":
            self.marker = f"[^{detail}]: "
        elif tag in ("TableHead", "TableRow"):
            self.rows.append(Row([], Place(self._line(at))))

    def _close(self, tag: str, detail: Any, at: int) -> Iterable[Block]:
        if tag in ("Paragraph", "Item"):
            return self._paragraph()
        if tag == "CodeBlock":
            return self._code()
        if tag == "Heading":
            self.marker = ""
            return [Heading(int(detail[1]), self._take(), Place(self._line(at)))]
        if tag == "Table":
            rows, self.rows = self.rows, []
            return [Table(rows, header_rows=1)]
        if tag == "HtmlBlock":
            return self._html(at)
        if tag in _SPANS:
            self._close_span(tag)
        elif tag == "List":
            self.numbers.pop()
        elif tag == "TableCell":
            self.rows[-1].cells.append(self._take())
        return ()

    def _open_span(self, tag: str, detail: Any, at: int) -> None:
        if not self.parts:
            self.start = at
        before = self.parts[-1][-1:] if self.parts else ""
        doubled = self.source.startswith((b"**", b"__", b"~~"), at)
        opening = closing = ""
        if detail:
            if tag == "Link" and detail["link_type"] != "Autolink" and "://" in detail["dest_url"]:
                closing = f" ({detail['dest_url']})"
        # The signs in 7~8, 30*40*50, 长*宽*高 and 138****0000 are text, not markup.
        elif tag == "Strikethrough" and not doubled:
            opening = closing = "~"
        elif before.isdigit() or before == "*" or (before.isalnum() and not doubled):
            opening = closing = _SPANS[tag]
        self.parts.append(opening)
        self.spans.append((len(self.parts), closing))

    def _close_span(self, tag: str) -> None:
        first, closing = self.spans.pop()
        if tag == "Strikethrough" and not closing:
            self._strike(first)
        elif tag == "Image" and not self.parts[first:]:  # nothing says what it shows
            closing = UNREAD if self.rows or "".join(self.parts).strip() else closing
        elif tag == "Strong":
            self.bold = "".join(self.parts[first:])
        self.parts.append(closing)

    def _strike(self, first: int) -> None:
        self.parts[first:] = ["\n" * "".join(self.parts[first:]).count("\n")]

    def _inline(self, kind: str, value: str) -> str:
        if kind == "FootnoteReference":
            return f"[^{value}]"
        if kind != "InlineHtml" or not (tag := _TAG.match(value)):
            return value
        name, opens = (tag[1] or "").lower(), value[1] != "/"
        if opens and (name in ("del", "s", "strike") or _UNSEEN.search(value)):
            self.struck = self.struck or (name, len(self.parts))
        elif not opens and self.struck and self.struck[0] == name:
            self._strike(self.struck[1])
            self.struck = None
        sign = {"br": " ", "li": " ", "p": " ", "sup": "^" * opens}.get(name, "")
        if name == "img":
            described = re.search(r"""\balt=(["'])(.*?)\1""", value)
            sign = described[2] if described else UNREAD
        return sign + "\n" * value.count("\n")

    def _html(self, at: int) -> Iterator[Block]:
        markup, self.parts = "".join(self.parts), []
        if re.sub(r"(?s)<!--.*?(?:-->|$)", "", markup).strip():
            from knowledge.readers.html import fragment

            yield from fragment(markup, self._line(at))

    def _code(self) -> Iterable[Code | Text]:
        if self.fence is None and _PROSE.search("".join(self.parts)):
            return self._paragraph()
        text, self.parts, self.marker = "".join(self.parts).removesuffix("\n"), [], ""
        language = re.split(r"[^\w+#.-]", self.fence or "")[0]
        place = Place(self._line(self.start))
        return [Code(text, place, language, self.fence is not None)] if text.strip() else ()

    def _take(self) -> str:
        text, self.parts, self.struck = "".join(self.parts), [], None
        return _MISSED_BOLD.sub(r"\1", text) if "*" in text else text

    def _paragraph(self) -> Iterable[Text]:
        text = self._take().replace("\t", " ")
        if not (body := text.strip()):
            return ()
        line = self._line(self.start) + text.count("\n", 0, text.find(body[0]))
        marker, self.marker = self.marker, ""
        if marker or "\n" not in body:
            return [Text(marker + body, Place(line), body == self.bold, bool(marker))]
        # People put articles, or a bold line and its text, on lines with no blank one between.
        lines = ((at, body[start:stop]) for at, (start, stop) in numbered_lines(body, line))
        return (Text(part, Place(at), part == self.bold) for at, part in lines)

    def _line(self, at: int) -> int:
        if at > self.counted:
            self.line += self.source.count(b"\n", self.counted, at)
            self.counted = at
        return self.line
