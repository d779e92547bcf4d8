"""Which of the two languages a person wrote in, and messages that exist in both."""

import re
from itertools import islice
from typing import Literal, NamedTuple

Language = Literal["en", "zh"]

_WORD = re.compile(r"(?<![\w.-])[A-Za-z][a-z']*(?![\w-])", re.ASCII)


def language_of(text: str) -> Language:
    """Chinese unless English words outweigh it; codes and file names count for neither."""
    if text.isascii():
        return "en"
    chinese = (letter for letter in text if "\u3400" <= letter <= "\u9fff")
    needed = max(1, len(_WORD.findall(text)))
    return "zh" if any(islice(chinese, needed - 1, None)) else "en"


class Message(NamedTuple):
    en: str
    zh: str

    def say(self, language: Language, **values: object) -> str:
        template = self.zh if language == "zh" else self.en
        return template.format(**values) if values else template
