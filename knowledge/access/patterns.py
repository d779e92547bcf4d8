"""Which files a rule's `match` covers. A spelling that surely means a file must cover it.

A pattern that covers too little leaves files open, so `*` crosses folders as fnmatch has it, and
`[draft]` or `{a,b}` is also a name as it stands. The wcmatch library reads neither that way.
"""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from knowledge.normalising import caseless

MAX_SPELLINGS = 256

# What file managers, sync clients and people add to the name of a copy, as `fold_path` leaves it.
_COPY = (
    r"(?:(?<![a-z])(?:copy|kopie|copie|copia|old|bak|backup)"
    r"|的?(?:副本|複本|复件|拷[贝貝]|备份)|のコピー)"
)
_MARKS = (
    r"[(\[【][^()\[\]【】/]*[)\]】]",
    rf"{_COPY} ?\d*",
    r"(?:(?<![a-z])(?:sync-|ns|sf)?conflict|冲突|衝突)[^/.]*",
    r"(?<=-)(?:desktop|laptop|[\w']*[ -]?macbook)(?![a-z])[^/.]*",  # OneDrive adds the computer
    r"(?<= )\d{1,2}",
)
_COPY_MARK = (
    rf"(?<=[^/ ._-])[ ._-]{{0,3}}(?:{'|'.join(_MARKS)})(?=(?:\.\w+)?(?:/|$))"
    r"|(?<![^/])(?:copy (?:\(\d+\) )?of |(?:副本|复件)(?: ?\(\d+\))?[ _-]*)"
)


def fold_path(path: str) -> str:
    """One form for a path, whatever its case, width, accents' encoding and kind of slash."""
    return caseless(path).replace("\\", "/")


def is_under(path: str, tops: Iterable[str]) -> bool:
    """Whether it is one of these files or in one of these folders. "" is the knowledge folder."""
    return any(not top or f"{fold_path(path)}/".startswith(f"{fold_path(top)}/") for top in tops)


def parts_of(pattern: str) -> list[str]:
    """Raises ValueError for a pattern that would cover something other than it seems to."""
    parts = [part.strip() for part in fold_path(pattern).split("/")]
    if not pattern.strip() or ".." in parts or parts[0].startswith("!"):
        raise ValueError("write a path under the knowledge folder, without '..' or a leading '!'")
    parts = [part for part in parts if part not in ("", ".")] or ["**"]
    _spellings("/".join(parts))
    return parts


def compile_pattern(pattern: str, *, anywhere: bool) -> re.Pattern[str]:
    """Matches folded paths. A folder covers all beneath it; `anywhere` frees a bare name."""
    glob = "/".join(parts_of(pattern))
    if anywhere and "/" not in fold_path(pattern).strip().rstrip("/"):
        glob = f"**/{glob}"
    globs = [spelling + tail for spelling in _spellings(glob) for tail in ("", "/*")]
    return re.compile("|".join(map(fnmatch.translate, globs)))


def from_above(pattern: str, folder: PurePath) -> str | None:
    """What is left of a pattern that starts with the folder's own path, as `docs/hr/**` does."""
    parts, own = parts_of(pattern), fold_path(folder.as_posix()).strip("/").split("/")
    for count in range(len(own), 0, -1):
        if parts[:count] == own[-count:]:
            return "/" + "/".join(parts[count:])
    return None


def originals_of(path: str) -> Iterator[str]:
    """The folded paths that this one is named as a copy of: `a (1) - copy.md` gives two."""
    while marks := list(re.finditer(_COPY_MARK, path)):
        path = path[: marks[-1].start()] + path[marks[-1].end() :]
        yield path


def may_match_outside(pattern: str, way: str) -> bool:
    """Whether a pattern does not spell out the whole way to a folder beneath its file."""
    steps = fold_path(way).strip("/").split("/")
    return parts_of(pattern)[: len(steps)] != steps


def _spellings(glob: str) -> list[str]:
    """Globs for fnmatch, which knows neither `{a,b}` nor a `**/` that stands for no folder."""
    spellings = [""]
    for piece in re.split(r"(\*\*/|\{[^{}]*\}|\[[^][]*\])", glob):
        choices = [piece]
        if piece == "**/":
            choices = ["", "*/"]
        elif piece.startswith("{") and piece.endswith("}"):
            choices += [choice.strip() for choice in piece[1:-1].split(",")]
        # A name such as [Confidential], as it stands.
        choices += [choice.replace("[", "[[]") for choice in choices if "[" in choice]
        spellings = [start + choice for start in spellings for choice in choices]
        if len(spellings) > MAX_SPELLINGS:
            raise ValueError("too many alternatives; split it into several rules")
    return spellings
