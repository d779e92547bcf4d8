"""Check an answer that any system wrote against its sources, claim by claim."""

import asyncio
import time
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from agent.check import Ask
from agent.result import Notice
from agent.run import Meter
from knowledge.errors import YoujuError
from knowledge.language import Language, Message, language_of
from knowledge.validation import explain
from youju import arguments
from youju.arguments import path
from youju.checking import Report, Submission, report_on
from youju.question_files.cells import identifier
from youju.question_files.json_objects import JsonObject, read_objects, read_text
from youju.terminal import BOLD, DIM, RED, indented, print_json, styled, warn

UNSUPPORTED = 3

MARKS = {True: Message("supported", "有依据"), False: Message("NOT SUPPORTED", "无依据")}
SUMMARY = Message(
    "{passed} of {count} claims are supported.", "{count} 处说法中，{passed} 处有依据。"
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("answer", nargs="?", help="the answer's text, or - for standard input")
    add("sources", nargs="*", type=path, metavar="FILE", help="its sources: [2] is the second")
    add("--question", default="", help="what was asked")
    add("--json", action="store_true", help="print one JSON object")
    add("--batch", type=path, metavar="FILE", help="JSON lines of id, answer and sources")
    arguments.add_timeout(add, "for each second opinion, which --model asks for")
    arguments.add_model(parser)
    arguments.add_places(parser, knowledge=False)


def run(options: Namespace) -> int:
    if bool(options.batch) == bool(options.answer) or not (options.batch or options.sources):
        raise ArgumentError(None, "give an answer and its source files, or --batch FILE")
    mode = options.model or ("openai" if options.base_url else "simulated")
    check = _batch if options.batch else _one
    if mode == "simulated":  # a model is used only where the command line names one
        return asyncio.run(check(options, None))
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

        return app.wait(check(options, ask))


async def _one(options: Namespace, ask: Ask | None) -> int:
    answer = read_text(Path("-")) if options.answer == "-" else options.answer
    given = Submission(answer=answer, sources=[], question=options.question)
    report = await report_on(given, ask, options.sources)
    if options.json:
        print_json(report)
    else:
        _draw(report, options.sources, language_of(options.question or answer))
    return 0 if report["supported"] else UNSUPPORTED


async def _batch(options: Namespace, ask: Ask | None) -> int:
    for line in read_objects(options.batch):
        print_json(await _report_on_line(line, ask))
    return 0


async def _report_on_line(line: JsonObject, ask: Ask | None) -> Report:
    """A bad line gets a report with its error, and the batch goes on."""
    code, why = "INVALID_REQUEST", line.error
    try:
        if not line.error:
            return await report_on(Submission.model_validate(line.fields), ask)
    except ValidationError as error:
        why = f"{line.where}: {explain(error)}"
    except YoujuError as error:
        if error.code not in ("INVALID_REQUEST", "TOO_LARGE"):
            raise
        code, why = error.code, f"{line.where}: {error}"
    notice: Notice = {"code": code, "message": why[0].upper() + why[1:]}
    id = identifier(line.fields.get("id"))
    return {"id": id, "supported": False, "claims": [], "answer": "", "error": notice}


def _draw(report: Report, paths: Sequence[Path], language: Language) -> None:
    for claim in report["claims"]:
        mark = MARKS[claim["supported"]].say(language)
        print(styled(f"{mark} · {claim['reason']}", BOLD if claim["supported"] else RED))
        print(indented(claim["text"]))
        for quote, number in zip(claim["quotes"], claim["sources"], strict=True):
            print(styled(indented(f"{paths[number - 1]}: “{quote}”", "  > "), DIM))
        print()
    passed = sum(claim["supported"] for claim in report["claims"])
    print(SUMMARY.say(language, passed=passed, count=len(report["claims"])))
