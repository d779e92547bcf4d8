"""Answer a question from the documents, with checked citations, or carry out a small task."""

from argparse import ArgumentError, ArgumentParser, Namespace
from contextlib import closing
from datetime import datetime, time

from agent.final_result import failure, without_run
from agent.outcome import Done
from agent.request import DOCUMENTS_STAGE, LAST_STAGE, MEMORY_STAGE, Request
from agent.result import Notice, Result
from knowledge.errors import YoujuError
from knowledge.language import Message, language_of
from tools.store.preferences import remember
from youju import arguments
from youju.app import App
from youju.approval_hint import with_commands
from youju.arguments import day, name, path
from youju.erasing import erase
from youju.result_text import print_result
from youju.terminal import progress

# Each shows what its stage adds. With no stage named, it is the third.
SAMPLE_QUESTIONS = {
    1: "你好，介绍一下你自己",
    2: "现在有多少个任务？",
    3: "购买后多久可以申请退款？",
    4: "定制商品可以退款吗？",
    5: "读取 zh/refund.md",
}
LISTING = "有哪些文档？"  # for stage 5, where the documents are not the samples
FORGOTTEN = Message("All data of this user was erased.", "已清除该用户的全部数据。")
REMEMBERED = Message("The preference was saved.", "已记住这条偏好。")
MEMORY = Message("Preferences in force: {memory}", "当前生效的偏好：{memory}")
NO_MEMORY = Message(
    "none yet. Add --remember 'Be concise', and this answer gets shorter from then on.",
    "还没有。加上 --remember 简洁回答，此后的回答就会更短。",
)


def add_question(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="?", help="without one, a sample question that fits the stage")
    add("--batch", type=path, metavar="FILE", help="JSON lines in, one result line for each")
    add("--json", action="store_true", help="print the result as one JSON object")
    add("--request-id", type=name, metavar="ID", help="the key that makes a write happen once")
    add("--approve", action="store_true", help="consent to one write, on the simulator only")
    arguments.add_user(parser)
    arguments.add_places(parser)
    arguments.add_limits(parser)


def add_arguments(parser: ArgumentParser) -> None:
    add_question(parser)
    arguments.add_agent(parser)
    add = parser.add_argument_group("memory").add_argument
    add("--remember", metavar="TEXT", help="keep a preference, such as 简洁回答")
    add("--remember-until", type=day, metavar="DATE", help="the preference's last day")
    add("--forget", action="store_true", help="erase all of this user's data")


def run(options: Namespace) -> int:
    if options.batch and options.question is not None:
        raise ArgumentError(None, "give a question or --batch, not both")
    if options.remember is not None and (options.stage or LAST_STAGE) < MEMORY_STAGE:
        raise ArgumentError(None, f"--remember needs --stage {MEMORY_STAGE} or more")
    if options.remember_until and options.remember is None:
        raise ArgumentError(None, "--remember-until goes with --remember")
    return _batch(options) if options.batch else _one(options)


def _one(options: Namespace) -> int:
    only_forgets = options.forget and options.question is None
    is_sample = options.question is None and not only_forgets
    request = arguments.request_from(
        options, _sample(options) if is_sample else options.question or ""
    )
    language = language_of(request.question)
    try:
        with App.from_options(options) as app:
            notices = _forget_and_remember(app, options, request)
            if only_forgets:
                text = " ".join(notice["message"] for notice in notices)
                result = without_run(request, Done(text=text))
            else:
                result = ask_once(app, request)
                result["notices"] += notices
            searched = any(step["tool"] == "search_docs" for step in result["trace"])
            if searched and request.profile == "default":
                app.warn_of_samples()
    except YoujuError as error:
        result = failure(request, error)
    except OSError as error:
        result = failure(request, YoujuError("FILE_ERROR", str(error)))
    if is_sample and options.stage == MEMORY_STAGE:
        memory = "; ".join(result["memory"]) or NO_MEMORY.say(language)
        result["notices"].append({"code": "MEMORY", "message": MEMORY.say(language, memory=memory)})
    if is_sample and not options.json:
        print(f"> {request.question}\n")
    return print_result(result, language, options.json)


def ask_once(app: App, request: Request) -> Result:
    app.sync_for(request)
    return with_commands(app.wait(app.runner.ask(request)), app, request)


def _sample(options: Namespace) -> str:
    if options.stage == LAST_STAGE and options.knowledge:
        return LISTING
    return SAMPLE_QUESTIONS[options.stage or DOCUMENTS_STAGE]


def _batch(options: Namespace) -> int:
    from youju.batch import answers, read_batch  # a single question need not load these

    cases = read_batch(options.batch)
    with App.from_options(options) as app, progress("Answering") as advance:
        app.warn_of_samples()
        _forget_and_remember(app, options, arguments.request_from(options, ""))
        with closing(answers(app, options, cases)) as lines:
            for done, line in enumerate(lines, 1):
                print(line, flush=True)
                advance(done, len(cases))
    return 0


def _forget_and_remember(app: App, options: Namespace, request: Request) -> list[Notice]:
    done = {}
    if options.forget:
        erase(app.store, request.output_dir, request.user)
        done["FORGOTTEN"] = FORGOTTEN
    if options.remember is not None:
        last_day = options.remember_until
        expires = last_day and datetime.combine(last_day, time.max)
        remember(app.store, request.user, options.remember, expires)
        done["REMEMBERED"] = REMEMBERED
    language = language_of(request.question)
    return [{"code": code, "message": message.say(language)} for code, message in done.items()]
