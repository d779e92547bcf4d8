"""The limits on one document, which each rule that covers it can only narrow."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from knowledge.errors import YoujuError

# A reader must belong to one group of each list.
Audience = tuple[tuple[str, ...], ...]
NOBODY: Audience = ((),)


class Limits(NamedTuple):
    audience: Audience = ()
    effective: str | None = None  # ISO dates, which sort as text
    expires: str | None = None
    version: str | None = None

    def narrowed(self, other: "Limits") -> "Limits":
        return Limits(
            joined(self.audience, other.audience),
            max(filter(None, (self.effective, other.effective)), default=None),
            min(filter(None, (self.expires, other.expires)), default=None),
            self.version or other.version,
        )

    def admits(self, groups: frozenset[str]) -> bool:
        return not any(groups.isdisjoint(readers) for readers in self.audience)

    def in_force(self, day: str) -> bool:
        return (self.effective or day) <= day <= (self.expires or day)

    def checked(self) -> "Limits":
        if self.effective and self.expires and self.effective > self.expires:
            raise YoujuError(
                "BAD_DATE",
                f"It expires ({self.expires}) before it takes effect ({self.effective}).",
                f"失效日期（{self.expires}）早于生效日期（{self.effective}）。",
            )
        return self


NO_LIMITS = Limits()


def joined(*audiences: Iterable[tuple[str, ...]]) -> Audience:
    """Those who are in all of them."""
    return tuple(sorted({readers for audience in audiences for readers in audience}))


def audience_from(lists: Iterable[Iterable[str]]) -> Audience:
    """One that has been through JSON."""
    return tuple(map(tuple, lists))


def audience_of(readers: Iterable[str]) -> Audience:
    """Any of the groups. Commas part them, also where they were typed as one name."""
    names = {name.strip() for listed in readers for name in re.split("[,，、;；]", listed)}
    return (tuple(sorted(names - {""})),)
