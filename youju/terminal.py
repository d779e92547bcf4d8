"""Printing and progress in a terminal. Text from outside never acts as a control sequence."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 0.5

BOLD, DIM, YELLOW, RED = 1, 2, 33, 31
CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def plain(text: str) -> str:
    return re.sub(CONTROLS, "\ufffd", text.replace("\r\n", "\n"))


def indented(text: str, margin: str = "  ") -> str:
    """Every line of it, so that none can pass for a line of youju's own."""
    return margin + plain(text).replace("\n", f"\n{margin}")


def styled(text: str, style: int) -> str:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    old_console = os.name == "nt" and "WT_SESSION" not in os.environ
    return f"\x1b[{style}m{plain(text)}\x1b[0m" if colour and not old_console else plain(text)


def warn(text: str) -> None:
    print(plain(f"youju: {text}"), file=sys.stderr)


def print_json(value: object) -> None:
    print(json_line(value), flush=True)


def json_line(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    # JSON leaves these unescaped, but they end a line for some readers, or steer a terminal.
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", text)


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
