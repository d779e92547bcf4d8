"""Draws a PDF's page, or opens a picture, at the size at which it is recognised."""

from contextlib import closing
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageOps

from knowledge.readers.formats import reader_of
from knowledge.readers.pdf.drawing import objects
from knowledge.readers.pdf.page import read_page

WIDTH = 1700  # pixels across the shorter side, as A4 has at 200 dpi
LONGEST = 30_000  # pixels along the longer side


def picture_of(path: Path, number: int) -> Image.Image:
    return (_rendered if reader_of(path) == "pdf" else _opened)(path, number)


def _scale(size: tuple[float, float]) -> float:
    return min(WIDTH / min(size), LONGEST / max(size))


def _rendered(path: Path, number: int) -> Image.Image:
    with closing(pypdfium2.PdfDocument(path)) as document:
        document.init_forms()
        page = document[number - 1]
        if not read_page(page).garbled:  # then its typed text is known, and better
            texts = (it for it, kind, _ in objects(page.raw) if kind == pdfium.FPDF_PAGEOBJ_TEXT)
            for text in texts:
                pdfium.FPDFTextObj_SetTextRenderMode(text, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
        drawn: Image.Image = page.render(_scale(page.get_size())).to_pil()
        return drawn.convert("RGB")


def _opened(path: Path, number: int) -> Image.Image:
    with Image.open(path) as file:
        file.seek(number - 1)
        across, down = file.info.get("dpi", (1, 1))
        picture = ImageOps.exif_transpose(file)
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda level: level / 256).convert("L")
    if across > 1.5 * down > 0:  # a fax has half as many rows as columns to the inch
        picture = picture.resize((picture.width, round(picture.height * across / down)))
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    scale = min(_scale(picture.size), 2)
    size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
    return picture.convert("RGB").resize(size)
