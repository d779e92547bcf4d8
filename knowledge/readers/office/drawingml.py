"""What Word, PowerPoint and Excel draw alike: text in shapes, charts and diagrams."""

from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Row, Table, Text
from knowledge.readers.office.equations import linear
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn


def text_of(paragraph: Element) -> str:
    return written(_spans(paragraph))


def _spans(parent: Element) -> Iterator[Span]:
    for part in parent:
        look = part.find("rPr")
        look = Element("") if look is None else look
        if part.tag in ("r", "fld") and look.get("strike", "noStrike") == "noStrike":
            text = part.findtext("t", "")
            face = look.find("sym" if "\uf000" <= text[:1] <= "\uf0ff" else "latin")
            text = drawn(text, "" if face is None else face.get("typeface", ""))
            yield Span(text, raised=not look.get("baseline", "0").startswith(("0", "-")))
        elif part.tag == "br":
            yield Span(" ")
        elif part.tag == "m":
            yield Span("; ".join(map(linear, part)), apart=True)
        elif part.tag in ("AlternateContent", "Choice"):
            yield from _spans(part)


def graphic(root: Element, place: Place) -> Iterator[Table | Text]:
    """Given the part that holds a chart or a diagram."""
    return _diagram(root, place) if root.tag == "dataModel" else _chart(root, place)


def _chart(root: Element, place: Place) -> Iterator[Table | Text]:
    """The numbers behind it, one table for each series."""
    caption = "".join(it.text or "" for it in root.iterfind("chart/title//t"))
    units = [it.text or "" for it in root.iterfind(".//valAx/title//t")]
    tables: list[Table | Text] = []
    for series in root.iter("ser"):
        labels: dict[str | None, list[str]] = {}
        for point in [*series.iterfind("cat//pt"), *series.iterfind("xVal//pt")]:
            labels.setdefault(point.get("idx"), []).insert(0, point.findtext("v", ""))
        percent = "%" in series.findtext("val//formatCode", "")
        name = "".join(it.text or "" for it in series.iterfind("tx//v"))
        rows = [Row(["", name or "value"], place)]
        for point in [*series.iterfind("val//pt"), *series.iterfind("yVal//pt")]:
            figure = point.findtext("v", "")
            with suppress(ValueError):  # such as #N/A
                figure = f"{float(figure) * 100:.10g}%" if percent else f"{float(figure):.12g}"
            rows.append(Row([" ".join(labels.get(point.get("idx"), ())), figure], place))
        if len(rows) > 1:
            tables.append(Table(rows, 1, caption, "".join(units)))
    yield from tables or [Text(UNREAD, place)]


def _diagram(root: Element, place: Place) -> Iterator[Text]:
    for paragraph in root.iter("p"):
        if text := text_of(paragraph).strip():
            yield Text(f"- {text}", place, literal=True)
