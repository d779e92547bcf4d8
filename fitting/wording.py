"""Fits the check's judgement of wording, and prints its cross-validated figures.

    python -m fitting.wording CLAIMS [--write]

CLAIMS is a folder with citecheck.jsonl, mtrag.jsonl and wice.jsonl, which people labelled.
cases/policy_claims.jsonl is model-written and model-labelled.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from agent.check import Check
from agent.check.contradictions import contradicts
from agent.check.sources import Source
from agent.check.wording import WEIGHTS, features_of
from knowledge.evidence.wording import GRAMMAR
from knowledge.sentences import spans
from knowledge.terms import terms_of

LANGUAGES = ["en", "zh", "translated"]
FOLDS = 5
# How much each set's supported and unsupported answers count, in all.
SHARES = {"citecheck": (2, 1.1), "mtrag": (0.8, 0.15), "wice": (0.3, 0.3), "policy": (0.6, 1.8)}
MISMATCHED = 0.3  # and MTRAG's supported sentences, each with the sources of another answer
# A free paraphrase looks like an invention to code. Refusing one only shows the source's words.
PARAPHRASE_SHARE = 0.3
# Each language's threshold is set so that this share of a set's supported answers is kept.
KEPT = {"zh": ("citecheck", 0.933), "en": ("mtrag", 0.875)}
SHARED_PENALTY, OWN_PENALTY = 1e-4, 3e-4  # on the weights for all languages, and on each one's own
SHARPNESS = 3  # of the soft maximum by which an answer is as doubtful as its worst claim


class Case(NamedTuple):
    set: str
    kind: str
    fold: int
    supported: bool
    refused: bool  # whatever the weights
    claims: list[tuple[str, dict[str, float]]]  # the languages and features of each open claim


def labelled(folder: Path) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Each answer with its set and its group. Those on one source stay in one fold."""
    for name in SHARES:
        path = Path(__file__).parent / "cases" / "policy_claims.jsonl"
        path = path if name == "policy" else folder / f"{name}.jsonl"
        for group, line in enumerate(map(json.loads, path.read_text("utf-8").split("\n")[:-1])):
            for answer in line.get("claims", [line]):
                yield name, group, {"sources": [line.get("source")], **answer}


def mismatched(folder: Path) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """MTRAG has too few false answers to teach that long sources do not support everything."""
    lines = [line for name, _, line in labelled(folder) if name == "mtrag"]
    for group, (line, other) in enumerate(pairwise(lines)):
        if terms_of(line["question"]).isdisjoint(terms_of(other["question"]) - GRAMMAR):
            sentence = line["answer"][slice(*max(spans(line["answer"]), key=lambda s: s[1] - s[0]))]
            yield "mismatched", group, {**other, "answer": sentence, "supported": False}


def case_of(name: str, group: int, line: dict[str, Any]) -> Case:
    sources = {str(n): Source.of_text(str(n), text) for n, text in enumerate(line["sources"], 1)}
    check = Check(line["answer"], line["question"], sources, numbered=True)
    verdicts, left = check.verdicts.values(), check.unsettled
    refused = not all(v.supported for v in verdicts if v) or any(map(contradicts, left))
    features = [(claim.languages, features_of(claim)) for claim in left]
    return Case(name, line.get("kind", ""), group % FOLDS, line["supported"], refused, features)


class Problem:
    def __init__(self, cases: list[Case]) -> None:
        claims = [(at, *claim) for at, case in enumerate(cases) for claim in case.claims]
        self.cases = cases
        self.names = ["bias", *claims[0][2]]
        self.owner = np.array([at for at, _, _ in claims])
        self.language = np.array([LANGUAGES.index(language) for _, language, _ in claims])
        self.features = np.array([[1, *features.values()] for _, _, features in claims])
        self.supported = np.array([case.supported for case in cases])
        self.refused = np.array([case.refused for case in cases])
        self.sets = np.array([case.set for case in cases])

    def fit(self, used: np.ndarray) -> np.ndarray:
        """A row of weights for each language."""
        size, counts = len(self.names), self._counts() * used * ~self.refused
        own = [self.features * (self.language == n)[:, None] for n in range(len(LANGUAGES))]
        design = np.hstack([self.features, *own])
        penalty = np.repeat([SHARED_PENALTY, *[OWN_PENALTY] * len(LANGUAGES)], size)
        penalty[::size] = 1e-6

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            each = np.exp(SHARPNESS * (design @ weights).clip(-30, 30))
            total = np.bincount(self.owner, each, len(self.cases)) + 1e-30
            doubt = np.log(total) / SHARPNESS
            value = counts @ np.logaddexp(0, np.where(self.supported, doubt, -doubt))
            slope = counts * (1 / (1 + np.exp(-doubt)) - ~self.supported) / total
            gradient = design.T @ (slope[self.owner] * each) + 2 * penalty * weights
            return value + penalty @ weights**2, gradient

        found = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
        weights = found[:size] + found[size:].reshape(-1, size)
        for language, (name, kept) in KEPT.items():
            doubts = self.doubts(weights)[used & self.supported & (self.sets == name)]
            threshold = np.quantile(doubts, kept, method="higher")
            if not np.isfinite(threshold):
                raise SystemExit(f"the rules alone refuse more than {1 - kept:.0%} of {name}")
            weights[LANGUAGES.index(language), 0] -= threshold + 0.001
        return weights

    def doubts(self, weights: np.ndarray) -> np.ndarray:
        """For each answer, that of its worst claim."""
        worst = np.full(len(self.cases), -np.inf)
        np.maximum.at(worst, self.owner, (self.features * weights[self.language]).sum(axis=1))
        return np.where(self.refused, np.inf, worst)

    def _counts(self) -> np.ndarray:
        counts = np.array([PARAPHRASE_SHARE if c.kind == "paraphrase" else 1 for c in self.cases])
        counts[self.sets == "mismatched"] = MISMATCHED / (self.sets == "mismatched").sum()
        for name, shares in SHARES.items():
            for supported, share in zip((True, False), shares, strict=True):
                members = (self.sets == name) & (self.supported == supported)
                counts[members] *= share / members.sum()
        return counts


def report(problem: Problem) -> None:
    folds = np.array([case.fold for case in problem.cases])
    passed = np.zeros(len(folds), bool)
    for fold in range(FOLDS):
        passed |= (folds == fold) & (problem.doubts(problem.fit(folds != fold)) < 0)
    for name in SHARES:
        kept = passed[(problem.sets == name) & problem.supported].mean()
        caught = 1 - passed[(problem.sets == name) & ~problem.supported].mean()
        print(f"{name:10} kept {kept:.3f}  caught {caught:.3f}  balanced {(kept + caught) / 2:.3f}")
    print(f"mismatched caught {1 - passed[problem.sets == 'mismatched'].mean():.3f}")
    kinds = np.array([case.kind for case in problem.cases])
    for kind in dict.fromkeys(filter(None, kinds)):
        print(f"  {kind:12} passed {passed[kinds == kind].mean():.2f} of {(kinds == kind).sum()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--write", action="store_true", help=f"replace {WEIGHTS.name}")
    options = parser.parse_args()
    problem = Problem(
        [case_of(*each) for read in (labelled, mismatched) for each in read(options.claims)]
    )
    report(problem)
    if options.write:
        rows = problem.fit(np.ones(len(problem.cases), bool)).round(4).tolist()
        named = [dict(zip(problem.names, row, strict=True)) for row in rows]
        WEIGHTS.write_text(json.dumps(dict(zip(LANGUAGES, named, strict=True)), indent=1) + "\n")


if __name__ == "__main__":
    main()
