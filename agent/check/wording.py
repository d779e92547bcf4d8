"""Code's judgement of a claim's wording: a logistic model over the features, and no contradiction.

fitting/wording.py writes the weights.
"""

import json
from functools import cache
from pathlib import Path

from agent.check.comparison import Comparison
from agent.check.contradictions import contradicts
from agent.check.features import features_of

WEIGHTS = Path(__file__).with_name("weights.json")


def wording_holds(compared: Comparison) -> bool:
    weights, features = _weights()[compared.languages], features_of(compared)
    doubt = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    return doubt < 0 and not contradicts(compared)


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return weights
