"""The report as one HTML file that needs nothing else, and may load nothing else."""

import base64
import hashlib
import re
from collections import Counter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from youju.evaluation.output import phrases
from youju.evaluation.report import GUARDRAILS, LOSSES, MEASURES, Attempt, Loss, Report, Row
from youju.terminal import plain

FOLDER = Path(__file__).parent
OPENING = "<!doctype html><!-- youju evaluation report -->"
BOLD = re.compile(r"(?<!\S)\*\*(\S.*?)\*\*(?!\S)")  # the marked sentence, but not a/**/b/**
FILTERS = {
    "all": "All",
    "miss": "Misses",
    "right": "Right",
    "unlabelled": "Unlabelled",
    **{str(loss): term.name for loss, term in LOSSES.items()},
    "judged": "Judged by a model",
    "condition": "Condition dropped",
    "guard": "A guardrail stepped in",
}


def page_of(report: Report) -> str:
    style, script = ((FOLDER / name).read_text("utf-8") for name in ("page.css", "page.js"))
    templates = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = [(row, _kinds(row)) for row in report.cases]
    rows.sort(key=lambda pair: [kind not in pair[1] for kind in ("miss", "unsure")])
    page = templates.get_template("page.html").render(
        report=report,
        rows=rows,
        counts=Counter(kind for _, kinds in rows for kind in kinds),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        phrases=phrases,
        alike=_alike,
        split_at_bold=BOLD.split,
        drops_condition=_drops_condition,
        FILTERS=FILTERS,
        GUARDRAILS=GUARDRAILS,
        LOSSES=LOSSES,
        MEASURES=MEASURES,
    )
    return OPENING + plain(page)


def _kinds(row: Row) -> list[str]:
    """The filters that show it."""
    attempts = [attempt for each in row.attempts.values() for attempt in each]
    losses = {str(attempt.lost) for attempt in attempts if attempt.lost}
    applies = {
        "all": True,
        "miss": losses - {Loss.UNSURE},
        "right": not losses and any(attempt.right for attempt in attempts),
        "unlabelled": all(attempt.right is None for attempt in attempts),
        "judged": any(attempt.judged_by == "model" for attempt in attempts),
        "condition": any(map(_drops_condition, attempts)),
        "guard": any(attempt.guards for attempt in attempts),
    }
    return [kind for kind in FILTERS if kind in losses or applies.get(kind)]


def _alike(attempts: list[Attempt]) -> list[list[Attempt]]:
    """Samples that gave the same answer are shown once."""
    groups: dict[tuple[str, Loss | None], list[Attempt]] = {}
    for attempt in attempts:
        groups.setdefault((attempt.answer, attempt.lost), []).append(attempt)
    return list(groups.values())


def _drops_condition(attempt: Attempt) -> bool:
    return bool(attempt.right) and attempt.scores.get("conditions_kept", 1) < 1
