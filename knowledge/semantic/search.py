"""The search of knowledge/evidence, with passages also found and ranked by their meaning."""

from functools import cached_property
from pathlib import Path

from knowledge.evidence.query import Query
from knowledge.evidence.ranking import Ranking
from knowledge.index.catalog import Basis
from knowledge.index.engine import Snapshot
from knowledge.index.reader import Reader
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

    def ranking(self, reader: Reader, query: Query) -> Ranking:
        prefix = self._settings.question_prefix
        return SemanticRanking(reader, query, self.models, self._vectors, prefix)
