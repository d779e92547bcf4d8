"""Writes the report's files, and never over anything but an earlier report."""

from pathlib import Path

from knowledge.errors import YoujuError
from youju.app import App
from youju.evaluation.output.marking_sheet import sheet_of
from youju.evaluation.output.page import OPENING, page_of
from youju.evaluation.report import Report


def check(app: App, html: Path | None, sheet: Path | None) -> None:
    """Before the run, which may be long and paid for."""
    if sheet and sheet.exists():
        raise YoujuError(
            "EXISTS", f"{sheet} exists, and may hold someone's marks. Choose a new name."
        )
    if html and html.exists() and not (html.is_file() and _is_report(html)):
        raise YoujuError(
            "EXISTS", f"{html} exists and is not a report of youju's. Choose another name."
        )
    documents, data = app.library.folder.resolve(), app.data_dir.resolve()
    for path in filter(None, (html, sheet)):
        folders = path.resolve().parents
        if documents in folders and not (data in folders and documents in data.parents):
            raise YoujuError(
                "AMONG_DOCUMENTS",
                f"{path} would be indexed as a document, open to every reader. Choose a place "
                "outside the knowledge folder.",
            )


def write(report: Report, html: Path | None, sheet: Path | None) -> None:
    if html:
        _write(html, page_of(report).encode(), "wb")
    if sheet:
        _write(sheet, sheet_of(report), "xb")


def _write(path: Path, data: bytes, mode: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with path.open(mode) as file:
        file.write(data)


def _is_report(path: Path) -> bool:
    """An empty file, such as `mktemp` makes, has nothing to lose."""
    with path.open("rb") as file:
        return file.read(len(OPENING)) in (OPENING.encode(), b"")
