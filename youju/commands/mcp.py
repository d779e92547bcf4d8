"""Offer `ask`, `search_docs` and `check_answer` over MCP, read-only, as one user."""

import asyncio
import signal
from argparse import ArgumentParser, Namespace

from knowledge.errors import needs_extra
from youju import arguments
from youju.app import App
from youju.process import quick_imports


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_model(parser)
    arguments.add_user(parser)
    arguments.add_places(parser)
    arguments.add_limits(parser)


def run(options: Namespace) -> int:
    with needs_extra("server"), quick_imports():
        from youju.mcp import McpServer

    # A thread waits for the next line and cannot be cancelled, so Ctrl-C must end the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with App.from_options(options) as app:
        asyncio.run(McpServer(app, arguments.request_from(options, "")).serve())
    return 0
