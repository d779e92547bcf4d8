"""The report in a terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from youju.evaluation.output import phrases
from youju.evaluation.report import (
    LOSSES,
    MEASURES,
    Attempt,
    Change,
    Comparison,
    Loss,
    Rate,
    Report,
)
from youju.terminal import plain

LISTED = 10  # of any list; the page and the JSON have all
BAR = 16
PIPE_WIDTH = 100


def draw(report: Report) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    for part in _parts(report):
        console.print(part)


def _parts(report: Report) -> Iterator[RenderableType]:
    names = [model.model for model in report.models]
    yield _text(phrases.counted(report), "bold")
    if report.accuracy is not None:
        yield from ("", _measures(report))
    if any(model.misses for model in report.models):
        yield from ("", _losses(report))
    yield from _rows(report, "Misses", lambda each: each.lost not in (None, Loss.UNSURE))
    yield from _rows(report, "Unsure", lambda each: each.lost is Loss.UNSURE)
    guards = [line for line in phrases.guardrails(report) if set(line[1:]) != {"0"}]
    yield from ("", _figures("Guardrails", names, guards or [["None stepped in"]]))
    if costs := list(phrases.costs(report)):
        yield from ("", _figures("Runs", names, costs))
    yield from ("", _versions(report))
    for title, comparison in phrases.comparisons(report):
        yield from ("", Text(title, "bold"), *_comparison(comparison))
    if report.tuning:
        yield from ("", Text("Refusal threshold", "bold"), phrases.advice(report.tuning))
        yield from ("", Text(report.tuning.setting, "cyan"))
    if report.problems:
        yield ""
        yield from (_text(f"! {problem}", "yellow") for problem in report.problems[:LISTED])
        yield from _more(report.problems)
    if rate := report.models[-1].measures.get("accuracy"):
        accuracy = f"Accuracy {phrases.percent(rate.value)} ({report.model})"
        yield from ("", Text.assemble((accuracy, "bold"), f": {phrases.tally(rate)} right"))
        yield from map(_text, phrases.caveats(report))


def _measures(report: Report) -> Table:
    table = _table("Quality")
    for model in report.models:
        if len(report.models) == 1:
            table.add_column()
        for header in (model.model, "95% interval" if len(report.models) == 1 else "95%", "cases"):
            table.add_column(header, justify="right", no_wrap=True)
    for name, term in MEASURES.items():
        rates = [model.measures.get(name) for model in report.models]
        if any(rates):
            bar = [_bar(rates[0].value)] if len(rates) == 1 and rates[0] else []
            table.add_row(term.name, *bar, *(cell for rate in rates for cell in _rate(rate)))
    return table


def _rate(rate: Rate | None) -> tuple[RenderableType, ...]:
    if rate is None:
        return "–", "", ""
    details = phrases.interval(rate), f"{rate.cases:,}"
    return phrases.percent(rate.value), *(Text(each, "dim") for each in details)


def _bar(share: float) -> Text:
    filled = round(share * BAR)
    return Text.assemble(("█" * filled, "cyan"), ("·" * (BAR - filled), "dim"))


def _losses(report: Report) -> Table:
    table = _figures("Where misses were lost", [model.model for model in report.models], [])
    table.add_column(style="dim")
    for term, counts in phrases.losses(report).items():
        table.add_row(term.name, *map(phrases.count, counts), term.meaning)
    return table


def _rows(
    report: Report, title: str, belongs: Callable[[Attempt], bool]
) -> Iterator[RenderableType]:
    firsts = (
        (row, next(filter(belongs, row.attempts[report.model]), None)) for row in report.cases
    )
    rows = [(row, attempt) for row, attempt in firsts if attempt]
    table = _table(f"{title} ({LISTED} of {len(rows):,})" if len(rows) > LISTED else title)
    for header in ("question", "label", "why"):
        table.add_column(header)
    for row, attempt in rows[:LISTED]:
        label, why = phrases.expected(row.label), phrases.outcome(attempt).removeprefix("Unsure: ")
        table.add_row(_cut(row.id, 18), _cut(row.question, 32), _cut(label, 18), why)
    if rows:
        yield from ("", table)


def _versions(report: Report) -> Table:
    table = _table("Versions")
    table.add_column(style="dim", overflow="fold")
    for name, value in phrases.versions(report):
        table.add_row(name, _text(value))
    return table


def _comparison(comparison: Comparison) -> Iterator[RenderableType]:
    yield phrases.change(comparison)
    yield from (_text(f"  {line}", "dim") for line in phrases.changed_versions(comparison))
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    for change in comparison.worse[:LISTED]:
        table.add_row(Text("worse", "red"), *_change(change, ""))
    for change in comparison.better[:LISTED]:
        table.add_row(Text("better", "green"), *_change(change, "was: "))
    if table.rows:
        yield table
    yield from _more(comparison.worse, comparison.better)


def _change(change: Change, prefix: str) -> tuple[Text, ...]:
    lost = prefix + LOSSES[change.lost].name.lower() if change.lost else ""
    return _cut(change.id, 18), _cut(change.question, 42), _cut(lost, 24, "dim")


def _figures(title: str, models: list[str], lines: Iterable[list[str]]) -> Table:
    table = _table(title)
    for model in models:
        table.add_column(model, justify="right", no_wrap=True)
    for line in lines:
        table.add_row(*line)
    return table


def _table(title: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(title, no_wrap=True)
    return table


def _more(*lists: Sequence[object]) -> Iterator[Text]:
    if more := sum(len(each[LISTED:]) for each in lists):
        yield Text(f"  … and {more:,} more, in the HTML report and --json", "dim")


def _cut(text: str, width: int, style: str = "") -> Text:
    """One line, which a narrow terminal cuts further."""
    line = Text(plain(" ".join(text.split())), style, no_wrap=True, overflow="ellipsis")
    line.truncate(width)
    return line


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style)
