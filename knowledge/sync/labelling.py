"""Gives each file of one sync its limits: its own, narrowed by the rules and by the record."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from knowledge.access.applied_rules import Ruling
from knowledge.access.coverage import Coverage
from knowledge.access.limits import NO_LIMITS, NOBODY, Audience, Limits, joined
from knowledge.access.patterns import is_under
from knowledge.access.record import Amendment, KnownFile, KnownRules, Overtaken
from knowledge.errors import YoujuError
from knowledge.index.catalog import Catalog, Findings, Summary
from knowledge.passage import Passage
from knowledge.sync.inputs import Survey, stamp_of

if TYPE_CHECKING:
    from knowledge.access.holds import Holder


class Labeller:
    def __init__(self, survey: Survey, catalog: Catalog | None, opening: Sequence[str]) -> None:
        self._survey = survey
        remembered = survey.known_rules.matched if survey.known_rules else []
        self._ruling = Ruling(survey.rules, survey.listing, remembered)
        for path in opening:
            _require_known(path, survey)
        self._holder = self._start_holding(catalog, opening) if survey.recording(catalog) else None

    def limits(
        self,
        source: str,
        declared: Limits,
        readable: bool,
        passages: Callable[[], Sequence[Passage]],
        *,
        reread: bool,
    ) -> Limits:
        ruled = self._ruling.limits.get(source, NO_LIMITS)
        limits = declared if ruled is NO_LIMITS else declared.narrowed(ruled)
        if not self._holder:
            return limits
        upload = self._survey.uploads.get(source)
        audience = self._holder.audience(
            source,
            joined(_meant(declared.audience, readable), ruled.audience),
            lambda: [passage.text for passage in passages()],
            reread=reread,
            published=bool(upload and upload.opened),
        )
        named_to = () if readable else self._holder.unjudged(source)  # as a skipped file
        return limits._replace(audience=joined(limits.audience, audience, named_to))

    def in_turn(self, sources: list[str]) -> tuple[list[str], list[str]]:
        """Those that a rule closes go first, since the others may be copies of them."""
        closes = self._ruling.closes
        return [s for s in sources if closes(s)], [s for s in sources if not closes(s)]

    def findings(self) -> Findings:
        rules = self._ruling.idle, self._ruling.lost
        idle, lost = (sorted({rule.name for rule in each}) for each in rules)
        return Findings(idle, lost, self._holder.held() if self._holder else [], [])

    def record(self, summary: Summary) -> None:
        if not (holder := self._holder):
            return
        survey, matched = self._survey, holder.remembered_rules()
        above = [path for path, rules in survey.rules.above.items() if set(rules) & set(matched)]
        origins = survey.rules.origins._replace(files=[*survey.rules.origins.files, *above])
        rules, stamp = KnownRules(matched, origins), stamp_of(summary)
        amendment = Amendment(stamp, rules, holder.changed_files(), holder.changed_texts())
        amended = survey.store.amend(survey.place, survey.head.stamp, amendment)
        if not amended and survey.store.head(survey.place).stamp != stamp:
            raise Overtaken
        survey.head = survey.head._replace(stamp=stamp, recording=True)

    def _start_holding(self, catalog: Catalog | None, opening: Sequence[str]) -> "Holder":
        from knowledge.access.holds import Holder  # which a folder with no rules is spared

        indexed = {
            source: KnownFile(entry.digest, entry.limits.audience if entry.indexed else ())
            for source, entry in (catalog.entries if catalog else {}).items()
        }
        return Holder(self._survey, self._ruling, indexed, opening)


def _require_known(path: str, survey: Survey) -> None:
    listing, recorded = survey.listing, survey.store.known_files(survey.place)
    if not any(
        is_under(each, [path]) for each in (*listing.folders, *listing.sources(), *recorded)
    ):
        nearest = Coverage(listing).nearest(path)
        hint = f" The nearest path is '{nearest}'." if nearest else ""
        raise YoujuError("NOT_FOUND", f"The knowledge folder has no '{path}' to open.{hint}")


def _meant(audience: Audience, readable: bool) -> Audience:
    """A file that is hidden from all because of a slip in it was not thereby closed."""
    return audience if readable else joined(set(audience) - set(NOBODY))
