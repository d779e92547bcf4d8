"""Serve the web page and the HTTP API. The options bind every request; no client can widen them."""

import os
from argparse import ArgumentParser, Namespace

from knowledge.errors import needs_extra
from youju import arguments
from youju.arguments import name, path, whole
from youju.process import quick_imports

LAST_PORT = 65535
MAX_WORKERS = 64 if os.name == "posix" else 1  # Windows cannot hand a socket down


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    port = whole(0, LAST_PORT)
    add("--port", type=port, default=8000, metavar="N", help="default: 8000; 0 picks a free one")
    add("--host", type=name, default="127.0.0.1", help="the address (default: %(default)s)")
    add(
        "--workers",
        type=whole(1, MAX_WORKERS),
        metavar="N",
        help="processes (default: 2 for offline answers on Linux and macOS, else 1)",
    )
    add(
        "--output-dir",
        type=path,
        metavar="DIR",
        help="where write_file may write, in a folder for each user",
    )
    arguments.add_model(parser)
    arguments.add_places(parser)
    arguments.add_limits(parser)


def run(options: Namespace) -> int:
    with needs_extra("server"), quick_imports():
        from youju.server.main import serve

    serve(options)
    return 0
