import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack
from datetime import date
from pathlib import Path

import httpx
import pytest

from knowledge.library import Library
from knowledge.settings import KnowledgeSettings
from knowledge.terms import index_terms
from knowledge.toml_file import read_toml
from tools.store import Store, StoreSettings
from tools.store.library_storage import LibraryStorage

TODAY = date(2026, 6, 1)

_PROGRAM = """
import os, sys
from pathlib import Path
from knowledge.library import Library
from knowledge.settings import KnowledgeSettings
from tools.store import Store, StoreSettings
from tools.store.library_storage import LibraryStorage

settings = KnowledgeSettings.model_validate_json(sys.argv[3])
storage = LibraryStorage(Store(Path(sys.argv[2]), StoreSettings(url=None)))
library = Library(Path(sys.argv[1]), Path(sys.argv[2]), settings, None, storage)
exec(sys.argv[4])
"""


class Shelf:
    """A knowledge folder, a config beside it, and libraries over them as processes open them."""

    def __init__(self, root, stack, index):
        self.folder, self.data, self.config = root / "docs", root / "data", root / "youju.toml"
        self.folder.mkdir()
        self.stack, self.index, self.store_url = stack, index, None

    def write(self, files):
        for source, text in files.items():
            path = self.folder / source
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def move(self, source, target):
        (self.folder / target).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / source).rename(self.folder / target)

    def lose_index(self):
        shutil.rmtree(self.data / "index", ignore_errors=True)
        if self.index:
            self.http.delete(f"/{self.index['prefix']}-*").raise_for_status()

    def rules(self, text):
        self.config.write_text(text, encoding="utf-8")

    def open(self, config="found", data=None, **index):
        if config == "found":
            config = self.config if self.config.exists() else None
        values = (read_toml(config) if config else {}) | {"index": self.index | index}
        store = Store(data or self.data, StoreSettings(url=self.store_url))
        settings, storage = KnowledgeSettings(**values), LibraryStorage(store)
        library = Library(self.folder, data or self.data, settings, config, storage)
        self.stack.callback(store.close)
        self.stack.callback(library.close)
        return library

    def sync(self):
        return self.open().sync()

    def view(self, *groups, day=TODAY, library=None):
        return (library or self.open()).view(frozenset(groups), day)

    def sources(self, *groups, **options):
        return [document.source for document in self.view(*groups, **options).documents()]

    def found(self, question, *groups, **options):
        evidence = self.view(*groups, **options).search(question, budget=4000, top_k=8)
        return [hit.passage.text for hit in evidence.candidates]

    def reader(self, *groups, **options):
        return self.view(*groups, **options)._reader

    def ranking(self, words, *groups, limit=10, **options):
        weights = dict.fromkeys(index_terms("", words).split(), 1.0)
        reader = self.reader(*groups, **options)
        return reader.size, reader.frequencies(weights), reader.search(weights, limit)

    def process(self, code, data=None):
        """Runs the code in another process, which has `library`."""
        settings = KnowledgeSettings(index=self.index).model_dump_json()
        child = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, self.folder, data or self.data, settings, code],
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
            text=True,
        )
        self.stack.enter_context(child)
        self.stack.callback(child.kill)
        return child


@pytest.fixture
def embedded(tmp_path):
    with ExitStack() as stack:
        yield Shelf(tmp_path, stack, {})


@pytest.fixture
def clustered(tmp_path, opensearch, monkeypatch):
    monkeypatch.setattr("knowledge.index.opensearch.lease.SECONDS", 3.0)
    prefix = f"test{secrets.token_hex(4)}"
    with ExitStack() as stack:
        shelf = Shelf(tmp_path, stack, {"url": opensearch.url, "prefix": prefix, "timeout": 30})
        client = httpx.Client(base_url=opensearch.url, trust_env=False, timeout=60)
        shelf.http = stack.enter_context(client)
        yield shelf
        opensearch.start()  # in case the test failed while it was down
        client.delete(f"/{prefix}-*")


@pytest.fixture(params=["embedded", pytest.param("clustered", marks=pytest.mark.services)])
def shelf(request):
    """Once on each engine."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def parsed(monkeypatch):
    """The sources handed to a reader."""
    from knowledge.sync import one_pass as sync

    sources, read = [], sync.read_documents

    def recording(files, *rest):
        sources.extend(source for _, source in files)
        return read(files, *rest)

    monkeypatch.setattr(sync, "read_documents", recording)
    return sources
