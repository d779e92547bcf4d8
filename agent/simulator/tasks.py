"""A message that may be about the user's task list."""

from agent.outcome import Answered, Done, Outcome
from agent.run import Run
from agent.simulator.actions import COMPLETE_TASK, CREATE_TASK, TICK_IT
from agent.simulator.api_questions import QUESTION
from agent.simulator.command_grammar import MISSING, Command, NotUnderstood, read_command
from agent.simulator.filler_words import ASKING, any_of, first_match, has, run_of
from agent.simulator.scripting import LONGEST_READ, Script, Wanted, call
from knowledge.normalising import fold
from tools.store.tasks import MAX_TITLE
from tools.task_tools import count_tasks, list_tasks

LONGEST = MAX_TITLE + 200  # characters, which bounds the time that reading a wording can take

_OPEN = "open|pending|unfinished|remaining|outstanding|left|未完成|没做?完成?|还|剩"
_DONE = "completed|finished|done|已完成"
_COUNT = "how many|count|number|统计|[是有]?多少[个条项]?|几[个条项]?|[总个]?数[量目]?"
_OF_TASKS = run_of(f"{ASKING}|{_OPEN}|{_DONE}|{_COUNT}|on|in|total|still|[一总]?共|列|看|查|[,，]")
_TASKS = [
    rf"{_OF_TASKS}(?:tasks?|to-?dos?|任务|待办(?:事项)?){_OF_TASKS}"
    rf"(?:(?:page |第 ?)(?P<page>\d{{1,6}})(?: ?页)?)?\W*"
]


def task_request(question: str) -> Wanted | NotUnderstood | None:
    if listing := _listing(question):
        return listing
    actions = [CREATE_TASK, COMPLETE_TASK] if len(question) <= LONGEST else []
    command = read_command(question, actions, among_others=True)
    if not isinstance(command, Command):
        return command
    action, number, _, values = command.orders[0]
    if not all(action is COMPLETE_TASK and first_match([TICK_IT], it) for it in command.subjects):
        return NotUnderstood(question, action.form, asks=has(QUESTION, fold(question)))
    if action is COMPLETE_TASK:
        return action.name, {"task_id": f"T{int(number)}"}
    return (action.name, values) if values else NotUnderstood("title", action.form, MISSING)


def _listing(question: str) -> Wanted | None:
    """It must be the whole message: `How many tasks can a project hold?` is for the documents."""
    text = " ".join(fold(question).split())
    if len(text) > LONGEST_READ or not (found := first_match(_TASKS, text)):
        return None
    if not has(any_of(_COUNT), text):
        return list_tasks.name, {"page": int(found["page"] or 1)}
    done = "done" if has(_DONE, text) else "all"
    return count_tasks.name, {"status": "open" if has(_OPEN, text) else done}


def with_tasks(run: Run, otherwise: Script[Outcome]) -> Script[Outcome]:
    wanted = task_request(question := run.request.question)
    if wanted is None:
        return (yield from otherwise)
    if not isinstance(wanted, NotUnderstood):
        yield from call(run, wanted[0], **wanted[1])
        return Done()
    if wanted.why is MISSING:
        return wanted.refusal()
    # It may be no task of ours: T2 may be a terminal, and a task one in Jira.
    outcome = yield from otherwise
    answered = isinstance(outcome, Answered)
    if any(each.write for each in run.calls) or (answered and has(r"\bhow\b|怎|如何", question)):
        return outcome
    if not answered and not wanted.asks:
        return wanted.refusal()
    if not answered and wanted.form is COMPLETE_TASK.form:  # "Is T2 done?"
        yield from call(run, list_tasks.name)
        outcome = Done()
    return wanted.noted_in(outcome, run.language)
