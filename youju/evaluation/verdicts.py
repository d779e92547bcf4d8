"""Whether an answer gives what its label says, or why code cannot tell."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from agent.result import Result, Status
from knowledge.evidence.excerpts.tallies import worked_out_figure
from knowledge.figures import Figure, contains
from knowledge.line_breaks import without_wrapping
from knowledge.sentences import CELL_SEPARATOR
from youju.evaluation.case import Case
from youju.evaluation.label_matching import (
    clauses_of,
    denies,
    figures_in,
    only_echoes,
    polarity,
    says,
    sentences_of,
    share_quoted,
    stated_in,
    words_of,
)

MARKUP = r"(?m)\[\d+\]|\*\*|`|^ *(?:#+|>|\d+\.) "
LEAD_IN = r"\A.*[:：]\n"
REPLACEMENT = r"“.*?” ?\[\d+\]"  # the source's words, where a model's claim failed the check
FEW_WORDS = 4  # a label this short can stand somewhere in a section by chance


class Verdict(StrEnum):
    """From best to worst. Those between the two ends are doubts."""

    RIGHT = "right"
    SEVERAL_FIGURES = "several_figures"
    NOT_MARKED = "not_marked"
    OTHER_WORDS = "other_words"
    REWORDED = "reworded"
    WRONG = "wrong"


class Answer(NamedTuple):
    """What a result says, as far as a label may count it."""

    quotes: Sequence[str] = ()  # the first is the marked sentence of an offline answer
    own_words: str = ""  # a model's, or what code reports, such as a count
    headings: str = ""
    by_model: bool = False

    @classmethod
    def of(cls, result: Result) -> Self:
        """A refusal or an error says nothing, whatever words it has."""
        if result["status"] not in (Status.ANSWERED, Status.DONE):
            return cls()
        text, citations = result["answer"], result["citations"]
        by_model = result["mode"] != "simulated"
        if (result["checked"] or {}).get("replaced"):
            text = re.sub(REPLACEMENT, "", text)
        if citations and not by_model:  # all else is quoted
            text = worked_out_figure(text)
        headings = "\n".join(dict.fromkeys(each["heading"] or "" for each in citations))
        quotes = [without_wrapping(each["quote"]) for each in citations]
        return cls(quotes, _plain(text), headings, by_model)

    @property
    def quoted(self) -> str:
        return _plain("\n".join(self.quotes))

    @property
    def whole(self) -> str:
        return f"{self.own_words}\n{self.quoted}\n{self.headings}"

    def keeps(self, condition: str) -> bool:
        return bool(share_quoted(self.whole, (condition,))) or says(self.whole, condition)


def verdict(answer: Answer, case: Case) -> Verdict:
    """By the labelled answer or, where that cannot tell, by the evidence."""
    has_evidence = bool(case.evidence and share_quoted(answer.quoted, case.evidence))
    if not label_tells(case):
        return Verdict.RIGHT if has_evidence else Verdict.WRONG
    if not answer.whole.strip():
        return Verdict.WRONG
    verdicts = [_by_label(answer, label, case) for label in _labels(case)]
    best = min(verdicts, key=list(Verdict).index, default=Verdict.WRONG)
    # A paraphrase of the label would rest on its evidence.
    elsewhere = best is Verdict.OTHER_WORDS and case.evidence and not has_evidence
    return Verdict.WRONG if elsewhere else best


def label_tells(case: Case) -> bool:
    """A bare yes or no, or a word of the question, gives way to evidence."""
    return not case.evidence or any(polarity(it, alone=True) is None for it in _labels(case))


def holds_label(text: str, case: Case) -> bool:
    """Anywhere in it, which shows that a passage was found but not that it was the answer."""
    text = _plain(without_wrapping(text))
    return any(says(text, label, case.question) for label in _labels(case))


def _by_label(answer: Answer, label: str, case: Case) -> Verdict:
    if (wanted := polarity(label, alone=True)) is not None:
        return _yes_or_no(answer, label, wanted)
    if contains(case.question, label):  # a model may repeat the question's words only to deny them
        answer = answer._replace(own_words="")
    if not says(answer.whole, label, case.question):
        return Verdict.WRONG if _contradicts(answer.whole, label) else Verdict.OTHER_WORDS
    if any(figure.sure for figure in figures_in(label)):
        return _by_figures(answer, label, case)
    if len(words_of(label)) > FEW_WORDS:
        return Verdict.RIGHT
    evidence = [each for each in case.evidence if share_quoted(answer.quoted, (each,))]
    marked = _plain("\n".join([answer.own_words, *answer.quotes[:1], *evidence]))
    in_place = says(marked, label, case.question) and not _of_another(marked, label, case.question)
    return Verdict.RIGHT if in_place else Verdict.NOT_MARKED


def _of_another(text: str, label: str, question: str) -> bool:
    """Whether the label's clause has a twin that is nearer the question, as in
    电脑交还IT部，门禁卡交还行政部."""
    asked, clauses = set(words_of(question)), clauses_of(text)
    own = {word for clause in clauses if says(clause, label) for word in words_of(clause)}
    others = (set(words_of(clause)) for clause in clauses)
    return any(len(other & own) > 1 and other & asked > own & asked for other in others)


def _yes_or_no(answer: Answer, label: str, wanted: bool) -> Verdict:
    if (given := polarity(answer.own_words)) is not None:
        return Verdict.RIGHT if given == wanted else Verdict.WRONG
    marked = answer.quotes[0] if answer.quotes else ""
    in_so_many_words = len(label) > 1 and not label.isascii() and says(marked, label)  # as 不能
    return Verdict.RIGHT if in_so_many_words else Verdict.OTHER_WORDS


def _contradicts(text: str, label: str) -> bool:
    """Where it does not, the label may be right in other words."""
    wanted = [figure for figure in figures_in(label) if figure.sure]
    if wanted and not any(map(stated_in(text).__contains__, wanted)):
        bare = {figure.value for figure in figures_in(text) if not figure.unit}
        if all(figure.value in bare for figure in wanted):  # a cell's 9000 may be 9000元
            return False
        return not words_of(label) or bool(_of_that_kind(text, wanted))
    return denies(text, label)


def _by_figures(answer: Answer, label: str, case: Case) -> Verdict:
    """The label's figures are in the answer. Where others of their kind are too, only the marked
    clause counts: of a model's reply, the first that has such a figure."""
    wanted = figures_in(label)

    def rivals(text: str) -> bool:
        # A model may repeat the question's figure beside its answer, as in 20天已超过7天的期限.
        repeats = answer.by_model and text in answer.own_words
        known = stated_in(f"{label}\n{case.question}" if repeats else label)
        others = (each for each in _of_that_kind(text, wanted) if each not in known)
        return not all(has_label(text[each.start : each.end]) for each in others)  # 7天 has 7

    def has_label(text: str) -> bool:
        return any(map(stated_in(text).__contains__, wanted))

    if not rivals(f"{answer.own_words}\n{answer.quoted}"):
        return Verdict.RIGHT
    leading = [
        sentence for sentence in sentences_of(answer.own_words) if _of_that_kind(sentence, wanted)
    ]
    if not (leading and answer.by_model):
        leading += map(_plain, answer.quotes[:1])
    marked = next((each for each in leading if rivals(each) or has_label(each)), "")
    if not has_label(marked):
        could_be_it = not marked or any(map(has_label, leading)) or len(words_of(label)) > FEW_WORDS
        return Verdict.NOT_MARKED if could_be_it else Verdict.WRONG
    if rivals(marked):
        marked = next((each for each in case.evidence if share_quoted(marked, (each,))), marked)
        # A clause that ends in 的 says to whom a rule applies, as in 满10年的，年休假10天.
        parts = [part for part in clauses_of(marked) if has_label(part) or part[-1] != "的"]
        parts = [part for part in parts if rivals(part) or has_label(part)]
        marked = "\n".join(_asked_for(parts, case.question) if CELL_SEPARATOR in marked else parts)
    return Verdict.RIGHT if has_label(marked) and not rivals(marked) else Verdict.SEVERAL_FIGURES


def _asked_for(cells: list[str], question: str) -> list[str]:
    """Those with each word of the question that any of them has. It would misread the clauses
    of a sentence: asked "after probation?", it takes the first of "1 week in probation, then 8"."""
    asked = set(words_of(question))
    shared = [asked.intersection(words_of(cell)) for cell in cells]
    every = set().union(*shared)
    return [cell for cell, words in zip(cells, shared, strict=True) if words == every]


def _of_that_kind(text: str, wanted: Sequence[Figure]) -> list[Figure]:
    def alike(figure: Figure, other: Figure) -> bool:
        if figure.kind == other.kind == "number" and not (figure.unit and other.unit):
            return True
        return figure.dimension == other.dimension

    return [
        each for each in figures_in(text) if each.sure and any(alike(each, it) for it in wanted)
    ]


def _labels(case: Case) -> list[str]:
    """People paste in an answer that they liked, with its marks and its lead-in."""
    labels = (_plain(re.sub(LEAD_IN, "", label)) for label in case.answers)
    return [label for label in labels if not only_echoes(label, case.question)]


def _plain(text: str) -> str:
    return re.sub(MARKUP, "", text).strip()
