"""Write documents and questions for timing: python -m benchmarks.corpus OUT DOCUMENTS [SEED]

OUT gets docs/ and questions.jsonl. A document has ten passages, and half are Chinese. Words are
drawn from the lexicon as often as the language uses them, and each document keeps returning to a
few of its own. The text means nothing, so it says nothing of how good the answers are.
"""

import argparse
import json
import random
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from knowledge.evidence import lexicon
from knowledge.terms import is_chinese

SECTIONS, SECTION_BYTES, QUESTIONS = 10, 480, 300
TOPIC_WORDS, TOPICAL = 20, 0.15  # a document's own words, and their share of its text
UNANSWERED = 0.2  # the share of questions that are about no sentence


class Style(NamedTuple):
    space: str
    comma: str
    stop: str
    amount: str
    questions: tuple[str, ...]


ENGLISH = Style(" ", ", ", ". ", "{} days", ("What is {}?", "How long is {}?", "Can I {}?", "{}"))
CHINESE = Style("", "，", "。", "{}天", ("{}是什么？", "{}要多久？", "可以{}吗？", "{}"))


class Author:
    def __init__(self, style: Style, zipfs: dict[str, float], chance: random.Random) -> None:
        self.style, self.chance, self.words = style, chance, list(zipfs)
        self.cumulative = list(accumulate(10**zipf for zipf in zipfs.values()))
        self.topics = [word for word, zipf in zipfs.items() if 3 <= zipf <= 5]
        self.clauses: list[list[str]] = []  # one from each document, to ask about

    def document(self) -> str:
        topic = self.chance.sample(self.topics, TOPIC_WORDS)
        parts = [f"# {self.phrase(topic[:3])}"]
        for _ in range(SECTIONS):
            text = ""
            while len(text.encode()) < SECTION_BYTES:
                clauses = [self.clause(topic) for _ in range(self.chance.randint(1, 3))]
                text += self.style.comma.join(map(self.style.space.join, clauses)).capitalize()
                text += self.style.stop
            parts += [f"## {self.phrase(self.chance.sample(topic, 2))}", text.strip()]
        self.clauses.append(clauses[0])
        return "\n\n".join(parts) + "\n"

    def phrase(self, words: list[str]) -> str:
        return self.style.space.join(words).capitalize()

    def clause(self, topic: list[str]) -> list[str]:
        chance = self.chance
        words = chance.choices(self.words, cum_weights=self.cumulative, k=chance.randint(5, 12))
        if chance.random() < 0.2:
            words.append(self.style.amount.format(chance.randint(2, 365)))
        return [chance.choice(topic) if chance.random() < TOPICAL else word for word in words]

    def question(self) -> str:
        answered = self.chance.random() > UNANSWERED
        words = self.chance.choice(self.clauses) if answered else self.clause(self.topics)
        return self.chance.choice(self.style.questions).format(self.style.space.join(words[:8]))


def write(folder: Path, documents: int, seed: int) -> None:
    chance = random.Random(seed)
    words = [(word, entry.zipf) for word, entry in lexicon.entries() if word.isalpha()]
    authors = [
        Author(ENGLISH, {word: zipf for word, zipf in words if word.isascii()}, chance),
        Author(CHINESE, {word: zipf for word, zipf in words if is_chinese(word)}, chance),
    ]
    (folder / "docs").mkdir(parents=True)
    for number in range(documents):
        text = authors[number % 2].document()
        (folder / f"docs/{number:06}.md").write_text(text, encoding="utf-8")
    cases = [{"id": n, "question": authors[n % 2].question()} for n in range(QUESTIONS)]
    (folder / "questions.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("documents", type=int)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    write(**vars(parser.parse_args()))
