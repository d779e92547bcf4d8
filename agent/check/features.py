"""How far a claim's words are from its sources, in a few numbers of about 0 to 1."""

from math import log1p

from agent.check.comparison import Comparison
from agent.check.weighted_words import EMPTY_STEMS, held, weight_of
from knowledge.evidence.wording import GRAMMAR
from knowledge.terms import terms_of

LONG = 24  # statements: a summary of this many uses more words of its own
RARE = 2.5  # the weight of a word such as "invoice"


def features_of(compared: Comparison) -> dict[str, float]:
    sources, asked = compared.sources, terms_of(compared.question)
    missing = [(word, 1 - word.sureness) for word in compared.words if word.sureness < 1]
    absent = [word for word, lack in missing if lack == 1 and not word.own_terms <= asked]
    lacks = [
        weight_of(words) - max(held(words, each.terms) for each in compared.nearest)
        for words in compared.clauses.values()
    ]
    terms = terms_of(compared.wording) - GRAMMAR - EMPTY_STEMS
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
