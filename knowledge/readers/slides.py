"""PPTX: each slide's title, text, tables, charts, diagrams and notes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import fromstring

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from knowledge.passage import Place
from knowledge.readers import limits, package
from knowledge.readers.blocks import Block, Omission, Row, Table, Text, one_line, ranges
from knowledge.readers.options import Options
from knowledge.readers.outline import titled

_RUNNING = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.SLIDE_NUMBER)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read(path: Path, options: Options) -> Iterator[Block]:
    package.open_package(path).close()
    slides = Presentation(str(path)).slides
    limits.PAGES.check(len(slides))
    hidden, pictures = [], []
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") in ("0", "false"):
            hidden.append(number)
            continue
        place, title = Place(page=number), slide.shapes.title
        name = one_line(title.text) if title is not None and title.has_text_frame else ""
        blocks = list(_shapes([shape for shape in slide.shapes if shape != title], place))
        blocks += _diagrams(slide, place)
        if not (blocks or name) and slide.element.xpath(".//p:pic"):
            pictures.append(number)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            blocks += _paragraphs(notes, place, bulleted=False)
        yield from titled(1, name, place)
        yield from blocks
    if pictures:
        yield Omission(
            f"slide(s) {ranges(pictures)} hold only pictures, and there is no OCR",
            f"第 {ranges(pictures)} 张幻灯片只有图片，不支持文字识别（OCR）",
        )
    if hidden:
        yield Omission(
            f"hidden slide(s) {ranges(hidden)} not read; unhide a slide to have it read",
            f"第 {ranges(hidden)} 张幻灯片已隐藏，未读取，取消隐藏后即可读取",
        )


def _shapes(shapes: Any, place: Place) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda it: (it.top or 0, it.left or 0)):
        kind = shape.placeholder_format.type if shape.is_placeholder else None
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes, place)
        elif shape.has_text_frame and kind not in _RUNNING:
            yield from _paragraphs(shape.text_frame, place, bulleted=kind in _BULLETED)
        elif getattr(shape, "has_table", False):
            yield _table(shape.table, place)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart, place)


def _paragraphs(frame: Any, place: Place, bulleted: bool) -> Iterator[Text]:
    for paragraph in frame.paragraphs:
        if text := one_line(paragraph.text):
            listed = (bulleted or paragraph.level) and not text.endswith((":", "："))
            yield Text(f"- {text}" if listed else text, place, literal=True)


def _table(table: Any, place: Place) -> Table:
    grid = [[cell.text for cell in row.cells] for row in table.rows]
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if cell.is_merge_origin:
                for cells in grid[top : top + cell.span_height]:
                    cells[left : left + cell.span_width] = [cell.text] * cell.span_width
    return Table([Row(cells, place) for cells in grid])


def _chart(chart: Any, place: Place) -> Iterator[Table]:
    """The numbers behind it. python-pptx knows the common kinds only, so this reads the XML."""
    caption = "".join(chart.element.xpath("c:chart/c:title//a:t/text()"))
    for series in chart.element.xpath(".//c:ser"):
        labels = {it.get("idx"): it[0].text or "" for it in series.xpath("c:cat//c:pt")}
        percent = "%" in "".join(series.xpath("c:val//c:formatCode/text()"))
        rows = [Row(["", "".join(series.xpath("c:tx//c:v/text()")) or "value"], place)]
        for point in series.xpath("c:val//c:pt"):
            figure = point[0].text or ""
            with suppress(ValueError):  # such as #N/A
                figure = f"{float(figure) * 100:.10g}%" if percent else f"{float(figure):.12g}"
            rows.append(Row([labels.get(point.get("idx"), ""), figure], place))
        if len(rows) > 1:
            yield Table(rows, 1, caption)


def _diagrams(slide: Any, place: Place) -> Iterator[Text]:
    for link in slide.part.rels.values():
        if link.reltype.endswith("/diagramData"):
            for paragraph in fromstring(link.target_part.blob).iterfind(".//{*}p"):
                if text := one_line("".join(paragraph.itertext())):
                    yield Text(f"- {text}", place, literal=True)
