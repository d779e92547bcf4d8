"""Hold a conversation. Follow-up questions are read with the turns before them. End it with
`exit` or Ctrl-D, and start afresh with `/new`."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from agent.final_result import failure
from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.language import language_of
from youju import arguments
from youju.app import App
from youju.commands.ask import ask_once
from youju.result_text import print_result

TURNS_KEPT = 20
GOODBYES = ("exit", "quit", "/exit", "/quit", "退出")
CALLS_FOR_HELP = ("help", "/help", "?", "/?", "帮助")
HELP = "Ask in Chinese or English. /new starts afresh; exit or Ctrl-D ends."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print each result as one JSON line")
    arguments.add_user(parser)
    arguments.add_places(parser)
    arguments.add_limits(parser)
    arguments.add_agent(parser)


def run(options: Namespace) -> int:
    history: deque[Turn] = deque(maxlen=TURNS_KEPT)
    with App.from_options(options) as app:
        app.warn_of_samples()
        for question in _questions():
            if question == "/new":
                history.clear()
                continue
            request = replace(arguments.request_from(options, question), history=tuple(history))
            try:
                app.reload_settings()
                result = ask_once(app, request)
            except YoujuError as error:
                result = failure(request, error)
            if result["error"] is None:
                history += [Turn("user", question), Turn("assistant", result["answer"])]
            print_result(result, language_of(question), options.json)
            if not options.json:
                print()
    return 0


def _questions() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):  # a line in another encoding is then refused alone
        sys.stdin.reconfigure(errors="surrogateescape")
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):  # absent on Windows, whose console edits lines itself
            import readline  # noqa: F401
        print(HELP, end="\n\n")
    with suppress(EOFError):
        while (line := input("> " if interactive else "").strip()).lower() not in GOODBYES:
            if line.lower() in CALLS_FOR_HELP:
                print(HELP, file=sys.stderr)
            elif line:
                yield line
