"""Reads NO_EVIDENCE: alone it declines, and with a few words it names what is left open."""

import re
from collections.abc import Iterable

from agent.check.reading import read
from agent.check.sources import Source
from knowledge.figures import figures

MAX_BYTES = 160

_DECLINES = r"(?i)[\W_]*no[\\_ ]{1,2}evidence[\W_]*"
# From the start of its sentence to the end of its line.
_GAP = r"(?:^|(?<=[.!?。！？\]】\n]))[^.!?。！？\]】\n]{0,80}?NO\\?_EVIDENCE(?P<rest>.*)"
_PLAIN_WORDS = r"[\w ,，、;；'’\"“”/()（）%$€£¥&?？.-]*"


def take_gaps(reply: str, sources: Iterable[Source]) -> tuple[str, list[str]]:
    """The reply without them, and each one's words. One that declines has none."""
    if re.fullmatch(_DECLINES, reply):
        return "", [""]
    if "EVIDENCE" not in reply:
        return reply, []
    quoted = "\n".join(source.text for source in sources if "NO_EVIDENCE" in source.text)
    gaps: list[str] = []

    def take(match: re.Match[str]) -> str:
        words = re.sub(r"\[[^\[\]]*\]|[*`]", "", match["rest"]).strip()
        if words and f"NO_EVIDENCE{match['rest'][:12]}".partition("[")[0].strip() in quoted:
            return match[0]  # it only repeats a source that has the word
        gaps.append(words[1:].strip(" .。") if words.startswith((":", "：")) else "")
        return ""

    return re.sub(_GAP, take, reply), gaps


def may_be_said(gap: str, question: str) -> bool:
    return (
        len(gap.encode()) <= MAX_BYTES
        and bool(re.fullmatch(_PLAIN_WORDS, gap))
        and all(figure in read(question).stated for figure in figures(gap))
    )
