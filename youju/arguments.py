"""Command-line options that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import fields
from datetime import date
from pathlib import Path

from agent.request import DEFAULT_CALLS, DEFAULT_SECONDS, LAST_STAGE, MODES, PROFILES, Request
from knowledge.dates import parse_date
from knowledge.errors import YoujuError

DATA_DIR = Path(".youju")
MAX_NAME = 200

Add = Callable[..., object]  # the `add_argument` of a parser or a group


def add_places(parser: ArgumentParser, knowledge: bool = True) -> None:
    add = parser.add_argument_group("places").add_argument
    if knowledge:
        add("--knowledge", type=path, metavar="DIR", help="the documents (default: the samples)")
    add("--data-dir", type=path, metavar="DIR", help="for index, store and logs (default: .youju)")
    add("--config", type=path, metavar="FILE", help="the settings (default: youju.toml here)")
    parser.set_defaults(data_dir=DATA_DIR, knowledge=None)


def add_user(parser: ArgumentParser, as_of: bool = True) -> None:
    add = parser.add_argument
    add("--user", type=name, default="local", metavar="NAME", help="a local label, not a login")
    if as_of:
        add("--as-of", type=day, metavar="DATE", help="the day whose policies apply")


def add_limits(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("limits").add_argument
    add("--budget", type=whole(0), metavar="N", help="characters of context, in whole passages")
    add(
        "--max-calls",
        type=whole(0),
        metavar="N",
        help=f"tool calls (default: {DEFAULT_CALLS}, or more where a profile needs it)",
    )
    add_timeout(add, "the deadline, sign-in and retries included")
    add(
        "--no-fallback",
        dest="fallback",
        action="store_false",
        help="fail where an outage would give an offline answer",
    )


def add_timeout(add: Add, what: str, default: float = DEFAULT_SECONDS) -> None:
    described = f"{what} (default: {default:g})"
    add("--timeout", type=positive(), default=default, metavar="SECONDS", help=described)


def add_model(parser: ArgumentParser, default: str = "simulated") -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", choices=MODES, help=f"what answers (default: the settings', else {default})")
    add_endpoint(add)


def add_endpoint(add: Add) -> None:
    add("--base-url", metavar="URL", help="for --model openai, such as http://localhost:11434/v1")
    add("--model-name", metavar="NAME", help="for --model openai, such as qwen3:8b")


def add_job(add: Add) -> None:
    add(
        "--stage",
        type=int,
        choices=range(1, LAST_STAGE + 1),
        help="1 no tools; 2 adds tasks; 3 adds documents; 4 adds memory; 5 all (default)",
    )
    add("--profile", choices=PROFILES, default="default", help="the job, with its own tools")


def add_agent(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument_group("agent").add_argument
    add_job(add)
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


def whole(least: int, most: float = math.inf) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            end = "or more" if most == math.inf else f"to {most}"
            raise ArgumentTypeError(f"must be a whole number, {least} {end}")
        return int(text)

    return number


def positive(most: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not (0 < float(text) <= most and math.isfinite(float(text))):
            end = "" if most == math.inf else f" and at most {most}"
            raise ArgumentTypeError(f"must be more than 0{end}")
        return float(text)

    return number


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
