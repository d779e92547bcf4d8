"""Draws results and progress in a terminal. Text from outside never acts as a control sequence."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from textwrap import indent
from typing import TYPE_CHECKING

from knowledge.language import Language, Message

if TYPE_CHECKING:
    from agent.result import Citation, Located, Result

QUIET_SECONDS = 0.5
OPENING = 300  # bytes of a section that is no answer

BOLD, DIM, YELLOW, RED = 1, 2, 33, 31
CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"

SOURCES = Message("Sources", "来源")
SIMULATED = Message("simulated (offline, no model)", "simulated（离线模拟，未使用模型）")
CALLS = Message("tool calls: {count}", "工具调用 {count} 次")
CLOSEST = Message("Closest sections (not an answer)", "最接近的内容（不是答案）")
CHECKED = Message("Claims checked: {ways}", "已核对的说法：{ways}")
WAYS = {
    "exact_quote": Message("{count} as exact quotes", "{count} 处为原文"),
    "second_opinion": Message("{count} by code and a second opinion", "{count} 处经代码和模型复核"),
    "code": Message("{count} by code alone", "{count} 处仅由代码核对"),
    "replaced": Message("{count} replaced by the source's words", "{count} 处已换成原文"),
}
DETAILS = {
    "page": Message("page {value}", "第 {value} 页"),
    "sheet": Message("sheet {value}", "工作表 {value}"),
    "row": Message("row {value}", "第 {value} 行"),
    "version": Message("version {value}", "版本 {value}"),
    "effective": Message("from {value}", "{value} 起生效"),
    "expires": Message("until {value}", "有效期至 {value}"),
    "recognised": Message("read by OCR, so a figure may be misread", "OCR 识别，数字可能有误"),
}


def plain(text: str) -> str:
    return re.sub(CONTROLS, "\ufffd", text.replace("\r\n", "\n"))


def styled(text: str, style: int) -> str:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    old_console = os.name == "nt" and "WT_SESSION" not in os.environ
    return f"\x1b[{style}m{plain(text)}\x1b[0m" if colour and not old_console else plain(text)


def warn(text: str) -> None:
    print(plain(f"youju: {text}"), file=sys.stderr)


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    # JSON leaves these unescaped, but they end a line for some readers, or steer a terminal.
    print(re.sub("[\x7f-\x9f\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", text), flush=True)


def where(located: "Located", language: Language) -> str:
    file = located["source"] + (f":{located['line']}" if located["line"] else "")
    values = dict(located)
    details = [text.say(language, value=values[k]) for k, text in DETAILS.items() if values[k]]
    return " · ".join(filter(None, [file, located["heading"], *details])).replace("\n", " ")


def verdict(result: "Result", language: Language) -> str:
    mode = SIMULATED.say(language) if result["mode"] == "simulated" else result["mode"]
    return f"{result['status']} · {mode}"


def checks(result: "Result", language: Language) -> str:
    """What was checked, and by what."""
    counts = result["checked"] or {}
    ways = [text.say(language, count=counts[way]) for way, text in WAYS.items() if counts.get(way)]
    return CHECKED.say(language, ways=" · ".join(ways)) if ways else ""


def draw(result: "Result", language: Language) -> None:
    failed = result["status"] == "FAILED"
    lines = [styled(result["answer"], RED) if failed else plain(result["answer"]), ""]
    counts = result["checked"] or {}
    is_reworded = counts.get("code") or counts.get("second_opinion")
    if result["citations"]:
        sources = _sources(result["citations"], language, with_quotes=bool(is_reworded))
        lines += [styled(SOURCES.say(language), BOLD), *sources, ""]
    if result["closest"]:
        lines.append(styled(CLOSEST.say(language), BOLD))
        for section in result["closest"]:
            lines.append(plain(f"  {where(section, language)}"))
            lines.append(styled(indent(opening(section["text"]), "      "), DIM))
        lines.append("")
    lines += [styled(f"! {notice['message']}", YELLOW) for notice in result["notices"]]
    if is_reworded or counts.get("replaced"):
        lines.append(styled(checks(result, language), DIM))
    calls = CALLS.say(language, count=result["tool_calls"])
    lines.append(styled(f"{verdict(result, language)} · {calls}", DIM))
    print("\n".join(lines), flush=True)


def _sources(citations: list["Citation"], language: Language, with_quotes: bool) -> Iterator[str]:
    """The quotes are there so that a model's words can be held against the document's."""
    places: dict[str, dict[int, str]] = {}
    for number, citation in enumerate(citations, 1):
        places.setdefault(where(citation, language), {})[number] = citation["quote"]
    for place, quotes in places.items():
        yield plain("  " + "".join(f"[{number}]" for number in quotes) + f" {place}")
        if with_quotes:
            yield from (styled(indent(quote, "      "), DIM) for quote in quotes.values())


def opening(text: str) -> str:
    words = " ".join(text.split())
    cut = words.encode()[:OPENING].decode(errors="ignore")
    return words if cut == words else f"{cut}…"


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `advance(done, total)`. A bar appears on stderr only once the work proves long."""
    started = time.monotonic()
    with ExitStack() as stack:
        bar: list[Callable[[int, int], None]] = []

        def advance(done: int, total: int) -> None:
            if not bar and time.monotonic() - started > QUIET_SECONDS and sys.stderr.isatty():
                bar.append(_start_bar(label, stack))
            if bar:
                bar[0](done, total)

        yield advance


def _start_bar(label: str, stack: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = stack.enter_context(bar).add_task(label)
    return lambda done, total: bar.update(task, completed=done, total=total)
