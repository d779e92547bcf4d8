"""Which files and folders one rule covers, given where its file stands."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from knowledge.access.limits import Limits
from knowledge.access.patterns import compile_pattern, fold_path, from_above, originals_of, parts_of
from knowledge.folder import Listing


class PlacedRule(NamedTuple):
    match: str
    limits: Limits
    optional: bool = False
    inside: str = ""  # the subfolder that holds its file, with a slash
    above: str = ""  # or the way from its file down to the knowledge folder, likewise

    @property
    def key(self) -> tuple[str, str, bool]:
        """What it speaks of, whoever its readers are."""
        return self.inside + "/".join(parts_of(self.match)), self.above, self.optional

    @property
    def name(self) -> str:
        return self.inside + self.match


class Covered(NamedTuple):
    limits: dict[str, Limits]  # of each file
    matches: bool  # a file or a folder, and not only a copy of one


class Coverage:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing

    def of(self, rule: PlacedRule) -> Covered:
        limits: dict[str, Limits] = {}
        for pattern in self._readings(rule):
            more, matches = self._covered(rule, pattern)
            limits |= more
            if matches:
                return Covered(limits, True)
        return Covered(limits, False)

    def nearest(self, wanted: str) -> str | None:
        """The existing path that a mistyped path or pattern most resembles."""
        from difflib import SequenceMatcher

        names = (name for name in fold_path(wanted).split("/") if name.strip("*."))
        matcher = SequenceMatcher(None, b="/".join(names))
        best, likeness = None, -1.0
        for path in (*sorted(self._listing.folders), *sorted(self._paths)):
            matcher.set_seq1(fold_path(path).rstrip("/"))
            if path and matcher.quick_ratio() > likeness and matcher.ratio() > likeness:
                best, likeness = path, matcher.ratio()
        return best

    def _readings(self, rule: PlacedRule) -> Iterator[str]:
        """The pattern as written, then what else it surely means if that matches nothing."""
        yield rule.match
        for top in () if rule.above else (self._listing.named, self._listing.folder):
            if rest := from_above(rule.match, top / rule.inside):
                yield rest
        if not rule.match.isascii():
            # A few words saved as GBK, such as 系统, are also valid UTF-8 and misread.
            yield rule.match.encode().decode("gb18030", "replace")

    def _covered(self, rule: PlacedRule, pattern: str) -> Covered:
        """Readers extend to a bare name in any folder, and to copies; dates and versions do not."""
        readers = Limits(rule.limits.audience)
        exact = compile_pattern(pattern, anywhere=False).match
        loose = compile_pattern(pattern, anywhere=True).match if readers.audience else exact
        lead, start = fold_path(rule.above), len(fold_path(rule.inside))
        limits = {
            source: rule.limits if exact(path) else readers
            for source, folded in self._paths.items()
            if source.startswith(rule.inside) and loose(path := lead + folded[start:])
        }
        matches = bool(limits) or any(
            folder.startswith(rule.inside) and loose(lead + fold_path(folder)[start:])
            for folder in self._listing.folders
        )
        for source, original in self._originals if readers.audience else ():
            if source.startswith(rule.inside) and loose(lead + original[start:]):
                limits.setdefault(source, readers)
        return Covered(limits, matches)

    @cached_property
    def _paths(self) -> dict[str, str]:
        return {source: fold_path(source) for source in self._listing.sources()}

    @cached_property
    def _originals(self) -> list[tuple[str, str]]:
        return [(s, original) for s, path in self._paths.items() for original in originals_of(path)]
