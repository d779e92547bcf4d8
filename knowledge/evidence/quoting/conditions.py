"""A rule is never quoted without what limits it: its conditions and exceptions."""

import re
from collections.abc import Sequence

from knowledge.passage import Passage, Quote
from knowledge.sentences import Span, is_exception, is_row, marker_end

LONGEST_LIST = 900  # bytes of a list that come with its introduction
SHORT_LIST = 450  # bytes of a list that come whole with any of its items

# These run on a document's own characters, so they spell out both Chinese scripts.
_LIMITS = (  # wherever it stands near a rule
    r"除外|例外|前提|不(?:适用|適用|享|包括|包含|含|予|参|參|累)"
    r"|不在.{0,8}(?:此限|范围|範圍|之列|内|內)|不受.{0,6}限制"
    r"|仅限|僅限|仅适用|僅適用|须同时|須同時"
    r"|[Ee]xclud|[Ee]xempt|ineligible|non-refundable|final sale|[Nn]otwithstanding"
    r"|(?:not|n't|never) (?:apply|eligible|qualify|cover|include|available|accepted|entitled|valid)"
    r"|[Oo]nly (?:if|when|appl|valid|available)"
)
_GOES_ON = (  # only straight after a rule
    r"此后|此後|之后|逾期|超过|超過|超出|如|若|After (?:that|\w+ [0-9])|If |This (?:only|includes)"
    r"|.{0,60}(?:不支持|不能|不可|不得|禁止|无法|無法|须|須|cannot|can't|may not|must |not allowed)"
)
_DEPENDS = (  # on the sentence before it
    r"但|不过|不過|否则|否則|前款|此后|此後|.{0,30}(?:本条|本條|上述)"
    r"|(?:But|However|Otherwise|After that|In that case|This does not|This doesn't)\b"
)


def limits_a_rule(text: str, span: Span) -> bool:
    return bool(re.compile(_LIMITS).search(text, *span))


def with_conditions(text: str, spans: Sequence[Span], at: int) -> list[int]:
    """Sentence `at` of a passage and those that it must be read with, in order."""
    items = _items(text, spans)
    kept, last = _its_list(text, spans, items, at) if items[at] else ({at}, at)
    if at and not items[at] and re.compile(_DEPENDS).match(text, *spans[at]):
        kept.add(at - 1)
    for later in range(at + 1, len(spans)):
        span = spans[later]
        follows = later - 1 in kept or later - 1 == last
        same_paragraph = "\n\n" not in text[spans[at][1] : span[0]]
        if is_row(text, *span) or (not follows and re.compile(_DEPENDS).match(text, *span)):
            continue
        if items[later] and not items[at]:
            listed = follows and (items[later - 1] or _introduces(text, spans[later - 1]))
            if listed and _size(text, spans[at], span) <= LONGEST_LIST:
                kept.add(later)
        elif (
            (follows and is_exception(text, *span))
            or (follows and same_paragraph and re.compile(_GOES_ON).match(text, *span))
            or ((follows or same_paragraph) and limits_a_rule(text, span))
        ):
            kept.add(later)
    return sorted(kept)


def joined(passage: Passage, spans: Sequence[Span], kept: set[int]) -> list[Quote]:
    """Sentences that follow each other are one quote."""
    starts = [spans[at][0] for at in sorted(kept) if at - 1 not in kept]
    stops = [spans[at][1] for at in sorted(kept) if at + 1 not in kept]
    return [Quote(passage, start, stop) for start, stop in zip(starts, stops, strict=True)]


def _items(text: str, spans: Sequence[Span]) -> list[bool]:
    """For each sentence, whether it is in a list item."""
    items: list[bool] = []
    end = 0
    for start, stop in spans:
        same_line = bool(items) and "\n" not in text[end:start] and "\t" not in text[end:start]
        items.append(items[-1] if same_line else marker_end(text, start) > start)
        end = stop
    return items


def _its_list(text: str, spans: Sequence[Span], items: list[bool], at: int) -> tuple[set[int], int]:
    """What comes with a list item, and where its list ends."""
    first = last = at
    while first and items[first - 1]:
        first -= 1
    while last + 1 < len(spans) and items[last + 1]:
        last += 1
    if not first or not _introduces(text, spans[first - 1]):
        return {at}, last
    whole = _size(text, spans[first], spans[last]) <= SHORT_LIST
    return {first - 1, *(range(first, last + 1) if whole else [at])}, last


def _introduces(text: str, span: Span) -> bool:
    return text.endswith((":", "："), *span)


def _size(text: str, first: Span, last: Span) -> int:
    return len(text[first[0] : last[1]].encode())
