"""What lies over a page: a form's values, typed notes, strokes through text and boxes over it."""

import ctypes
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfPage

from knowledge.line_breaks import one_line
from knowledge.readers.blocks import UNREAD
from knowledge.readers.pdf.drawing import Box, Mark
from knowledge.readers.symbols import TICKED, UNTICKED

_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_SHAPES = ("SQUARE", "CIRCLE", "POLYGON", "POLYLINE", "LINE", "INK", "FREETEXT")
_OPAQUE = {getattr(pdfium, f"FPDF_ANNOT_{name}") for name in _SHAPES}
_TINTS = {pdfium.FPDF_ANNOT_HIGHLIGHT, pdfium.FPDF_ANNOT_STAMP}  # these hide only if they are dark


@dataclass
class Annotations:
    values: list[tuple[Box, str]] = field(default_factory=list)
    covers: list[Mark] = field(default_factory=list)
    withdrawn: list[tuple[Box, str]] = field(default_factory=list)  # and what stands for its text


def read_annotations(page: PdfPage) -> Annotations:
    found = Annotations()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        note = pdfium.FPDFPage_GetAnnot(page.raw, index)
        rect = pdfium.FS_RECTF()
        shown = not pdfium.FPDFAnnot_GetFlags(note) & _NOT_SHOWN
        if shown and pdfium.FPDFAnnot_GetRect(note, rect):
            _add(found, page, note, _around([rect.left, rect.right], [rect.bottom, rect.top]))
        pdfium.FPDFPage_CloseAnnot(note)
    return found


def _add(found: Annotations, page: PdfPage, note: Any, box: Box) -> None:
    kind = pdfium.FPDFAnnot_GetSubtype(note)
    if kind == pdfium.FPDF_ANNOT_WIDGET and page.pdf.formenv:
        found.values.append((box, _value(page.pdf.formenv.raw, note)))
    elif kind == pdfium.FPDF_ANNOT_FREETEXT:
        found.values.append((box, _string(pdfium.FPDFAnnot_GetStringValue, note, b"Contents")))
    elif kind in (pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_REDACT):
        mark = UNREAD if kind == pdfium.FPDF_ANNOT_REDACT else ""
        found.withdrawn += [(it, mark) for it in list(_lines(note)) or [box]]
    if kind in _OPAQUE or kind in _TINTS:
        found.covers.append(Mark(box, sys.maxsize, shade=kind in _OPAQUE))


def _around(xs: list[float], ys: list[float]) -> Box:
    return Box(min(xs), min(ys), max(xs), max(ys))


def _lines(note: Any) -> Iterator[Box]:
    quad = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(note)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(note, index, quad):
            yield _around([quad.x1, quad.x2, quad.x3], [quad.y1, quad.y2, quad.y3])


def _value(form: Any, widget: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON):
        return TICKED if pdfium.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if kind in (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX):
        chosen = [  # the value may be a code for the label that is shown
            _string(pdfium.FPDFAnnot_GetOptionLabel, form, widget, index)
            for index in range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
            if pdfium.FPDFAnnot_IsOptionSelected(form, widget, index)
        ]
        if chosen:
            return ", ".join(chosen)
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    secret = pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD
    return "" if secret else _string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)


def _string(get: Any, *of: Any) -> str:
    size = get(*of, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    get(*of, buffer, size)
    return one_line(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0"))
