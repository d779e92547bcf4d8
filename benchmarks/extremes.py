"""Time each way in on tiny and very large inputs: python -m benchmarks.extremes CORPUS

CORPUS is a folder from benchmarks.corpus, whose text fills the inputs. It needs the `server` extra.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import httpx
import xlsxwriter
from mcp import Client, StdioServerParameters

from benchmarks.speed import YOUJU, sampled, timed
from tools.store import Store, StoreSettings, digest

Question = dict[str, Any]
SHORT: Question = {"question": "What is the stock of part P-77777?"}


def inputs(corpus: Path, work: Path) -> dict[str, tuple[Path, Question]]:
    files = sorted((corpus / "docs").iterdir())
    texts = [file.read_text(encoding="utf-8") for file in files]
    paragraphs = [part for text in texts for part in text.split("\n\n") if len(part) > 100]
    tiny, large, sheet, many, tasks = (
        work / name for name in ["tiny", "large", "sheet", "many", "tasks"]
    )
    for folder in (tiny, large, sheet, many, tasks):
        (folder / "docs").mkdir(parents=True)
    for folder in (tiny, tasks):
        (folder / "docs/a.md").write_text(texts[0], encoding="utf-8")
    whole = b"".join(text.encode() for text in islice(cycle(texts), 10_000))[:50_000_000]
    (large / "docs/all.md").write_text(whole.decode(errors="ignore"), encoding="utf-8")
    with xlsxwriter.Workbook(sheet / "docs/parts.xlsx", {"constant_memory": True}) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["Part", "Name", "Stock", "Price"])
        for row, name in zip(range(1, 100_001), cycle(paragraphs)):
            page.write_row(row, 0, [f"P-{row}", name[:20], row % 977, row / 8])
    for number, text in zip(range(50_000), cycle(paragraphs)):
        (many / f"docs/{number}.txt").write_text(text, encoding="utf-8")
    with (
        closing(Store(tasks / "data", StoreSettings(url=None))) as store,
        store.transaction() as db,
    ):
        for number in range(1, 100_001):
            db.execute(
                "INSERT INTO tasks (user_name, number, request_key, title, done, created) "
                "VALUES ('local', ?, ?, 'A task', 0, 0)",
                (number, digest(number)),
            )
    turns = zip(cycle(["user", "assistant"]), paragraphs[:200])
    history = [{"role": role, "content": text} for role, text in turns]
    return {
        "one small file": (tiny, SHORT),
        "one 50 MB file": (large, SHORT),
        "a 100,000-row sheet": (sheet, SHORT),
        "50,000 small files": (many, SHORT),
        "a 10,000-character question, on those": (
            many,
            {"question": " ".join(paragraphs[:99])[:10_000]},
        ),
        "a 200-turn history, on those": (many, {**SHORT, "history": history}),
        "counting 100,000 tasks": (tasks, {"question": "How many tasks do I have?"}),
    }


async def warm(ask: Callable[[], Awaitable[object]]) -> str:
    seconds = []
    for _ in range(7):
        started = time.perf_counter()
        await ask()
        seconds.append(time.perf_counter() - started)
    return f"{sorted(seconds)[3] * 1000:.0f} ms"


async def over_http(places: list[str], question: Question) -> str:
    token = subprocess.check_output([YOUJU, "token", "local", *places[2:]], text=True).strip()
    command = [str(YOUJU), "serve", "--port=0", "--workers=1", *places]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        url, headers = server.stdout.readline().split()[-1], {"Authorization": f"Bearer {token}"}
        try:
            async with httpx.AsyncClient(base_url=url, headers=headers, timeout=60) as client:
                while (await client.get("/healthz")).status_code != 200:
                    await asyncio.sleep(0.1)

                async def ask() -> None:
                    (await client.post("/v1/ask", json=question)).raise_for_status()

                return await warm(ask)
        finally:
            server.terminate()


async def over_mcp(places: list[str], question: Question) -> str:
    async with Client(StdioServerParameters(command=str(YOUJU), args=["mcp", *places])) as client:

        async def ask() -> None:
            assert not (await client.call_tool("ask", question)).is_error

        return await warm(ask)


def main(corpus: Path, work: Path) -> None:
    print("| input | first index | CLI, cold | HTTP | MCP |\n| --- | --- | --- | --- | --- |")
    indexed = set()
    for name, (folder, question) in inputs(corpus, work).items():
        places = ["--knowledge", str(folder / "docs"), "--data-dir", str(folder / "data")]
        first = ""
        if folder not in indexed:
            first = "{:.1f} s, {:.0f} MB".format(*sampled([YOUJU, "index", *places]))
            indexed.add(folder)
        (work / "batch").write_text(json.dumps(question))
        command = [YOUJU, "ask", "--batch", work / "batch", *places]
        cold = min(timed(command, b'"error": null').seconds for _ in range(3))
        http = asyncio.run(over_http(places, question))
        mcp = "" if "tasks" in name else asyncio.run(over_mcp(places, question))  # not offered
        print(f"| {name} | {first} | {cold:.2f} s | {http} | {mcp} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
