"""Check an answer that any system wrote against its sources, claim by claim."""

import asyncio
import time
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from agent.check import Ask
from agent.check.sources import Source
from agent.request import DEFAULT_SECONDS
from agent.result import Notice
from agent.run import Meter
from knowledge.errors import YoujuError
from knowledge.language import Language, Message, language_of
from knowledge.readers import read_document
from knowledge.validation import explain
from youju import options as shared
from youju.batch import id_in, read_lines, read_text
from youju.checking import Report, Submission, report_on
from youju.terminal import BOLD, DIM, RED, plain, print_json, styled, warn

UNSUPPORTED = 3

MARKS = {True: Message("supported", "有依据"), False: Message("NOT SUPPORTED", "无依据")}
SUMMARY = Message(
    "{passed} of {count} claims are supported.", "{count} 处说法中，{passed} 处有依据。"
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("answer", nargs="?", help="the answer's text, or - for standard input")
    add(
        "sources",
        nargs="*",
        type=shared.path,
        metavar="FILE",
        help="its sources: [2] is the second",
    )
    add("--question", default="", help="what was asked")
    add("--json", action="store_true", help="print one JSON object")
    add("--batch", type=shared.path, metavar="FILE", help="JSON lines of id, answer and sources")
    add(
        "--timeout",
        type=shared.seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="for each second opinion, which --model asks for (default: %(default)g)",
    )
    shared.add_model(parser)
    shared.add_places(parser, knowledge=False)


def run(options: Namespace) -> int:
    if bool(options.batch) == bool(options.answer) or not (options.batch or options.sources):
        raise ArgumentError(None, "give an answer and its source files, or --batch FILE")
    return asyncio.run(_batch(options) if options.batch else _one(options))


async def _one(options: Namespace) -> int:
    answer = read_text(Path("-")) if options.answer == "-" else options.answer
    sources = {str(n): _read(str(n), path) for n, path in enumerate(options.sources, 1)}
    given = Submission(answer=answer, sources=[], question=options.question)
    async with _second_opinion(options) as ask:
        report = await report_on(given, ask, sources)
    if options.json:
        print_json(report)
    else:
        _draw(report, options.sources, language_of(options.question or answer))
    return 0 if report["supported"] else UNSUPPORTED


async def _batch(options: Namespace) -> int:
    async with _second_opinion(options) as ask:
        for number, line in read_lines(options.batch):
            try:
                print_json(await report_on(Submission.model_validate_json(line), ask))
            except ValidationError as error:
                print_json(_refusal(line, "INVALID_REQUEST", f"Line {number}: {explain(error)}"))
            except YoujuError as fault:
                if fault.code not in ("INVALID_REQUEST", "TOO_LARGE"):
                    raise
                print_json(_refusal(line, fault.code, f"Line {number}: {fault}"))
    return 0


def _refusal(line: str, code: str, message: str) -> Report:
    error: Notice = {"code": code, "message": message}
    return {"id": id_in(line), "supported": False, "claims": [], "answer": "", "error": error}


def _read(id: str, path: Path) -> Source:
    try:
        passages = read_document(path, path.name).passages
    except YoujuError as fault:
        raise YoujuError(fault.code, *(f"{path}: {text}" for text in fault.message)) from None
    return Source([replace(passage, id=id) for passage in passages])


@asynccontextmanager
async def _second_opinion(options: Namespace) -> AsyncIterator[Ask | None]:
    """A model is used only where the command line names one."""
    mode = options.model or ("openai" if options.base_url else "simulated")
    if mode == "simulated":
        yield None
        return
    from agent.models.model import Outage
    from youju.app import App

    with App.from_options(options) as app:
        model = app.runner.model(mode, options.base_url, options.model_name)

        async def ask(prompt: str, message: str) -> str:
            try:
                return await model.ask(prompt, message, Meter(time.monotonic() + options.timeout))
            except Outage as outage:
                warn(f"No second opinion, so code decides. {outage}")
                return ""

        try:
            yield ask
        finally:
            await app.runner.aclose()


def _draw(report: Report, paths: Sequence[Path], language: Language) -> None:
    for claim in report["claims"]:
        mark = MARKS[claim["supported"]].say(language)
        print(styled(f"{mark} · {claim['reason']}", BOLD if claim["supported"] else RED))
        print(_indented(claim["text"]))
        for quote, number in zip(claim["quotes"], claim["sources"], strict=True):
            print(styled(_indented(f"{paths[number - 1]}: “{quote}”", "  > "), DIM))
        print()
    passed = sum(claim["supported"] for claim in report["claims"])
    print(SUMMARY.say(language, passed=passed, count=len(report["claims"])))


def _indented(text: str, margin: str = "  ") -> str:
    return plain(margin + text.replace("\n", f"\n{margin}"))
