"""Small talk, tasks, files, an API where one is offered, and otherwise the documents."""

import re

from agent.outcome import Answered, Done, Outcome, Reply, Unanswered
from agent.profiles.conclusion import quoting
from agent.profiles.default import INTRODUCTION, operations_for
from agent.request import DOCUMENTS_STAGE, LAST_STAGE, TASKS_STAGE
from agent.run import Run
from agent.simulator.steps import Script, call, look_up
from agent.simulator.wording.files import file_request
from agent.simulator.wording.talk import is_small_talk, is_thanks
from agent.simulator.wording.tasks import Wanted, task_request
from agent.simulator.wording.unclear import MISSING, Unclear
from knowledge.language import Message
from knowledge.passage import Quote
from tools.read_file import read_file

HOW = r"(?i)\bhow\b|怎[么麼]|如何"
LONGEST_FOR_API = 2_000  # characters, which bounds the time that reading its wording can take

SIMULATED = Message("(A simulated reply: no model wrote it.)", "（模拟回复：并非模型生成。）")
WELCOME = Message("Glad to help. Ask again any time.", "不客气，有问题随时再问。")


def script(run: Run) -> Script[Outcome]:
    request, question = run.request, run.request.question
    if request.stage < TASKS_STAGE:
        return Done(Reply(INTRODUCTION.say(run.language)).adding(SIMULATED.say(run.language)))
    if is_small_talk(question):
        return Done(Reply((WELCOME if is_thanks(question) else INTRODUCTION).say(run.language)))
    task, unclear = task_request(question)
    if unclear:
        return (yield from _unclear_task(run, unclear, task))
    if not task:
        return (yield from _beyond_tasks(run))
    yield from call(run, task[0], **task[1])
    return Done()


def _unclear_task(run: Run, unclear: Unclear, read: Wanted | None) -> Script[Outcome]:
    """It may be no task of ours: T2 may be a terminal, and a task one in Jira."""
    outcome = Unanswered() if unclear.why is MISSING else (yield from _beyond_tasks(run))
    answered = isinstance(outcome, Answered)
    if any(each.write for each in run.calls) or (answered and re.search(HOW, run.request.question)):
        return outcome
    if not answered and not unclear.asks:
        return unclear.refusal()
    if not answered and read:
        yield from call(run, read[0], **read[1])
        outcome = Done()
    return unclear.noted_in(outcome, run.language)


def _beyond_tasks(run: Run) -> Script[Outcome]:
    request = run.request
    if request.stage < DOCUMENTS_STAGE:
        return Unanswered()
    may_read = request.stage >= LAST_STAGE and request.only_tools is None
    if may_read and (wanted := file_request(request.question)):
        made = yield from call(run, wanted[0], **wanted[1])
        if made.name != read_file.name or not made.data:
            return Unanswered()
        passages = (run.context.shown[each["id"]] for each in made.data["passages"])
        return Answered(quoting([Quote(each, 0, len(each.text)) for each in passages]))
    if (operations := operations_for(run)) and len(request.question) <= LONGEST_FOR_API:
        from agent.simulator.mixed import with_api  # most runs have none

        return (yield from with_api(run, operations))
    return (yield from look_up(run, request.question))
