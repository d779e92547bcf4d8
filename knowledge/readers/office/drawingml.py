"""What Word, PowerPoint and Excel draw alike: text in shapes, charts and diagrams."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from knowledge.passage import Place
from knowledge.readers.blocks import UNREAD, Row, Table, Text
from knowledge.readers.office.colours import UNKNOWN
from knowledge.readers.office.equations import linear
from knowledge.readers.office.model import Look, Run
from knowledge.readers.office.package import Part
from knowledge.readers.spans import Span, written
from knowledge.readers.symbols import drawn

Fill = Callable[[Element], str]  # the colour that these properties give


def text_of(paragraph: Element) -> str:
    seen = (it for it in runs(paragraph, lambda _: UNKNOWN) if not it.look.unseen)
    return written(Span(str(text), look.raised, look.apart) for text, look in seen)


def runs(parent: Element, fill: Fill) -> Iterator[Run]:
    for part in parent:
        if part.tag in ("r", "fld"):
            text, own = part.findtext("t", ""), next(part.iterfind("rPr"), Element(""))
            face = own.find("sym" if "\uf000" <= text[:1] <= "\uf0ff" else "latin")
            look = Look(
                raised=not own.get("baseline", "0").startswith(("0", "-")),
                unseen=own.get("strike", "noStrike") != "noStrike",
                outlined=bool(own.findall("ln/solidFill") or own.findall("effectLst/*")),
                ink=fill(own),
                shading=UNKNOWN if own.findall("highlight") else "",
            )
            yield Run(drawn(text, "" if face is None else face.get("typeface", "")), look)
        elif part.tag == "br":
            yield Run(" ")
        elif part.tag == "m":
            yield Run("; ".join(map(linear, part)), Look(apart=True))
        elif part.tag in ("AlternateContent", "Choice"):
            yield from runs(part, fill)


def graphic(reference: Element, holder: Part) -> list[Table | Text]:
    """The chart or diagram that it refers to."""
    root = holder.open(reference.get("id") or reference.get("dm", "")).root
    if root.tag != "dataModel":
        return [*_chart(root)] or [Text(UNREAD, Place())]
    texts = (text_of(it).strip() for it in root.iter("p"))
    return [Text(f"- {it}", Place(), literal=True) for it in texts if it]


def _chart(root: Element) -> Iterator[Table]:
    """The numbers behind it, one table for each series."""
    caption = "".join(it.text or "" for it in root.iterfind("chart/title//t"))
    units = [it.text or "" for it in root.iterfind(".//valAx/title//t")]
    for series in root.iter("ser"):
        labels: dict[str | None, list[str]] = {}
        for point in [*series.iterfind("cat//pt"), *series.iterfind("xVal//pt")]:
            labels.setdefault(point.get("idx"), []).insert(0, point.findtext("v", ""))
        percent = "%" in series.findtext("val//formatCode", "")
        name = "".join(it.text or "" for it in series.iterfind("tx//v"))
        rows = [Row(["", name or "value"], Place())]
        for point in [*series.iterfind("val//pt"), *series.iterfind("yVal//pt")]:
            figure = point.findtext("v", "")
            with suppress(ValueError):  # such as #N/A
                figure = f"{float(figure) * 100:.10g}%" if percent else f"{float(figure):.12g}"
            rows.append(Row([" ".join(labels.get(point.get("idx"), ())), figure], Place()))
        if len(rows) > 1:
            yield Table(rows, 1, caption, "".join(units))
