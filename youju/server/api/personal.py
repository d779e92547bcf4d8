"""The caller's own name, tasks and preferences."""

import json
from typing import Annotated

import jwt
from fastapi import APIRouter
from pydantic import AwareDatetime, Field
from typing_extensions import TypedDict

from agent.records.run_log import fingerprint
from agent.request import Mode, Request, new_id
from knowledge.errors import YoujuError
from knowledge.library import SAMPLES
from knowledge.uploads import MAX_BYTES
from tools import task_tools
from tools.store import preferences, tasks
from tools.tool import Data
from youju.erasing import erase
from youju.server.admission import bearer_token
from youju.server.api.caller import Caller, CallerDep
from youju.server.auth import tokens
from youju.server.errors import found
from youju.server.schemas import Body, Limit, Offset, RequestId

router = APIRouter(tags=["Personal"])


class Me(TypedDict):
    user: str
    name: str
    groups: list[str]
    owner: bool
    samples: bool  # whether the documents are the bundled samples
    profiles: dict[str, Mode]
    collect_gaps: bool  # whether refused questions reach the owners by themselves
    conversation_days: int
    known_groups: list[str]  # for an owner to choose readers from
    max_upload_bytes: int


class Task(TypedDict):
    task_id: str
    title: str
    done: bool


class Tasks(TypedDict):
    count: int
    tasks: list[Task]


class NewTask(task_tools.NewTask, Body):
    request_id: RequestId | None = None


class Preference(TypedDict):
    id: str
    text: str


class NewPreference(Body):
    text: str = Field(max_length=preferences.MAX_LENGTH)
    expires: Annotated[AwareDatetime, Field(strict=False)] | None = None


@router.get("/me")
async def me(caller: CallerDep) -> Me:
    """Who the token stands for, and the profiles on offer, each with the model that it uses."""
    service = caller.service
    return {
        "user": caller.user,
        "name": caller.identity.name,
        "groups": sorted(caller.groups),
        "owner": caller.is_owner,
        "samples": service.app.library.folder == SAMPLES,
        "profiles": service.profiles,
        "collect_gaps": service.settings.collect_gaps,
        "conversation_days": service.settings.conversation_days,
        "known_groups": sorted(service.known_groups()) if caller.is_owner else [],
        "max_upload_bytes": MAX_BYTES,
    }


@router.delete("/me/data", status_code=204)
def forget(caller: CallerDep) -> None:
    """Erase the caller's data and saved files. Tokens stay, as do documents that they added."""
    erase(caller.store, caller.service.template.output_dir, caller.user)


@router.delete("/me/token", status_code=204)
def sign_out(caller: CallerDep) -> None:
    """Revoke the token that this request came with."""
    token = bearer_token(caller.connection)
    if token.startswith(tokens.PREFIX):
        tokens.revoke(caller.store, token)
    else:  # admission has checked its signature, and that it has an expiry
        claims = jwt.decode(token, options={"verify_signature": False})
        tokens.sign_out(caller.store, token, float(claims["exp"]))


@router.get("/tasks")
def list_tasks(caller: CallerDep, limit: Limit = 100, offset: Offset = 0) -> Tasks:
    """Oldest first."""
    listed = tasks.list_tasks(caller.store, caller.user, limit, offset)
    return {
        "count": tasks.count_tasks(caller.store, caller.user).total,
        "tasks": [{"task_id": id, "title": title, "done": done} for id, title, done in listed],
    }


@router.post("/tasks", status_code=201)
async def create_task(new: NewTask, caller: CallerDep) -> Task:
    made = await _write(caller, "create_task", new.request_id, title=new.title)
    return {"task_id": made["task_id"], "title": new.title.strip(), "done": False}


@router.post("/tasks/{id}/complete", status_code=204)
async def complete_task(id: str, caller: CallerDep) -> None:
    await _write(caller, "complete_task", None, task_id=id)


@router.get("/preferences")
def list_preferences(caller: CallerDep) -> list[Preference]:
    return [_preference(text) for text in preferences.recall(caller.store, caller.user)]


@router.post("/preferences", status_code=201)
def remember(new: NewPreference, caller: CallerDep) -> Preference:
    preferences.remember(caller.store, caller.user, new.text, new.expires)
    return _preference(new.text.strip())


@router.delete("/preferences/{id}", status_code=204)
def drop_preference(id: str, caller: CallerDep) -> None:
    texts = {fingerprint(text): text for text in preferences.recall(caller.store, caller.user)}
    preferences.drop(caller.store, caller.user, found(texts.get(id)))


async def _write(caller: Caller, tool: str, id: str | None, **arguments: str) -> Data:
    """Through the gate. The person chose these exact arguments, which is their consent."""
    request = Request(question=tool, user=caller.user, request_id=id or new_id(), approve=True)
    call, result = await caller.service.runner.call(request, tool, json.dumps(arguments))
    if call and call.error:
        raise YoujuError(call.error.code, *call.error.message)
    if error := result["error"]:
        raise YoujuError(error["code"], error["message"])
    return result["data"] or {}


def _preference(text: str) -> Preference:
    return {"id": fingerprint(text), "text": text}
