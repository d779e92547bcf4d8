"""PNG, JPEG and TIFF, whose text is known only once it has been recognised."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from knowledge.readers import limits
from knowledge.readers.blocks import Block, Omission
from knowledge.readers.options import Options
from knowledge.readers.scans import Scans

KINDS = ("PNG", "JPEG", "TIFF")
SMALLEST = 100 * 100  # pixels; less is an icon


def read(path: Path, options: Options) -> Iterator[Block]:
    try:
        with Image.open(path, formats=KINDS) as file:
            # Only a TIFF's frames are pages. A PNG's are an animation.
            pages = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
            pixels = file.width * file.height
    except Image.DecompressionBombError as error:
        raise limits.PIXELS.error() from error
    limits.PIXELS.check(pixels)
    limits.PAGES.check(pages)
    scans = Scans(path, options.ocr_cache)
    asked = range(1, pages + 1) if pixels >= SMALLEST else ()
    found = [(number, scan) for number in asked if (scan := scans.page(number)) and scan.words]
    if found:
        from knowledge.readers.pdf import layout, recognised

        yield from layout.blocks((number, [recognised.layer_of(scan)]) for number, scan in found)
    if unread := list(scans.unread(paged=pages > 1)):
        yield from unread
    elif not found:
        yield Omission("a picture without text", "图片中没有文字")
