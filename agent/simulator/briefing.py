"""Search for the device, read its guide, ask the API, and save the brief if told to."""

import json
from collections.abc import Sequence

from agent.outcome import Done, Outcome, Unanswered
from agent.profiles.briefing import DEFAULT_FILE
from agent.profiles.conclusion import facts
from agent.run import Run
from agent.simulator.api_arguments import Api, Plan, no_argument
from agent.simulator.api_commands import obey, obey_or_answer
from agent.simulator.scripting import Script, call
from knowledge.language import Message
from knowledge.names import named_in
from tools.read_file import read_file
from tools.write_file import write_file

MAX_GUIDES = 2

TITLE = Message("Brief: {names}", "简报：{names}")
SIMULATED = Message("(Put together by the offline simulator.)", "（由离线模拟器生成。）")
WHICH = Message("Say which device you mean, by its name.", "请说明要查询哪台设备。")


def script(run: Run) -> Script[Outcome]:
    api = Api(run)
    return obey_or_answer(api, _answer(api), _brief)


def _answer(api: Api) -> Script[Outcome]:
    yield from api.search_for(api.subjects() or [api.run.request.question])
    return (yield from _brief(api, None, api.subjects(), None))


def _brief(api: Api, order: Plan | None, subjects: list[str], path: str | None) -> Script[Outcome]:
    run = api.run
    yield from _read_guides(api, subjects)
    reads = api.reads(subjects)
    lacking = [plan for plan in reads if plan.missing]
    if reads and lacking == reads:
        return Unanswered(text=(no_argument(*lacking) if subjects else WHICH).say(run.language))
    for plan in reads:
        if not plan.missing and (yield from api.send(plan)).error:
            return Done()
    if order:  # planned again, since a guide has been read
        outcome = yield from obey(api, api.plan(*order))
        if not isinstance(outcome, Done) or run.calls[-1].error:
            return outcome
    if path is not None:
        path = path or DEFAULT_FILE
        yield from call(run, write_file.name, path=path, content=_content(run, path, subjects))
    return Done(notices={"NO_ARGUMENT": no_argument(*lacking)} if lacking else {})


def _read_guides(api: Api, subjects: Sequence[str]) -> Script[None]:
    """The file that gives a value; while one is lacking, the next that names its subject."""
    read: list[str] = []
    while len(read) < MAX_GUIDES:
        plans = api.reads(subjects)
        lacking = [plan.subject for plan in plans if plan.missing]
        giving = [value for plan in plans if not read for value in plan.values.values()]
        seen = [each for each in api.run.context.shown.values() if each.source not in read]
        guides = [p.source for p in seen if named_in(f"{p.heading}\n{p.text}", lacking or giving)]
        if not guides:
            return
        read.append(guides[0])
        yield from call(api.run, read_file.name, path=guides[0])


def _content(run: Run, path: str, subjects: Sequence[str]) -> str:
    names, reply = ", ".join(subjects), facts(run, Done())
    if path.lower().endswith(".json"):
        sources = [
            {"source": quote.passage.source, "line": quote.place.line, "quote": quote.text}
            for quote in reply.quotes
        ]
        brief = {"subject": names, "sources": sources, "api": reply.data, "mode": "simulated"}
        return json.dumps(brief, ensure_ascii=False, indent=2) + "\n"
    title = f"# {TITLE.say(run.language, names=names)}"
    return f"{title}\n\n{reply.text}\n\n{SIMULATED.say(run.language)}\n"
