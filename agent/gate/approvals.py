"""Calls that wait for a person. Each covers one exact action, expires, and is used once.

    pending -> running -> done | failed, or unknown if it was cut off or never reported
            -> denied | expired

Nothing leads back to pending: after a crash the action may have happened, so it is never rerun.
"""

import json
import os
import sys
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from agent.result import Source
from knowledge.errors import YoujuError
from knowledge.language import Message
from knowledge.view import View
from tools.store import Connection, Store, digest
from tools.tool import Rejected

State = Literal["pending", "running", "done", "failed", "unknown", "denied", "expired"]

LIFETIME_SECONDS = 24 * 60 * 60
RUNNING_SECONDS = 5 * 60

_SPENT: dict[State, Message] = {
    "running": Message("was approved, and its outcome is still unknown", "已批准，结果尚未知"),
    "unknown": Message("was approved, but its outcome is unknown", "已批准，但结果未知"),
    "done": Message("was approved and carried out", "已批准并执行"),
    "failed": Message("was approved, and the action failed", "已批准，但执行失败"),
    "denied": Message("was denied", "已被拒绝"),
    "expired": Message("has expired", "已过期"),
}


class Approver(NamedTuple):
    user: str
    groups: frozenset[str]


class Action(NamedTuple):
    """What one approval covers."""

    user: str
    request_id: str
    tool: str
    arguments: dict[str, Any]
    target: str  # the URL or path


@dataclass(frozen=True)
class Approval:
    id: str
    user: str
    request_id: str
    profile: str
    tool: str
    arguments: dict[str, Any]
    sources: dict[str, Any]  # where each argument came from
    context: dict[str, Any]  # what is needed to carry it out later, such as the output folder
    approvers: tuple[str, ...]  # the groups that decide; with none, whoever asked
    state: State
    created: datetime
    expires: datetime
    decided_by: str | None
    outcome: dict[str, Any] | None

    @property
    def report(self) -> str | None:
        """Its outcome, in words."""
        return self.context.get("report")

    @property
    def erased(self) -> bool:
        return not self.user

    @property
    def self_approval(self) -> bool:
        return bool(self.context.get("self_approval"))

    @property
    def is_unclear(self) -> bool:
        """Whether an argument is from a sentence that a person must read."""
        return any(source["from"] == "unclear" for source in self.sources.values())

    def may_approve(self, user: str, groups: Collection[str]) -> bool:
        if not self.approvers:
            return user == self.user
        is_member = not set(self.approvers).isdisjoint(groups)
        return is_member and (user != self.user or self.self_approval)

    def sources_for(self, user: str, view: View | None = None) -> dict[str, Source]:
        """Who may approve a call may not always read its documents. `view` shows that they may."""

        def shown(source: Source) -> Source:
            if user == self.user or "passage_id" not in source:
                return source
            may_read = view and view.passage(source["passage_id"])
            return source if may_read else {name: source[name] for name in ("from", "value")}

        return {name: shown(source) for name, source in self.sources.items()}

    def require_pending(self) -> None:
        if spent := _SPENT.get(self.state):
            raise Rejected(
                "EXPIRED" if self.state == "expired" else "ALREADY_DECIDED",
                f"{self.id} {spent.en}. If the action is still needed, make a new request.",
                f"{self.id} {spent.zh}。如仍需要此操作，请重新发起请求。",
            )

    def require_approvable(self, user: str, groups: Collection[str]) -> None:
        if not self.may_approve(user, groups):
            names = ", ".join(self.approvers)
            raise Rejected(
                "FORBIDDEN",
                f"Only a member of {names} may approve {self.id}, and not whoever asked for it.",
                f"只有 {names} 的成员可以批准 {self.id}，且不能是申请人本人。",
            )
        self.require_pending()


def request(
    store: Store,
    action: Action,
    profile: str,
    sources: Mapping[str, Any],
    context: Mapping[str, Any],
    approvers: Collection[str],
) -> Approval:
    """The same action gives one approval, in any state."""
    (user, request_id, tool, arguments, target), key = action, digest(*action)
    details = map(_json, (arguments, sources, {**context, "target": target}, sorted(approvers)))
    _expire(store)
    id, now = f"A{os.urandom(6).hex().upper()}", time.time()
    with store.transaction() as db:
        db.execute(
            "INSERT INTO approvals (id, user_name, request_key, request_id, profile, tool, "
            "arguments, sources, context, approvers, created, expires, state) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending') "
            "ON CONFLICT (request_key) DO NOTHING",
            (id, user, key, request_id, profile, tool, *details, now, now + LIFETIME_SECONDS),
        )
        return _select(db, "request_key = ?", key)[0]


def filed(store: Store, action: Action) -> Approval | None:
    _expire(store)
    return next(iter(_select(store, "request_key = ?", digest(*action))), None)


def visible(
    store: Store,
    user: str,
    groups: Collection[str],
    pending_only: bool = True,
    limit: int = sys.maxsize,
) -> list[Approval]:
    """One's own, and those that one may decide: pending first, then newest first."""
    _expire(store)
    pending = "(state = 'pending')"
    scope = pending if pending_only else "1 = 1"
    lists = store.rows(f"SELECT DISTINCT approvers FROM approvals WHERE {scope}", ())
    mine = [text for (text,) in lists if not set(json.loads(text)).isdisjoint(groups)]
    near = " OR ".join(["user_name = ?", *["approvers = ?"] * len(mine)])
    clause = f"({near}) AND {scope} ORDER BY {pending} DESC, created DESC, id LIMIT ?"
    return _select(store, clause, user, *mine, limit)


def find(store: Store, id: str, user: str, groups: Collection[str]) -> Approval:
    """Someone else's approval is NOT_FOUND, like one that never was."""
    _expire(store)
    return _find(store, id, user, groups)


def claim(
    store: Store, id: str, user: str, groups: Collection[str], *, shared: bool = False
) -> Approval:
    """Approve. The one caller to whom this returns carries the action out, then calls `finish`.

    Several may hold a `shared` claim: it is for a tool that has one effect however often it runs.
    """
    try:
        return _decide(store, id, user, groups, "running")
    except Rejected:
        if shared and (taken := find(store, id, user, groups)).state in ("running", "done"):
            return taken
        raise


def deny(store: Store, id: str, user: str, groups: Collection[str]) -> Approval:
    """Refuse. Whoever asked may also withdraw the request this way."""
    return _decide(store, id, user, groups, "denied")


def finish(
    store: Store, id: str, outcome: Mapping[str, Any], ok: bool | None, report: str = ""
) -> None:
    """Record how a claimed action ended; `ok` is None if nobody knows. The first report stands."""
    state = {True: "done", False: "failed", None: "unknown"}[ok]
    with store.transaction() as db:
        for claimed in _select(db, "id = ? AND state = 'running'", id):
            kept = ({}, {}) if claimed.erased else (dict(outcome), {"report": report})
            db.execute(
                "UPDATE approvals SET state = ?, outcome = ?, context = ? WHERE id = ?",
                (state, _json(kept[0]), _json(claimed.context | kept[1]), claimed.id),
            )


def disown(store: Store, user: str) -> None:
    """Before a user is erased: what others decided stays their record, without the user's text."""
    with store.transaction() as db:
        for each in _select(db, "user_name = ? AND decided_by <> ?", user, user):
            operation = {name: it for name, it in each.arguments.items() if name == "operation"}
            context = {"target": "", "question": "", "mode": each.context.get("mode")}
            db.execute(
                "UPDATE approvals SET user_name = '', request_key = id, request_id = '', "
                "arguments = ?, sources = '{}', context = ?, outcome = NULL WHERE id = ?",
                (_json(operation), _json(context), each.id),
            )


def _expire(store: Store) -> None:
    """Written down as soon as it is seen, so that a clock set back revives nothing."""
    overdue, now = "state = 'pending' AND expires <= ?", [time.time()]
    if store.rows(f"SELECT id FROM approvals WHERE {overdue} LIMIT 1", now):
        with store.transaction() as db:
            db.execute(f"UPDATE approvals SET state = 'expired' WHERE {overdue}", now)


def _find(source: Store | Connection, id: str, user: str, groups: Collection[str]) -> Approval:
    for approval in _select(source, "id = ?", id.strip().upper()):
        if user == approval.user or approval.may_approve(user, groups):
            return approval
    raise YoujuError("NOT_FOUND", "You have no approval with this id.", "你没有这个编号的审批。")


def _decide(store: Store, id: str, user: str, groups: Collection[str], state: State) -> Approval:
    _expire(store)
    with store.transaction() as db:
        approval = _find(db, id, user, groups)
        if state == "running":
            approval.require_approvable(user, groups)
        approval.require_pending()
        db.execute(
            "UPDATE approvals SET state = ?, decided = ?, decided_by = ? WHERE id = ?",
            (state, time.time(), user, approval.id),
        )
        return _find(db, id, user, groups)


def _select(source: Store | Connection, where: str, *params: str | float) -> list[Approval]:
    names = [field.name for field in fields(Approval)]
    columns = ", ".join("user_name" if name == "user" else name for name in names)
    rows = source.rows(f"SELECT decided, {columns} FROM approvals WHERE {where}", params)
    return [_approval(decided, dict(zip(names, row, strict=True))) for decided, *row in rows]


def _approval(decided: float, row: dict[str, Any]) -> Approval:
    if row["state"] == "running" and time.time() >= decided + RUNNING_SECONDS:
        row["state"] = "unknown"
    for name in ("arguments", "sources", "context", "approvers", "outcome"):
        row[name] = json.loads(row[name] or "null")
    for name in ("created", "expires"):
        row[name] = datetime.fromtimestamp(row[name], UTC)
    row["approvers"] = tuple(row["approvers"])
    return Approval(**row)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
