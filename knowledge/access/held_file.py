"""A file that is closed although no rule and no front matter says so now."""

from typing import Literal, NamedTuple

from knowledge.access.limits import Audience
from knowledge.language import Message

Cause = Literal["path", "text", "rule"]

_REASONS: dict[Cause, Message] = {
    "path": Message(
        "It has been closed, though no rule or front matter says so now.",
        "它曾被限制访问，但现在已没有相应的规则或文件头。",
    ),
    "text": Message("It has or had the text of a closed file.", "它含有或曾含有受限文件的内容。"),
    "rule": Message(
        "It appeared while a rule for closed files had lost its files.",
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
