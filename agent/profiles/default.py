"""Documents and tasks, opened stage by stage."""

from dataclasses import replace

from agent.outcome import Done, Outcome, Unanswered
from agent.profiles.cited_answers import checked
from agent.profiles.profile import Profile, operations_for
from agent.request import DOCUMENTS_STAGE, LAST_STAGE, TASKS_STAGE, Ask
from agent.run import Call, Origin, Run
from knowledge.language import Message
from tools.call_api import NAME as CALL_API
from tools.list_doc_files import list_doc_files
from tools.read_file import read_file
from tools.search_docs import search_docs
from tools.task_tools import complete_task, count_tasks, create_task, list_tasks
from tools.tool import Tool

FIRST_STAGE_OF: dict[Tool, int] = {
    search_docs: DOCUMENTS_STAGE,
    count_tasks: TASKS_STAGE,
    list_tasks: TASKS_STAGE,
    create_task: TASKS_STAGE,
    complete_task: TASKS_STAGE,
    list_doc_files: LAST_STAGE,
    read_file: LAST_STAGE,
}
CALLS_WITH_API = 6  # three more: a call and its two retries
SMALL_TALK = "SMALL_TALK"

INTRODUCTION = Message(
    "I am youju. I answer from your team's documents with exact quotes, and say so when I find no "
    "answer there.",
    "我是有据。我引用团队文档的原文来回答；文档里找不到的，我会直说。",
)
AT_SERVICE = Message(
    "At your service. Ask me about your team's documents.",
    "随时为你效劳，团队文档里的事都可以问我。",
)
NO_SOURCES = Message("This reply has no sources.", "这条回复没有来源。")
NO_DOCUMENTS = Message(
    "Nothing was done. This stage handles tasks only; documents open at stage 3.",
    "没有执行任何操作。这个阶段只处理任务，第 3 阶段起才能查文档。",
)


class Default(Profile):
    rules = f"""
- search_docs for any question of fact or policy. If the passages miss, search once more in other \
words or in the other language.
- count_tasks, list_tasks, create_task and complete_task only when the user speaks of their own \
task list.
- list_doc_files and read_file, where offered, when the user asks which documents there are or \
names one.
- call_api, where offered, for a present value or an action. Copy each argument from a passage \
that gives it to the thing asked about. The application shows the API's reply itself: do not \
repeat its figures, and answer the rest of the question from the documents.
- If tools are on offer and the whole message is a greeting or thanks, call none and write \
{SMALL_TALK} alone.
"""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        if operations_for(run):
            self.max_calls = CALLS_WITH_API

    def tools(self) -> list[Tool]:
        stage = self.run.request.stage
        return [tool for tool, first in FIRST_STAGE_OF.items() if stage >= first] + self.api()

    def trace(self, call: Call) -> dict[str, Origin]:
        if call.name == CALL_API or not call.write:
            return super().trace(call)
        # A task needs no source, but whoever approves it should see whose words it has.
        question, arguments = self.run.request.question, call.arguments or ()
        return {name: Origin("user" if it in question else "model") for name, it in arguments}

    def must_search_before(self, text: str) -> bool:
        return not _is_small_talk(text)

    async def read(self, text: str, ask: Ask | None) -> Outcome:
        if _is_small_talk(text):  # its words could not be checked, so these are ours
            return Done(text=AT_SERVICE.say(self.run.language))
        if self.run.request.stage < TASKS_STAGE:
            return Done(text=text)
        return await checked(self.run, text, ask)

    def conclude(self, draft: Outcome) -> Outcome:
        outcome, stage = super().conclude(draft), self.run.request.stage
        if stage < TASKS_STAGE and isinstance(outcome, Done):
            return outcome.adding(notices={"NO_SOURCES": NO_SOURCES})
        if stage < DOCUMENTS_STAGE and isinstance(outcome, Unanswered):
            return replace(outcome, text=NO_DOCUMENTS.say(self.run.language))
        return outcome


def _is_small_talk(text: str) -> bool:
    return text.strip(" \n.。*`") == SMALL_TALK
