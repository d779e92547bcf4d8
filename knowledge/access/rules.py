"""The `[[documents]]` rules in force: the config's, and those of youju.toml files in and above
the knowledge folder."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from knowledge.access.coverage import PlacedRule
from knowledge.access.limits import Limits
from knowledge.access.patterns import may_match_outside, parts_of
from knowledge.access.settings import Rule, RuleSettings
from knowledge.errors import YoujuError
from knowledge.folder import (
    RULE_FILES,
    RULES_FILE,
    Listing,
    folder_of,
    real,
    settled_stamp,
    stamp_at,
)
from knowledge.toml_file import read_toml
from knowledge.validation import explain

SAMPLES = Path(__file__).parents[1] / "samples"


class Origins(NamedTuple):
    """Where an index's rules came from. It remembers this, so that they cannot just vanish."""

    config: str | None
    patterns: list[str]  # the config's
    files: list[str]  # those in the folder that hold rules


class Rules:
    def __init__(self, listing: Listing, settings: RuleSettings, config: Path | None) -> None:
        self._listing, self._config, self._schema = listing, config, type(settings)
        self._samples = listing.folder.is_relative_to(real(SAMPLES))
        self._stamps = {listing.folder / RULES_FILE: stamp_at(listing.folder / RULES_FILE)}
        configured = self._read(config, config.name) if config else settings.documents
        self._local = {
            source: rules
            for source in sorted(listing.rule_files, key=lambda s: (-s.count("/"), s))
            if (rules := self._read(listing.folder / source, source))
        }
        # Of several versions the first here stands: that of the nearest file's last rule.
        self.placed = [
            PlacedRule(rule.match, rule.limits, rule.optional, inside=folder_of(source))
            for source, rules in (*self._local.items(), (RULES_FILE, configured))
            for rule in reversed(rules)
        ]
        self.above = {} if self._samples else dict(self._from_above())
        self.placed += [rule for rules in self.above.values() for rule in rules]
        patterns = [rule.match for rule in configured]
        self.origins = Origins(
            str(config) if config and patterns else None, patterns, list(self._local)
        )
        self.digest = hashlib.sha256(ascii(self.placed).encode()).hexdigest()

    def changed(self) -> bool:
        return any(stamp_at(path) != stamp for path, stamp in self._stamps.items())

    def must_match(self, rule: PlacedRule) -> bool:
        """False for one that may well be meant for other documents than these."""
        if rule.optional or self._samples:
            return False
        if rule.above:
            return not may_match_outside(rule.match, rule.above)
        if rule.inside or not self._config:
            return True
        # A config above the folder may also speak of the folder's neighbours.
        top, folder = real(self._config.parent), self._listing.folder
        starts = (parent for parent in folder.parents if parent.is_relative_to(top))
        return not any(_leads_aside(start, rule.match, folder) for start in starts)

    def require(self, earlier: Origins) -> None:
        """Refuse if rules that the index was built under are lost, rather than edited."""
        for source in set(earlier.files) - set(self._listing.rule_files):
            if Path(source).is_absolute():  # above the folder
                lost = not stamp_at(source)
            else:
                lost = any(other.startswith(folder_of(source)) for other in self._listing.stamps)
            if lost:
                raise _missing(source)
        if earlier.config and earlier.config != str(self._config):
            # Another config will do if it speaks of the same documents.
            known = [parts_of(rule.match) for rule in self.placed if not rule.above]
            if any(parts_of(pattern) not in known for pattern in earlier.patterns):
                raise _missing(Path(earlier.config).name)

    def _ancestors(self) -> dict[Path, str]:
        """The folders above, by its given name and by its real one, each with the way down."""
        named = Path(os.path.normpath(self._listing.named))
        return {
            parent: f"{top.relative_to(parent).as_posix()}/"
            for top in (named, self._listing.folder)
            for parent in top.parents
        }

    def _from_above(self) -> Iterator[tuple[str, list[PlacedRule]]]:
        for parent, way in self._ancestors().items():
            self._stamps.setdefault(parent / RULES_FILE, stamp_at(parent / RULES_FILE))
            for name in RULE_FILES:
                if not stamp_at(path := parent / name):
                    continue
                rules = [
                    PlacedRule(rule.match, rule.limits, rule.optional, above=way)
                    for rule in reversed(self._read(path, str(path)))
                ]
                if self._config and real(path) == real(self._config):
                    # It applies already, from the knowledge folder. Read from here it only closes.
                    rules = [
                        rule._replace(limits=Limits(rule.limits.audience))
                        for rule in rules
                        if rule.limits.audience
                    ]
                yield str(path), rules

    def _read(self, path: Path, name: str) -> list[Rule]:
        self._stamps[path] = settled_stamp(path)
        if path == self._config and not path.exists():
            raise _missing(name)
        try:  # The whole file is checked, or a misspelt [[document]] would read as no rules.
            return self._schema.model_validate(read_toml(path, name)).documents
        except ValidationError as error:
            raise YoujuError(
                "BAD_CONFIG", f"{name}: {explain(error)}", f"{name} 有误：{explain(error)}"
            ) from None


def _leads_aside(path: Path, pattern: str, folder: Path) -> bool:
    """Whether a pattern, followed from a path above the folder, reaches something beside it."""
    for name in pattern.replace("\\", "/").strip().split("/"):
        if not folder.is_relative_to(path := real(path / name)):
            return not path.is_relative_to(folder) and bool(stamp_at(path))
    return False


def _missing(name: str) -> YoujuError:
    return YoujuError(
        "RULES_MISSING",
        f"This index was built under the rules in {name}, which was not found. Put it back, or "
        "name it with --config. To do without its rules, leave it empty.",
        f"此索引是按 {name} 中的规则建立的，但现在找不到该文件。"
        "请将其放回原处，或用 --config 指定。若要取消这些规则，请保留文件并清空内容。",
    )
