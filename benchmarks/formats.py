"""Measure the readers on real files: what is found, how fast, and how they scale.

    python -m benchmarks.formats FORMATS [--markitdown PYTHON]

FORMATS holds files/ and expected.json. PYTHON is an interpreter that has markitdown installed.
The race is run without scans, which markitdown does not read.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import docx
import pypdfium2
import xlsxwriter

from benchmarks.speed import YOUJU, Cost, compile_source, in_turns, timed
from fitting.libraries import open_library
from knowledge.evidence.settings import DEFAULT_BUDGET
from knowledge.passage import Passage
from knowledge.readers import read_document
from knowledge.settings import KnowledgeSettings

LONG_TABLE = "layoff-notices-table.pdf"
WHOLE_ROW = re.compile(
    r"Notice Date: [\d/]{10} \| Effective: [\d/]{10} \| Received: [\d/]{10} \| Company: [^|]+"
    r" \| City: [^|\d]+ \| No\. Of: \d+ \| Layoff/Closure: (?:Layoff|Closure) [^|]+"
)
CONVERT = """
import contextlib, pathlib, sys, markitdown
converter = markitdown.MarkItDown()
for path in pathlib.Path(sys.argv[1]).iterdir():
    with contextlib.suppress(Exception):
        converter.convert(path)
"""
# CPU time and peak memory. On Linux, getrusage would count the parent's memory too.
READ = """
import pathlib, sys, time
from knowledge.readers import read_document
read_document(pathlib.Path(sys.argv[1]), "a")
peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(time.process_time(), int(peak) / 1024)
"""
SENTENCE = "第{0}批商品签收后可以退款。Batch {0} may be returned within a week. "


def holds(passage: Passage, source: str, probe: dict[str, Any]) -> bool:
    def plain(text: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", text).split())

    return (
        passage.source == source
        and all(getattr(passage.place, it) == probe[it] for it in ("page", "sheet") if it in probe)
        and plain(probe["expect"]) in plain(passage.text)
        and plain(probe.get("with", "")) in plain(f"{passage.heading} {passage.text}")
    )


def probes(formats: Path, scratch: Path) -> None:
    library = open_library(formats / "files", scratch / "probes", KnowledgeSettings())
    for source, reason in library.sync().skipped:
        print(f"skipped {source}: {reason.en}")
    view = library.view(frozenset(), date.today())
    found = []
    for file in json.loads((formats / "expected.json").read_text(encoding="utf-8")):
        for probe in file["probes"]:
            hits = view.search(probe["question"], budget=DEFAULT_BUDGET, top_k=5).candidates[:5]
            found.append(any(holds(hit.passage, file["file"], probe) for hit in hits))
            if not found[-1]:
                print(f"missed in {file['file']}: {probe['question']}")
    print(f"probes in the top five, at the right place: {sum(found)} of {len(found)}")
    passages = read_document(formats / "files" / LONG_TABLE, LONG_TABLE).passages
    rows = [line for passage in passages for line in passage.text.split("\n")]
    print(f"whole rows of the long table: {sum(bool(WHOLE_ROW.fullmatch(it)) for it in rows)}")


def race(files: Path, scratch: Path, markitdown: Path) -> None:
    files = shutil.copytree(files, scratch / "typed", ignore=shutil.ignore_patterns("scan.*"))
    ours, theirs = in_turns(
        lambda turn: timed(
            [YOUJU, "index", "--knowledge", files, "--data-dir", scratch / f"{turn}"]
        ),
        lambda _: timed([markitdown, "-W", "ignore", "-c", CONVERT, files]),
        rounds=5,
    )
    print(
        f"youju index {ours.seconds:.2f} s; markitdown {theirs.seconds:.2f} s; "
        f"{theirs.seconds / ours.seconds:.1f} times as fast"
    )


def repeated(pattern: str, times: int, start: str = "") -> Callable[[Path, int], object]:
    def write(path: Path, scale: int) -> object:
        text = "".join(pattern.format(number) for number in range(times * scale))
        return path.write_text(start + text, encoding="utf-8")

    return write


def sheet(path: Path, scale: int) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        cells, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        cells.write_row(0, 0, ["Code", "名称", "Stock", "Price", "Tax"])
        for row in range(1, 10_000 * scale + 1):
            cells.write_row(row, 0, [f"SKU-{row}", f"商品{row}", row, row / 8])
            cells.write(row, 4, 0.13, percent)


def word(path: Path, scale: int) -> None:
    document = docx.Document()
    last = document.add_paragraph()
    for number in range(2000 * scale):
        last.insert_paragraph_before(SENTENCE.format(number) * 3)
    document.save(str(path))


def scaling(files: Path, scratch: Path) -> None:
    def pdf(path: Path, scale: int) -> None:
        with pypdfium2.PdfDocument.new() as copies:
            for _ in range(2 * scale):
                copies.import_pages(pypdfium2.PdfDocument(files / LONG_TABLE))
            copies.save(path)

    writers: dict[str, Callable[[Path, int], object]] = {
        "50-MB.md": repeated("## Part {0}\n\n" + SENTENCE * 6 + "\n\n", 10_000),
        "50-MB-line.txt": repeated(SENTENCE, 60_000),
        "100000-rows.xlsx": sheet,
        "100000-rows.csv": repeated("SKU-{0},商品{0},{0}\n", 10_000, "Code,名称,Stock\n"),
        "100000-records.jsonl": repeated('{{"code": "SKU-{0}", "stock": {0}}}\n', 10_000),
        "50000-paragraphs.html": repeated(f"<p>{SENTENCE}</p>\n", 5000),
        "50000-unclosed-tags.html": repeated(f"<div>{SENTENCE}\n", 5000),
        "20000-paragraphs.docx": word,
        "320-pages.pdf": pdf,
    }
    for name, write in writers.items():
        costs = []
        for scale in (1, 10):
            write(scratch / name, scale)
            output = subprocess.check_output([sys.executable, "-c", READ, scratch / name])
            costs.append(Cost(*map(float, output.split())))
        tenth, whole = costs
        print(
            f"{name:22} {whole.seconds:5.1f} s {whole.megabytes:4.0f} MB; over a tenth of it: "
            f"time x{whole.seconds / tenth.seconds:.1f}, "
            f"memory x{whole.megabytes / tenth.megabytes:.1f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", type=Path)
    parser.add_argument("--markitdown", type=Path)
    options = parser.parse_args()
    compile_source()
    with tempfile.TemporaryDirectory() as scratch:
        probes(options.formats, Path(scratch))
        if options.markitdown:
            race(options.formats / "files", Path(scratch), options.markitdown)
        scaling(options.formats / "files", Path(scratch))


if __name__ == "__main__":
    main()
