"""Compare the answers with labelled ones. CASES is JSON lines, CSV or XLSX, with a question and an
answer for each row. Without it, the model-labelled cases for the sample documents are used."""

import sys
from argparse import ArgumentError, ArgumentParser, ArgumentTypeError, Namespace

from agent.request import MODES, Mode
from knowledge.errors import YoujuError
from youju import arguments
from youju.app import App
from youju.arguments import path, whole
from youju.terminal import plain, print_json

BOTH = "simulated,foundry"
MOST = 64  # samples, or questions at a time


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("cases", nargs="?", type=path, metavar="CASES")
    parser.add_argument("--limit", type=whole(1), metavar="N", help="only the first N rows")
    for field in ("question", "answer"):
        parser.add_argument(f"--{field}-column", metavar="HEADER", help="if its name does not say")
    arguments.add_user(parser)

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the report as one JSON object")
    add(
        "--html",
        "--report",
        type=path,
        metavar="FILE",
        help="the HTML report (default, without --json: eval/report.html in the data folder)",
    )
    add("--sheet", type=path, metavar="FILE", help="a new .xlsx file of answers to mark")
    add("--baseline", type=path, metavar="FILE", help="an earlier --json to compare with")
    add("--min-accuracy", type=_share, metavar="SHARE", help="exit with 1 below this, such as 0.8")
    add("--tune", action="store_true", help="fit the refusal threshold to these labels")

    add = parser.add_argument_group("agent").add_argument
    add(
        "--model",
        dest="models",
        action="extend",
        type=_models,
        metavar="NAME",
        help=f"{', '.join(MODES)}, or several with commas; `both` is {BOTH}",
    )
    add(
        "--judge",
        choices=[*(mode for mode in MODES if mode != "simulated"), "none"],
        help="who judges unsure answers (default: the real model of --model or of the settings)",
    )
    arguments.add_endpoint(add)
    few = whole(1, MOST)
    add("--samples", type=few, default=1, metavar="N", help="ask a real model each one N times")
    add("--concurrency", type=few, default=4, metavar="N", help="questions at a time (default: 4)")
    arguments.add_job(add)
    arguments.add_places(parser)
    arguments.add_limits(parser)


def run(options: Namespace) -> int:
    if options.knowledge and not options.cases:
        raise ArgumentError(None, "give CASES: the shipped cases fit only the sample documents")
    if options.sheet and options.sheet.suffix.lower() != ".xlsx":
        raise ArgumentError(None, "--sheet must end in .xlsx; a CSV cell cannot be kept as text")
    # These load the framework, which `--help` should not wait for.
    from youju.evaluation.comparison import read_baseline, with_baseline
    from youju.evaluation.evaluate import FOLDER, evaluate
    from youju.evaluation.output import files
    from youju.evaluation.output.terminal import draw

    with App.from_options(options) as app:
        if options.cases:
            app.warn_of_samples()
        html = options.html or (None if options.json else app.data_dir / FOLDER / "report.html")
        files.check(app, html, options.sheet)
        baseline = options.baseline and read_baseline(options.baseline)
        report = evaluate(app, options)
    if baseline:
        report.baseline = with_baseline(report, baseline)
        if not report.baseline:
            report.problems.insert(0, "The baseline has no labelled question in common with these.")

    try:  # a reader that closes the pipe must not cost the files, nor a full disk the figures
        files.write(report, html, options.sheet)
    finally:
        print_json(report.model_dump(mode="json")) if options.json else draw(report)
    for what, file in (("Report", html), ("Sheet to mark", options.sheet)):
        if file:
            print(plain(f"{what}: {file}"), file=sys.stderr if options.json else None, flush=True)
    if not report.complete:
        raise YoujuError("INCOMPLETE", "Some questions got no reply, so the figures are too low.")
    if options.min_accuracy is not None:
        _require(report.accuracy, options.min_accuracy)
    return 0


def _require(accuracy: float | None, least: float) -> None:
    if accuracy is None:
        raise YoujuError("NO_LABELS", "No row is labelled, so --min-accuracy cannot be met.")
    if round(accuracy, 9) < least:
        raise YoujuError("TOO_LOW", f"Accuracy {accuracy:.4g} is below the minimum, {least:g}.")


def _models(text: str) -> list[Mode]:
    names = [name.strip() for name in (BOTH if text == "both" else text).split(",")]
    if not set(names) <= set(MODES):
        raise ArgumentTypeError(f"must be {', '.join(MODES)} or both")
    return names


def _share(text: str) -> float:
    try:
        share = round(float(text[:-1]) / 100, 9) if text.endswith("%") else float(text)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ArgumentTypeError("must be from 0 to 1, or a percentage such as 80%")
    return share
