"""Which reader a file needs. Its suffix says whether it is a document, and its content which."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from knowledge.errors import YoujuError
from knowledge.readers import limits
from knowledge.readers.blocks import Block
from knowledge.readers.options import Options

# Each module has `read(path, options) -> Iterator[Block]`; tables also have `sheets`.
FORMATS = {
    "markdown": (".md", ".markdown", ".mdx"),
    "text": (".txt", ".text"),
    "rst": (".rst",),
    "asciidoc": (".adoc", ".asciidoc"),
    "pdf": (".pdf",),
    "word.docx": (".docx", ".docm", ".dotx"),
    "word.doc": (".doc", ".wps"),
    "word.rtf": (".rtf",),
    "word.odt": (".odt",),
    "slides.pptx": (".pptx", ".pptm", ".ppsx"),
    "slides.ppt": (".ppt", ".pps", ".dps"),
    "slides.odp": (".odp",),
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods", ".et"),
    "delimited": (".csv", ".tsv"),
    "html": (".html", ".htm", ".xhtml"),
    "epub": (".epub",),
    "mail": (".eml", ".mhtml", ".mht"),
    "picture": (".png", ".jpg", ".jpeg", ".tif", ".tiff"),
    "records": (".json", ".jsonl", ".ndjson"),
}
_TYPED = ("markdown", "text", "rst", "asciidoc", "delimited", "html", "mail", "records")
_SIGNATURE = re.compile(
    rb"(?P<pdf>%PDF-\d)|(?P<zip>PK\x03\x04)|(?P<ole>\xd0\xcf\x11\xe0)|(?P<rtf>\{\\rtf)"
    rb"|(?P<picture>\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*)"
)
# What a container holds says which format it is.
_PARTS = {"word/": "word.docx", "ppt/": "slides.pptx", "xl/": "workbook"}
_PARTS |= {"WordDocument": "word.doc", "PowerPoint Document": "slides.ppt"}
_PARTS |= {"Workbook": "workbook", "Book": "workbook", "META-INF/container.xml": "epub"}
_OPENDOCUMENT = {b"text": "word.odt", b"presentation": "slides.odp"}
# What web applications export under an Office suffix.
_EXPORTS = {
    "pdf": r"%PDF-\d",
    "mail": r"(?im)^(?:MIME-Version:|Content-Type: *multipart/)",
    "word.docx": r"<w:wordDocument|<pkg:package",
    "workbook": r"<(?:\w+:)?Workbook\b",
    "html": r"(?i)<(?:!doctype html|html|table|meta|body|div|p)\b",
}


def format_of(path: Path) -> str:
    """By its suffix alone."""
    suffix = path.suffix.lower()
    for name, suffixes in FORMATS.items():
        if suffix in suffixes:
            return name
    raise YoujuError(
        "UNSUPPORTED",
        f"unsupported format ({suffix or 'no suffix'}); save it as PDF, DOCX, XLSX, PPTX or text",
        f"不支持的格式（{suffix or '无扩展名'}），请另存为 PDF、DOCX、XLSX、PPTX 或文本",
    )


def is_binary(path: Path) -> bool:
    with path.open("rb", buffering=0) as file:
        return bool(_SIGNATURE.match(file.read(8)))


def reader_of(path: Path) -> str:
    named = format_of(path)
    with path.open("rb", buffering=0) as file:
        start = file.read(2048)
    if not (signature := _SIGNATURE.match(start)):
        return named if named in _TYPED else _exported(start, named)
    kind = str(signature.lastgroup)
    if kind not in ("zip", "ole"):
        return "word.rtf" if kind == "rtf" else kind
    from knowledge.readers.office import package

    names, media = package.contents(path)
    if b"opendocument" in media:
        return _OPENDOCUMENT.get(media.strip().rpartition(b".")[2].partition(b"-")[0], "workbook")
    for part, reader in _PARTS.items():
        if any(name.lower().startswith(part.lower()) for name in names):
            return reader
    if kind == "zip" and named in ("word.docx", "slides.pptx", "workbook"):
        return named  # its parts may stand anywhere
    raise limits.damaged()


def _exported(start: bytes, named: str) -> str:
    wide = start[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = start.decode("utf-16" if wide else "latin-1", "ignore")
    for reader, pattern in _EXPORTS.items():
        if re.search(pattern, text) and (reader == "pdf" or "\0" not in text):
            return reader
    is_text = text and not re.search("[\0-\x08]", text)
    if is_text and named in ("workbook", "word.doc", "word.rtf"):
        return "delimited" if named == "workbook" else "text"
    return named


def blocks_of(reader: str, path: Path, options: Options) -> Iterator[Block]:
    found: Iterator[Block] = import_module(f"knowledge.readers.{reader}").read(path, options)
    return found


def embedded(data: bytes, name: str, options: Options) -> Iterator[Block]:
    """A document that stands inside another."""
    from tempfile import TemporaryDirectory

    suffix = Path(name).suffix.lower()
    known = any(suffix in suffixes for suffixes in FORMATS.values())
    with TemporaryDirectory() as folder:
        path = Path(folder, f"part{suffix}" if known else "part.doc")  # which may hold anything
        path.write_bytes(data)
        yield from blocks_of(reader_of(path), path, options._replace(ocr_cache=None))
