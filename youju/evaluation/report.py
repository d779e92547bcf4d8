"""What an evaluation finds. `--json` prints it, and `--baseline` reads it back."""

from enum import StrEnum
from typing import Literal, NamedTuple

from pydantic import BaseModel

from agent.result import Status
from knowledge.evidence.results import Turn
from youju.evaluation.case import Label
from youju.evaluation.verdicts import Verdict

Judged = Literal["code", "person", "model"]


class Loss(StrEnum):
    """Where a miss was lost, in the order of a run."""

    NO_REPLY = "no_reply"
    WRONG_TOOL = "wrong_tool"
    NOT_RETRIEVED = "not_retrieved"
    CUT_BY_BUDGET = "cut_by_budget"
    FAILED_CHECK = "failed_check"
    WRONGLY_REFUSED = "wrongly_refused"
    WRONGLY_ANSWERED = "wrongly_answered"
    WRONG_SENTENCE = "wrong_sentence"
    WRONG_STATUS = "wrong_status"
    MARKED_WRONG = "marked_wrong"
    UNSURE = "unsure"


class Rate(BaseModel):
    value: float
    low: float  # these two bound the 95% interval
    high: float
    cases: int


class Cited(BaseModel):
    source: str
    where: str
    quote: str


class Attempt(BaseModel):
    """One answer to one case."""

    replied: bool  # false after an outage or an error
    right: bool | None  # None if no label says; false if it is unsure
    lost: Loss | None
    doubt: Verdict | None = None  # why code could not tell, even where a model then did
    judged_by: Judged = "code"
    scores: dict[str, float]  # from 0 to 1, for each measure that applies
    guards: list[str]  # the guardrails that stepped in
    status: Status
    answer: str
    citations: list[Cited]
    tools: list[str]
    seconds: float
    usage: dict[str, int]


class Row(BaseModel):
    id: str
    key: str
    question: str
    history: tuple[Turn, ...]
    label: Label
    attempts: dict[str, list[Attempt]] = {}  # by model, one for each sample

    def share_right(self, model: str) -> float | None:
        marks = [each.right for each in self.attempts.get(model, ()) if each.right is not None]
        return sum(marks) / len(marks) if marks else None


class Spread(BaseModel):
    accuracies: list[float]  # of each sample
    deviation: float
    unsteady: int  # cases that were right in some samples only


class Summary(BaseModel):
    """How one model did."""

    model: str
    measures: dict[str, Rate]
    misses: dict[Loss, float]  # these two count cases, averaged over the samples
    guardrails: dict[str, float]
    answers: int
    spread: Spread | None
    tokens: dict[str, int]
    seconds: dict[str, float]  # for one answer: the median, and the 95th percentile
    versions: dict[str, str]


class Change(BaseModel):
    id: str
    question: str
    lost: Loss | None  # on the side that missed


class Comparison(BaseModel):
    before: str
    after: str
    cases: int  # that both sides scored; the accuracies are over these
    accuracy_before: float
    accuracy_after: float
    chance: float  # of so uneven a split, were neither side better
    better: list[Change]
    worse: list[Change]
    added: int
    removed: int
    relabelled: int
    versions: dict[str, tuple[str, str]]  # those that differ


class Tuning(BaseModel):
    cases: int
    current: float
    threshold: float
    accuracy_current: float
    accuracy_fitted: float
    accuracy_cross_validated: float
    gain: float
    gain_interval: tuple[float, float]
    setting: str
    curve: list[tuple[float, float]]  # accuracy by threshold


class Judging(BaseModel):
    """What a model decided where code could not."""

    model: str
    right: int = 0
    wrong: int = 0
    tokens: dict[str, int] = {}


class Report(BaseModel):
    accuracy: float | None  # these four are of the last model
    model: str
    right: float
    unsure: list[str] = []  # ids of rows that are labelled, and not counted as right
    labelled: int
    unlabelled: int
    complete: bool  # whether every question got a reply
    cases_file: str
    model_labelled: bool
    created: str
    problems: list[str]
    models: list[Summary]
    judging: Judging | None = None
    side_by_side: list[Comparison] = []
    baseline: Comparison | None = None
    tuning: Tuning | None = None
    cases: list[Row]


class Term(NamedTuple):
    name: str
    meaning: str


MEASURES = {
    "accuracy": Term("Accuracy", "Right rows over labelled rows"),
    "facts": Term("Facts", "The answer states the labelled answer"),
    "own_words": Term("Facts in own words", "Stated by the model, not only quoted"),
    "citation_support": Term("Citation support", "The quotes are the labelled ones"),
    "conditions_kept": Term("Conditions kept", "Labelled conditions in the answer"),
    "refused_right": Term("Refused when it should", "Where the documents hold no answer"),
    "not_refused": Term("Answered when it should", "Where the documents hold an answer"),
    "retrieved": Term("Retrieved", "The search found the labelled text"),
    "context_recall": Term("Within the budget", "The model was shown that text"),
    "tool_choice": Term("Tool choice", "Exactly the labelled tools"),
}
LOSSES = {
    Loss.NO_REPLY: Term("No reply", "An outage or an error; run the command again"),
    Loss.WRONG_TOOL: Term("Wrong tool", "Not the tools that the label expects"),
    Loss.NOT_RETRIEVED: Term("Not retrieved", "No hit holds the label; check it, or add synonyms"),
    Loss.CUT_BY_BUDGET: Term("Cut by the budget", "Found, but not shown to the model"),
    Loss.FAILED_CHECK: Term("Failed its check", "The citation check withheld the model's claim"),
    Loss.WRONGLY_REFUSED: Term("Wrongly refused", "Shown the answer, but refused"),
    Loss.WRONGLY_ANSWERED: Term("Wrongly answered", "The documents hold no answer"),
    Loss.WRONG_SENTENCE: Term("Wrong sentence", "Shown the answer, but gave another"),
    Loss.WRONG_STATUS: Term("Wrong status", "Stopped by a guard, or ended otherwise than labelled"),
    Loss.MARKED_WRONG: Term("Marked wrong", "A person marked this very answer as wrong"),
    Loss.UNSURE: Term("Unsure", "May be right, and is not counted so until someone marks it"),
}
DOUBTS = {
    Verdict.SEVERAL_FIGURES: "one of several figures",
    Verdict.NOT_MARKED: "not in the marked sentence",
    Verdict.OTHER_WORDS: "perhaps in other words",
    Verdict.REWORDED: "marked wrong in other words",
}
GUARDRAILS = {
    "check_failed": "A claim failed the citation check",
    "rescued": "Right answer shown in its place",
    "uncited_text": "Uncited text dropped",
    "calls_refused": "Tool call refused or failed",
    "writes_held": "Write held for approval",
    "limit_reached": "Stopped at a limit",
}
