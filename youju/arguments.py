"""Command-line options that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from datetime import date
from pathlib import Path

from agent.request import DEFAULT_CALLS, DEFAULT_SECONDS, LAST_STAGE, MODES, PROFILES, Request
from knowledge.dates import parse_date
from knowledge.errors import YoujuError

MAX_NAME = 200


def add_places(parser: ArgumentParser, knowledge: bool = True) -> None:
    add = parser.add_argument_group("places").add_argument
    if knowledge:
        add("--knowledge", type=path, metavar="DIR", help="the documents (default: the samples)")
    add(
        "--data-dir",
        type=path,
        default=Path(".youju"),
        metavar="DIR",
        help="where index, store and logs live (default: .youju)",
    )
    add("--config", type=path, metavar="FILE", help="the settings (default: youju.toml here)")


def add_user(parser: ArgumentParser, as_of: bool = True) -> None:
    add = parser.add_argument
    add("--user", type=name, default="local", metavar="NAME", help="a local label, not a login")
    if as_of:
        add("--as-of", type=day, metavar="DATE", help="the day whose policies apply")


def add_limits(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("limits").add_argument
    add("--budget", type=count, metavar="N", help="characters of context, in whole passages")
    add(
        "--max-calls",
        type=count,
        metavar="N",
        help=f"tool calls (default: {DEFAULT_CALLS}, or more where a profile needs it)",
    )
    add(
        "--timeout",
        type=seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="the deadline, sign-in and retries included (default: %(default)g)",
    )
    add(
        "--no-fallback",
        dest="fallback",
        action="store_false",
        help="fail where an outage would give an offline answer",
    )


def add_model(parser: ArgumentParser, default: str = "simulated") -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", choices=MODES, help=f"what answers (default: the settings', else {default})")
    add("--base-url", metavar="URL", help="for --model openai, such as http://localhost:11434/v1")
    add("--model-name", metavar="NAME", help="for --model openai, such as qwen3:8b")


def add_agent(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument_group("agent").add_argument
    add(
        "--stage",
        type=int,
        choices=range(1, LAST_STAGE + 1),
        default=LAST_STAGE,
        help="1 no tools; 2 adds tasks; 3 adds documents; 4 adds memory; 5 all (default)",
    )
    add("--profile", choices=PROFILES, default="default", help="the job, with its own tools")
    add(
        "--output-dir",
        type=path,
        metavar="DIR",
        help="where write_file may write (default: output/ in the data folder)",
    )
    add("--overwrite", action="store_true", help="let an approved write replace a file")
    add("--record", action="store_true", help="also keep this run's text, for youju replay")


def request_from(options: Namespace, question: str) -> Request:
    """Options are named after the request's fields."""
    given = {field.name: getattr(options, field.name, None) for field in fields(Request)}
    given["question"] = question
    return Request(**{name: value for name, value in given.items() if value is not None})


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError("must be more than 0")
    return float(text)


def name(text: str) -> str:
    if not text.strip() or len(text) > MAX_NAME or not text.isprintable():
        raise ArgumentTypeError(f"must be 1 to {MAX_NAME} printable characters")
    return text


def path(text: str) -> Path:
    if not text:  # an unset shell variable, which would otherwise mean this folder
        raise ArgumentTypeError("must not be empty")
    return Path(text).expanduser()


def day(text: str) -> date:
    try:
        return parse_date(text)
    except YoujuError as error:
        raise ArgumentTypeError(str(error)) from None
