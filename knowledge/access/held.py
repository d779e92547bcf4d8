"""A file that is closed although no rule and no front matter says so now."""

from typing import Literal, NamedTuple

from knowledge.access.limits import Audience
from knowledge.language import Message

Cause = Literal["path", "text", "rule"]

_REASONS: dict[Cause, Message] = {
    "path": Message(
        "It was closed by a rule or front matter that is gone.",
        "限制它的规则或文件头已不存在。",
    ),
    "text": Message("Its text comes from a closed file.", "其内容来自受限文件。"),
    "rule": Message(
        "It appeared while a rule for closed files matched nothing.",
        "它出现时，有一条限制访问的规则匹配不到任何文件。",
    ),
}


class Held(NamedTuple):
    source: str
    audience: Audience  # all told, with what rules still say
    cause: Cause

    @property
    def reason(self) -> Message:
        return _REASONS[self.cause]

    @property
    def readers(self) -> str:
        return " and ".join(" or ".join(groups) or "nobody" for groups in self.audience)

    @property
    def command(self) -> str:
        import shlex

        path = f"./{self.source}" if self.source.startswith("-") else self.source
        return f"youju index --open {shlex.quote(path)}"


class Holds(NamedTuple):
    """As one user may know them."""

    readable: list[Held]
    hidden: int
