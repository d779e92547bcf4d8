"""How far a claim's words are from its sources, in a few numbers of about 0 to 1."""

from math import log1p

from agent.check.clauses import terms_of
from agent.check.comparison import Comparison
from agent.check.qualifiers import PAUSE, read
from agent.check.words import held, weight_of

LONG = 24  # statements: a summary of this many uses more words of its own
SHORT = 10  # the weight of four ordinary words
RARE = 2.5  # the weight of a word such as "invoice"


def features_of(compared: Comparison) -> dict[str, float]:
    words, nearest = compared.words, compared.nearest
    asked = terms_of(compared.question)
    total = weight_of(words) + 1
    missing = [(word, word.weight * (1 - word.sureness)) for word in words if word.sureness < 1]
    unasked = [(word, weight) for word, weight in missing if not word.own_terms <= asked]
    nouns = sum(word.weight * (1 - word.entry.verb) for word, _ in unasked if not word.sureness)
    rare = sum(max(word.weight - RARE, 0) * (1 - word.sureness) for word, _ in missing)
    lacks = [
        weight_of(own) - max(held(own, each.terms) for each in nearest)
        for own in compared.clauses.values()
    ]
    new = triples = _triples(compared.claim.text)
    for statement in filter(compared.cover, nearest):
        new = new and new - _triples(statement.text)
    statements = sum(len(each.statements) for each in compared.sources)
    lacking = log1p(sum(weight for _, weight in missing)) / 3
    return {
        "missing_share": sum(weight for _, weight in missing) / total,
        "missing_beyond_question": log1p(sum(weight for _, weight in unasked)) / 3,
        "missing_nouns": log1p(nouns) / 3,
        "missing_rare_words": log1p(rare) / 2,
        "missing_name": float(any(w.entry.is_name and w.sureness < 0.5 for w, _ in missing)),
        "clause_lack": log1p(max([0, *lacks])) / 3,
        "new_triples": len(new) / (len(triples) + 1),
        "missing_in_long_claim": lacking * log1p(total) / 4,
        "missing_in_long_sources": lacking * min(statements / LONG, 1),
        "length": log1p(max(total, SHORT)) / 4,
    }


def _triples(text: str) -> set[tuple[str, str, str]]:
    words = [word for _, _, word in read(text).joints]
    triples = zip(words, words[1:], words[2:], strict=False)
    return {triple for triple in triples if PAUSE not in triple}
