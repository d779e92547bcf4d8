"""The parts of a person's message, cut to a size at which a search stays quick."""

import re

from knowledge.evidence import wording
from knowledge.normalising import normalise
from knowledge.terms import words

MAX_BYTES = 600  # of the question itself, and again of the story around it
READ = 12_000  # characters that are looked through for the question
_SENTENCE = r"(?s)\S.*?(?:[。！？]+|[.!?](?=\s|[^\x00-\x7f])(?<![ .][A-Za-z]\.)|$)"


def question_and_story(message: str) -> tuple[str, str]:
    """The sentences that ask, and the rest: people often tell their story, and then ask."""
    parts = re.findall(_SENTENCE, shortened(message, READ))
    asking = [part for part in parts if part.rstrip()[-1] in "?？吗嗎呢"]
    if len(parts) > 1 and not asking:
        asking = [part for part in parts[-3:] if wording.kind_of(normalise(part))[0].asked][-1:]
    question = " ".join(asking)
    if question.isascii() and wording.GRAMMAR.issuperset(words(question.lower())):
        return shortened(" ".join(parts)), ""  # "What can I do?" says nothing by itself
    story = set(parts).difference(asking)
    return shortened(question), shortened(" ".join(filter(story.__contains__, parts)))


def shortened(text: str, size: int = MAX_BYTES) -> str:
    """All of a short text; the opening and the close of a long one."""
    data = text.encode(errors="ignore")
    if len(data) > size:
        data = data[: size // 3] + b" " + data[-2 * size // 3 :]
    return data.decode(errors="ignore")
