"""The manual's examples run as shown, and its links lead somewhere.

A page's `console` blocks run in order, in one empty folder:

- What stands under a command is all that it prints, spacing aside, and … stands for any text.
  With nothing under it, only its exit status is checked.
- It must exit with 0, unless `$ echo $?` follows and shows another status.
- A block marked `file=PATH` is saved there first, as its reader is told to do.
- The model at MODEL is the stand-in, and the server at SERVER is the page's own `youju serve`.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pyromark
import pytest
from selectolax.lexbor import LexborHTMLParser

from stand_ins.model import verdicts
from tests.harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
MODEL, SERVER = "http://localhost:11434", "http://127.0.0.1:8000"

# The tutorials' model gets one claim right and one wrong. Each key finds the passage to cite.
REPLIES = {
    "annual leave": "If you work full-time, you get 15 days of annual leave. [{0}] "
    "You can carry over up to 10 unused days. [{0}]",
    "年假": "你每年可以休15天年假。[{0}]没休完的年假最多能结转10天。[{0}]",
}


@dataclass
class File:
    path: str
    text: str


@dataclass
class Command:
    line: str
    shown: str
    status: int = 0


def steps_in(markdown):
    steps = []
    for label, text in re.findall(r"(?ms)^```([^\n]*)\n(.*?)^```$", markdown):
        if saved := re.search(r" file=(\S+)", label):
            steps.append(File(saved[1], text))
        elif label == "console":
            assert text.startswith("$ "), f"a console block starts with a command:\n{text}"
            for line, shown in re.findall(r"(?ms)^\$ (.*?(?<!\\))\n(.*?)(?=^\$ |\Z)", text):
                if line == "echo $?":
                    steps[-1].status = int(shown)
                else:
                    steps.append(Command(line, shown))
    return steps


def is_shown(printed, shown):
    parts = ("".join(part.split()) for part in shown.split("…"))
    return re.fullmatch(".*".join(map(re.escape, parts)), "".join(printed.split())) is not None


class Terminal(ExitStack):
    """Follows a page as its reader would."""

    def __init__(self, model_url):
        super().__init__()
        self.addresses = {MODEL: model_url}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.options = {
            "env": os.environ | {"PATH": path, "COLUMNS": "100", "no_proxy": "127.0.0.1"},
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "encoding": "utf-8",
        }

    def follow(self, markdown):
        for step in steps_in(markdown):
            if isinstance(step, File):
                Path(step.path).parent.mkdir(parents=True, exist_ok=True)
                Path(step.path).write_text(self.local(step.text), encoding="utf-8")
                continue
            start = self.serve if step.line.startswith("youju serve") else self.run
            status, printed = start(self.local(step.line))
            report = f"$ {step.line}\n{printed}"
            assert status == step.status, f"exit status {status}:\n{report}"
            assert is_shown(printed, self.local(step.shown) or "…"), f"other output:\n{report}"

    def local(self, text):
        for address, ours in self.addresses.items():
            text = text.replace(address, ours)
        assert SERVER not in text, "the page has not started its server"
        return text

    def run(self, line):
        ran = subprocess.run(
            line, shell=True, stderr=subprocess.STDOUT, timeout=300, **self.options
        )
        return ran.returncode, ran.stdout

    def serve(self, line):
        """Leaves it running. It has printed its address and a way in once it is listening."""
        command = [*shlex.split(line), "--port", "0", "--workers", "1"]
        server = self.enter_context(subprocess.Popen(command, **self.options))
        self.callback(server.terminate)
        printed = ""
        for each in server.stdout:
            printed += each
            if "token" in each:
                self.addresses[SERVER] = printed.split()[3]
                return 0, printed
        return server.wait(), printed


def model_reply(seen):
    if not seen.results:
        return [("search_docs", {"query": seen.last})]
    for words, reply in REPLIES.items():
        if words in json.dumps(seen.passages, ensure_ascii=False):
            return reply.format(seen.id_of(words))
    return "NO_EVIDENCE"


@pytest.fixture
def terminal(script, stand_in, monkeypatch):
    for name in stand_in.environment:  # a page must set up its model itself
        monkeypatch.delenv(name)
    script.play(model_reply)
    script.second_opinion = verdicts(lambda claim: True)
    with Terminal(stand_in.url) as terminal:
        yield terminal


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in text_of(page)], ids=lambda page: page.name
)
def test_examples_print_and_exit_as_shown(page, terminal):
    terminal.follow(text_of(page))


@pytest.mark.parametrize(
    "example",
    [
        "$ exit 3",
        "$ true\n$ echo $?\n3",
        "$ echo one\ntwo",
        "$ echo one two\none",
        "$ echo one two\n…two…one…",
        "$ echo one; echo warning >&2\none",
        f"$ echo {SERVER}",
    ],
)
def test_a_false_example_fails(example, terminal):
    with pytest.raises(AssertionError):
        terminal.follow(f"```console\n{example}\n```\n")


def rendered(page):
    return LexborHTMLParser(pyromark.html(text_of(page), options=pyromark.Options.ENABLE_TABLES))


def anchors_in(page):
    """As GitHub makes them from the headings."""
    headings = rendered(page).css("h1, h2, h3, h4, h5, h6")
    return {re.sub(r"[^\w -]", "", each.text()).lower().replace(" ", "-") for each in headings}


def broken_links(page):
    for element in rendered(page).css("a, img"):
        link = unquote(element.attributes.get("href") or element.attributes["src"])
        if not link.startswith(("http://", "https://")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_its_heading(page):
    assert list(broken_links(page)) == []


def test_a_false_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    links = "[a](#use-x-now) [b](a.md#二-你的文档) [c](#gone) [d](a.md#gone) ![e](b.png)"
    page.write_text(f"# Use `x`, now\n## 二. 你的文档\n{links}", encoding="utf-8")
    assert list(broken_links(page)) == ["#gone", "a.md#gone", "b.png"]


def test_the_readme_lists_every_page():
    pages = [f"docs/{page.name}" for page in ROOT.glob("docs/*.md")]
    assert [page for page in pages if f"]({page})" not in text_of(ROOT / "README.md")] == []
