"""bm25s at its quickest, as the peer of benchmarks/speed.py. It needs bm25s, rjieba and pystemmer.

python bm25s_peer.py index DOCS STORE
python bm25s_peer.py ask STORE QUESTION
python bm25s_peer.py batch STORE QUESTIONS.jsonl     prints the median milliseconds
"""

import json
import sys
import time
from pathlib import Path

import bm25s
import numpy
import rjieba
import Stemmer
from bm25s.stopwords import STOPWORDS_EN

RETRIEVED = 20
STEMMER, SKIPPED = Stemmer.Stemmer("english"), frozenset(STOPWORDS_EN)


def tokens(text: str) -> list[str]:
    pieces = rjieba.cut_for_search(text.lower())
    return STEMMER.stemWords([p for p in pieces if p.isalnum() and p not in SKIPPED])


def index(docs: Path, store: Path) -> None:
    files = sorted(docs.glob("*.md"))
    passages = [part for file in files for part in file.read_bytes().split(b"\n## ")[1:]]
    retriever = bm25s.BM25()
    retriever.index([tokens(passage.decode()) for passage in passages], show_progress=False)
    retriever.save(store)
    # One file of text, read by offset, is quicker to write and to open than bm25s's own corpus.
    (store / "passages").write_bytes(b"".join(passages))
    numpy.save(store / "offsets.npy", numpy.cumsum([0, *map(len, passages)]))


class Searcher:
    def __init__(self, store: Path) -> None:
        self.retriever = bm25s.BM25.load(store, mmap=True)
        self.offsets = numpy.load(store / "offsets.npy")
        self.text = (store / "passages").open("rb")

    def search(self, question: str) -> list[str]:
        # Not `retrieve`, whose selection takes ten times as long where most passages score 0.
        scores = self.retriever.get_scores(tokens(question) or ["?"])  # it needs at least one
        matches = numpy.flatnonzero(scores > 0)
        if len(matches) > RETRIEVED:
            matches = matches[numpy.argpartition(-scores[matches], RETRIEVED)[:RETRIEVED]]
        return [self.passage(number) for number in sorted(matches, key=lambda n: -scores[n])]

    def passage(self, number: int) -> str:
        start, stop = self.offsets[number : number + 2]
        self.text.seek(start)
        return self.text.read(stop - start).decode()


def median_milliseconds(searcher: Searcher, batch: Path) -> float:
    seconds = []
    for case in map(json.loads, batch.read_bytes().splitlines()):
        started = time.perf_counter()
        searcher.search(case["question"])
        seconds.append(time.perf_counter() - started)
    return 1000 * sorted(seconds)[len(seconds) // 2]


if __name__ == "__main__":
    match sys.argv[1:]:
        case "index", docs, store:
            index(Path(docs), Path(store))
        case "ask", store, question:
            print(*Searcher(Path(store)).search(question), sep="\n")
        case "batch", store, batch:
            print(median_milliseconds(Searcher(Path(store)), Path(batch)))
        case _:
            sys.exit(__doc__)
