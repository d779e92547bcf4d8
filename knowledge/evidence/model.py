"""The fitted models, from data/weights.json. fitting/answers.py writes it."""

import json
from functools import cache
from math import exp
from operator import itemgetter, mul
from pathlib import Path

PATH = Path(__file__).parent / "data" / "weights.json"


class Model:
    """A weighted sum of named features, plus a few rectified sums for how they act together."""

    def __init__(self, weights: dict[str, list[float]], scales: list[float]) -> None:
        names = [name for name in weights if name != "bias"]
        self._values = itemgetter(*names)
        columns = zip(*map(weights.__getitem__, names), strict=True)
        self._direct, *self._units = zip(columns, weights["bias"], [1, *scales], strict=True)

    def __call__(self, features: dict[str, float]) -> float:
        values = self._values(features)
        score: float = sum(map(mul, self._direct[0], values), self._direct[1])
        for weights, bias, scale in self._units:
            if (total := sum(map(mul, weights, values), bias)) > 0:
                score += scale * total
        return score


Models = dict[str, Model]  # for a "passage", a "sentence" and the "answer"


@cache
def models(path: Path = PATH) -> Models:
    return {name: Model(**model) for name, model in json.loads(path.read_bytes()).items()}


def chance(score: float) -> float:
    return 1 / (1 + exp(min(-score, 50)))
