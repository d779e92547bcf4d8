"""Time the semantic extra's loading, and a question beside a hybrid peer, in one run.

    python -m benchmarks.semantic EVALUATION CACHE [--cases 10] [--threads 1]

The peer fuses BM25 and embeddings by reciprocal rank and reranks its top 12, with the same two
models in full precision. It needs bm25s, jieba, PyStemmer and sentence-transformers. CACHE is the
file of fitting/answers.py; it gives both sides their passages' vectors, which are not
timed. No output for a question comes from it.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

import bm25s
import jieba
import numpy as np
import Stemmer
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from fitting import labelled
from fitting.remembered_models import remembering, semantic_library
from knowledge.evidence.results import Turn
from knowledge.evidence.settings import DEFAULT_BUDGET, DEFAULT_TOP_K
from knowledge.semantic.models import Embed, headed, load
from knowledge.semantic.settings import SemanticSettings

FUSED, RERANKED, DAMPING = 50, 12, 60
LOADING = """
import pathlib, sys, time, knowledge.library
started = time.process_time()
from knowledge.semantic.models import SemanticSettings, load
models = load(SemanticSettings(), pathlib.Path(), pathlib.Path(sys.argv[1]))
print(f"Imports and loading, in a new process: {time.process_time() - started:.2f} CPU seconds")
"""


class Peer:
    def __init__(self, settings: SemanticSettings) -> None:
        self._embedder = SentenceTransformer(settings.embedder, device="cpu").float()
        self._reranker = CrossEncoder(settings.reranker, device="cpu")
        self._stemmer = Stemmer.Stemmer("english")

    def index(self, texts: Sequence[str], embed: Embed) -> None:
        self._texts, self._vectors = texts, np.array(list(map(embed, texts)))
        self._bm25 = bm25s.BM25()
        self._bm25.index(list(map(self._words, texts)), show_progress=False)

    def search(self, question: str, history: Sequence[Turn]) -> list[str]:
        asked = " ".join(
            [*[turn.content for turn in history if turn.role == "user"][-1:], question]
        )
        meaning = self._embedder.encode(asked, normalize_embeddings=True)
        fused = Counter()
        for scores in (self._bm25.get_scores(self._words(asked)), self._vectors @ meaning):
            for rank, row in enumerate(np.argsort(-scores)[:FUSED]):
                fused[row] += 1 / (DAMPING + rank)
        texts = [self._texts[row] for row, _ in fused.most_common(RERANKED)]
        return [texts[found["corpus_id"]] for found in self._reranker.rank(asked, texts)]

    def _words(self, text: str) -> list[str]:
        return self._stemmer.stemWords([w for w in jieba.cut(text.lower()) if w.isalnum()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--cases", type=int, default=10, help="the first so many of each set")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    settings = SemanticSettings(threads=options.threads)
    score = labelled.scorer(options.evaluation)
    kinds = (options.evaluation / name for name in ("staff", "sets"))
    folders = [folder for kind in kinds for folder in labelled.found_in(kind)]
    peer, models = Peer(settings), load(settings, Path(), options.cache.parent)
    subprocess.run([sys.executable, "-c", LOADING, options.cache.parent], check=True)
    remembered = remembering(options.cache)
    figures = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for folder in folders:
            library = semantic_library(folder / "docs", Path(scratch), options.cache)
            view = library.view(frozenset(), date.today())
            library._semantic.models = models
            passages = [p for document in view.documents() for p in view.read(document.source)]
            peer.index([headed(p, p.text) for p in passages], remembered.embed)
            ours = partial(view.search, budget=DEFAULT_BUDGET, top_k=DEFAULT_TOP_K)
            spent = Counter()
            for label in score.read(folder / "cases.jsonl")[: options.cases]:
                history = [Turn(**turn) for turn in label.get("history", [])]
                for side, search in (("youju", ours), ("peer", peer.search)):
                    cpu, wall = time.process_time(), time.perf_counter()
                    search(label["question"], history)
                    spent[f"{side}, CPU seconds"] += (time.process_time() - cpu) / options.cases
                    spent[f"{side}, seconds"] += (time.perf_counter() - wall) / options.cases
            figures[folder.name] = dict(spent)
    print(labelled.table(figures))


if __name__ == "__main__":
    main()
