"""The parts of youju.toml that say what the documents are and where their index lives."""

from pydantic import Field

from knowledge.access.settings import RuleSettings
from knowledge.evidence.settings import SearchSettings
from knowledge.index.settings import IndexSettings
from knowledge.semantic.settings import SemanticSettings


class KnowledgeSettings(RuleSettings):
    index: IndexSettings = Field(default_factory=IndexSettings.model_construct)
    search: SearchSettings = Field(default_factory=SearchSettings.model_construct)
    semantic: SemanticSettings | None = None
