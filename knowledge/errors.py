"""The one exception for errors that a person can understand and mend."""

from collections.abc import Iterator
from contextlib import contextmanager

from knowledge.language import Message


class YoujuError(Exception):
    """Names a cause and its fix. Any layer may raise it; the ways in show it without a trace."""

    def __init__(self, code: str, english: str, chinese: str = "") -> None:
        super().__init__(code, english, chinese)
        self.code = code
        self.message = Message(english, chinese or english)

    def __str__(self) -> str:
        return self.message.en


def without_paths(error: YoujuError) -> YoujuError:
    """For users, who may not learn the names of closed folders from an error in the rules."""
    if error.code not in ("BAD_CONFIG", "RULES_MISSING", "RULE_UNMATCHED"):
        return error
    return YoujuError(
        error.code,
        "The rules on who may read the documents need mending, so no question is answered. "
        "`youju doctor` tells whoever runs youju what is wrong.",
        "文档的访问规则有误，因此暂不回答问题。管理员运行 `youju doctor` 可查看原因。",
    )


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Wrap the imports of an optional part, so that a missing one says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{name}]"'
        raise YoujuError(
            "MISSING_EXTRA",
            f"This needs the {name} extra ({error.name} is missing). "
            f"In youju's source folder, run: {command}",
            f"需要 {name} 扩展（缺少 {error.name}）。请在 youju 的源码目录运行：{command}",
        ) from error
