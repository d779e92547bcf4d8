"""Gives each file of one sync its limits: its own, narrowed by the rules and by the record."""

from collections.abc import Sequence

from knowledge.access.applied_rules import AppliedRules
from knowledge.access.coverage import Coverage
from knowledge.access.holds import FileText, Holder, Passages
from knowledge.access.limits import NO_LIMITS, NOBODY, Audience, Limits, joined
from knowledge.access.patterns import is_under
from knowledge.access.record import Amendment, KnownFile, KnownRules, Overtaken
from knowledge.errors import YoujuError
from knowledge.index.catalog import Catalog, Entry, Findings, Summary
from knowledge.sync.inputs import Inputs, stamp_of
from knowledge.sync.reading import Content


class FileLimits:
    def __init__(self, inputs: Inputs, catalog: Catalog | None, opening: Sequence[str]) -> None:
        self._inputs = inputs
        remembered = inputs.known_rules.matched if inputs.known_rules else []
        self.rules = AppliedRules(inputs.rules, inputs.listing, remembered)
        for path in opening:
            _require_known(path, inputs)
        self.recording, self._holder = inputs.recording(catalog), None
        if self.recording:
            indexed = {
                source: KnownFile(entry.digest, entry.limits.audience if entry.indexed else ())
                for source, entry in (catalog.entries if catalog else {}).items()
            }
            self._holder = Holder(inputs, self.rules, indexed, opening)

    def of_indexed(self, source: str, entry: Entry, passages: Passages) -> Limits:
        """Of a file whose text is already in the index."""
        return self._narrowed(source, entry.declared, entry.indexed, FileText(passages))

    def of_read(self, source: str, content: Content) -> Limits:
        text = FileText(content.rows.passages, content.fingerprints, just_read=True)
        readable = bool(content.rows.count or not content.reason)
        return self._narrowed(source, content.declared, readable, text)

    def _narrowed(self, source: str, declared: Limits, readable: bool, text: FileText) -> Limits:
        ruled = self.rules.limits.get(source, NO_LIMITS)
        limits = declared if ruled is NO_LIMITS else declared.narrowed(ruled)
        if not self._holder:
            return limits
        upload = self._inputs.uploads.get(source)
        stated = joined(_meant(declared.audience, readable), ruled.audience)
        published = bool(upload and upload.opened)
        audience = self._holder.audience(source, stated, text, published=published)
        named_to = () if readable else self._holder.unjudged(source)  # as a skipped file
        return limits._replace(audience=joined(limits.audience, audience, named_to))

    def findings(self) -> Findings:
        rules = self.rules.idle, self.rules.lost
        idle, lost = (sorted({rule.name for rule in each}) for each in rules)
        return Findings(idle, lost, self._holder.held() if self._holder else [], [])

    def record(self, summary: Summary) -> None:
        if not (holder := self._holder):
            return
        inputs, matched = self._inputs, holder.remembered_rules()
        above = [path for path, rules in inputs.rules.above.items() if set(rules) & set(matched)]
        origins = inputs.rules.origins._replace(files=[*inputs.rules.origins.files, *above])
        rules, stamp = KnownRules(matched, origins), stamp_of(summary)
        amendment = Amendment(stamp, rules, holder.changed_files(), holder.changed_texts())
        amended = inputs.store.amend(inputs.place, inputs.head.stamp, amendment)
        if not amended and inputs.store.head(inputs.place).stamp != stamp:
            raise Overtaken
        inputs.head = inputs.head._replace(stamp=stamp, recording=True)


def _require_known(path: str, inputs: Inputs) -> None:
    listing = inputs.listing
    known = (*listing.folders, *listing.sources(), *inputs.store.known_files(inputs.place))
    if not any(is_under(each, [path]) for each in known):
        nearest = Coverage(listing).nearest(path)
        hint = f" The nearest path is '{nearest}'." if nearest else ""
        raise YoujuError("NOT_FOUND", f"The knowledge folder has no '{path}' to open.{hint}")


def _meant(audience: Audience, readable: bool) -> Audience:
    """A file that is hidden from all because of a slip in it was not thereby closed."""
    return audience if readable else joined(set(audience) - set(NOBODY))
