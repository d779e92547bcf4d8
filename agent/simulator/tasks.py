"""A message that may be about the user's task list."""

from agent.outcome import Answered, Done, Outcome
from agent.run import Run
from agent.simulator.actions import COMPLETE_TASK, CREATE_TASK, TICK_IT
from agent.simulator.api_questions import QUESTION
from agent.simulator.command_grammar import MISSING, Command, NotUnderstood, read_command
from agent.simulator.filler_words import first_match, has
from agent.simulator.read_requests import Wanted, listing_of_tasks
from agent.simulator.scripting import Script, call
from knowledge.normalising import fold
from tools.store.tasks import MAX_TITLE
from tools.task_tools import list_tasks

LONGEST = MAX_TITLE + 200  # characters, which bounds the time that reading a wording can take


def task_request(question: str) -> Wanted | NotUnderstood | None:
    if listing := listing_of_tasks(question):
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
