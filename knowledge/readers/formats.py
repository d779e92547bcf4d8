"""Which reader a file needs. Its suffix says whether it is a document, and its content which."""

from pathlib import Path

from knowledge.faults import Fault

# Each module has `read(path, options) -> Iterator[Block]`; tables also have `sheets`.
FORMATS = {
    "markdown": (".md", ".markdown"),
    "text": (".txt", ".text"),
    "pdf": (".pdf",),
    "word": (".docx", ".docm", ".dotx"),
    "slides": (".pptx", ".pptm"),
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "delimited": (".csv", ".tsv"),
    "html": (".html", ".htm", ".xhtml"),
    "picture": (".png", ".jpg", ".jpeg", ".tif", ".tiff"),
    "records": (".json", ".jsonl", ".ndjson"),
}


def format_of(path: Path) -> str:
    """By its suffix alone."""
    suffix = path.suffix.lower()
    for name, suffixes in FORMATS.items():
        if suffix in suffixes:
            return name
    raise Fault(
        "UNSUPPORTED",
        f"unsupported format ({suffix or 'no suffix'}); save it as PDF, DOCX, XLSX, PPTX or text",
        f"不支持的格式（{suffix or '无扩展名'}），请另存为 PDF、DOCX、XLSX、PPTX 或文本",
    )


def reader_of(path: Path) -> str:
    return format_of(path)
