"""A user's task list, as four tools."""

from typing import Literal

from pydantic import Field

from knowledge.language import Language, Message
from knowledge.validation import Strict
from tools.context import Context
from tools.store import tasks
from tools.tool import Data, Rejected, Tool, Write

PAGE = 50

COUNTED = {
    "all": Message("Tasks: {count}.", "现在共有 {count} 个任务。"),
    "open": Message("Open tasks: {count}.", "现在有 {count} 个未完成的任务。"),
    "done": Message("Completed tasks: {count}.", "现在有 {count} 个已完成的任务。"),
}
CREATED = Message("Created task {task_id}: {title}", "已创建任务 {task_id}：{title}")
COMPLETED = Message("Completed task {task_id}.", "已完成任务 {task_id}。")
SHOWN = Message("These are {first} to {last}.", "以下是第 {first} 至 {last} 个。")
DONE = Message(" (done)", "（已完成）")


class Count(Strict):
    status: Literal["all", "open", "done"] = "all"


class Page(Strict):
    page: int = Field(default=1, ge=1, le=1_000_000, description=f"A page has {PAGE} tasks.")


class NewTask(Strict):
    title: str = Field(
        pattern=r"\S", max_length=tasks.MAX_TITLE, description="In the user's own words."
    )


class TaskId(Strict):
    task_id: str = Field(pattern=r"^T[1-9][0-9]{0,8}$")


def _count(context: Context, count: Count) -> Data:
    total, still_open = tasks.count_tasks(context.store, context.user)
    return {"count": {"all": total, "open": still_open, "done": total - still_open}[count.status]}


def _list(context: Context, page: Page) -> Data:
    listed = tasks.list_tasks(context.store, context.user, PAGE, (page.page - 1) * PAGE)
    rows = [{"task_id": task.id, "title": task.title, "done": task.done} for task in listed]
    return {**_count(context, Count()), "tasks": rows}


def _report_list(page: Page, data: Data, language: Language) -> str:
    lines = [COUNTED["all"].say(language, count=data["count"])]
    if 0 < len(data["tasks"]) < data["count"]:
        skipped = (page.page - 1) * PAGE
        lines.append(SHOWN.say(language, first=skipped + 1, last=skipped + len(data["tasks"])))
    for task in data["tasks"]:
        lines.append(f"- {task['task_id']} {task['title']}{DONE.say(language) * task['done']}")
    return "\n".join(lines)


def _create(context: Context, new: NewTask) -> Data:
    task = tasks.create_task(context.store, context.user, context.request_id, new.title)
    return {"task_id": task.id}


def _complete(context: Context, which: TaskId) -> Data:
    if not tasks.complete_task(context.store, context.user, which.task_id):
        raise Rejected(
            "NO_SUCH_TASK", f"There is no task {which.task_id}.", f"没有任务 {which.task_id}。"
        )
    return {"task_id": which.task_id, "done": True}


count_tasks = Tool(
    "count_tasks",
    "Count the user's tasks. Use it when asked how many there are.",
    Count,
    _count,
    report=lambda count, data, language: COUNTED[count.status].say(language, **data),
)
list_tasks = Tool(
    "list_tasks",
    "List the user's tasks with their ids. Use it when asked which there are, or to find an id.",
    Page,
    _list,
    report=_report_list,
)
create_task = Tool(
    "create_task",
    "Create one task. Use it only when the user asks for that. It needs approval.",
    NewTask,
    _create,
    writes=lambda new: Write(repeatable=True),
    report=lambda new, data, language: CREATED.say(language, title=new.title, **data),
)
complete_task = Tool(
    "complete_task",
    "Mark one task as done. Use it only when the user asks for that. It needs approval.",
    TaskId,
    _complete,
    writes=lambda which: Write(repeatable=True),
    report=lambda which, data, language: COMPLETED.say(language, **data),
)
