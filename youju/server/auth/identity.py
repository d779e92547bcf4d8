"""Who is calling, as the server's own check found."""

from collections.abc import Mapping
from typing import NamedTuple

from knowledge.errors import YoujuError

LOCAL_USER = "local"


class Identity(NamedTuple):
    user: str
    name: str  # to show to the person; it grants nothing
    vouched_for: frozenset[str] = frozenset()  # groups from the identity provider
    attributes: Mapping[str, str] = {}  # its claims, for an operation's `from_user`


def unknown_caller() -> YoujuError:
    return YoujuError(
        "UNAUTHORIZED",
        "Send a valid token as `Authorization: Bearer TOKEN`. `youju token USER` issues one.",
        "请通过 `Authorization: Bearer 令牌` 发送有效的令牌。可用 `youju token 用户名` 签发。",
    )
