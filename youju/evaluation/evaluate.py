"""One evaluation, from the cases to the report."""

import sys
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

from agent.request import Mode, Request
from agent.runner import Runner
from knowledge.errors import YoujuError
from tools.store import digest
from tools.tool import Rejected
from youju.app import App
from youju.evaluation import label_checks, tuning
from youju.evaluation.asking import Journal, ask_all, scratch_runner
from youju.evaluation.case import Case
from youju.evaluation.case_files import SAMPLE_CASES, read_cases
from youju.evaluation.comparison import compare
from youju.evaluation.judge import Judge
from youju.evaluation.report import Attempt, Label, Loss, Report, Row, Summary
from youju.evaluation.summary import summarise
from youju.evaluation.versions import versions_of
from youju.terminal import progress

FOLDER = "eval"  # in the data folder


@dataclass(frozen=True, kw_only=True)
class Plan:
    cases: Path
    question_column: str | None
    answer_column: str | None
    template: Request  # all of a request but its question, history and model
    models: Sequence[Mode]
    judge: Mode | None
    samples: int
    concurrency: int
    limit: int | None
    unlabelled_too: bool  # ask these as well, for a person to mark
    tune: bool


async def evaluate(app: App, plan: Plan) -> Report:
    cases, problems, headers = read_cases(
        plan.cases, app.settings.index.encodings, plan.question_column, plan.answer_column
    )
    cases = cases[: plan.limit]
    asked = [case for case in cases if case.labelled or case.mark or plan.unlabelled_too]
    if not asked:
        raise YoujuError(
            "NO_LABELS",
            f"No row of {plan.cases} has a label. Fill in its `answer` (答案) column, name another "
            "with --answer-column, or add `--sheet answers.xlsx` to get answers that a person can "
            f"mark. Headers found: {headers}.",
        )
    to_tune = tuning.tunable(asked) if plan.tune else []

    app.sync()
    request = plan.template
    view = app.library.view(app.settings.groups_of(request.user), request.as_of or date.today())
    documents = view.documents()
    problems += [f"{each.source} was not read: {each.reason.en}" for each in view.skipped()]
    if any(_same_file(app.library.folder / each.source, plan.cases) for each in documents):
        problems.append(
            f"{plan.cases.name} is among the documents, so answers can be quoted from the labels "
            "themselves. Move it out of the knowledge folder."
        )

    with scratch_runner(app, app.data_dir / FOLDER) as runner:
        request = _accepted(runner, request, asked)
        tools = [tool.name for tool in runner.tools(request)]
        asked, amiss = label_checks.checked(asked, (each.source for each in documents), tools)
        async with aclosing(runner):
            # A model that is not set up fails here, before any other has been run.
            versions = {
                model: versions_of(app, runner, replace(request, model=model), documents)
                for model in plan.models
            }
            judge = _judge(runner, plan, problems)
            attempts = await _attempts(app, runner, plan, asked, versions, judge)

    judged_by = {"judge": judge.judging.model if judge else "none"}
    summaries = [summarise(it, attempts[it], versions[it] | judged_by) for it in plan.models]
    rows = [
        _row(case, {model: each[at] for model, each in attempts.items()})
        for at, case in enumerate(asked)
    ]
    report = _report(plan, rows, summaries, len(cases), problems + amiss)
    if judge and (judge.judging.tokens or judge.judging.right or judge.judging.wrong):
        report.judging = judge.judging
    if judge and judge.errors:
        why = f"The judge gave no verdict on {len(judge.errors)} answers, which stay unsure."
        report.problems.append(f"{why} {judge.errors[0]}")
    if to_tune:
        with progress("Tuning") as advance:
            points = tuning.measure(to_tune, view, request.budget, advance)
        report.tuning = tuning.tune(points, app.settings.search.threshold)
    return report


def _accepted(runner: Runner, template: Request, cases: list[Case]) -> Request:
    """A request whose tools can be listed: a profile may turn some questions away at once."""
    for case in cases:
        with suppress(Rejected):
            runner.tools(request := replace(template, question=case.question))
            break
    return request


def _judge(runner: Runner, plan: Plan, problems: list[str]) -> Judge | None:
    if not plan.judge:
        return None
    request = plan.template
    try:
        model = runner.model(plan.judge, request.base_url, request.model_name)
    except YoujuError as error:
        problems.append(f"No model could judge the unsure answers. {error}")
        return None
    return Judge(model, f"{plan.judge}: {model.name}", request.timeout)


async def _attempts(
    app: App,
    runner: Runner,
    plan: Plan,
    cases: list[Case],
    versions: dict[Mode, dict[str, str]],
    judge: Judge | None,
) -> dict[str, list[list[Attempt]]]:
    attempts: dict[str, list[list[Attempt]]] = {}
    journals = []
    for model in plan.models:
        real = model != "simulated"  # the simulator is quick, free and the same every time
        key = digest(str(plan.cases.resolve()), plan.template.base_url, versions[model])
        name = f"replies-{key}.jsonl"
        journals.append(journal := Journal(app.data_dir / FOLDER / name if real else None))
        if journal.earlier:
            print(
                f"Resuming: {len(journal.earlier)} replies are kept from before.", file=sys.stderr
            )
        with progress(f"Asking {model}") as advance:
            attempts[model] = await ask_all(
                runner,
                replace(plan.template, model=model),
                cases,
                journal,
                samples=plan.samples if real else 1,
                concurrency=plan.concurrency if real or judge else 1,
                judge=judge,
                advance=advance,
            )
    if all(each.replied for run in attempts.values() for case in run for each in case):
        for journal in journals:
            journal.discard()
    return attempts


def _report(
    plan: Plan, rows: list[Row], summaries: list[Summary], count: int, problems: list[str]
) -> Report:
    *others, last = summaries
    shares = [share for row in rows if (share := row.share_right(last.model)) is not None]
    pairs = (compare(rows, other, rows, last) for other in others)
    silent = [
        each for row in rows for run in row.attempts.values() for each in run if not each.replied
    ]
    if silent:
        why = f"{len(silent)} questions got no reply, and count as misses. {silent[0].answer}"
        problems = [f"{why} Run the same command again to ask only these.", *problems]
    if lapsed := sum(
        row.label.mark is not None and row.share_right(last.model) is None for row in rows
    ):
        problems.append(
            f"{lapsed} marked rows have a new answer and no label, so they are left out. Mark them "
            "again with --sheet."
        )
    return Report(
        accuracy=sum(shares) / len(shares) if shares else None,
        model=last.model,
        right=sum(shares),
        unsure=[row.id for row in rows if Loss.UNSURE in row.losses(last.model)],
        labelled=len(shares),
        unlabelled=count - len(shares),
        complete=not silent,
        cases_file=plan.cases.name,
        model_labelled=plan.cases == SAMPLE_CASES,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        problems=problems,
        models=summaries,
        side_by_side=[pair for pair in pairs if pair],
        cases=rows,
    )


def _row(case: Case, attempts: dict[str, list[Attempt]]) -> Row:
    label = Label.model_validate(case, from_attributes=True)
    return Row(
        id=case.id,
        key=case.key,
        question=case.question,
        history=list(case.history),
        label=label,
        attempts=attempts,
    )


def _same_file(one: Path, other: Path) -> bool:
    return one.name == other.name and one.resolve() == other.resolve()
