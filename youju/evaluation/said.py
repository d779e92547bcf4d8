"""What a result says, as far as a label may count it."""

import re
from typing import NamedTuple, Self

from agent.answer import DISAGREE, LEAD_IN
from agent.result import Result, Status
from knowledge.figures import contains
from youju.evaluation.cases import Case
from youju.evaluation.matching import only_echoes, polarity, says, share_quoted

NUMBERING = r"(?m)^\d+\. "


class Said(NamedTuple):
    quoted: str  # the documents' words
    own_words: str = ""  # the reply above the quotes, without its marks and our fixed phrases

    @classmethod
    def in_result(cls, result: Result) -> Self:
        """A refusal or an error says nothing, whatever words it has."""
        if result["status"] not in (Status.ANSWERED, Status.DONE):
            return cls("")
        quotes = [citation["quote"] for citation in result["citations"]]
        return cls("\n".join(quotes), _unframed(result["answer"]))

    def answers(self, case: Case) -> bool:
        """Whether it states the labelled answer or, where that cannot tell, quotes the evidence."""
        if not answer_tells(case):
            return share_quoted(self.quoted, case.evidence) > 0
        return any(self._states(_unframed(label), case.question) for label in _not_echoes(case))

    def keeps(self, condition: str) -> bool:
        shown = f"{self.own_words}\n{self.quoted}"
        return bool(share_quoted(shown, (condition,))) or says(shown, condition)

    def _states(self, label: str, question: str) -> bool:
        if (wanted := polarity(label, alone=True)) is not None:
            if (given := polarity(self.own_words)) is not None:
                return given == wanted
            return len(label) > 1 and not label.isascii() and says(self.quoted, label)  # as 不能
        # A model may repeat the question's words only to deny them; the documents must vouch.
        text = self.quoted if contains(question, label) else f"{self.own_words}\n{self.quoted}"
        return says(re.sub(NUMBERING, "", text), re.sub(NUMBERING, "", label), question)


def answer_tells(case: Case) -> bool:
    """A bare yes or no, or a word of the question, gives way to evidence."""
    return not case.evidence or any(polarity(it, alone=True) is None for it in _not_echoes(case))


def _unframed(answer: str) -> str:
    """Also for labels, since people paste in an answer that they liked."""
    own = [it for it in answer.split("\n") if it not in (*LEAD_IN, *DISAGREE) and it[:2] != "> "]
    return re.sub(r"\[\d+\]", "", "\n".join(own)).strip() if own else answer


def _not_echoes(case: Case) -> list[str]:
    return [label for label in case.answers if not only_echoes(label, case.question)]
