"""Rich Text Format."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from knowledge.readers import limits
from knowledge.readers.blocks import Block
from knowledge.readers.office.colours import UNKNOWN
from knowledge.readers.options import Options
from knowledge.readers.symbols import symbol_font
from knowledge.readers.word import elements
from knowledge.readers.word.elements import Cell, Story, element
from knowledge.readers.word.walk import Source, blocks

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\(?P<sign>[^'\\{}])|(?P<brace>[{}])"
    rb"|(?P<text>(?:[^\\{}]++|\\[\\{}]|\\'[0-9a-fA-F]{2})++)"
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]", re.DOTALL)
_CHARSETS = {2: "latin-1", 77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gb18030"}
_CHARSETS |= {
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}
_LETTERS = {"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "~": " "}
_LETTERS |= {"ldblquote": "“", "rdblquote": "”", "_": "-", "line": "\n", "nestcell": " "}
_LETTERS |= dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " ")
_TOGGLES = {"b": "b", "strike": "strike", "striked": "dstrike", "v": "vanish", "deleted": "vanish"}
_TOGGLES |= {"outl": "outline", "shad": "shadow", "embo": "emboss", "impr": "imprint"}
_COLOURED = {"cf": "color", "highlight": "highlight", "cb": "shd", "chcbpat": "shd"}
_PARAGRAPH = {"s": "pStyle", "outlinelevel": "outlineLvl", "intbl": "inTable"}
_PARAGRAPH |= {"ls": "numPr/numId", "ilvl": "numPr/ilvl"}
_UNSEEN = re.compile(
    r"(?:header|footer)[lrf]?|info|listtable|listoverridetable|nonshppict|shprslt|sp|pict"
    r"|object|nonesttables|xe|tc|annotation|mmathPict|pn|falt|fname|ftnsepc?|aftnsepc?"
)
# Of the groups that a reader may skip, those that hold something seen.
_SEEN = {"fldinst", "formfield", "shppict", "shpinst", "footnote", "moMath", "moMathPara", "ffl"}
_SEEN |= {"do", "listtext", "pntext", "cs"}
_MATH = re.compile(
    r"m(oMath|f|num|den|e|s[SP]\w+|su[bp]|rad|deg|nary|d|m|mr|func|fName|lim\w*|eqArr|\w+Pr|\w*[cC]hr)"
)


class _Story(Story):
    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Element] = []
        self.declared: list[Cell] = []  # the cells of the row
        self.cell = Cell(0, "", [])  # the one that is being declared

    def end_paragraph(self, look: dict[str, str]) -> None:
        self.add(elements.paragraph(self.runs, look), "inTable" in look)
        self.runs = []


@dataclass
class _Group:
    """`look` and `paragraph` are shared with outer groups, so they are replaced, not changed."""

    story: _Story
    look: dict[str, str]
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
        self.colours = [""]  # the first is mostly left empty, as the automatic one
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
                    group.story.end_paragraph(group.paragraph)
                    group.story.end_paragraph({})  # which ends any table
                    return Source(group.story.body, self.styles, notes=self.notes)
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
            kind, default = self.form.get("fftype", 0), self.form.get("ffdefres", 0)
            chosen = self.form.get("ffres", elements.UNCHANGED)
            self._add(group, elements.form_field(kind, chosen, default, self.entries))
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
        elif group.purpose == "colortbl":
            self.colours += [""] * text.count(";")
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
        elif not any(it(group, word, number) for it in (self._format, self._colour, self._layout)):
            self._destination(group, word, number)

    def _colour(self, group: _Group, word: str, number: int) -> bool:
        colour = self.colours[number] if 0 <= number < len(self.colours) else ""
        if word in ("red", "green", "blue"):
            self.colours[-1] += f"{number:02x}"
        elif word in _COLOURED:
            group.look = group.look | {_COLOURED[word]: colour}
        elif word == "chshdng" and number:  # a pattern
            group.look = group.look | {"highlight": UNKNOWN}
        elif word == "cbpat" or (word == "shading" and number):
            patterned = word == "shading" or group.paragraph.get("shd") == UNKNOWN
            group.paragraph = group.paragraph | {"shd": UNKNOWN if patterned else colour}
        elif word == "clcbpat" or (word == "clshdng" and number):
            patterned = word == "clshdng" or group.story.cell.fill == UNKNOWN
            group.story.cell = group.story.cell._replace(fill=UNKNOWN if patterned else colour)
        else:
            return False
        return True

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
        if word in _PARAGRAPH:
            group.paragraph = group.paragraph | {_PARAGRAPH[word]: str(number)}
        elif word == "qc":
            group.paragraph = group.paragraph | {"jc": "center"}
        elif word == "pard":
            group.paragraph = {}
        elif word in ("par", "sect", "\n", "\r"):
            story.end_paragraph(group.paragraph)
        elif word == "page":
            self._add(group, element("br", type="page"))
        elif word == "cell":
            story.end_paragraph(group.paragraph | {"inTable": "1"})
            story.end_cell()
        elif word == "row":
            story.end_row(story.declared)
        elif word == "trowd":
            story.declared = []
        elif word in ("clmrg", "clvmrg"):
            story.cell = story.cell._replace(merged="left" if word == "clmrg" else "above")
        elif word == "cellx":
            story.declared.append(story.cell._replace(right=number))
            story.cell = Cell(0, "", [])
        else:
            return False
        return True

    def _destination(self, group: _Group, word: str, number: int) -> None:
        if word in ("fonttbl", "colortbl", "stylesheet", "ffl"):
            group.purpose = word
            self.entries += [""] * (word == "ffl")
        elif word in ("field", "fldrslt"):
            group.opened = word
            self._add(group, elements.field_mark("begin" if word == "field" else "separate"))
        elif word == "shpfblwtxt" and number:  # a shape below the text
            self._add(group, elements.floating_shape())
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
