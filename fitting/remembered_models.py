"""The semantic extra's models, with a file that keeps their outputs.

The converted models are kept beside it. Delete the file after a change to their conversion.
"""

import sqlite3
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from fitting.libraries import open_library
from knowledge.library import Library
from knowledge.semantic.models import Models, load
from knowledge.semantic.settings import SemanticSettings
from knowledge.settings import KnowledgeSettings

SETTINGS = SemanticSettings(threads=1)


@cache
def remembering(path: Path) -> Models:
    db = sqlite3.connect(path, isolation_level=None, timeout=60)
    db.execute("PRAGMA synchronous = OFF")
    db.execute("CREATE TABLE IF NOT EXISTS outputs (key TEXT PRIMARY KEY, value BLOB)")
    embed, rerank, identity = load(SETTINGS, Path(), path.parent)

    def output(model: Callable[..., Any], name: str, *texts: str) -> np.ndarray:
        key = sha256(repr((name, *texts)).encode()).hexdigest()
        if not (row := db.execute("SELECT value FROM outputs WHERE key = ?", (key,)).fetchone()):
            row = (np.float32(model(*texts)).tobytes(),)
            db.execute("REPLACE INTO outputs VALUES (?, ?)", (key, *row))
        return np.frombuffer(row[0], np.float32)

    return Models(
        lambda text: output(embed, SETTINGS.embedder, text),
        lambda *pair: float(output(rerank, SETTINGS.reranker, *pair)[0]),
        identity,
    )


def semantic_library(folder: Path, data: Path, path: Path) -> Library:
    library = open_library(folder, data, KnowledgeSettings(semantic=SETTINGS))
    library._semantic.models = remembering(path)
    return library
