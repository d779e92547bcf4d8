from datetime import date

import pytest

from fitting.libraries import open_library
from knowledge.evidence.excerpts.markdown import offline_answer
from knowledge.evidence.results import Turn
from knowledge.language import language_of
from knowledge.library import SAMPLES
from knowledge.settings import KnowledgeSettings


class Folder:
    def __init__(self, path, data, search):
        settings = KnowledgeSettings.model_validate({"search": search})
        self.view = open_library(path, data, settings).view(frozenset(), date(2026, 6, 1))

    def find(self, question, *earlier, budget=None, top_k=None):
        history = [Turn("user", content) for content in earlier]
        return self.view.search(question, history, budget=budget, top_k=top_k)

    def answer(self, question, *earlier):
        """The quotes as one text, or None for a refusal."""
        found = self.find(question, *earlier)
        return "\n".join(quote.text for quote in found.quotes) if found.enough else None

    def shown(self, question, *earlier, **limits):
        """The answer as a person reads it, or None for a refusal."""
        found = self.find(question, *earlier, **limits)
        return offline_answer(found, language_of(question)).text if found.enough else None

    def sources(self, question, *earlier):
        found = self.find(question, *earlier)
        return {quote.passage.source for quote in found.citations} if found.enough else None


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    def make(files, **search):
        path = tmp_path_factory.mktemp("docs")
        for name, text in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text, encoding="utf-8")
        return Folder(path, tmp_path_factory.mktemp("data"), search)

    return make


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return Folder(SAMPLES, tmp_path_factory.mktemp("data"), {})
