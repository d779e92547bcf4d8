"""One page of a PDF as a picture, drawn in a process of its own as all parsing is."""

from contextlib import closing
from io import BytesIO
from pathlib import Path

from knowledge.errors import YoujuError
from knowledge.readers import limits
from knowledge.workers import pool

LONGER_SIDE = 2_000  # pixels


def page_picture(path: Path, page: int) -> bytes:
    """As JPEG. Blocks."""
    with closing(pool.run(_draw, [(path, page)], limits.SECONDS, limits.MEMORY)) as drawn:
        _, picture = next(drawn)
    if not isinstance(picture, bytes):
        raise YoujuError(
            "PAGE_NOT_DRAWN",
            "This page could not be drawn. Download the original instead.",
            "无法显示这一页，请下载原文件查看。",
        )
    return picture


def _draw(job: tuple[Path, int]) -> bytes | None:
    import pypdfium2

    path, number = job
    try:
        with pypdfium2.PdfDocument(path) as document:
            document.init_forms()
            page, picture = document[number - 1], BytesIO()
            drawn = page.render(scale=LONGER_SIDE / max(page.get_size())).to_pil()
            drawn.convert("RGB").save(picture, "JPEG", quality=88)
    except (pypdfium2.PdfiumError, OSError, ValueError):
        return None
    return picture.getvalue()
