"""Show a briefing on a fictional device guide, with a demo API that runs while the command does."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from knowledge.language import language_of
from youju import arguments, demo
from youju.app import App
from youju.commands.ask import ask_once
from youju.demo.api import serving
from youju.result_text import print_result
from youju.terminal import plain

GUIDE = Path(demo.__file__).parent / "guide"
QUESTION = "查询 sensor-a1 的状态"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="?", default=QUESTION, help="default: %(default)s")
    add("--json", action="store_true", help="print the result as one JSON object")
    add("--approve", action="store_true", help="consent to one write, on the simulator only")
    arguments.add_user(parser, as_of=False)
    arguments.add_places(parser, knowledge=False)
    arguments.add_limits(parser)
    arguments.add_agent(parser)
    parser.set_defaults(profile="briefing", knowledge=GUIDE)


def run(options: Namespace) -> int:
    with serving() as operation, App.from_options(options) as app:
        app.runner.settings = app.settings.model_copy(update={"operations": [operation]})
        result = ask_once(app, arguments.request_from(options, options.question))
    if not options.json:
        print(plain(f"> {options.question}\n"))
    status = print_result(result, language_of(options.question), options.json)
    if not options.json:
        for step in result["trace"]:
            print(plain(f"  {step['tool']}: {step['outcome']}"))
    return status
