"""What a page draws, in its order: text, lines, filled shapes and pictures.

Positions are the page's own, so y grows upwards.
"""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

from knowledge.readers.pdf.geometry import Rule

THIN = 2.5  # points; a filled box no thicker is a line
MOST_SEGMENTS = 2000  # a longer path is a drawing

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return (self.right - self.left) * self.height

    def overlap(self, other: "Box") -> float:
        """The area that both cover."""
        width = min(self.right, other.right) - max(self.left, other.left)
        return max(0, width) * max(0, min(self.top, other.top) - max(self.bottom, other.bottom))

    def within(self, other: "Box", margin: float = 0) -> "Box":
        left, bottom = (max(self[at], other[at] + margin) for at in (0, 1))
        return Box(left, bottom, *(min(self[at], other[at] - margin) for at in (2, 3)))

    def covers(self, other: "Box", share: float = 0.5) -> bool:
        return self.overlap(other) > share * other.area


class Mark(NamedTuple):
    """One thing that is drawn."""

    box: Box
    order: int
    shade: float = 0  # from black, 0, to white, 1
    opacity: float = 1
    address: int = 0  # of a text object, by which its letters are known


@dataclass
class Drawing:
    texts: list[Mark] = field(default_factory=list)
    fills: list[Mark] = field(default_factory=list)
    pictures: list[Mark] = field(default_factory=list)
    edges: list[tuple[Point, Point]] = field(default_factory=list)
    fonts: dict[int, str] = field(default_factory=dict)  # the name of each text's, by its address
    curves: int = 0  # paths that are neither lines nor boxes, as outlined letters are

    def rules(self, view: PdfMatrix) -> tuple[list[Rule], list[Rule]]:
        """The lines that are level in this view, and those that are upright."""
        level, upright = [], []
        for start, stop in self.edges:
            (x0, y0), (x1, y1) = view.on_point(*start), view.on_point(*stop)
            if abs(y1 - y0) < 1 < abs(x1 - x0):
                level.append(Rule(y0, min(x0, x1), max(x0, x1)))
            elif abs(x1 - x0) < 1 < abs(y1 - y0):
                upright.append(Rule(x0, min(y0, y1), max(y0, y1)))
        return sorted(level), sorted(upright)


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def objects(parent: Any, outer: PdfMatrix | None = None) -> Iterator[tuple[Any, int, Any]]:
    """Each object with its kind, and the matrix of the forms that it stands in, if any."""
    count = pdfium.FPDFFormObj_CountObjects if outer else pdfium.FPDFPage_CountObjects
    child = pdfium.FPDFFormObj_GetObject if outer else pdfium.FPDFPage_GetObject
    for index in range(count(parent)):
        shape = child(parent, index)
        kind = pdfium.FPDFPageObj_GetType(shape)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            yield from objects(shape, _matrix(shape, outer))
        else:
            yield shape, kind, outer


def read_drawing(page: PdfPage) -> Drawing:
    drawing = Drawing()
    names: dict[int, str] = {}  # of fonts, by their addresses
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))

    def mark(colour: Any = pdfium.FPDFPageObj_GetFillColor) -> Mark:
        pdfium.FPDFPageObj_GetBounds(shape, left, bottom, right, top)
        box = Box(left.value, bottom.value, right.value, top.value)
        box = Box(*outer.on_rect(*box)) if outer else box
        if not colour(shape, red, green, blue, alpha):
            return Mark(box, order, address=address(shape))
        shade = (0.3 * red.value + 0.59 * green.value + 0.11 * blue.value) / 255
        return Mark(box, order, shade, alpha.value / 255, address(shape))

    for order, (shape, kind, outer) in enumerate(objects(page.raw)):  # noqa: B007
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            mode = pdfium.FPDFTextObj_GetTextRenderMode(shape)
            outlined = mode == pdfium.FPDF_TEXTRENDERMODE_STROKE
            text = mark(pdfium.FPDFPageObj_GetStrokeColor) if outlined else mark()
            unpainted = mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
            drawing.texts.append(text._replace(opacity=0) if unpainted else text)
            font = pdfium.FPDFTextObj_GetFont(shape)
            if (key := address(font)) not in names:
                names[key] = _font_name(font)
            drawing.fonts[text.address] = names[key]
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(mark())
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            colour = _trace(shape, _matrix(shape, outer), drawing)
            drawing.fills += [mark(colour)] if colour else []
    return drawing


def _font_name(font: Any) -> str:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFFont_GetBaseFontName(font, name, len(name))
    return name.value.decode("latin-1")


def _matrix(shape: Any, outer: PdfMatrix | None) -> PdfMatrix:
    own = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(shape, own)
    return PdfMatrix.from_raw(own).multiply(outer) if outer else PdfMatrix.from_raw(own)


def _trace(path: Any, matrix: PdfMatrix, drawing: Drawing) -> Any:
    """Notes a path's straight lines. If it covers an area, gives the call that tells its colour."""
    count = pdfium.FPDFPath_CountSegments(path)
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    x, y, width = ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
    if stroked:
        pdfium.FPDFPageObj_GetStrokeWidth(path, width)
        if width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5 > 2 * THIN:
            return pdfium.FPDFPageObj_GetStrokeColor  # a marker pen
    figures: list[list[Point]] = []
    for index in range(count if count <= MOST_SEGMENTS else 0):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if not figures or kind != pdfium.FPDF_SEGMENT_LINETO:
            figures.append([])
            drawing.curves += kind == pdfium.FPDF_SEGMENT_BEZIERTO
        figures[-1].append(matrix.on_point(x.value, y.value))
    covers = False
    for points in figures:
        thin = min(max(axis) - min(axis) for axis in zip(*points, strict=True)) <= THIN
        covers = covers or not thin or len(points) < 3
        if stroked or thin:
            drawing.edges += pairwise(points)
    return pdfium.FPDFPageObj_GetFillColor if filled and covers else None
