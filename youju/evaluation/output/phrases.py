"""The sentences and figures that the terminal and the page both show."""

from collections.abc import Iterator

from youju.evaluation.case import Label
from youju.evaluation.report import (
    DOUBTS,
    GUARDRAILS,
    LOSSES,
    Attempt,
    Comparison,
    Loss,
    Rate,
    Report,
    Summary,
    Term,
    Tuning,
)

UNLIKELY = 0.05


def percent(share: float) -> str:
    return f"{share:.1%}"


def count(cases: float) -> str:
    """An average over samples need not be whole."""
    return f"{cases:,.1f}".removesuffix(".0")


def points(change: float) -> str:
    return f"{change * 100:+.1f}"


def interval(rate: Rate) -> str:
    return f"{rate.low * 100:.0f}–{rate.high:.0%}"


def counted(report: Report) -> str:
    kind = "model-labelled" if report.model_labelled else "labelled"
    left_out = f", {report.unlabelled:,} unlabelled and left out" if report.unlabelled else ""
    return f"{report.cases_file}: {report.labelled:,} {kind} cases{left_out}"


def caveats(report: Report) -> Iterator[str]:
    """What the accuracy rests on, besides code and people."""
    if unsure := len(report.unsure):
        yield f"Unsure, and not counted as right: {unsure:,}. Mark them in a sheet, with --sheet."
    if judging := report.judging:
        verdicts = f"{judging.right:,} right, {judging.wrong:,} wrong"
        yield f"Judged by a model ({judging.model}): {verdicts}."


def outcome(attempt: Attempt) -> str:
    if attempt.lost is Loss.UNSURE and attempt.doubt:
        return f"Unsure: {DOUBTS[attempt.doubt]}"
    name = LOSSES[attempt.lost].name if attempt.lost else "Right" if attempt.right else "Unlabelled"
    return f"{name}, says a model" if attempt.judged_by == "model" else name


def tally(rate: Rate) -> str:
    return f"{count(rate.value * rate.cases)} of {rate.cases:,}"


def expected(label: Label) -> str:
    status = [] if label.status in (None, "ANSWERED") else [str(label.status)]
    tools = [] if label.tools is None else [f"tools: {', '.join(label.tools) or 'none'}"]
    return " | ".join(label.answers or label.evidence[:1] or [*status, *tools]) or "–"


def losses(report: Report) -> dict[Term, list[float]]:
    """Each way in which some model missed, with every model's count."""
    counts = {term: [m.misses.get(loss, 0) for m in report.models] for loss, term in LOSSES.items()}
    return {term: by_model for term, by_model in counts.items() if any(by_model)}


def guardrails(report: Report) -> Iterator[list[str]]:
    for guard, name in GUARDRAILS.items():
        yield [name, *(count(model.guardrails[guard]) for model in report.models)]


def costs(report: Report) -> Iterator[list[str]]:
    """Each line that some model has a figure for."""
    by_model = [_costs(model) for model in report.models]
    for name in dict.fromkeys(name for each in reversed(by_model) for name in each):
        yield [name, *(each.get(name, "–") for each in by_model)]


def versions(report: Report) -> Iterator[list[str]]:
    for name in report.models[-1].versions:
        yield [name, "; ".join(dict.fromkeys(model.versions[name] for model in report.models))]


def changed_versions(comparison: Comparison) -> Iterator[str]:
    if comparison.before == comparison.after:  # between two models, it goes without saying
        for name, (before, after) in comparison.versions.items():
            yield f"{name} changed: {before} → {after}"


def change(comparison: Comparison) -> str:
    before, after = comparison.accuracy_before, comparison.accuracy_after
    text = (
        f"{percent(before)} → {percent(after)} on {comparison.cases:,} shared cases: "
        f"{len(comparison.better):,} better, {len(comparison.worse):,} worse."
    )
    if comparison.better or comparison.worse:
        luck = "Unlikely to be" if comparison.chance < UNLIKELY else "This could be"
        text += f" {luck} chance (sign test, p = {comparison.chance:.2g})."
    counts = {"new": comparison.added, "gone": comparison.removed}
    counts["relabelled"] = comparison.relabelled
    others = ", ".join(f"{many:,} {name}" for name, many in counts.items() if many)
    return f"{text} Cases: {others}." if others else text


def comparisons(report: Report) -> Iterator[tuple[str, Comparison]]:
    for each in report.side_by_side:
        yield f"From {each.before} to {each.after}", each
    if report.baseline:
        yield "Since the baseline", report.baseline


def advice(tuning: Tuning) -> str:
    low, high = map(points, tuning.gain_interval)
    text = (
        f"On {tuning.cases:,} cases, the simulator gets {percent(tuning.accuracy_current)} right "
        f"at the current {tuning.current} and {percent(tuning.accuracy_fitted)} at the fitted "
        f"{tuning.threshold}. Cross-validated gain: {points(tuning.gain)} points "
        f"(95% interval {low} to {high})."
    )
    if tuning.gain <= 0:
        return f"{text} Keep the current threshold. The fitted setting would be:"
    sure = (
        "" if tuning.gain_interval[0] > 0 else " The gain could be chance; more labels will tell."
    )
    return f"{text}{sure} To use it, put this in youju.toml:"


def _costs(model: Summary) -> dict[str, str]:
    lines = {}
    if spread := model.spread:
        low, high = min(spread.accuracies), max(spread.accuracies)
        lines["Samples"] = str(len(spread.accuracies))
        lines["Accuracy across samples"] = f"{percent(low)} to {percent(high)}"
        lines["Standard deviation"] = f"{spread.deviation * 100:.1f} points"
        lines["Cases right in some samples only"] = f"{spread.unsteady:,}"
    if model.tokens:
        given, written = (model.tokens.get(f"{way}_tokens", 0) for way in ("input", "output"))
        lines["Tokens in / out"] = f"{given:,} / {written:,}"
        lines["Tokens an answer"] = f"{(given + written) / model.answers:,.0f}"
    if model.seconds:
        median, slow = (model.seconds[name] * 1000 for name in ("median", "p95"))
        lines["Latency, median / 95th percentile"] = f"{median:,.0f} / {slow:,.0f} ms"
    return lines
