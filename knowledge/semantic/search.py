"""The search of knowledge/evidence, with passages also found and ranked by their meaning."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from knowledge.evidence.query import Query
from knowledge.evidence.ranking import Ranking
from knowledge.evidence.results import Evidence, Turn
from knowledge.evidence.search import find
from knowledge.evidence.settings import SearchSettings
from knowledge.index.catalog import Basis
from knowledge.index.engine import Snapshot
from knowledge.index.reader import Reader
from knowledge.index.scoped import ScopedReader
from knowledge.semantic.models import Models, load
from knowledge.semantic.ranking import SemanticRanking
from knowledge.semantic.settings import SemanticSettings
from knowledge.semantic.store import Store
from knowledge.semantic.vectors import Vectors
from knowledge.sync import Progress


class Semantic:
    """`update` comes first, from one thread at a time. Others may search while it runs again."""

    _vectors: Vectors

    def __init__(self, settings: SemanticSettings, base: Path, home: Path) -> None:
        self._settings, self._base, self._home = settings, base, home / "semantic"
        self._state: tuple[Basis, int] | None = None

    @cached_property
    def models(self) -> Models:
        self._home.mkdir(exist_ok=True)
        return load(self._settings, self._base, self._home)

    def update(self, snapshot: Snapshot, progress: Progress | None) -> None:
        summary = snapshot.catalog.summary
        state = summary.basis, summary.written  # OCR adds passages on the same basis
        if state != self._state or not summary.basis.contents:  # blank if changed as it was read
            prefix, (embed, _, identity) = self._settings.passage_prefix, self.models
            store = Store(self._home, lambda text: embed(prefix + text), identity + prefix)
            self._vectors, self._state = store.updated(snapshot, progress), state

    def find(
        self,
        reader: ScopedReader,
        question: str,
        history: Sequence[Turn],
        *,
        budget: int,
        top_k: int,
        settings: SearchSettings,
    ) -> Evidence:
        def ranking(_: Reader, query: Query) -> Ranking:
            return self.ranking(reader, query)

        return find(
            reader,
            question,
            history,
            budget=budget,
            top_k=top_k,
            settings=settings,
            ranking=ranking,
        )

    def ranking(self, reader: ScopedReader, query: Query) -> Ranking:
        prefix = self._settings.question_prefix
        return SemanticRanking(reader, query, self.models, self._vectors, prefix)
