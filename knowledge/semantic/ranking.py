"""The ranking by words, with what the two models say as further measures.

The measures by words stay, since the models are weak on names, codes and figures.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from math import exp
from pathlib import Path
from statistics import fmean, pstdev

import numpy as np

from knowledge.evidence import model
from knowledge.evidence.candidates import Candidate, Sentence, in_order
from knowledge.evidence.features import Features
from knowledge.evidence.query import Query
from knowledge.evidence.ranking import Ranking
from knowledge.evidence.retrieval import retrieve, without_copies
from knowledge.index.reader import Reader
from knowledge.index.tags import place_tags
from knowledge.passage import Hit, Passage
from knowledge.semantic.models import Models, headed
from knowledge.semantic.vectors import Vectors

MAX_BYTES = 400  # of a question, as the models read it
NEAREST = 24  # passages found by meaning, beside those found by words
UNMATCHED = 0.8  # the index's score for one of those: this share of the least that it gave
BY_WORDS = 0.7  # their weight in the shortlist, beside one spread of similarity
# The reranker takes nearly all the time, so it reads only what may still change the answer.
BUDGET = 5000  # bytes of questions and passages, after which it begins no further passage
WORTH_RERANKING = 0.003  # the chance that a passage needs
MAX_SENTENCES, WORTH_READING = 5, 0.2  # of one passage, and the chance that it needs
DOUBTFUL = -3  # a reranker's score that speaks neither for a passage nor against it
FAR = 8  # a reranker's score so far behind the best is as bad as any


class SemanticRanking(Ranking):
    weights = Path(__file__).parent / "weights.json"  # fitting/answers.py writes it

    def __init__(
        self, reader: Reader, query: Query, models: Models, vectors: Vectors, prefix: str
    ) -> None:
        super().__init__(reader, query)
        self._vectors = vectors
        self._embed, self._rerank, self._prefix = models.embed, cache(models.rerank), prefix
        # The sentences that ask; and those with their story, after the question before.
        whole = " ".join(filter(None, [query.before, query.told, query.text]))
        self._wordings = list(dict.fromkeys([_end(query.text), _end(whole)]))

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The passages that words or meaning find. The reader alone hands them out, so a vector
        that is older or newer than it can never show what the user may not read."""
        if not self.query.concepts:
            return []
        meaning = np.mean([self._embed(self._prefix + text) for text in self._wordings], axis=0)
        hits = retrieve(self.reader, self.query)
        known = {hit.passage.id for hit in hits}
        tags = set(self.query.scope.tags)
        nearest = self._vectors.nearest(self.reader, meaning, NEAREST)
        score = UNMATCHED * min((hit.score for hit in hits), default=0)
        further = self.reader.passages(id for id in nearest if id not in known)
        hits += [
            Hit(passage, score) for passage in further if tags <= {*place_tags(passage.source)}
        ]
        if candidates := self.measured(without_copies(self.query, hits)):
            ids = [candidate.reading.passage.id for candidate in candidates]
            self._add_nearness(candidates, self._vectors.similarities(meaning, ids))
            self._add_relevance(candidates)
        return candidates

    def _add_nearness(self, candidates: list[Candidate], similarities: Sequence[float]) -> None:
        # Embedders differ in the range of their similarities, so only the spread is used.
        top, spread = max(similarities), max(pstdev(similarities), 0.01)
        for candidate, similarity in zip(candidates, similarities, strict=True):
            candidate.features["nearness"] = (similarity - top) / spread

    def _add_relevance(self, candidates: list[Candidate]) -> None:
        relevance = {passage: self._relevance(passage) for passage in self._shortlist(candidates)}
        best = max(relevance.values(), default=0)
        for candidate in candidates:
            score = relevance.get(candidate.reading.passage)
            candidate.features["reranked"] = score is not None
            candidate.features["behind"] = FAR if score is None else min(best - score, FAR)

    def _shortlist(self, candidates: list[Candidate]) -> Iterator[Passage]:
        by_words, spent = model.models()["passage"], 0
        merits = (BY_WORDS * by_words(c.features) + c.features["nearness"] for c in candidates)
        for candidate in in_order(candidates, merits):
            if candidate.chance < WORTH_RERANKING or spent >= BUDGET:
                return
            yield (passage := candidate.reading.passage)
            text = headed(passage, passage.text)
            spent += sum(len(_encoded(question + text)) for question in self._wordings)

    def of_sentences(self, candidate: Candidate) -> list[Features]:
        measured = super().of_sentences(candidate)
        likeliest = sorted(range(len(measured)), key=lambda at: -_promise(measured[at]))
        worth = candidate.chance >= WORTH_READING and len(measured) > 1
        read = likeliest[: MAX_SENTENCES * worth]
        scores = {at: self._of_sentence(Sentence(candidate.reading, at)) for at in read}
        top, least = max(scores.values(), default=0), min(scores.values(), default=0)
        total = sum(exp(score - top) for score in scores.values()) or len(measured)
        return [
            own
            | {
                "reranked": at in scores,
                "passed_over": worth and at not in scores,
                "behind": min(top - scores.get(at, least), FAR),
                "share": exp(scores.get(at, least) - top) / total,
            }
            for at, own in enumerate(measured)
        ]

    def of_answer(self, ranked: Sequence[Candidate]) -> Features:
        if not (measured := super().of_answer(ranked)):
            return {}  # the words rule it out, as when only a neighbour of a code is known
        best = ranked[0]
        at = max(range(len(best.sentences)), key=best.sentences.__getitem__)
        relevance = self._relevance(best.reading.passage)
        return measured | {
            "relevance": relevance,
            # Words say least there: across languages, and where there is nothing to compare with.
            "foreign_relevance": measured["foreign"] * (relevance - DOUBTFUL),
            "tiny_relevance": measured["tiny_folder"] * (relevance - DOUBTFUL),
            "sentence_relevance": self._of_sentence(Sentence(best.reading, at)),
            "nearness": best.features["nearness"],
            "behind": best.features["behind"],
        }

    def _relevance(self, passage: Passage) -> float:
        text = headed(passage, passage.text)
        return fmean(self._rerank(question, text) for question in self._wordings)

    def _of_sentence(self, sentence: Sentence) -> float:
        text = headed(sentence.reading.passage, sentence.quote.text)
        return self._rerank(self._wordings[0], text)


def _promise(sentence: Features) -> float:
    return sentence["own"] + 0.3 * sentence["gives_kind"] + 0.02 * sentence["length"]


def _end(text: str) -> str:
    return _encoded(text)[-MAX_BYTES:].decode(errors="ignore")


def _encoded(text: str) -> bytes:
    return text.encode(errors="ignore")
