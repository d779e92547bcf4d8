"""What got better and what got worse, case by case, between two runs or two models."""

from collections import Counter
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from pydantic import ValidationError

from knowledge.errors import YoujuError
from knowledge.readers.decoding import decode
from youju.evaluation.report import Change, Comparison, Report, Row, Summary


def read_baseline(path: Path) -> Report:
    try:
        return Report.model_validate_json(decode(path.read_bytes()))
    except OSError as error:
        raise YoujuError("BAD_BASELINE", f"Cannot read {path}: {error.strerror}") from None
    except (YoujuError, ValidationError):
        raise YoujuError(
            "BAD_BASELINE", f"{path} is not a report. Save one with `youju eval --json > FILE`."
        ) from None


def with_baseline(report: Report, baseline: Report) -> Comparison | None:
    """Against the same model, if the baseline ran it."""
    now = report.models[-1]
    then = next((each for each in baseline.models if each.model == now.model), baseline.models[-1])
    return compare(baseline.cases, then, report.cases, now)


def compare(
    old_rows: list[Row], old: Summary, new_rows: list[Row], new: Summary
) -> Comparison | None:
    """None if the two have no scored case in common."""
    before, after = _scored(old_rows, old.model), _scored(new_rows, new.model)
    pairs = [(*before[key], *after[key]) for key in after if key in before]
    if not pairs:
        return None
    better = [_change(row, was, old.model) for was, then, row, now in pairs if now > then]
    worse = [_change(row, row, new.model) for _, then, row, now in pairs if now < then]
    versions = {
        name: (old.versions.get(name, ""), value)
        for name, value in new.versions.items()
        if old.versions.get(name) != value
    }
    return Comparison(
        before=old.model,
        after=new.model,
        cases=len(pairs),
        accuracy_before=fmean(then for _, then, _, _ in pairs),
        accuracy_after=fmean(now for *_, now in pairs),
        chance=sign_test(len(better), len(worse)),
        better=better,
        worse=worse,
        added=len(after) - len(pairs),
        removed=len(before) - len(pairs),
        relabelled=sum(was.label != row.label for was, _, row, _ in pairs),
        versions=versions,
    )


def sign_test(better: int, worse: int) -> float:
    """The chance of so uneven a split, either way, from tossing a coin for each changed case."""
    changed = better + worse
    # Each binomial coefficient from the last, since thousands worked out anew take minutes.
    fewer = range(min(better, worse))
    ways = sum(accumulate(fewer, lambda last, at: last * (changed - at) // (at + 1), initial=1))
    return min(1.0, 2 * ways / (1 << changed))


def _scored(rows: list[Row], model: str) -> dict[tuple[str, int], tuple[Row, float]]:
    seen: Counter[str] = Counter()
    scored = {}
    for row in rows:
        if (share := row.share_right(model)) is not None:
            seen[row.key] += 1
            scored[row.key, seen[row.key]] = row, share
    return scored


def _change(row: Row, missed: Row, model: str) -> Change:
    lost = next((each.lost for each in missed.attempts[model] if each.lost), None)
    return Change(id=row.id, question=row.question, lost=lost)
