"""A message that speaks of a write, and is no plain command. Nothing is written for it."""

from dataclasses import replace
from typing import NamedTuple

from agent.outcome import Outcome, Stopped, Unanswered
from knowledge.evidence.excerpts.markdown import NO_ANSWER
from knowledge.language import Language, Message
from knowledge.verbatim import inline
from tools.tool import Rejected

LONGEST_PART = 80  # characters

NOT_UNDERSTOOD = Message(
    "Nothing was changed: “{part}” was not understood as a command. Offline, youju acts only on "
    "a plain one, such as `{form}`.",
    "没有执行任何操作：未能把“{part}”理解为指令。离线时，有据只执行明确的指令，例如 `{form}`。",
)
MISSING = Message(
    "Nothing was changed: which {part}? Write it as `{form}`.",
    "没有执行任何操作：请提供 {part}，写作 `{form}`。",
)


class NotUnderstood(NamedTuple):
    part: str  # the words that were not understood, or the argument that is missing
    form: Message  # the plain command
    why: Message = NOT_UNDERSTOOD
    asks: bool = False  # it also asks something, which can still be answered

    def say(self, language: Language) -> str:
        part = inline(self.part[:LONGEST_PART] + "…" * (len(self.part) > LONGEST_PART))
        return self.why.say(language, part=part, form=self.form.say(language))

    def refusal(self) -> Stopped:
        code = "MISSING_ARGUMENT" if self.why is MISSING else "NOT_UNDERSTOOD"
        return Stopped(Rejected(code, self.say("en"), self.say("zh")))

    def noted_in(self, outcome: Outcome, language: Language) -> Outcome:
        unsaid = isinstance(outcome, Unanswered) and not outcome.reply.text
        reply = outcome.reply.adding(NO_ANSWER.say(language) * unsaid, self.say(language))
        return replace(outcome, reply=reply)
