"""The report in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from youju.evaluation.output import phrases
from youju.evaluation.report import LOSSES, MEASURES, Comparison, Loss, Rate, Report
from youju.terminal import plain

LISTED = 10  # of any list; the page and the JSON have all
BAR = 16
PIPE_WIDTH = 100


def draw(report: Report) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    console.print(_text(phrases.counted(report), "bold"))
    for section in _sections(report):
        console.print(Group("", section))


def _sections(report: Report) -> Iterator[RenderableType]:
    models = [model.model for model in report.models]
    if report.accuracy is not None:
        yield _measures(report)
    if losses := phrases.losses(report):
        lines = [[t.name, *map(phrases.count, counts), t.meaning] for t, counts in losses.items()]
        yield _table("Where misses were lost", [*map(_right, models), Column(style="dim")], lines)
    yield from _cases(report, "Misses", set(Loss) - {Loss.UNSURE})
    yield from _cases(report, "Unsure", {Loss.UNSURE})
    guards = [line for line in phrases.guardrails(report) if set(line[1:]) != {"0"}]
    yield _table("Guardrails", map(_right, models), guards or [["None stepped in"]])
    if costs := list(phrases.costs(report)):
        yield _table("Runs", map(_right, models), costs)
    versions = ((name, _text(value)) for name, value in phrases.versions(report))
    yield _table("Versions", [Column(style="dim", overflow="fold")], versions)
    for title, comparison in phrases.comparisons(report):
        yield Group(Text(title, "bold"), *_comparison(comparison))
    if report.tuning:
        yield Group(Text("Refusal threshold", "bold"), phrases.advice(report.tuning))
        yield Text(report.tuning.setting, "cyan")
    if problems := report.problems:
        yield Group(*(_text(f"! {each}", "yellow") for each in problems[:LISTED]), *_more(problems))
    if rate := report.models[-1].measures.get("accuracy"):
        accuracy = f"Accuracy {phrases.percent(rate.value)} ({report.model})"
        total = Text.assemble((accuracy, "bold"), f": {phrases.tally(rate)} right")
        yield Group(total, *map(_text, phrases.caveats(report)))


def _measures(report: Report) -> Table:
    """One model leaves room for a bar."""
    alone = len(report.models) == 1
    interval = "95% interval" if alone else "95%"
    headers = (header for each in report.models for header in (each.model, interval, "cases"))
    lines = []
    for name, term in MEASURES.items():
        if any(rates := [model.measures.get(name) for model in report.models]):
            bar = [_bar(rate.value) for rate in rates if rate and alone]
            lines.append([term.name, *bar, *(cell for rate in rates for cell in _rate(rate))])
    return _table("Quality", [*[Column()] * alone, *map(_right, headers)], lines)


def _rate(rate: Rate | None) -> tuple[RenderableType, ...]:
    if rate is None:
        return "–", "", ""
    details = phrases.interval(rate), f"{rate.cases:,}"
    return phrases.percent(rate.value), *(Text(each, "dim") for each in details)


def _bar(share: float) -> Text:
    filled = round(share * BAR)
    return Text.assemble(("█" * filled, "cyan"), ("·" * (BAR - filled), "dim"))


def _cases(report: Report, title: str, losses: set[Loss]) -> Iterator[Table]:
    lines: list[Sequence[RenderableType]] = []
    for row in report.cases:
        if lost := [each for each in row.attempts[report.model] if each.lost in losses]:
            label, why = phrases.expected(row.label), phrases.outcome(lost[0])
            names = _cut(row.id, 18), _cut(row.question, 32), _cut(label, 18)
            lines.append([*names, why.removeprefix("Unsure: ")])
    if lines:
        title += f" ({LISTED} of {len(lines):,})" * (len(lines) > LISTED)
        yield _table(title, map(Column, ("question", "label", "why")), lines[:LISTED])


def _comparison(comparison: Comparison) -> Iterator[RenderableType]:
    yield phrases.change(comparison)
    yield from (_text(f"  {line}", "dim") for line in phrases.changed_versions(comparison))
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    for way, prefix, changes in (
        (Text("worse", "red"), "", comparison.worse),
        (Text("better", "green"), "was: ", comparison.better),
    ):
        for each in changes[:LISTED]:
            lost = prefix + LOSSES[each.lost].name.lower() if each.lost else ""
            table.add_row(way, _cut(each.id, 18), _cut(each.question, 42), _cut(lost, 24, "dim"))
    if table.rows:
        yield table
    yield from _more(comparison.worse, comparison.better)


def _table(
    title: str, columns: Iterable[Column], lines: Iterable[Sequence[RenderableType]]
) -> Table:
    columns = Column(title, no_wrap=True), *columns
    table = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for line in lines:
        table.add_row(*line)
    return table


def _right(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)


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
