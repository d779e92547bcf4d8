"""Three fitted models in turn: which passage, which of its sentences, and whether they answer."""

from collections.abc import Sequence

from propcache.api import cached_property

from knowledge.evidence import decision, features, model
from knowledge.evidence.barring import bar
from knowledge.evidence.candidates import Candidate, in_order
from knowledge.evidence.features import Features
from knowledge.evidence.matching import read
from knowledge.evidence.model import Model, Models, chance
from knowledge.evidence.query import Query
from knowledge.evidence.retrieval import retrieve
from knowledge.evidence.tiers import credit_tiers
from knowledge.index.reader import Reader
from knowledge.passage import Hit

CLOSELY_READ = 6  # passages whose sentences are judged
UNLIKELY = 0.03  # of the best one's chance
# The least confidence in a sentence that names each thing asked about, and gives the figure. Nine
# in ten of those are right, but a question of one or two words gives the model little to go by.
PLAIN = 0.55


class Ranking:
    """Of one query, by words. The semantic extra adds its own hits and measures to these."""

    weights = model.PATH

    def __init__(self, reader: Reader, query: Query) -> None:
        self.reader, self.query = reader, query

    def judged(self, models: Models | None = None) -> tuple[list[Candidate], float]:
        """The candidates, best first, and the confidence that the first one answers."""
        models = models or model.models(self.weights)
        ranked = self.ranked(models["passage"])
        self.judge_sentences(ranked, models["sentence"])
        if not (measured := self.of_answer(ranked)):
            return ranked, 0.0
        return ranked, max(chance(models["answer"](measured)), PLAIN * measured["plain_figure"])

    def ranked(self, judge: Model) -> list[Candidate]:
        return in_order(self.candidates, (judge(c.features) for c in self.candidates))

    def closely_read(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        return [c for c in ranked[:CLOSELY_READ] if c.chance > UNLIKELY * ranked[0].chance]

    def judge_sentences(self, ranked: Sequence[Candidate], judge: Model) -> None:
        for candidate in self.closely_read(ranked):
            measured = zip(self.of_sentences(candidate), candidate.reading.barred, strict=True)
            candidate.sentences = [0 if barred else chance(judge(own)) for own, barred in measured]

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Measured, and in no order."""
        return self.measured(retrieve(self.reader, self.query))

    def measured(self, hits: Sequence[Hit]) -> list[Candidate]:
        readings = read(self.query, hits)
        bar(self.reader, self.query, readings)
        credit_tiers(self.query, readings)
        measured = features.of_passages(self.query, readings) if readings else []
        return list(map(Candidate, readings, measured))

    def of_sentences(self, candidate: Candidate) -> list[Features]:
        return features.of_sentences(self.query, candidate.reading)

    def of_answer(self, ranked: Sequence[Candidate]) -> Features:
        return decision.answer_features(self.query, ranked)
