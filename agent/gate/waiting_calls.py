"""A call as an approval keeps it, and whether what is kept still holds when a person says yes."""

import json
from typing import cast

from agent.gate import approvals
from agent.gate.approvals import Action, Approval
from agent.request import Request
from agent.run import Call, Origin, OriginKind, Run
from knowledge.language import Message
from knowledge.passage import Quote
from knowledge.view import View
from tools.context import Context
from tools.tool import Rejected, Write

MAX_FILED = 5  # by one run, so that a model cannot flood the approvers

CHANGED = Message(
    "The settings of this action have changed since it was asked for. Ask again.",
    "此操作的设置在申请之后已被修改，请重新发起请求。",
)
SOURCE_CHANGED = Message(
    "A passage that this action rests on has changed or been closed since it was asked for. "
    "Ask again.",
    "此操作所依据的段落在申请之后已被修改或不再开放，请重新发起请求。",
)
CANNOT_READ = Message(
    "This needs a person who may read the sentence that its argument came from.",
    "此操作须由有权阅读其参数出处的人批准。",
)


def approval_for(run: Run, call: Call) -> Approval:
    """The one that is being given, or that the same request filed before, or else a new one."""
    assert call.tool and call.arguments
    request, context, write = run.request, run.context, call.write or Write()
    if request.read_only:
        raise Rejected("READ_ONLY", "Nothing may be changed or approved here.", "这里是只读的。")
    arguments = call.arguments.model_dump(mode="json")
    target = call.tool.target(context, call.arguments)
    action = Action(request.user, request.request_id, call.name, arguments, target)
    filed = approvals.filed(context.store, action)
    if call.approval:
        if not filed or filed.id != call.approval:
            raise Rejected("ACTION_CHANGED", *CHANGED)
        filed.require_pending()
    elif filed and filed.state == "done":
        return filed
    elif sum(bool(each.approval) for each in run.calls) >= MAX_FILED:
        raise Rejected("LIMIT_REACHED", "Too many approvals were asked for.", "待审批的操作过多。")
    terms = (set(write.approvers), write.self_approval)
    if filed and (set(filed.approvers), filed.self_approval) != terms:
        raise Rejected("ACTION_CHANGED", *CHANGED)
    write.check(context)
    kept = {  # what an approver is shown, and what `request_behind` needs
        **request.kept("question", "groups", "as_of", "overwrite"),
        "attributes": {k: v for k, v in request.attributes.items() if k in call.origins},
        "self_approval": write.self_approval,
        "mode": run.mode,
        "knowledge": str(context.knowledge_dir),
        "output_dir": str(context.output_dir),
    }
    return filed or approvals.request(
        context.store, action, request.profile, call.sources, kept, write.approvers
    )


def request_behind(approval: Approval) -> Request:
    """The request that filed a call, as far as carrying it out needs it."""
    own = {name: getattr(approval, name) for name in ("user", "profile", "request_id")}
    return Request.restored(approval.context, **own, model="simulated")


def origins_now(approval: Approval, askers: Context, approvers: View) -> dict[str, Origin]:
    """Each source, read again as the asker. The approver gets only the quotes that they may read.

    A passage's id is a hash of its file's name, its heading and its text.
    """
    origins = {}
    for name, source in approval.sources.items():
        origin = Origin(cast(OriginKind, source["from"]), source.get("value", ""))
        if "passage_id" in source:
            passage = askers.documents.passage(source["passage_id"])
            if not passage or (start := passage.text.find(source["quote"])) < 0:
                raise Rejected("SOURCE_CHANGED", *SOURCE_CHANGED)
            if approvers.passage(passage.id):
                askers.show(passage)
                quote = Quote(passage, start, start + len(source["quote"]))
                origin = origin._replace(quote=quote, owner=source.get("owner", ""))
            elif origin.kind == "unclear":
                raise Rejected("FORBIDDEN", *CANNOT_READ)
        origins[name] = origin
    return origins


def waiting(call: Call, approval: Approval) -> Rejected:
    assert call.arguments
    # A file's content is a model's unchecked text, so it is for `approvals show` alone.
    hidden = {name for name, field in type(call.arguments).model_fields.items() if not field.repr}
    arguments = json.dumps(call.arguments.model_dump(exclude=hidden), ensure_ascii=False)
    action, who = f"{call.name} {arguments}", ", ".join(approval.approvers)
    return Rejected(
        "APPROVAL_REQUIRED",
        f"This needs approval{who and f' by {who}'} and has not been done: {action}",
        f"此操作需要{who and f' {who} '}批准，尚未执行：{action}",
    )
