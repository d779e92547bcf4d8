"""Times code's part of the citation check, and how it grows with the reply and the sources.

    python -m benchmarks.check DOCUMENTS...

Each answer has ten claims on five passages: first unseen ones, and then the same again. A claim is
one of their sentences with a word left out, so that none is an exact quote and each takes the
longest way.
"""

import argparse
import gc
import random
import re
import time
from pathlib import Path
from statistics import median, quantiles

from agent.check import Check
from agent.check.sources import Source
from knowledge.passage import Passage
from knowledge.readers import read_document
from knowledge.sentences import is_finished, spans
from youju.process import YOUNG_OBJECTS

PASSAGES, CLAIMS_ON_EACH = 5, 2


def sentences(passage: Passage) -> list[str]:
    found = (" ".join(passage.text[start:end].split()) for start, end in spans(passage.text))
    return [each for each in found if is_finished(each) and 40 < len(each.encode()) < 200]


def reworded(sentence: str, chance: random.Random) -> str:
    word = chance.choice(list(re.finditer(r" [a-z]+|[一-鿿]{2}|$", sentence)))
    return sentence[: word.start()] + sentence[word.end() :]


def milliseconds(reply: str, sources: dict[str, Source], numbered: bool = False) -> float:
    started = time.process_time()
    Check(reply, "", sources, numbered).answer({})
    return (time.process_time() - started) * 1000


def ten_claims(cited: list[Passage], chance: random.Random) -> float:
    reply = "\n".join(
        f"- {reworded(sentence, chance)} [{passage.id}]"
        for passage in cited
        for sentence in sentences(passage)[:CLAIMS_ON_EACH]
    )
    return milliseconds(reply, {passage.id: Source([passage]) for passage in cited})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    gc.set_threshold(YOUNG_OBJECTS)  # as every command does
    chance, everything = random.Random(0), []
    for folder in parser.parse_args().folders:
        paths = sorted(folder.rglob("*.md"))
        read = [each for path in paths for each in read_document(path, path.name).passages]
        passages = [each for each in read if len(sentences(each)) >= CLAIMS_ON_EACH]
        everything += passages
        starts = range(0, len(passages) - PASSAGES + 1, PASSAGES)
        fives = (passages[at : at + PASSAGES] for at in starts)
        times = [(ten_claims(five, chance), ten_claims(five, chance)) for five in fives]
        unseen, seen = zip(*times[1:], strict=True)  # the first compiles the patterns
        print(
            f"{folder}: median {median(unseen):.1f} ms, p90 {quantiles(unseen, n=10)[-1]:.1f} ms; "
            f"on passages seen before, median {median(seen):.1f} ms"
        )
    chance.shuffle(everything)
    for count in (5, 50, 500):
        cited = everything[:count]
        reply = "\n\n".join(reworded(sentences(passage)[0], chance) for passage in cited)
        text = "\n\n".join(passage.text for passage in cited)
        spent = milliseconds(reply, {"1": Source.of_text("1", text)}, numbered=True)
        print(f"{len(cited)} claims on one source of {len(text):,} characters: {spent:.0f} ms")


if __name__ == "__main__":
    main()
