"""Rich Text Format."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from knowledge.readers import limits
from knowledge.readers.blocks import Block
from knowledge.readers.options import Options
from knowledge.readers.symbols import symbol_font
from knowledge.readers.word import elements
from knowledge.readers.word.elements import Cell, element
from knowledge.readers.word.styles import Styles
from knowledge.readers.word.walk import Source, blocks

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\(?P<sign>[^'\\{}])|(?P<brace>[{}])"
    rb"|(?P<text>(?:[^\\{}]++|\\[\\{}]|\\'[0-9a-fA-F]{2})++)"
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]", re.DOTALL)
_CHARSETS = {
    128: "cp932",
    129: "cp949",
    134: "gb18030",
    136: "cp950",
    2: "latin-1",
    77: "mac_roman",
}
_CHARSETS |= {161: "cp1253", 162: "cp1254", 204: "cp1251", 238: "cp1250", 222: "cp874"}
_LETTERS = {"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "~": " "}
_LETTERS |= {"ldblquote": "“", "rdblquote": "”", "_": "-", "line": "\n", "nestcell": " "}
_LETTERS |= dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " ")
_TOGGLES = {"b": "b", "strike": "strike", "striked": "dstrike", "v": "vanish", "deleted": "vanish"}
_UNSEEN = re.compile(
    r"(?:header|footer)[lrf]?|info|colortbl|listtable|listoverridetable|nonshppict|shprslt|sp|pict"
    r"|object|nonesttables|xe|tc|annotation|mmathPict|pn|falt|fname|ftnsepc?|aftnsepc?"
)
# Of the groups that a reader may skip, those that hold something seen.
_SEEN = {"fldinst", "formfield", "shppict", "shpinst", "footnote", "moMath", "moMathPara", "ffl"}
_SEEN |= {"do", "listtext", "pntext", "cs"}
_MATH = re.compile(
    r"m(oMath|f|num|den|e|s[SP]\w+|su[bp]|rad|deg|nary|d|m|mr|func|fName|lim\w*|eqArr|\w+Pr|\w*[cC]hr)"
)


@dataclass
class _Story:
    """The body, a note or a text box, as far as it has been read."""

    body: Element = field(default_factory=lambda: Element("body"))
    runs: list[Element] = field(default_factory=list)
    cells: list[list[Element]] = field(default_factory=lambda: [[]])
    edges: list[tuple[int, str]] = field(default_factory=list)
    merged: str = ""
    rows: list[list[Cell]] = field(default_factory=list)

    def end_paragraph(self, look: dict[str, str]) -> None:
        made, self.runs = elements.paragraph(self.runs, look), []
        if "inTable" in look:
            self.cells[-1].append(made)
            return
        self.body.extend([elements.table(self.rows)] if self.rows else [])
        self.body.extend([*(it for cell in self.cells for it in cell), made])
        self.rows, self.cells = [], [[]]

    def end_row(self) -> None:
        edges = self.edges + [(1 << 20, "")] * len(self.cells)
        self.rows.append([Cell(*edges[at], it) for at, it in enumerate(self.cells[:-1])])
        self.cells = [[]]


@dataclass
class _Group:
    story: _Story
    look: dict[
        str, str
    ]  # these two are shared with outer groups, so they are replaced, not changed
    paragraph: dict[str, str]
    font: int = 0
    fallback: int = 1  # characters that follow a \u, for readers that do not know it
    purpose: str = ""  # "skip", or the table or part of a field that it is in
    math: Element | None = None
    opened: str = ""  # the word that this very group began with


def read(path: Path, options: Options) -> Iterator[Block]:
    data = path.read_bytes()
    if not data.lstrip().startswith(b"{\\rtf"):
        raise limits.damaged()
    yield from blocks(_Parser().parse(data))


class _Parser:
    def __init__(self) -> None:
        self.groups = [_Group(_Story(), {}, {})]
        self.encoding, self.default_font = "cp1252", 0
        self.encodings: dict[int, str] = {}
        self.fonts: dict[int, str] = {}
        self.styles = Element("styles")
        self.notes: dict[tuple[str, str | None], Element] = {}
        self.form: dict[str, int] = {}
        self.entries: list[str] = []
        self.skipping = 0
        self.utf16 = codecs.getincrementaldecoder("utf-16-le")("replace")
        self.optional = False

    def parse(self, data: bytes) -> Source:
        at = 0
        while token := _TOKEN.search(data, at):
            at, group = token.end(), self.groups[-1]
            word = (token["word"] or token["sign"] or b"").decode("latin-1")
            if word == "bin":
                at += max(0, int(token["number"] or 0))
            elif token["brace"] == b"{":
                self.groups.append(replace(group, opened=""))
            elif token["brace"]:
                self._close(self.groups.pop())
                if len(self.groups) == 1:
                    group.story.end_paragraph({} if group.story.rows else group.paragraph)
                    return Source(group.story.body, Styles(self.styles, Element("")), self.notes)
            elif group.purpose != "skip" and word:
                self._word(group, word, int(token["number"] or 1))
            elif group.purpose != "skip":
                self._bytes(group, token["text"])
        raise limits.damaged()

    def _close(self, group: _Group) -> None:
        self.skipping = 0
        if group.opened == "field":
            self._add(group, elements.field_mark("end"))
        elif group.opened == "formfield":
            chosen = self.form.get("ffres", 25)
            chosen = self.form.get("ffdefres", 0) if chosen == 25 else chosen
            form = elements.settings("ffData", {"ddList/result": str(chosen)})
            form[0].extend(element("listEntry", val=entry) for entry in self.entries)
            form = elements.check_box(bool(chosen)) if self.form.get("fftype") == 1 else form
            self._add(group, elements.field_mark("form", form))
        elif group.story is not self.groups[-1].story:
            group.story.end_paragraph({})

    def _add(self, group: _Group, content: str | Element) -> None:
        font = self.fonts.get(group.font, "")
        look = group.look | {"rFonts": font} if symbol_font(font) else group.look
        group.story.runs.append(elements.run(content, look))

    def _bytes(self, group: _Group, escaped: bytes) -> None:
        data = _ESCAPE.sub(lambda it: bytes([int(it[1], 16)]) if it[1] else it[2] or b"", escaped)
        data, self.skipping = data[self.skipping :], max(0, self.skipping - len(data))
        own = self.encodings.get(group.font) if group.purpose != "fonttbl" else None
        if data:
            self._text(group, data.decode(own or self.encoding, "replace"))

    def _text(self, group: _Group, text: str) -> None:
        if group.purpose == "fonttbl":
            self.fonts[group.font] = self.fonts.get(group.font, "") + text.strip(";")
        elif group.purpose == "stylesheet":
            name = element("name", val=text.strip("; "))
            self.styles.append(element("style", name, styleId=group.paragraph.get("pStyle", "")))
        elif group.purpose == "ffl":
            self.entries[-1] += text
        elif group.math is not None:
            group.math.set("val", text)
            SubElement(group.math, "t").text = text
        else:
            self._add(group, text)

    def _word(self, group: _Group, word: str, number: int) -> None:
        optional, self.optional = self.optional, word == "*"
        if _UNSEEN.fullmatch(word) or (optional and word not in _SEEN):
            if word in ("pict", "object"):
                self._add(group, Element("object"))
            group.purpose = "skip"
        elif word in _LETTERS:
            self._text(group, _LETTERS[word])
        elif word == "u":
            self.skipping = group.fallback
            self._text(group, self.utf16.decode((number % 0x10000).to_bytes(2, "little")))
        elif (tag := _MATH.fullmatch(word)) and (group.math is not None or word == "moMath"):
            parent, group.math = group.math, Element(tag[1])
            (group.story.runs if parent is None else parent).append(group.math)
        elif not (self._format(group, word, number) or self._layout(group, word, number)):
            self._destination(group, word, number)

    def _format(self, group: _Group, word: str, number: int) -> bool:
        if word in _TOGGLES:
            group.look = group.look | {_TOGGLES[word]: str(number)}
        elif word in ("super", "up", "sub", "nosupersub"):
            raised = word in ("super", "up") and number > 0
            group.look = group.look | {"vertAlign": "superscript" * raised}
        elif word == "plain":
            group.look, group.font = {}, self.default_font
        elif word == "f":
            group.font = number
        elif word == "deff":
            group.font = self.default_font = number
        elif word == "uc":
            group.fallback = number
        elif word == "fcharset" and number in _CHARSETS:
            self.encodings[group.font] = _CHARSETS[number]
        elif word == "ansicpg" and number > 400:
            self.encoding = {936: "gb18030", 10000: "mac_roman"}.get(number, f"cp{number}")
        else:
            return False
        return True

    def _layout(self, group: _Group, word: str, number: int) -> bool:
        story = group.story
        settings = {"s": "pStyle", "outlinelevel": "outlineLvl", "intbl": "inTable"}
        if word in settings or word == "qc":
            setting = {"jc": "center"} if word == "qc" else {settings[word]: str(number)}
            group.paragraph = group.paragraph | setting
        elif word == "pard":
            group.paragraph = {}
        elif word in ("par", "sect", "\n", "\r"):
            story.end_paragraph(group.paragraph)
        elif word == "page":
            self._add(group, element("br", type="page"))
        elif word == "cell":
            story.end_paragraph(group.paragraph | {"inTable": "1"})
            story.cells.append([])
        elif word == "row":
            story.end_row()
        elif word == "trowd":
            story.edges = []
        elif word in ("clmrg", "clvmrg"):
            story.merged = "left" if word == "clmrg" else "above"
        elif word == "cellx":
            story.edges.append((number, story.merged))
            story.merged = ""
        else:
            return False
        return True

    def _destination(self, group: _Group, word: str, number: int) -> None:
        if word in ("fonttbl", "stylesheet", "ffl"):
            group.purpose = word
            self.entries += [""] * (word == "ffl")
        elif word in ("field", "fldrslt"):
            group.opened = word
            self._add(group, elements.field_mark("begin" if word == "field" else "separate"))
        elif word == "formfield":
            group.opened, self.form, self.entries = word, {}, []
        elif word in ("fftype", "ffres", "ffdefres"):
            self.form[word] = number
        elif word in ("footnote", "shptxt", "dptxbxtext"):
            inner, key = _Story(), str(len(self.notes))
            if word == "footnote":
                self.notes["footnoteReference", key] = inner.body
                self._add(replace(group, look={}), element("footnoteReference", id=key))
            else:
                self._add(group, element("pict", element("txbxContent", inner.body)))
            group.story, group.paragraph = inner, {}
