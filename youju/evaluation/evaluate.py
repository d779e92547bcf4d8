"""One evaluation, from the cases to the report. The options are those of `youju eval`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from agent.request import Mode, Request
from agent.runner import Runner
from knowledge.errors import YoujuError
from knowledge.view import View
from tools.store import Store, StoreSettings, digest
from tools.tool import Rejected
from youju.app import App
from youju.arguments import request_from
from youju.evaluation import label_checks, tuning
from youju.evaluation.asking import Journal, ask_all
from youju.evaluation.case import Case
from youju.evaluation.case_files import SAMPLE_CASES, read_cases
from youju.evaluation.comparison import compare
from youju.evaluation.judge import Judge
from youju.evaluation.report import Loss, Report, Row, Summary
from youju.evaluation.summary import summarise
from youju.evaluation.versions import versions_of

FOLDER = "eval"  # in the data folder


def evaluate(app: App, options: Namespace) -> Report:
    path, request = options.cases or SAMPLE_CASES, request_from(options, "")
    cases, problems, headers = read_cases(
        path, app.settings.index.encodings, options.question_column, options.answer_column
    )
    cases = cases[: options.limit]
    # With a sheet, the unlabelled ones are asked as well, for a person to mark.
    asked = [case for case in cases if case.labelled or case.mark or options.sheet]
    if not asked:
        raise YoujuError(
            "NO_LABELS",
            f"No row of {path} has a label. Fill in its `answer` (答案) column, name another "
            "with --answer-column, or add `--sheet answers.xlsx` to get answers that a person can "
            f"mark. Headers found: {headers}.",
        )
    to_tune = tuning.tunable(asked) if options.tune else []
    chosen = options.models or [app.settings.mode_of(request)]
    models = sorted(dict.fromkeys(chosen), key=lambda model: model != "simulated")

    app.sync()
    view = app.view(request.user, request.as_of)
    sources = [document.source for document in view.documents()]
    problems += _about_documents(view, [app.library.folder / each for each in sources], path)
    with _scratch_runner(app) as runner:
        request = _accepted(runner, request, asked)
        asked, amiss = label_checks.checked(asked, sources, [t.name for t in runner.tools(request)])
        # A model that is not set up fails here, before any other has been run.
        versions = {
            it: versions_of(app, runner, replace(request, model=it), sources) for it in models
        }
        judge = _judge(runner, options, models, problems)
        rows = [Row.model_validate(case, from_attributes=True) for case in asked]
        summaries, journals = [], []
        for model in models:
            name = f"replies-{digest(str(path.resolve()), request.base_url, versions[model])}.jsonl"
            journals.append(Journal(app.data_dir / FOLDER / name if model != "simulated" else None))
            attempts = app.wait(ask_all(runner, model, asked, options, journals[-1], judge))
            for row, own in zip(rows, attempts, strict=True):
                row.attempts[model] = own
            versions[model]["judge"] = judge.judging.model if judge else "none"
            summaries.append(summarise(model, attempts, versions[model]))
        report = _report(path, rows, summaries, len(cases), problems + amiss)
        for journal in journals if report.complete else ():
            journal.discard()

    if judge:
        judge.tell(report)
    if to_tune:
        points = tuning.measure(to_tune, view, request.budget)
        report.tuning = tuning.tune(points, app.settings.search.threshold)
    return report


def _about_documents(view: View, documents: Sequence[Path], cases: Path) -> Iterator[str]:
    yield from (f"{each.source} was not read: {each.reason.en}" for each in view.skipped())
    if any(each.name == cases.name and each.resolve() == cases.resolve() for each in documents):
        yield (
            f"{cases.name} is among the documents, so answers can be quoted from the labels "
            "themselves. Move it out of the knowledge folder."
        )


@contextmanager
def _scratch_runner(app: App) -> Iterator[Runner]:
    """A runner on the real documents, with an empty store and a log that are thrown away."""
    folder = app.data_dir / FOLDER
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch,
        closing(Store(Path(scratch), StoreSettings(url=None))) as store,
    ):
        runner = Runner(app.settings, app.library, store, Path(scratch))
        try:
            yield runner
        finally:
            app.wait(runner.aclose())
    with suppress(OSError):  # unless it holds a journal or a report
        folder.rmdir()


def _accepted(runner: Runner, template: Request, cases: list[Case]) -> Request:
    """A request whose tools can be listed: a profile may turn some questions away at once."""
    for case in cases:
        with suppress(Rejected):
            runner.tools(request := replace(template, question=case.question))
            break
    return request


def _judge(
    runner: Runner, options: Namespace, models: Sequence[Mode], problems: list[str]
) -> Judge | None:
    real = [model for model in (runner.settings.models.default, *models) if model != "simulated"]
    mode = options.judge or (real[-1] if real else "none")
    if mode == "none":
        return None
    try:
        model = runner.model(mode, options.base_url, options.model_name)
    except YoujuError as error:
        problems.append(f"No model could judge the unsure answers. {error}")
        return None
    return Judge(model, f"{mode}: {model.name}", options.timeout)


def _report(
    path: Path, rows: list[Row], summaries: list[Summary], count: int, problems: list[str]
) -> Report:
    *others, last = summaries
    shares = [share for row in rows if (share := row.share_right(last.model)) is not None]
    attempts = (each for row in rows for own in row.attempts.values() for each in own)
    if silent := [each for each in attempts if not each.replied]:
        why = f"{len(silent)} questions got no reply, and count as misses. {silent[0].answer}"
        problems.insert(0, f"{why} Run the same command again to ask only these.")
    if lapsed := [row for row in rows if row.label.mark and row.share_right(last.model) is None]:
        problems.append(
            f"{len(lapsed)} marked rows have a new answer and no label, so they are left out. "
            "Mark them again with --sheet."
        )
    return Report(
        accuracy=sum(shares) / len(shares) if shares else None,
        model=last.model,
        right=sum(shares),
        unsure=[r.id for r in rows if any(a.lost is Loss.UNSURE for a in r.attempts[last.model])],
        labelled=len(shares),
        unlabelled=count - len(shares),
        complete=not silent,
        cases_file=path.name,
        model_labelled=path == SAMPLE_CASES,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        problems=problems,
        models=summaries,
        side_by_side=[pair for other in others if (pair := compare(rows, other, rows, last))],
        cases=rows,
    )
