"""Small talk, tasks, files, an API where one is offered, and otherwise the documents.

Most questions are for the documents, so the other grammars are loaded only on a sign of need.
"""

from agent.outcome import Done, Outcome, Unanswered
from agent.profiles.conclusion import quoting
from agent.profiles.default import INTRODUCTION
from agent.profiles.profile import LONGEST_FOR_API, operations_for
from agent.request import DOCUMENTS_STAGE, LAST_STAGE, TASKS_STAGE
from agent.run import Run
from agent.simulator.filler_words import has
from agent.simulator.scripting import Script, call, look_up
from knowledge.language import Message
from tools.read_file import read_file

TASK_SIGN = r"任[务務]|待[办辦]|task|to-?do|(?<![a-z])t\d"
FILE_SIGN = r"文[档檔件]|[资資]料|目[录錄]|知[识識][库庫]|doc|file|folder|\.[a-z]|/"
THANKS = (
    r"(?:非常|太|十分)?(?:[谢謝]{2}|感[谢謝]|多[谢謝])[你您]?|辛苦|好的|明白|知道了|收到|再[见見]|拜拜"
    r"|(?:many )?thanks(?: a lot)?|thx|thank you(?: (?:so|very) much)?|ok|okay|got it|great|cheers"
    r"|bye|goodbye|perfect|awesome|(?:that|this|it) (?:helps|helped|works)"
    r"|(?:that was |very )helpful|懂了|了解了|很?有帮助"
)
GREETING = (
    r"你们?好|您好|大家好|嗨|哈[喽囉]|在[吗嗎]|早安|(?:早上|上午|中午|下午|晚上)好|你是[谁誰]"
    r"|你能做什[么麼]|[请請]?介[绍紹](?:一下)?你?自己"
    r"|(?:hello|hi|hey)(?: there)?|good (?:morning|afternoon|evening)"
    r"|who are you|how are you|what can you do|introduce yourself"
)
SMALL_TALK = rf"^(?=.{{1,80}}$)\W*(?:(?:{GREETING}|{THANKS})[啊呀了啦哈]?\W*)+$"

SIMULATED = Message("(A simulated reply: no model wrote it.)", "（模拟回复：并非模型生成。）")
WELCOME = Message("Glad to help. Ask again any time.", "不客气，有问题随时再问。")


def script(run: Run) -> Script[Outcome]:
    question = run.request.question
    if run.request.stage < TASKS_STAGE:
        return Done(text=INTRODUCTION.say(run.language)).adding(SIMULATED.say(run.language))
    if has(SMALL_TALK, question):
        return Done(text=(WELCOME if has(THANKS, question) else INTRODUCTION).say(run.language))
    if has(TASK_SIGN, question):
        from agent.simulator.tasks import with_tasks

        return (yield from with_tasks(run, _beyond_tasks(run)))
    return (yield from _beyond_tasks(run))


def _beyond_tasks(run: Run) -> Script[Outcome]:
    request, question = run.request, run.request.question
    if request.stage < DOCUMENTS_STAGE:
        return Unanswered()
    if request.stage >= LAST_STAGE and request.only_tools is None and has(FILE_SIGN, question):
        from agent.simulator.files import file_request

        if wanted := file_request(question):
            made = yield from call(run, wanted[0], **wanted[1])
            if made.name != read_file.name or not made.data:
                return Unanswered()
            return quoting([run.context.shown[each["id"]] for each in made.data["passages"]])
    if operations_for(run) and len(question) <= LONGEST_FOR_API:
        from agent.simulator.default_with_api import with_api

        return (yield from with_api(run))
    return (yield from look_up(run, question))
