"""Rich Text Format."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from knowledge.readers import limits
from knowledge.readers.blocks import UNREAD, Block
from knowledge.readers.office import walk
from knowledge.readers.office.colours import UNKNOWN, WHITE
from knowledge.readers.office.equations import linear
from knowledge.readers.office.model import Cell, Content, Event, Inset, Joins, Look, Paragraph, Run
from knowledge.readers.options import Options
from knowledge.readers.symbols import drawn
from knowledge.readers.word import fields
from knowledge.readers.word.story import Edged, Story

_TOKEN = re.compile(
    rb"(?P<behind>\\shpfblwtxt1 ?|\{\\sp\{\\sn fBehindDocument}\{\\sv 1}})"
    rb"|\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\(?P<sign>[^'\\{}])|(?P<brace>[{}])"
    rb"|(?P<text>(?:[^\\{}]++|\\[\\{}]|\\'[0-9a-fA-F]{2})++)"
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]", re.DOTALL)
_CHARSETS = {2: "latin-1", 77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gb18030"}
_CHARSETS |= {136: "cp950", 161: "cp1253", 162: "cp1254", 204: "cp1251", 222: "cp874"}
_CHARSETS |= {238: "cp1250"}
_LETTERS = {"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "~": " "}
_LETTERS |= {"ldblquote": "“", "rdblquote": "”", "_": "-", "line": "\n", "nestcell": " "}
_LETTERS |= dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " ")
# Words that set a property, by what they describe.
_HIDING, _OUTLINING = ("strike", "striked", "v", "deleted"), ("outl", "shad", "embo", "impr")
_OF_LETTERS = {*_HIDING, *_OUTLINING, "f", "b", "cf", "highlight", "cb", "chcbpat", "chshdng"}
_OF_PARAGRAPHS = {"s", "outlinelevel", "intbl", "ls", "ilvl", "qc", "cbpat", "shading"}
_OF_CELLS = {"clmrg", "clvmrg", "clcbpat", "clshdng"}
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

Words = dict[str, int]  # each with its number


class _Story(Story):
    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.declared: list[Edged] = []  # the cells of the row
        self.cell: Words = {}  # the one that is being declared


@dataclass
class _Group:
    """`letters` and `paragraph` are shared with outer groups, so they are replaced, not changed."""

    story: _Story = field(default_factory=_Story)
    letters: Words = field(default_factory=dict)
    paragraph: Words = field(default_factory=dict)
    fallback: int = 1  # characters that follow a \u, for readers that do not know it
    purpose: str = ""  # "skip", or the table or part of a field that it is in
    math: Element | None = None
    opened: str = ""  # the word that this very group began with


def read(path: Path, options: Options) -> Iterator[Block]:
    data = path.read_bytes()
    if not data.lstrip().startswith(b"{\\rtf"):
        raise limits.damaged()
    return _Parser().read(data)


class _Parser:
    def __init__(self) -> None:
        self.groups, self.fields = [_Group()], fields.Fields()
        self.settings = {"deff": 0, "fftype": 0, "ffres": 0, "ffdefres": 0}  # and the last form's
        self.entries: list[str] = []  # of that form's drop-down list
        self.encoding, self.encodings = "cp1252", dict[int, str]()
        self.fonts, self.styles = defaultdict[int, str](str), dict[int, str]()
        self.colours = [""]  # the first is mostly left empty, as the automatic one
        self.skipping, self.optional, self.paper = 0, False, WHITE
        self.utf16 = codecs.getincrementaldecoder("utf-16-le")("replace")

    def read(self, data: bytes) -> Iterator[Block]:
        at, watermarked = 0, walk.WATERMARK.encode() in data
        while token := _TOKEN.search(data, at):
            at, group = token.end(), self.groups[-1]
            word = (token["word"] or token["sign"] or b"").decode("latin-1")
            if word == "bin":
                at += max(0, int(token["number"] or 0))
            elif token["behind"] and group.purpose != "skip":
                group.story.runs.append(Run(Event.BACKDROP))
            elif (token["behind"] and not watermarked) or word == "background":
                self.paper = UNKNOWN  # a header's shape is on every page
                self.optional, group.purpose = False, "skip"
            elif token["brace"] == b"{":
                self.groups.append(replace(group, opened=""))
            elif token["brace"]:
                self._close(self.groups.pop())
                if len(self.groups) == 1:
                    self._end_story(group)
                    return walk.document(group.story.body, self.paper)
            elif group.purpose != "skip" and word:
                self._word(group, word, int(token["number"] or 1))
            elif group.purpose != "skip":
                self._bytes(group, token["text"])
        raise limits.damaged()

    def _close(self, group: _Group) -> None:
        self.skipping, outer = 0, self.groups[-1]
        if group.opened == "field":
            self._add(group, self.fields.mark("end"))
        elif group.opened == "formfield":
            kind, chosen, default = (self.settings[it] for it in ("fftype", "ffres", "ffdefres"))
            self.fields.mark("form", fields.form(kind, chosen, default, self.entries))
        elif group.math is not None and outer.math is None:
            group.story.runs.append(Run(linear(group.math), Look(apart=True)))
        elif group.story is not outer.story:
            self._end_story(group)

    def _end_story(self, group: _Group) -> None:
        self._end_paragraph(group)
        group.story.add(Paragraph([]))  # which ends any table

    def _end_paragraph(self, group: _Group, in_cell: bool = False) -> None:
        story, words = group.story, group.paragraph
        paragraph = Paragraph(
            story.runs,  # which begin with its bullet or number
            self.styles.get(words.get("s", -1), ""),
            outline=words.get("outlinelevel", 9) + 1,
            depth=words.get("ilvl", 0) if "ls" in words else None,
            centred="qc" in words,
            shading=self._fill(words, "cbpat", "shading"),
        )
        story.add(paragraph, in_cell or "intbl" in words)
        story.runs = []
        self.fields.end_paragraph()

    def _add(self, group: _Group, content: Content) -> None:
        words = group.letters
        look = Look(
            bold=bool(words.get("b")),
            raised=bool(words.get("super")),
            unseen=any(map(words.get, _HIDING)),
            outlined=any(map(words.get, _OUTLINING)),
            ink=self._fill(words, "cf"),
            highlight=self._fill(words, "highlight", "chshdng"),
            shading=self._fill(words, "chcbpat") or self._fill(words, "cb"),
        )
        group.story.runs.append(Run(content, look))

    def _fill(self, words: Words, colour: str, pattern: str = "") -> str:
        """Given the words that set its colour and its pattern."""
        index = words.get(colour, -1)
        plain = self.colours[index] if 0 <= index < len(self.colours) else ""
        return UNKNOWN if words.get(pattern) else plain

    def _font(self, group: _Group) -> int:
        return group.letters.get("f", self.settings["deff"])

    def _bytes(self, group: _Group, escaped: bytes) -> None:
        data = _ESCAPE.sub(lambda it: bytes([int(it[1], 16)]) if it[1] else it[2] or b"", escaped)
        data, self.skipping = data[self.skipping :], max(0, self.skipping - len(data))
        own = self.encodings.get(self._font(group)) if group.purpose != "fonttbl" else None
        if data:
            self._text(group, data.decode(own or self.encoding, "replace"))

    def _text(self, group: _Group, text: str) -> None:
        if group.purpose == "fonttbl":
            self.fonts[self._font(group)] += text.strip(";")
        elif group.purpose == "colortbl":
            self.colours += [""] * text.count(";")
        elif group.purpose == "stylesheet":
            self.styles[group.paragraph.get("s", 0)] = text.strip("; ").lower()
        elif group.purpose == "ffl":
            self.entries[-1] += text
        elif group.math is not None:
            group.math.set("val", text)
            SubElement(group.math, "t").text = text
        elif group.purpose == "listtext" and drawn(text, self.fonts[self._font(group)]) == UNREAD:
            self._add(group, "•")
        else:
            self._add(group, drawn(self.fields.text(text), self.fonts[self._font(group)]))

    def _word(self, group: _Group, word: str, number: int) -> None:
        optional, self.optional = self.optional, word == "*"
        if _UNSEEN.fullmatch(word) or (optional and word not in _SEEN):
            if word in ("pict", "object"):
                self._add(group, self.fields.text(UNREAD))
            group.purpose = "skip"
        elif word in _LETTERS:
            self._text(group, _LETTERS[word])
        elif word == "u":
            self.skipping = group.fallback
            self._text(group, self.utf16.decode((number % 0x10000).to_bytes(2, "little")))
        elif (tag := _MATH.fullmatch(word)) and (group.math is not None or word == "moMath"):
            group.math = Element(tag[1]) if group.math is None else SubElement(group.math, tag[1])
        else:  # each of these passes over the words of the others
            self._property(group, word, number)
            self._boundary(group, word, number)
            self._destination(group, word)

    def _property(self, group: _Group, word: str, number: int) -> None:
        if word in _OF_LETTERS:
            group.letters = group.letters | {word: number}
        elif word in ("super", "up", "sub", "nosupersub"):
            group.letters = group.letters | {"super": word in ("super", "up") and number > 0}
        elif word == "plain":
            group.letters = {}
        elif word in _OF_PARAGRAPHS:
            group.paragraph = group.paragraph | {word: number}
        elif word == "pard":
            group.paragraph = {}
        elif word in _OF_CELLS:
            group.story.cell[word] = number
        elif word in self.settings:
            self.settings[word] = number
        elif word in ("red", "green", "blue"):
            self.colours[-1] += f"{number:02x}"
        elif word == "uc":
            group.fallback = number
        elif word == "fcharset" and number in _CHARSETS:
            self.encodings[self._font(group)] = _CHARSETS[number]
        elif word == "ansicpg" and number > 400:
            self.encoding = {936: "gb18030", 10000: "mac_roman"}.get(number, f"cp{number}")

    def _boundary(self, group: _Group, word: str, number: int) -> None:
        story = group.story
        if word in ("par", "sect", "\n", "\r"):
            self._end_paragraph(group)
        elif word == "page":
            story.runs += [Run(Event.NEW_PAGE), Run(" ")]
        elif word == "cell":
            self._end_paragraph(group, in_cell=True)
            story.end_cell()
        elif word == "row":
            story.end_row(story.declared)
        elif word == "trowd":
            story.declared = []
        elif word == "cellx":
            words, story.cell = story.cell, {}
            joins: Joins = "left" if "clmrg" in words else "above" if "clvmrg" in words else ""
            fill = self._fill(words, "clcbpat", "clshdng")
            story.declared.append((number, Cell((), fill, joins)))

    def _destination(self, group: _Group, word: str) -> None:
        if word in ("fonttbl", "colortbl", "stylesheet", "ffl", "listtext"):
            group.purpose = word
            self.entries += [""] * (word == "ffl")
        elif word in ("field", "fldrslt"):
            group.opened = word
            self.fields.mark("begin" if word == "field" else "separate")
        elif word == "formfield":
            group.opened, self.entries = word, []
            self.settings |= {"fftype": 0, "ffres": fields.UNCHANGED, "ffdefres": 0}
        elif word in ("footnote", "shptxt", "dptxbxtext"):
            inner = _Story()
            self._add(group, Inset(inner.body, is_note=word == "footnote"))
            group.story, group.paragraph = inner, {}
