"""Search for the device, read its guide, ask the API, and save the brief if told to."""

import json
from collections.abc import Sequence

from agent.gate.names import named_in
from agent.outcome import Done, Outcome, Reply, Unanswered
from agent.profiles.briefing import DEFAULT_FILE
from agent.profiles.conclusion import facts
from agent.run import Run
from agent.simulator.api import Api, no_argument
from agent.simulator.steps import Script, call
from agent.simulator.wording.commands import Command, read_command
from agent.simulator.wording.unclear import Unclear
from knowledge.language import Message
from tools.read_file import read_file
from tools.write_file import write_file

MAX_GUIDES = 2

TITLE = Message("Brief: {names}", "简报：{names}")
SIMULATED = Message("(Put together by the offline simulator.)", "（由离线模拟器生成。）")
WHICH = Message("Say which device you mean, by its name.", "请说明要查询哪台设备。")


def script(run: Run) -> Script[Outcome]:
    command = read_command(run.request.question, run.settings.operations, saves=True)
    if not isinstance(command, Unclear):
        return (yield from _brief(run, command))
    if not command.asks:
        return command.refusal()
    return command.noted_in((yield from _brief(run, None)), run.language)


def _brief(run: Run, command: Command | None) -> Script[Outcome]:
    api, question = Api(run, run.settings.operations), run.request.question
    yield from api.search_for((command and command.phrases) or api.subjects() or [question])
    understood = api.understand(command) if command else (None, api.subjects())
    if isinstance(understood, Unclear):
        return understood.refusal()
    order, subjects = understood
    yield from _read_guides(api, subjects)

    reads = [plan for each in subjects or [""] if (plan := api.read_of(each, question))]
    lacking = [plan for plan in reads if plan.missing]
    if reads and lacking == reads and not (order and not order.subject):
        why = no_argument(*lacking) if subjects else WHICH
        return Unanswered(Reply(why.say(run.language)))
    for plan in reads:
        if not plan.missing and (yield from api.send(plan)).fault:
            return Done()
    if order:  # planned again, since a guide has been read
        outcome = yield from api.obey(api.plan(order.operation, order.subject, order.values))
        if not isinstance(outcome, Done) or run.calls[-1].fault:
            return outcome
    if command and command.path is not None:
        path = command.path or DEFAULT_FILE
        yield from call(run, write_file.name, path=path, content=_content(run, path, subjects))
    return Done(Reply(notices={"NO_ARGUMENT": no_argument(*lacking)} if lacking else {}))


def _read_guides(api: Api, subjects: Sequence[str]) -> Script[None]:
    """The file that gives a value; while one is lacking, the next that names its subject."""
    run, read = api.run, list[str]()
    while len(read) < MAX_GUIDES:
        plans = [api.read_of(subject, run.request.question) for subject in subjects]
        lacking = [plan.subject for plan in plans if plan and plan.missing]
        giving = [v for plan in plans if plan and not read for v in plan.values.values()]
        seen = run.context.shown.values()
        guides = [p.source for p in seen if named_in(f"{p.heading}\n{p.text}", lacking or giving)]
        if not (guides := [source for source in guides if source not in read]):
            return
        read.append(guides[0])
        yield from call(run, read_file.name, path=guides[0])


def _content(run: Run, path: str, subjects: Sequence[str]) -> str:
    names, told = ", ".join(subjects), facts(run, Reply())
    if path.lower().endswith(".json"):
        sources = [
            {"source": quote.passage.source, "line": quote.place.line, "quote": quote.text}
            for quote in told.quotes
        ]
        brief = {"subject": names, "sources": sources, "api": told.data, "mode": "simulated"}
        return json.dumps(brief, ensure_ascii=False, indent=2) + "\n"
    title = f"# {TITLE.say(run.language, names=names)}"
    return f"{title}\n\n{told.text}\n\n{SIMULATED.say(run.language)}\n"
