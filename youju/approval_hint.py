"""Tells a person at a terminal how to approve a waiting call, in commands that work as printed."""

import os
import shlex
from contextlib import suppress
from subprocess import list2cmdline

from agent.gate import approvals
from agent.request import Request
from agent.result import Result
from knowledge.errors import YoujuError
from knowledge.language import Message, language_of
from youju.app import App

HOW = Message(
    "To see it, run `{show}`. To allow it, run `{approve}`",
    "运行 `{show}` 查看；如同意，请运行 `{approve}`",
)
BY = Message("It is for {user} to decide. ", "须由 {user} 决定。")
OR_FLAG = Message(", or ask again with --approve", "，或加上 --approve 重新提问")
NOBODY = Message(
    "Nobody in [users] may approve {id}: it needs a member of {groups} who did not ask for it.",
    "[users] 中没有人可以批准 {id}：须由 {groups} 中申请人以外的成员批准。",
)


def with_commands(result: Result, app: App, request: Request) -> Result:
    for notice in result["notices"]:
        if notice["code"] == "HOW_TO_APPROVE":
            with suppress(YoujuError):  # a store that has just gone must not cost the result
                notice["message"] = _how(result, app, request)
    return result


def _how(result: Result, app: App, request: Request) -> str:
    language, settings = language_of(request.question), app.settings
    waiting = [step for step in result["trace"] if step["outcome"] == "APPROVAL_REQUIRED"]
    found = approvals.find(app.store, waiting[0]["approval_id"], request.user, ())
    users = (request.user, *settings.users)
    user = next((u for u in users if found.may_approve(u, settings.groups_of(u))), None)
    if user is None:
        return NOBODY.say(language, id=found.id, groups=", ".join(found.approvers))

    options = ["--data-dir", str(app.data_dir.absolute())]
    options += ["--config", str(app.config.absolute())] if app.config else []
    options += [f"--user={user}"] * (user != "local")
    join = list2cmdline if os.name == "nt" else shlex.join
    show, approve = (
        join(["youju", "approvals", v, found.id, *options]) for v in ("show", "approve")
    )
    is_plain = len(waiting) == 1 and not found.approvers and not found.is_unclear
    offline = result["mode"] == "simulated" and not result["fallback"]
    return (
        BY.say(language, user=user) * (user != request.user)
        + HOW.say(language, show=show, approve=approve)
        + OR_FLAG.say(language) * (is_plain and offline)
        + Message(".", "。").say(language)
    )
