"""Measure the OpenSearch index: accuracy beside the embedded one, indexing rate, search time.

    python -m benchmarks.opensearch EVAL URL [PASSAGES ...] [--no-accuracy]

EVAL holds sets/, score.py and corpus.py. It makes its own indexes at URL, and deletes them.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import date
from pathlib import Path
from statistics import median, quantiles

from benchmarks.speed import YOUJU, sampled
from fitting import labelled
from fitting.libraries import open_library
from knowledge.evidence.settings import DEFAULT_BUDGET, DEFAULT_TOP_K
from knowledge.index.opensearch.cluster import Cluster
from knowledge.index.settings import IndexSettings
from knowledge.settings import KnowledgeSettings


def accuracy(evaluation: Path, work: Path) -> None:
    scorer = labelled.scorer(evaluation)
    figures: dict[str, dict[str, float]] = {}
    for name, [folder] in labelled.public(evaluation).items():
        for engine in ("embedded", "opensearch"):
            cases = folder / "cases.jsonl"
            ask = [YOUJU, "ask", "--batch", cases, *places(folder / "docs", work, engine)]
            lines = subprocess.check_output(list(map(str, ask))).splitlines()
            results = {result["id"]: result for result in map(json.loads, lines)}
            assert not any(result["error"] for result in results.values())
            scores = scorer.score(scorer.read(cases), results)
            figures.setdefault(name, {})[engine] = scores["accuracy"]
    print(labelled.table(figures, list(figures)), end="\n\n", flush=True)


def scale(evaluation: Path, work: Path, passages: int, index: IndexSettings) -> None:
    corpus = work / str(passages)
    write = [sys.executable, evaluation / "corpus.py", evaluation / "sets", corpus, passages // 10]
    subprocess.run(list(map(str, write)), check=True)
    cost = sampled([YOUJU, "index", *places(corpus / "docs", work, "opensearch")])
    lines = (corpus / "questions.jsonl").read_text().splitlines()
    settings, times = KnowledgeSettings(index=index), []
    with closing(open_library(corpus / "docs", work / "opensearch", settings)) as library:
        indexed = library.sync().passages
        for question in (json.loads(line)["question"] for line in lines):
            started = time.perf_counter()
            view = library.view(frozenset(), date.today())
            view.search(question, budget=DEFAULT_BUDGET, top_k=DEFAULT_TOP_K)
            times.append((time.perf_counter() - started) * 1000)
    print(
        f"| {indexed:,} | {indexed / cost.seconds:,.0f} | {cost.megabytes:.0f} MB "
        f"| {median(times):.0f} ms | {quantiles(times, n=20)[-1]:.0f} ms |",
        flush=True,
    )


def places(documents: Path, work: Path, engine: str) -> list[object]:
    config = work / f"{engine}.toml"
    return ["--knowledge", documents, "--data-dir", work / engine, "--config", config]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("url")
    parser.add_argument("passages", type=int, nargs="*", default=[100_000])
    parser.add_argument("--no-accuracy", action="store_true")
    options = parser.parse_args()
    index = IndexSettings(url=options.url, prefix=f"bench{os.urandom(4).hex()}", timeout=60)
    with tempfile.TemporaryDirectory() as scratch, closing(Cluster(index, Path())) as cluster:
        work = Path(scratch)
        keys = index.model_dump(exclude_defaults=True)
        table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        (work / "opensearch.toml").write_text(f"[index]\n{table}")
        (work / "embedded.toml").touch()
        try:
            if not options.no_accuracy:
                accuracy(options.evaluation, work)
            print("| passages | indexed a second | client's memory | search, median | p95 |")
            print("| --- | --- | --- | --- | --- |", flush=True)
            for passages in options.passages:
                scale(options.evaluation, work, passages, index)
        finally:
            for name in cluster.read(f"/{index.prefix}-*/_alias"):
                cluster.write("DELETE", f"/{name}")


if __name__ == "__main__":
    main()
