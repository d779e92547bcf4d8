"""DOCX, as it reads with all changes accepted: with text boxes and notes, without comments."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from knowledge.readers.blocks import UNREAD, Block
from knowledge.readers.formats import embedded
from knowledge.readers.office import drawingml, package, walk
from knowledge.readers.office.colours import UNKNOWN, WHITE, alike
from knowledge.readers.office.equations import linear
from knowledge.readers.office.model import (
    Cell,
    Content,
    Event,
    Grid,
    Inset,
    Item,
    Joins,
    Look,
    Paragraph,
    Run,
)
from knowledge.readers.office.numbering import Level, Numbering
from knowledge.readers.office.package import TRUE, Part
from knowledge.readers.options import Options
from knowledge.readers.symbols import check_box, drawn
from knowledge.readers.word import fields
from knowledge.readers.word.docx_styles import Styles, fill, is_on, look, value

LARGE = 25 * 360_000**2  # 25 cm², in the units of a drawing
WIDEST = 64  # columns

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Fallback repeats a text box for old versions of Word, and rt is a reading aid above a character.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "rt", "sectPr", "sdtPr")


def read(path: Path, options: Options) -> Iterator[Block]:
    with package.open_package(path) as archive:
        # Word 2003 saved its text and styles as one XML file, which is no package.
        single = package.is_xml(path) and (root := package.parse_file(path)).tag == "wordDocument"
        document = _Document(Part(archive, root, {}) if single else package.main(archive), options)
        body = list(document.body(document.root))
        names = {it for it in document.main.related.values() if Path(it).match("header*.xml")}
        headers = [package.parse_optional(archive, name) for name in names]
    page = document.root.find("background")
    plain = page is None or (not len(page) and alike(page.get("color", WHITE), WHITE))
    plain = plain and not any(_lies_behind(it) for header in headers for it in header.iter())
    return walk.document(body, WHITE if plain else UNKNOWN, document.laid_out)


class _Document:
    def __init__(self, main: Part, options: Options) -> None:
        self.main, self.root, self.options = main, main.root, options
        self.styles = Styles([*main.open("styles").root, *self.root.iterfind("styles/style")])
        self.lists, self.fields = _lists(main.open("numbering").root), fields.Fields()
        notes = [*main.open("footnotes").root, *main.open("endnotes").root]
        self.notes = {(f"{it.tag}Reference", it.get("id")): it for it in notes}
        # Where Word has recorded its pages' ends, those include the forced ones.
        self.laid_out = self.root.find(".//lastRenderedPageBreak") is not None
        self.forced = [] if self.laid_out else [Event.NEW_PAGE]

    def body(self, parent: Element) -> Iterator[Item]:
        for child in _children(parent, "p", "tbl", "altChunk", "oMathPara"):
            if child.tag == "p":
                yield self._paragraph(child)
                section = child.find("pPr/sectPr")
                if section is not None and value(section, "type") != "continuous":
                    yield from self.forced
            elif child.tag == "tbl":
                yield self._table(child)
            elif child.tag == "oMathPara":
                yield Paragraph([Run(linear(child))])
            else:  # a document within this one, whose own title is not shown
                name = self.main.related[child.attrib["id"]]
                inner = embedded(self.main.archive.read(name), name, self.options)
                yield from (Event.LOST_PAGES, *(it for it in inner if getattr(it, "level", 1)))

    def _table(self, table: Element) -> Grid:
        rows, shading = [], self.styles.table_fill(table)
        for row in (it for it in _children(table, "tr") if it.find("trPr/del") is None):
            ground = fill(row.find("tblPrEx/shd")) or shading
            cells = [Cell()] * min(int(value(row, "trPr/gridBefore") or 0), WIDEST)
            for cell in _children(row, "tc"):
                merged = value(cell, "tcPr/vMerge") or value(cell, "tcPr/vmerge")
                joins: Joins = "" if merged in ("", "restart") else "above"
                made = Cell(list(self.body(cell)), fill(cell.find("tcPr/shd")) or ground, joins)
                cells += made.across(min(int(value(cell, "tcPr/gridSpan") or 1), WIDEST))
            rows.append(cells)
        return Grid(rows, value(table, "tblPr/tblCaption"))

    def _paragraph(self, source: Element) -> Paragraph:
        own = self.styles.properties(source, "p")
        style, key, depth = (value(own.get(it)) for it in ("pStyle", "numId", "ilvl"))
        runs = [Run(it) for it in self.forced if is_on(value(own.get("pageBreakBefore")))]
        runs += self._runs(source, style)
        self.fields.end_paragraph()
        return Paragraph(
            runs,
            self.styles.name(style),
            outline=int(value(own.get("outlineLvl")) or 9) + 1,
            numbering=self.lists.get(key),
            depth=int(depth or 0) if key else None,
            centred=value(own.get("jc")) == "center",
            shading=fill(own.get("shd")),
        )

    def _runs(self, parent: Element, style: str) -> Iterator[Run]:
        for child in _children(parent, "r", "oMath", "oMathPara", "sdt", "fldSimple"):
            if child.tag == "r":
                own = self.styles.of_run(child, style)
                font, shown = own["rFonts"].get("ascii", "") if "rFonts" in own else "", look(own)
                for part in child:
                    yield from (Run(it, shown) for it in self._content(part, font))
            elif child.tag.startswith("oMath"):
                yield Run(linear(child), Look(apart=True))
            elif (box := child.find("sdtPr/checkbox")) is not None:
                yield Run(check_box(is_on(value(box, "checked"))))
            elif child.tag == "fldSimple" and not len(child):
                yield Run(fields.result(child.get("instr", "")))
            else:
                yield from self._runs(child, style)

    def _content(self, part: Element, font: str) -> Iterator[Content]:
        if part.tag == "t":
            yield drawn(self.fields.text(part.text or ""), font)
        elif part.tag == "instrText":
            self.fields.text(part.text or "")
        elif part.tag == "fldChar":
            yield self.fields.mark(part.get("fldCharType", ""), _form(part))
        elif part.tag == "lastRenderedPageBreak":
            yield Event.NEW_PAGE
        elif part.get("type") == "page":
            yield from self.forced
            yield " "
        elif (note := self.notes.pop((part.tag, part.get("id")), None)) is not None:
            yield Inset(list(self.body(note)), is_note=True)
        elif part.tag != "rPr":
            if any(map(_lies_behind, part.iter())):
                yield Event.BACKDROP
            insets = [self._inset(it) for it in _children(part, "txbxContent", "chart", "relIds")]
            yield from insets
            yield "" if insets else self.fields.text(_sign(part))

    def _inset(self, part: Element) -> Inset:
        is_box = part.tag == "txbxContent"
        return Inset(list(self.body(part)) if is_box else drawingml.graphic(part, self.main))


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """The nearest elements of these kinds, through content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _children(child, *tags)


def _form(mark: Element) -> str:
    """What a check box or a drop-down list shows."""
    if (box := mark.find("ffData/checkBox")) is not None:
        return check_box(is_on(value(box, "checked") or value(box, "default")))
    chosen = value(mark, "ffData/ddList/result") or value(mark, "ffData/ddList/default")
    entries = [it.get("val", "") for it in mark.iterfind("ffData/ddList/listEntry")]
    return fields.choice(entries, int(chosen or 0))


def _sign(part: Element) -> str:
    """The text for what a run may hold besides letters."""
    if part.tag == "sym":
        code = int(part.get("char", "0"), 16)
        return UNREAD if code < 0x20 else drawn(chr(code), part.get("font", ""))
    if part.tag == "ruby":
        return "".join(it.text or "" for it in _children(part, "t"))
    return UNREAD if _is_noticed(part) else _SIGNS.get(part.tag, "")


def _is_noticed(drawing: Element) -> bool:
    """Whether a picture or object stands in the text, or is too large to be a logo or ornament."""
    if not any(it.tag in ("blip", "imagedata", "contentPart") for it in drawing.iter()):
        return drawing.tag == "object"
    if (extent := drawing.find(".//anchor/extent")) is not None:
        behind = drawing.find(".//anchor[@behindDoc='1']") is not None
        return int(extent.get("cx", 0)) * int(extent.get("cy", 0)) > LARGE and not behind
    return True


def _lies_behind(drawing: Element) -> bool:
    behind = drawing.get("behindDoc") in TRUE or "z-index:-" in drawing.get("style", "")
    return behind and walk.WATERMARK not in str([it.attrib for it in (drawing, *drawing)])


def _lists(root: Element) -> dict[str | None, Numbering]:
    designs = {it.get("abstractNumId"): Numbering(_levels(it)) for it in root.iter("abstractNum")}
    lists = {}
    for use in root.iterfind("num"):
        if design := designs.get(value(use, "abstractNumId")):
            restarted = use.iterfind("lvlOverride[startOverride]")
            starts = {int(it.get("ilvl", 0)): int(value(it, "startOverride")) for it in restarted}
            lists[use.get("numId")] = design.varied(_levels(use), starts)
    return lists


def _levels(parent: Element) -> dict[int, Level]:
    levels = {}
    for it in parent.iter("lvl"):
        kind, pattern = value(it, "numFmt"), value(it, "lvlText")
        if kind == "bullet":
            pattern = drawn(pattern, "".join(font.get("ascii", "") for font in it.iter("rFonts")))
        start, legal = int(value(it, "start") or 1), is_on(value(it, "isLgl"))
        levels[int(it.get("ilvl", 0))] = Level(kind, pattern, start, legal)
    return levels
