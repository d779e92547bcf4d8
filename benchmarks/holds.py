"""Measure the record of closed files: which new files it holds, and what it costs.

    python -m benchmarks.holds known DOCS [DOCS ...]
    python -m benchmarks.holds cost DOCS

Each DOCS is a folder of Markdown or text files. It is copied, never changed.
"""

import argparse
import os
import random
import re
import shutil
import tempfile
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from youju.app import App

RULE = '[[documents]]\nmatch = "closed/**"\nreaders = ["hr"]\n'
RANDOM = random.Random(0)


def reworded(share: float) -> Callable[[str], str]:
    word = "[A-Za-z0-9]+|[\u4e00-\u9fff]{1,2}"
    return lambda text: re.sub(word, lambda w: "xq" if RANDOM.random() < share else w[0], text)


def rewrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, 72) for line in text.splitlines())


COPIES: dict[str, Callable[[str], str]] = {
    "a line added": lambda text: f"Draft, for comment.\n\n{text}",
    "every figure changed": lambda text: re.sub(r"\d", lambda d: str(9 - int(d[0])), text),
    "1 word in 20 changed": reworded(0.05),
    "1 word in 10 changed": reworded(0.1),
    "1 word in 5 changed": reworded(0.2),
    "lines wrapped at 72": rewrapped,
    "lines sorted": lambda text: "\n".join(sorted(text.splitlines())),
    "its second half alone": lambda text: text[len(text) // 2 :],
}


@contextmanager
def scratch_app(rules: str) -> Iterator[App]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "docs/closed").mkdir(parents=True)
        (root / "youju.toml").write_text(rules)
        with App(root / "data", root / "docs", root / "youju.toml") as app:
            yield app


def known(folders: list[Path]) -> None:
    """A third of each folder is closed and a third open. The last third arrives with the copies."""
    held, total = Counter[str](), Counter[str]()
    for folder in folders:
        paths = sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".txt"))
        texts = [path.read_text("utf-8") for path in paths]
        arriving = {kind: list(map(change, texts[::3])) for kind, change in COPIES.items()}
        arriving["unrelated (should not be held)"] = texts[2::3]
        with scratch_app(RULE) as app:
            for kinds in ({"closed": texts[::3], "open": texts[1::3]}, arriving):
                for kind, files in kinds.items():
                    (app.library.folder / kind).mkdir(exist_ok=True)
                    for number, text in enumerate(files):
                        (app.library.folder / kind / f"{number}.md").write_text(text, "utf-8")
                report = app.library.sync()
        skipped = Counter(source.partition("/")[0] for source, _ in report.skipped)
        held.update(file.source.partition("/")[0] for file in report.held)
        total.update({kind: len(files) - skipped[kind] for kind, files in arriving.items()})
    print("| new file | held | of |\n| --- | --- | --- |")
    for kind, count in total.items():
        print(f"| {kind} | {held[kind]} | {count} |")


def cost(folder: Path) -> None:
    """With a rule, a tenth of the files are closed."""
    for name, rules in (("no rules", ""), ("a rule", RULE)):
        with scratch_app(rules) as app:
            docs = shutil.copytree(folder, app.library.folder / "open")
            for number, path in enumerate(sorted(docs.rglob("*.*"))[::10]):
                path.rename(docs.with_name("closed") / f"{number}{path.suffix}")
            times = {"first sync": _seconds(app.library.sync)}
            app.library.sync()
            times["no change"] = _seconds(app.library.sync)
            shutil.copy(next(docs.with_name("closed").iterdir()), docs / "copy.md")
            times["a new file"] = _seconds(app.library.sync)
            times["before a question"] = _seconds(
                lambda: app.library.view(frozenset(), date.today()), 1000
            )
            size = sum(path.stat().st_size for path in app.data_dir.glob("store.db"))
            figures = ", ".join(
                f"{what} {seconds * 1000:,.2f} ms" for what, seconds in times.items()
            )
            print(f"{name}: {figures}; store {size / 1e6:.1f} MB")


def _seconds(work: Callable[[], object], times: int = 1) -> float:
    """CPU time, with that of the workers."""
    started = _cpu_time()
    for _ in range(times):
        work()
    return (_cpu_time() - started) / times


def _cpu_time() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["known", "cost"])
    parser.add_argument("folders", nargs="+", type=Path, metavar="DOCS")
    options = parser.parse_args()
    if options.measure == "known":
        known(options.folders)
    else:
        cost(options.folders[0])
