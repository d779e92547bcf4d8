"""Print the answers that people marked on the page, as JSON lines for `youju eval`."""

from argparse import ArgumentParser, Namespace

from youju import arguments
from youju.app import App
from youju.server.records.marks import cases
from youju.terminal import print_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--user", type=arguments.name, metavar="NAME", help="default: everyone's")
    arguments.add_places(parser, knowledge=False)


def run(options: Namespace) -> int:
    with App.from_options(options) as app:
        for case in cases(app.store, options.user):
            print_json(case)
    return 0
