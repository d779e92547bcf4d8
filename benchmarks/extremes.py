"""Time each way in on tiny and very large inputs: python -m benchmarks.extremes CORPUS [PART ...]

CORPUS is a folder from benchmarks.corpus, whose text fills the inputs. The parts are `asking`,
`checking` and `uploading`. It needs the `server` extra.
"""

import argparse
import asyncio
import json
import time
from contextlib import chdir, closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import xlsxwriter
from mcp import Client, StdioServerParameters

from benchmarks.serving import cpu_seconds, serving
from benchmarks.speed import YOUJU, sampled, timed
from tools.store import Store, StoreSettings, digest

SHORT = {"question": "What is the stock of part P-77777?"}
REQUESTS = 21  # enough for the median to miss the second sync that follows a start


class Inputs:
    """The documents to time on. A folder is written when it is first asked for."""

    def __init__(self, corpus, work):
        self.work = work
        self.texts = [file.read_text("utf-8") for file in sorted((corpus / "docs").iterdir())]
        parts = (part for text in self.texts for part in text.split("\n\n"))
        self.paragraphs = [part for part in parts if len(part) > 100]

    def folder(self, write):
        folder = self.work / write.__name__
        if not folder.exists():
            (folder / "docs").mkdir(parents=True)
            write(folder / "docs")
        return folder

    def markdown(self, size):
        whole = b"".join(text.encode() for text in islice(cycle(self.texts), size // 4_000 + 1))
        return whole[:size].decode(errors="ignore").encode()

    def tiny(self, docs):
        (docs / "a.md").write_text(self.texts[0], "utf-8")

    def large(self, docs):
        (docs / "all.md").write_bytes(self.markdown(50_000_000))

    def sheet(self, docs):
        with xlsxwriter.Workbook(docs / "parts.xlsx", {"constant_memory": True}) as book:
            page = book.add_worksheet()
            page.write_row(0, 0, ["Part", "Name", "Stock", "Price"])
            for row, name in zip(range(1, 100_001), cycle(self.paragraphs)):
                page.write_row(row, 0, [f"P-{row}", name[:20], row % 977, row / 8])

    def many(self, docs):
        for number, text in zip(range(50_000), cycle(self.paragraphs)):
            (docs / f"{number}.txt").write_text(text, "utf-8")

    def tasks(self, docs):
        self.tiny(docs)
        store = Store(docs.parent / ".youju", StoreSettings(url=None))
        with closing(store), store.transaction() as db:
            db.execute_many(
                "INSERT INTO tasks (user_name, number, request_key, title, done, created) "
                "VALUES ('local', ?, ?, 'A task', 0, 0)",
                ((number, digest(number)) for number in range(1, 100_001)),
            )


def seconds_for(send):
    started = time.perf_counter()
    send().raise_for_status()
    return time.perf_counter() - started


def shown(seconds):
    return f"{seconds * 1000:.0f} ms" if seconds < 0.2 else f"{seconds:.2f} s"


def by_command(command, body):
    Path("batch").write_text(json.dumps(body))
    whole = [YOUJU, command, "--batch=batch", *["--knowledge=docs"] * (command == "ask")]
    expected = b'"error": null' if command == "ask" else b'"verdict"'
    return shown(min(timed(whole, expected).seconds for _ in range(3)))


def over_http(path, body):
    with serving(Path(), "--workers=1") as (_, client):
        send = partial(client.post, path, json=body)
        return shown(median(seconds_for(send) for _ in range(REQUESTS)))


async def over_mcp(tool, body):
    seconds = []
    server = StdioServerParameters(command=str(YOUJU), args=["mcp", "--knowledge=docs"])
    async with Client(server) as client:
        for _ in range(REQUESTS):
            started = time.perf_counter()
            assert not (await client.call_tool(tool, body)).is_error
            seconds.append(time.perf_counter() - started)
    return shown(median(seconds))


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def asking(inputs):
    heading("input", "first index", "command line", "HTTP", "MCP")
    turns = zip(cycle(["user", "assistant"]), inputs.paragraphs[:200])
    follow_up = {**SHORT, "history": [{"role": role, "content": text} for role, text in turns]}
    long = {"question": " ".join(inputs.paragraphs[:99])[:10_000]}
    for name, write, body in [
        ("one small file", inputs.tiny, SHORT),
        ("one 50 MB Markdown file", inputs.large, SHORT),
        ("a 100,000-row sheet", inputs.sheet, SHORT),
        ("50,000 small files", inputs.many, SHORT),
        ("a 10,000-character question, on those", inputs.many, long),
        ("a 200-turn history, on those", inputs.many, follow_up),
        ("counting 100,000 tasks", inputs.tasks, {"question": "How many tasks do I have?"}),
    ]:
        with chdir(inputs.folder(write)):
            index = "{:.1f} s, {:.0f} MB".format(*sampled([YOUJU, "index", "--knowledge=docs"]))
            row(
                name,
                index if body is SHORT else "",
                by_command("ask", body),
                over_http("/v1/ask", body),
                "not offered" if write == inputs.tasks else asyncio.run(over_mcp("ask", body)),
            )


def checking(inputs):
    heading("answer, sources (characters)", "command line", "HTTP", "MCP")
    for claims, sources, paragraphs_each in [(1, 1, 1), (10, 10, 5), (100, 100, 20)]:
        paragraphs = cycle(inputs.paragraphs)
        texts = ["\n\n".join(islice(paragraphs, paragraphs_each)) for _ in range(sources)]
        # With its middle left out, a claim is no exact quote, and takes the longest way.
        answer = "\n\n".join(
            f"{text[:50]}{text[60:100]} [{number}]" for number, text in enumerate(texts[:claims], 1)
        )
        body = {"answer": answer, "sources": texts}
        with chdir(inputs.folder(inputs.tiny)):
            row(
                f"{len(answer):,}, {sum(map(len, texts)):,}",
                by_command("check", body),
                over_http("/v1/check", body),
                asyncio.run(over_mcp("check_answer", body)),
            )


def uploading(inputs):
    heading("upload", "beside", "stored", "first answer from it", "the server's CPU")
    for beside, write, sizes in [
        ("one file", inputs.tiny, [5_000, 1_000_000, 50_000_000]),
        ("50,000 files", inputs.many, [5_000]),
    ]:
        with serving(inputs.folder(write), "--timeout=600") as (server, client):
            for size in [100, *sizes]:  # the first one loads the code
                content = f"The stock of part P-77777 is {size} boxes.\n\n".encode()
                content += inputs.markdown(size)
                cpu = cpu_seconds(server)
                stored = seconds_for(partial(client.put, "/v1/documents/new.md", content=content))
                started = time.perf_counter()
                assert f"{size} boxes" in client.post("/v1/ask", json=SHORT).json()["answer"]
                answered, cpu = time.perf_counter() - started, cpu_seconds(server) - cpu
                if size in sizes:
                    row(f"{size // 1000:,} KB", beside, shown(stored), shown(answered), shown(cpu))


def main():
    parts = {part.__name__: part for part in (asking, checking, uploading)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    for name in options.parts:
        with TemporaryDirectory() as work:
            parts[name](Inputs(options.corpus, Path(work)))


if __name__ == "__main__":
    main()
