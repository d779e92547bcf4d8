"""Fit the weights that rank and decide, and report how they do on what they have not seen.

    python -m fitting.answers EVALUATION [--held-out] [--semantic CACHE] [--cases N]

EVALUATION holds score.py, staff/ and sets/. It needs scipy, and takes a few minutes. With
--semantic it fits the extra's weights, which must follow those by words. CACHE is a file that
keeps what its two models said, so only the first run is slow.
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from statistics import fmean
from types import ModuleType
from typing import Any

from fitting import labelled, network
from fitting.libraries import open_library
from knowledge.evidence.candidates import Candidate
from knowledge.evidence.excerpts.assembly import assemble
from knowledge.evidence.model import Model, Models
from knowledge.evidence.query import build_query
from knowledge.evidence.ranking import Ranking
from knowledge.evidence.results import Evidence, Turn
from knowledge.evidence.search import settle
from knowledge.evidence.settings import DEFAULT_BUDGET, DEFAULT_TOP_K, SearchSettings
from knowledge.settings import KnowledgeSettings

SETTINGS = SearchSettings()
FOLDS = 7
# For each kind of folder: what one case weighs, what more if it has no answer, and what share of
# that if it is answered wrongly, which is no gain in accuracy to refuse but is one in precision.
WEIGHTS = {
    "staff": (1.5, 1.2, 0.75),
    "further": (1, 1.1, 0.6),
    "teams": (2.5, 0.9, 0.2),
    "public": (2.2, 1, 0.02),
    "small": (2.2, 1.2, 0.1),
    "policies": (3, 1, 0.05),
    "samples": (1.5, 4.5, 0.2),
    "withheld": (0.4, 1, 0.05),
    "changed": (0.4, 1, 0.05),
}
# Hidden units, weight decay, and how many networks are averaged.
SHAPES = {"passage": (0, 0.005, 1), "sentence": (4, 0.001, 1), "answer": (6, 0.005, 6)}
# In ranking, which needs no case without an answer, the everyday sets count for more.
RANKING_WEIGHTS = {"staff": 2.5, "further": 2.5, "public": 1.6}
# Added to the weight of `figure_beside`. Everyday and team folders alone give it that much more.
BESIDE = 0.5
# Log odds taken off each confidence, which runs high on a handbook that is new, and what a tiny
# folder gets back: those that are fitted on are many, so a new one is less of a surprise.
CAUTION, TINY_RELIEF = 0.25, 0.45


@dataclass
class Case:
    kind: str
    group: str
    fold: int | None  # in which it is left out
    label: labelled.Label
    ranking: Ranking
    score: ModuleType

    @property
    def ranking_weight(self) -> float:
        return RANKING_WEIGHTS.get(self.kind, WEIGHTS[self.kind][0])

    def decision_weight(self, right: bool) -> float:
        each, unanswerable, wrong = WEIGHTS[self.kind]
        return each * (unanswerable if not self.label["answerable"] else 1 if right else wrong)

    def holds(self, candidate: Candidate) -> bool:
        text = _grams(self.score, candidate.reading.passage.text)
        return any(len(text & e) > 0.5 * len(e) for e in self._labelled("evidence"))

    def sentences(self, candidate: Candidate) -> list[bool]:
        """Which of a passage's sentences are evidence."""
        text, wanted = candidate.reading.passage.text, self._labelled("evidence")
        own = (_grams(self.score, text[start:stop]) for start, stop in candidate.reading.spans)
        return [any(len(s & e) >= 0.6 * min(len(s), len(e)) for e in wanted) for s in own]

    def evidence(self, ranked: Sequence[Candidate], confidence: float) -> Evidence:
        reader, least = self.ranking.reader, SETTINGS.threshold
        finding = settle(reader, self.ranking.query, ranked, confidence, least)
        return assemble(
            reader, finding, budget=DEFAULT_BUDGET, top_k=DEFAULT_TOP_K, threshold=least
        )

    def is_right(self, evidence: Evidence) -> bool:
        quotes = [quote.text for quote in evidence.citations]
        return any(self.score.found(self.label["evidence"], quotes, self.score.QUOTE_BYTES))

    def _labelled(self, name: str) -> list[set[str]]:
        return [_grams(self.score, text) for text in self.label[name]]


@cache
def _grams(score: ModuleType, text: str) -> set[str]:
    return score.grams(text)


def train(cases: Sequence[Case]) -> dict[str, Any]:
    """Each model is fitted on what the ones before it chose."""
    found = [case for case in cases if any(map(case.holds, case.ranking.candidates))]
    lists = [list(map(case.holds, case.ranking.candidates)) for case in found]
    rows = [candidate.features for case in found for candidate in case.ranking.candidates]
    loss = network.best_of_list(lists, [case.ranking_weight for case in found])
    fitted = {"passage": network.fit(rows, loss, *SHAPES["passage"])}
    _shift(fitted["passage"], figure_beside=BESIDE)
    passage = Model(**fitted["passage"])

    examples = [
        (row, is_evidence, case.ranking_weight * candidate.chance**0.5)
        for case in found
        for candidate in filter(case.holds, case.ranking.closely_read(case.ranking.ranked(passage)))
        for row, is_evidence in zip(
            case.ranking.of_sentences(candidate), case.sentences(candidate), strict=True
        )
    ]
    rows, labels, weights = zip(*examples, strict=True)
    fitted["sentence"] = network.fit(rows, network.each(labels, weights), *SHAPES["sentence"])
    sentence = Model(**fitted["sentence"])

    decided = []
    for case in cases:
        ranked = case.ranking.ranked(passage)
        case.ranking.judge_sentences(ranked, sentence)
        if row := case.ranking.of_answer(ranked):
            right = case.label["answerable"] and case.is_right(case.evidence(ranked, 0))
            decided.append((row, right, case.decision_weight(right)))
    rows, labels, weights = zip(*decided, strict=True)
    fitted["answer"] = network.fit(rows, network.each(labels, weights), *SHAPES["answer"])
    _shift(fitted["answer"], bias=-CAUTION, tiny_folder=TINY_RELIEF)
    return fitted


def _shift(model: dict[str, Any], **shifts: float) -> None:
    for name, shift in shifts.items():
        model["weights"][name][0] = round(model["weights"][name][0] + shift, 3)


def results(cases: Sequence[Case], fitted: dict[str, Any]) -> list[tuple[Case, Evidence]]:
    models: Models = {name: Model(**model) for name, model in fitted.items()}
    return [(case, case.evidence(*case.ranking.judged(models))) for case in cases]


def measure(answers: Sequence[tuple[Case, Evidence]]) -> dict[str, float]:
    written = {
        case.label["id"]: {
            "status": "ANSWERED" if found.enough else "NO_EVIDENCE",
            "candidates": [{"id": p.id, "text": p.text} for p, _ in found.candidates],
            "context_ids": [passage.id for passage in found.context],
            "citations": [{"quote": quote.text} for quote in found.citations],
        }
        for case, found in answers
    }
    given = [found for _, found in answers if found.enough]
    return answers[0][0].score.score([case.label for case, _ in answers], written) | {
        "sections": fmean(len(found.excerpts) for found in given),
        "bytes": fmean(sum(len(q.text.encode()) for q in found.citations) for found in given),
    }


def report(title: str, answers: Sequence[tuple[Case, Evidence]]) -> None:
    print(f"## {title}\n")
    for kinds in (["staff"], ["further"], ["teams"], ["public"], ["small", "policies", "samples"]):
        groups = defaultdict(list)
        for case, found in answers:
            if case.kind in kinds:
                groups[case.group].append((case, found))
        if figures := {group: measure(own) for group, own in groups.items()}:
            print(f"{', '.join(kinds)}:", end="\n\n")
            print(labelled.table(figures), end="\n\n", flush=True)


def load(
    evaluation: Path, scratch: Path, semantic: Path | None = None, most: int | None = None
) -> Iterator[Case]:
    """Each everyday set is a fold. Team folders and public questions are dealt among those."""
    score = labelled.scorer(evaluation)
    for at, (kind, group, folder) in enumerate(labelled.folders(evaluation, scratch)):
        library = open_library(labelled.documents(folder), scratch / "data", KnowledgeSettings())
        ranking = Ranking
        if semantic:
            from fitting.remembered_models import semantic_library

            library = semantic_library(library.folder, scratch / "data", semantic)
            ranking = library._semantic.ranking
        reader = library.view(frozenset(), date.today())._reader
        labels = score.read(folder / "cases.jsonl")[: most if kind == "public" else None]
        further = labelled.further_cases(folder) if kind == "staff" else ()
        for own_kind, some in ((kind, labels), ("further", list(further)[:most])):
            for number, label in enumerate(some):
                history = [Turn(**said) for said in label.get("history", [])]
                query = build_query(reader, label["question"], history, SETTINGS)
                turn = {"staff": at, "teams": at, "public": number}.get(kind)
                fold = None if turn is None else turn % FOLDS
                yield Case(own_kind, group, fold, label, ranking(reader, query), score)


def write(fitted: dict[str, Any], path: Path) -> None:
    """One line for each feature."""
    text = json.dumps(fitted, indent=1)
    path.write_text(re.sub(r"\s+(?=[-\d\]])", "", text) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("--held-out", action="store_true", help="also refit without each fold")
    parser.add_argument("--semantic", type=Path, metavar="CACHE")
    parser.add_argument("--cases", type=int, help="only the first so many of each public set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        cases = list(load(options.evaluation, Path(scratch), options.semantic, options.cases))
        fitting = [case for case in cases if not case.group.startswith("held-out")]
        write(fitted := train(fitting), cases[0].ranking.weights)
        shown = [case for case in cases if case.kind not in ("withheld", "changed")]
        report("As shipped", results(shown, fitted))
        if options.held_out:
            answers = []
            for fold in sorted({case.fold for case in cases} - {None}):
                fitted = train([case for case in fitting if case.fold != fold])
                answers += results([case for case in cases if case.fold == fold], fitted)
            report("Left out of the fitting", answers)


if __name__ == "__main__":
    main()
