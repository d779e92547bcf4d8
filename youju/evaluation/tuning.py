"""Fits the refusal threshold to the labels, and tells what that gains on cases not fitted to."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from knowledge.errors import YoujuError
from knowledge.evidence.settings import DEFAULT_BUDGET, DEFAULT_TOP_K
from knowledge.view import View
from youju.evaluation.case import Case
from youju.evaluation.report import Tuning
from youju.evaluation.summary import Z
from youju.evaluation.verdicts import Answer, Verdict, verdict
from youju.terminal import progress

THRESHOLDS = [step / 100 for step in range(1, 100)]
FOLDS = 10


class Point(NamedTuple):
    confidence: float
    right_if_answered: bool
    right_if_refused: bool

    def right(self, threshold: float) -> bool:
        return self.right_if_answered if self.confidence >= threshold else self.right_if_refused


def tunable(cases: Sequence[Case]) -> list[Case]:
    chosen = [case for case in cases if case.wants_refusal or case.wants_documents]
    refusals = sum(case.wants_refusal for case in chosen)
    if len(chosen) < FOLDS or min(refusals, len(chosen) - refusals) < 2:
        raise YoujuError(
            "TOO_FEW_CASES",
            f"--tune needs {FOLDS} labelled questions, with at least two to answer and two to "
            f"refuse (NO_EVIDENCE). There are {len(chosen) - refusals} and {refusals}.",
        )
    # Sorted, so that folds do not depend on the order of the rows and each has both kinds.
    return sorted(chosen, key=lambda case: (case.wants_refusal, case.key))


def measure(cases: Sequence[Case], view: View, budget: int | None) -> list[Point]:
    points = []
    with progress("Tuning") as advance:
        for case in cases:
            points.append(_point(case, view, DEFAULT_BUDGET if budget is None else budget))
            advance(len(points), len(cases))
    return points


def _point(case: Case, view: View, budget: int) -> Point:
    """One search tells the simulator's answer at every threshold."""
    found = view.search(case.question, case.history, budget=budget, top_k=DEFAULT_TOP_K)
    quotes = [quote.text for quote in found.citations]
    answer = Answer(quotes, headings="\n".join(each.passage.heading for each in found.citations))
    right = not case.wants_refusal and verdict(answer, case) is Verdict.RIGHT
    return Point(found.confidence if quotes else -1, right, case.wants_refusal)


def tune(points: Sequence[Point], current: float) -> Tuning:
    gains = []
    for fold in range(FOLDS):
        fitted = _fit([point for at, point in enumerate(points) if at % FOLDS != fold], current)
        gains += [point.right(fitted) - point.right(current) for point in points[fold::FOLDS]]
    gain, reach = fmean(gains), Z * stdev(gains) / math.sqrt(len(gains))
    threshold = _fit(points, current)
    return Tuning(
        cases=len(points),
        current=current,
        threshold=threshold,
        accuracy_current=_accuracy(points, current),
        accuracy_fitted=_accuracy(points, threshold),
        accuracy_cross_validated=_accuracy(points, current) + gain,
        gain=gain,
        gain_interval=(gain - reach, gain + reach),
        setting=f"[search]\nthreshold = {threshold}",
        curve=[(each, _accuracy(points, each)) for each in THRESHOLDS],
    )


def _fit(points: Sequence[Point], current: float) -> float:
    """The current threshold unless another does better; of several that do, the middle one."""
    accuracies = {threshold: _accuracy(points, threshold) for threshold in (*THRESHOLDS, current)}
    most = max(accuracies.values())
    best = [threshold for threshold, accuracy in accuracies.items() if accuracy == most]
    return current if current in best else best[len(best) // 2]


def _accuracy(points: Sequence[Point], threshold: float) -> float:
    return sum(point.right(threshold) for point in points) / len(points)
