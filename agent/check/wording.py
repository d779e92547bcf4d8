"""Code's judgement of a claim's wording: a logistic model over the features, and no contradiction.

fitting/wording.py writes the weights.
"""

import json
from math import log1p
from pathlib import Path

from agent.check.comparison import Comparison
from agent.check.contradictions import contradicts
from agent.check.reading import read
from agent.check.weighted_words import EMPTY_STEMS, held, weight_of
from knowledge.evidence.wording import GRAMMAR

WEIGHTS = Path(__file__).with_name("weights.json")
LONG = 24  # statements: a summary of this many uses more words of its own
RARE = 2.5  # the weight of a word such as "invoice"

_BY_LANGUAGES: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())


def wording_holds(compared: Comparison) -> bool:
    weights, features = _BY_LANGUAGES[compared.languages], features_of(compared)
    doubt = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    return doubt < 0 and not contradicts(compared)


def features_of(compared: Comparison) -> dict[str, float]:
    """How far a claim's words are from its sources, in a few numbers of about 0 to 1."""
    sources, asked = compared.sources, read(compared.question).terms
    missing = [(word, 1 - word.sureness) for word in compared.words if word.sureness < 1]
    absent = [word for word, lack in missing if lack == 1 and not word.terms <= asked]
    lacks = [
        weight_of(words) - max(held(words, each.all_terms) for each in compared.nearest)
        for _, _, words, _ in compared.clauses
    ]
    terms = compared.wording.terms - GRAMMAR - EMPTY_STEMS
    new = terms.difference(*(source.terms for source in sources))
    length = min(sum(len(source.statements) for source in sources) / LONG, 1)
    lacking = log1p(sum(word.weight * lack for word, lack in missing))
    return {
        "missing_words": log1p(sum(word.weight**2 * lack for word, lack in missing)) / 4,
        "missing_rare_words": log1p(sum(max(w.weight - RARE, 0) * lack for w, lack in missing)) / 2,
        "missing_nouns": log1p(sum(word.weight * (1 - word.entry.verb) for word in absent)) / 3,
        "missing_name": float(any(word.entry.is_name and lack > 0.5 for word, lack in missing)),
        "missing_from_long_sources": length * lacking / 3,
        "clause_lack": log1p(max([0, *lacks])) / 3,  # what its one nearest statement lacks
        "new_terms": len(new) / (len(terms) + 3),  # stems; Chinese characters and their pairs
    }
