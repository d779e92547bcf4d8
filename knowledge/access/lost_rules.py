"""Who may read a new file while a rule has lost its files, since it may be one of them."""

from collections.abc import Callable, Mapping
from functools import cached_property

from knowledge.access.applied_rules import AppliedRules
from knowledge.access.limits import Audience, joined
from knowledge.access.record import KnownFile
from knowledge.folder import folders_of


class LostRules:
    def __init__(
        self,
        rules: AppliedRules,
        recorded: Mapping[str, KnownFile],
        digests: Mapping[str, str],
        readers_of_bytes: Callable[[str], Audience],
    ) -> None:
        """`digests` are those of the files that are there now."""
        self._rules, self._recorded, self._digests = rules, recorded, digests
        self._readers_of_bytes = readers_of_bytes

    def readers_of(self, source: str) -> Audience:
        if not (self._rules.lost or self._rules.emptied):
            return ()
        if self._digests[source] in self._moved_open_files:
            return ()
        renamed = (self._renamed_folders.get(folder, ()) for folder in folders_of([source]))
        return joined(*(rule.limits.audience for rule in self._rules.lost), *renamed)

    @cached_property
    def _moved_open_files(self) -> set[str]:
        return {
            file.digest
            for source, file in self._recorded.items()
            if source not in self._digests and file.fingerprints and not file.closed
        }

    @cached_property
    def _renamed_folders(self) -> dict[str, Audience]:
        """A sync client may make a renamed folder again, empty, so that its rule still matches.

        Its files are then found in a folder that has never held an open one.
        """
        emptied = {readers for rule in self._rules.emptied for readers in rule.limits.audience}
        if not emptied:
            return {}
        public = folders_of(source for source, file in self._recorded.items() if not file.closed)
        renamed: dict[str, Audience] = {}
        for source, digest in self._digests.items():
            readers = emptied.intersection(self._readers_of_bytes(digest))
            if readers and not self._rules.closes(source):
                for folder in folders_of([source]) - public:
                    renamed[folder] = joined(renamed.get(folder, ()), readers)
        return renamed
