"""The rules applied to one listing, beside those that have matched before."""

from collections.abc import Sequence

from knowledge.access.coverage import Coverage, Covered, PlacedRule
from knowledge.access.limits import NO_LIMITS, Audience, Limits, joined
from knowledge.access.rules import Rules
from knowledge.errors import YoujuError
from knowledge.folder import Listing


class AppliedRules:
    """Raises a YoujuError for a `readers` rule that has never matched."""

    def __init__(self, rules: Rules, listing: Listing, remembered: Sequence[PlacedRule]) -> None:
        coverage = Coverage(listing)
        covered = {rule: coverage.of(rule) for rule in rules.placed}
        self.limits: dict[str, Limits] = {}
        for rule in rules.placed:
            for source, more in covered[rule].limits.items():
                self.limits[source] = self.limits.get(source, NO_LIMITS).narrowed(more)

        matching = [rule for rule in covered if covered[rule].matches]
        self.closing = [rule for rule in matching if rule.limits.audience]
        self.lost: list[PlacedRule] = []  # in force and once matching, but no longer
        self.idle = [rule for rule in matching if rule.limits == NO_LIMITS]
        once_matched = {rule.key for rule in remembered}
        self.emptied = [  # in force, but its folder holds no file any more
            rule for rule in self.closing if rule.key in once_matched and not covered[rule].limits
        ]
        # A config above the folder is read from both places, and one match will do.
        satisfied = {rule.name for rule in matching if rule.above} | set(matching)
        for rule in covered:
            if rule in satisfied or rule.name in satisfied:
                continue
            if rule.limits.audience and rule.key in once_matched:
                self.lost.append(rule)
            elif rules.must_match(rule):
                if rule.limits.audience:
                    raise _never_matched(rule, coverage.nearest(rule.name.removeprefix(rule.above)))
                self.idle.append(rule)

        in_force = {rule.key for rule in covered if rule.limits.audience}
        self.removed: dict[PlacedRule, Covered] = {
            rule: coverage.of(rule) for rule in remembered if rule.key not in in_force
        }

    def closes(self, source: str) -> bool:
        return bool(self.limits.get(source, NO_LIMITS).audience)

    def removed_readers(self, source: str) -> Audience:
        """What rules that are gone, perhaps only while their file is saved, said of a path."""
        rules = (rule for rule, covered in self.removed.items() if source in covered.limits)
        return joined(*(rule.limits.audience for rule in rules))


def _never_matched(rule: PlacedRule, nearest: str | None) -> YoujuError:
    en = f"The nearest path is '{nearest}'." if nearest else "The knowledge folder is empty."
    zh = f"最接近的路径是“{nearest}”。" if nearest else "知识文件夹是空的。"
    return YoujuError(
        "RULE_UNMATCHED",
        f"The readers rule for '{rule.name}' matches no file or folder, so no question is "
        f"answered. {en} Mend the rule, or add `optional = true` if its folder is yet to come.",
        f"限制读者的规则“{rule.name}”匹配不到任何文件或文件夹，因此暂不回答问题。{zh}"
        "请修改规则；若该文件夹尚未建立，请加上 `optional = true`。",
    )
