"""Run recorded questions again, read-only, and show what changed."""

import difflib
import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from agent.records.recordings import COMPARED, CUT, Recording, recorded, request_in, summary
from agent.request import PROFILES, Request
from tools.tool import Data, Rejected
from youju import arguments
from youju.app import App
from youju.question_files.json_objects import read_objects
from youju.result_text import REFUSED
from youju.terminal import BOLD, indented, print_json, styled, warn

EMPTY = "The input is empty, so there is nothing to ask."
TRUNCATED = "The question was truncated when it was recorded, so it cannot be asked again."
NOT_REPEATED = "A write is never repeated in a replay."


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=arguments.path, help='stored calls, each {"input": "<text>"}')
    add("--profile", choices=PROFILES, default="default", help="the job, for stored calls")
    add("--json", action="store_true", help="print one JSON object for each run")
    arguments.add_user(parser, as_of=False)
    arguments.add_places(parser)
    arguments.add_model(parser)


def run(options: Namespace) -> int:
    try:
        stored = _stored_calls(options.file, options) if options.file else None
    except Rejected as refusal:
        if options.json:
            error = {"code": refusal.code, "message": str(refusal)}
            print_json({"status": "REJECTED", "error": error})
        else:
            warn(str(refusal))
        return REFUSED
    model = {name: getattr(options, name) for name in ("model", "base_url", "model_name")}
    changed = []
    with App.from_options(options) as app:
        app.sync()
        for request, before in _recorded(app, options.user) if stored is None else stored:
            row = _replay(app, replace(request, read_only=True, **model), before)
            (print_json if options.json else _draw)(row)
            changed.append(row["changed"])
    if not options.json:
        hint = "" if changed else " Ask with --record first."
        print(f"{len(changed)} replayed, {sum(changed)} changed.{hint}")
    return 0


def _recorded(app: App, user: str) -> list[tuple[Request, Recording]]:
    return [(request_in(each, user), each) for each in recorded(app.store, user)]


def _stored_calls(path: Path, options: Namespace) -> list[tuple[Request, Recording]]:
    """The inputs that another system stored. One wrong call refuses the file, before any runs."""
    runs = []
    for number, call in enumerate(read_objects(path), 1):
        match call.fields:
            case {"input": str(question), **others} if not others:
                runs.append((arguments.request_from(options, question), {"id": number}))
            case _:
                form = '{"input": "<text>"}'
                raise Rejected(
                    "INVALID_REQUEST",
                    f"{path}, call {number}: it must be exactly {form}. {call.error}".strip(),
                    f"{path} 的第 {number} 条：格式必须是 {form}。{call.error}",
                )
    return runs


def _replay(app: App, request: Request, before: Recording) -> Data:
    row = {"id": before["id"], "question": request.question, "changed": False, "changes": {}}
    if not request.question.strip() or request.question.endswith(CUT):
        return row | {"note": TRUNCATED if request.question.strip() else EMPTY}
    result = app.wait(app.runner.ask(request))
    now = summary(result)
    changes = {
        name: {"before": before[name], "after": now[name]}
        for name in COMPARED
        if name in before and before[name] != now[name]
    }
    wrote = any(step["outcome"] == "READ_ONLY" for step in result["trace"])
    row |= {"changed": bool(changes), "changes": changes}
    return row | now | {"note": NOT_REPEATED if wrote else None}


def _draw(row: Data) -> None:
    from_file = isinstance(row["id"], int)
    verdict = row.get("status", "") if from_file else "changed" if row["changed"] else "same"
    print(
        styled(f"{row['id']}  {verdict if 'status' in row else 'skipped'}  {row['question']}", BOLD)
    )
    lines = [row["answer"]] if from_file and "answer" in row else []
    for name, change in row["changes"].items():
        difference = difflib.ndiff(_lines(change["before"]), _lines(change["after"]))
        lines += [f"{name}:", *(f"  {line}" for line in difference if line[0] in "+-")]
    for line in filter(None, [*lines, row["note"]]):
        print(indented(line))


def _lines(value: object) -> list[str]:
    if isinstance(value, list):
        return value
    return value.splitlines() if isinstance(value, str) else [json.dumps(value, ensure_ascii=False)]
