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
from agent.simulator.wording.tasks import task_request
from agent.simulator.wording.unclear import MISSING
from knowledge.language import Message
from knowledge.passage import Quote
from tools.read_file import read_file

HOW_TO_DO = r"(?i)\bhow\b|怎[么麼]|如何"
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
    if not unclear and not task:
        return (yield from _beyond_tasks(run))
    if unclear and unclear.why is not MISSING:  # T2 may be a terminal, and a task one in Jira
        outcome = yield from _beyond_tasks(run)
        if isinstance(outcome, Answered):
            is_how_to = re.search(HOW_TO_DO, question)
            return outcome if is_how_to else unclear.noted_in(outcome, run.language)
    if unclear and not unclear.asks:
        return unclear.refusal()
    if task:
        yield from call(run, task[0], **task[1])
    return unclear.noted_in(Done() if task else Unanswered(), run.language) if unclear else Done()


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
