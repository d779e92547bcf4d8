"""A result as one Markdown message, for chat clients."""

from agent.result import Candidate, Result
from knowledge.language import Language
from youju.result_text import CLOSEST, checks, opening, verdict, where
from youju.server.markup.escaping import inert, literal

RULE = "\n\n---\n\n"  # between an answer and what is said about it


def chat_message(result: Result, language: Language) -> str:
    citations = enumerate(result["citations"], 1)
    lines = [f"[{number}] {literal(where(cited, language))}" for number, cited in citations]
    lines += [notice["message"] for notice in result["notices"]]
    lines += filter(None, [checks(result, language), verdict(result, language)])
    about = ["\n".join(f"- {line}" for line in lines)]
    if result["closest"]:
        about[:0] = [
            f"**{CLOSEST.say(language)}**",
            *(_closest(c, language) for c in result["closest"]),
        ]
    return inert(result["answer"] + RULE + "\n\n".join(about))


def answer_in(message: str) -> str:
    """Of a message that a client sends back as history."""
    return message.rsplit(RULE, 1)[0]


def _closest(section: Candidate, language: Language) -> str:
    return f"> **{literal(where(section, language))}**: {literal(opening(section['text']))}"
