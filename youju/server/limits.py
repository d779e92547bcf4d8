"""How much one user may ask of one process, and may save."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from knowledge import uploads
from knowledge.errors import YoujuError
from youju.settings import ServerSettings

MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_SAVED = 2_000  # marks, and gaps, of each user
MINUTE = 60


def body_limit(method: str, path: str) -> int:
    is_upload = method == "PUT" and path.startswith("/v1/documents/")
    return uploads.MAX_BYTES if is_upload else MAX_BODY_BYTES


def too_large(limit: int) -> YoujuError:
    return YoujuError(
        "TOO_LARGE",
        f"That is too large: at most {limit >> 20} MB can be sent here.",
        f"内容太大，这里最多接受 {limit >> 20} MB。",
    )


def require_room(saved: int) -> None:
    if saved >= MAX_SAVED:
        raise YoujuError(
            "TOO_MANY_SAVED",
            f"One user may keep {MAX_SAVED:,} of these. Remove some first.",
            f"每位用户最多保存 {MAX_SAVED} 条，请先删除一些。",
        )


class RateLimited(YoujuError):
    def __init__(self, english: str, chinese: str, retry_after: int) -> None:
        super().__init__("RATE_LIMITED", english, chinese)
        self.retry_after = retry_after


class RateLimiter:
    """Counts start afresh each minute, so memory grows only with that minute's users."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._minute_ends = -math.inf
        self._this_minute = Counter[str]()
        self._open = Counter[str]()

    @contextmanager
    def request(self, user: str, limits: ServerSettings) -> Iterator[None]:
        now = self._clock()
        if now >= self._minute_ends:
            self._minute_ends, self._this_minute = now + MINUTE, Counter()
        if self._this_minute[user] >= limits.requests_per_minute:
            raise RateLimited(
                f"One user may send {limits.requests_per_minute:,} requests a minute.",
                f"每位用户每分钟最多发送 {limits.requests_per_minute} 个请求。",
                math.ceil(self._minute_ends - now),
            )
        if self._open[user] >= limits.requests_at_once:
            raise RateLimited(
                f"One user may have {limits.requests_at_once:,} requests open at once.",
                f"每位用户最多同时进行 {limits.requests_at_once} 个请求。",
                1,
            )
        self._this_minute[user] += 1
        self._open[user] += 1
        try:
            yield
        finally:
            self._open[user] -= 1
            if not self._open[user]:
                del self._open[user]
