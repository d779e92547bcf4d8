"""The `youju` command. Only the chosen command's module is imported, so help comes at once."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

# Each is a module of youju.commands, with `add_arguments(parser)` and `run(options) -> int`.
COMMANDS = {
    "ask": "answer a question, or a batch of them",
    "chat": "hold a conversation",
    "check": "check any system's answer against its sources, claim by claim",
    "search": "show the ranked passages for a query, and why they matched",
    "index": "bring the index up to date, and list the files that were skipped",
    "eval": "compare answers with your own labelled ones",
    "approvals": "list, show, approve or deny writes that wait for a person",
    "replay": "run recorded questions again, and show what changed",
    "demo": "show a briefing on a fictional device guide and a demo API",
    "serve": "serve the web page and the HTTP API",
    "token": "issue, list or revoke bearer tokens for the server",
    "feedback": "print the answers that people marked, as cases for youju eval",
    "mcp": "offer asking, searching and checking over MCP, on standard input and output",
    "backup": "save, restore or move the store",
    "doctor": "check the set-up, step by step",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="youju",
        description="Answers from your team's documents, with citations checked in code.",
        epilog="Try: youju ask 'Can I get a refund on a custom item?'",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    chosen = parser.parse_args(arguments[:1])
    if chosen.version:
        print("youju", import_module("importlib.metadata").version("youju"))
        return 0
    if chosen.command is None:
        parser.print_help()
        return 2
    return run_command(chosen.command, arguments[1:])


def run_command(name: str, arguments: Sequence[str], program: str | None = None) -> int:
    from youju.process import guarded, quick_imports

    def command() -> int:
        with quick_imports():
            module = import_module(f"youju.commands.{name}")
        parser = argparse.ArgumentParser(program or f"youju {name}", description=module.__doc__)
        module.add_arguments(parser)
        options = parser.parse_args(arguments)
        try:
            return int(module.run(options))
        except argparse.ArgumentError as error:
            parser.error(str(error))

    return guarded(command)
