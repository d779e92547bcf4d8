"""List, show, approve or deny the calls that wait for a person, and list handed-off tickets."""

import json
from argparse import ArgumentError, ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from agent.gate import approvals
from agent.gate.approvals import Approval
from knowledge.errors import YoujuError
from knowledge.language import language_of
from knowledge.view import View
from tools.store.tickets import handed_off
from tools.tool import Data, Rejected
from youju import arguments
from youju.app import App
from youju.result_text import REFUSED, print_result
from youju.terminal import BOLD, plain, print_json, styled

UNCLEAR = (
    "youju cannot tell from this wording whose value it is. Approve only if it is the right one."
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    actions = ["list", "show", "approve", "deny", "tickets"]
    add("action", nargs="?", choices=actions, default="list", help="default: list")
    add("id", nargs="?", help="the approval to show, approve or deny")
    add("--all", action="store_true", help="also list those that are decided or expired")
    add("--json", action="store_true", help="print JSON")
    arguments.add_user(parser, as_of=False)
    arguments.add_places(parser)


def run(options: Namespace) -> int:
    if (options.id is None) != (options.action in ("list", "tickets")):
        raise ArgumentError(None, "show, approve and deny take an id; list and tickets take none")
    try:
        options.knowledge = options.knowledge or _documents_behind(options)
        with App.from_options(options) as app:
            return _act(app, options)
    except YoujuError as error:
        if not isinstance(error, Rejected) and error.code != "NOT_FOUND":
            raise
        notice = {"code": error.code, "message": str(error)}
        _print(options, {"status": "REJECTED", "error": notice}, [str(error)])
        return REFUSED


def _documents_behind(options: Namespace) -> Path | None:
    """The folder that it was asked from, in which its sources are read again."""
    if options.id is None:
        return None
    with App.from_options(options) as app:
        groups = app.settings.groups_of(options.user)
        approval = approvals.find(app.store, options.id, options.user, groups)
    folder = approval.context.get("knowledge")
    return Path(folder) if folder else None


def _act(app: App, options: Namespace) -> int:
    user, groups = options.user, app.settings.groups_of(options.user)
    if options.action == "tickets":
        tickets = handed_off(app.store, user)
        _print(options, tickets, [*map(_ticket, tickets)] or ["No ticket was handed off."])
    elif options.action == "list":
        found = approvals.visible(app.store, user, groups, pending_only=not options.all)
        lines = [f"{a.id}  {a.state}  {a.user}  {a.tool}  {a.context['target']}" for a in found]
        _print(options, [_as_json(user, a) for a in found], lines or ["Nothing is waiting."])
    elif options.action == "approve":
        result = app.wait(app.runner.approve(options.id, user))
        return print_result(result, language_of(result["answer"]), options.json)
    else:
        act = approvals.deny if options.action == "deny" else approvals.find
        approval = act(app.store, options.id, user, groups)
        cites = any("passage_id" in source for source in approval.sources.values())
        view = app.view(user) if cites and user != approval.user else None
        shown = _as_json(user, approval, view)
        _print(options, shown, _details(shown))
    return 0


def _as_json(user: str, approval: Approval, view: View | None = None) -> Data:
    shown = asdict(approval)
    context = shown.pop("context")
    return shown | {
        "sources": approval.sources_for(user, view),
        "created": approval.created.isoformat(timespec="seconds"),
        "expires": approval.expires.isoformat(timespec="seconds"),
        "report": approval.report,
        **{name: context[name] for name in ("question", "target", "mode")},
    }


def _details(shown: Data) -> list[str]:
    asker = shown["user"] or "a user since erased"
    lines = [
        f"{shown['id']}  {shown['state']}",
        f"Asked by {asker}, in {shown['profile']}, on {shown['mode']}",
        f"Question: {_exact(shown['question'])}",
        f"Action: {shown['tool']} {shown['target']}".strip(),
    ]
    for name, value in shown["arguments"].items():
        source = shown["sources"].get(name, {"from": shown["mode"]})
        origin = ", ".join(
            _exact(source[key]) for key in ("from", "source", "heading") if key in source
        )
        lines.append(f"  {name} (from {origin}):")
        lines += [f"    | {line}" for line in str(value).splitlines()]
        lines += [f"    The document says: {_exact(source['quote'])}"] if "quote" in source else []
        lines += [f"    {UNCLEAR}"] * (source["from"] == "unclear")
    lines.append(f"Approvers: {', '.join(shown['approvers']) or shown['user']}")
    if shown["decided_by"]:
        outcome = _exact(shown["report"] or shown["outcome"] or shown["state"])
        return [*lines, f"Decided by {shown['decided_by']}. Outcome: {outcome}"]
    return [*lines, f"Expires: {shown['expires']}"]


def _ticket(ticket: Data) -> str:
    waiting = [each for each in ticket["intents"] if each["handoff"]]
    lines = [f"  {each['reason']}: {_exact(each['text'])}" for each in waiting]
    return "\n".join([ticket["ticket_id"], *lines])


def _exact(value: object) -> str:
    """On one line, so that no text can pass itself off as another part of the action."""
    return json.dumps(value, ensure_ascii=False).strip('"')


def _print(options: Namespace, value: object, lines: list[str]) -> None:
    if options.json:
        print_json(value)
    elif options.action in ("list", "tickets"):
        print(plain("\n".join(lines)))
    else:
        print(styled(lines[0], BOLD), *map(plain, lines[1:]), sep="\n")
