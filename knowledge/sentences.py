"""Where the sentences of a passage's text begin and end.

A line feed in that text is a new line or row of the file. A tab is a break that takes no line
there, such as the one between two paragraphs of a spreadsheet cell.
"""

import re
from collections.abc import Iterator

from knowledge.figures import figures
from knowledge.passage import code_spans

Span = tuple[int, int]

CELL_SEPARATOR = " | "
BULLETS = "•·●○◦▪■□◆◇➢➤►▶✓✔※‣"
NUMERALS = "一二三四五六七八九十百千零〇两兩"
# A line of fewer bytes ended on purpose. Flowing text is told from a list by more than its width.
WRAP_WIDTH, FLOWING_WIDTH = 50, 30
LONGEST_WRAPPED = 160  # characters

# Patterns stay strings, which `re` compiles and caches on first use, to keep the import cheap.
_MARKER = (
    rf"[-*+–] |[{BULLETS}①-⒛]|(?:\d{{1,3}}|[A-Za-z]|[ivx]{{2,4}})[.)] |\d{{1,3}}[、．）.](?!\d)"
    rf"(?<![.](?=[ -~]))|[(（](?:\d{{1,3}}|[a-z]|[ivx]{{2,4}}|[{NUMERALS}]{{1,3}})[)）]"
    rf"|[{NUMERALS}]{{1,3}}、"
)
_LABEL = (
    rf"[^\s:：,，。.]{{1,12}}：|[A-Z][\w -]{{0,24}}: |第[{NUMERALS}\d]{{1,8}}[条條章节節]\s"
    r"|\d{1,2}(?:\.\d{1,2})+\.? +[^a-z\s]"
)
_EXCEPTION = (
    r"(?:[-*] |[(（])?(?:但|不[过過]|然而|可是|否[则則]|除|例外|注意"
    r"|[备備]?[注註][:：]|前[款项項]|上述|其中"
    r"|(?i:but|however|except\w*|unless|otherwise|provided|note|excluding|nevertheless)\b)"
    r"|[^。.\n]{0,80}(?:除外|不[适適]用|不在此限|(?:not|n't) apply|(?:is|are) excluded)"
)
_CAPTION = (
    r"(?i)[:：]$|^(?:table|附?表) ?\d|如下|[下附]表|以下"
    r"|\b(?:table|below|as follows)\b|^[^。.]{2,40}$"
)
_NEGATES_NEXT = r"[^\s:：](?:[不未非勿][得能可应再予]?|禁止|严禁)$"
_PUNCTUATION = r"[，。；！？、]|[,.;:!?](?![a-z\d])"
_ADDRESS = r" ?\(?https?://[!-~]+"
_LINE = r"[^\s](?:[^\n\t]*[^\s])?"
_END = r"[。！？｡.!?][。！？.!?]*+[”’」』）】》\"')\]]*+"
_NEVER_LAST = {"mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "cf", "approx", "incl", "excl"}
_NEVER_ENDS = {
    *("a", "an", "the", "of", "to", "at", "by", "for", "from", "with", "and", "or", "your"),
    *("not", "never", "cannot", "without", "than", "within", "except", "unless", "every", "per"),
}
_SOMETIMES_LAST = {
    *("etc", "inc", "ltd", "co", "corp", "jr", "sr", "al", "no", "nos", "fig", "art", "sec", "vol"),
    *("pp", "ext", "tel", "max", "min", "dept", "rs", "ref", "para", "hr", "hrs", "oz", "lb"),
    *("jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec"),
    *("lbs", "a.m", "p.m", "ph.d"),
}


def spans(text: str) -> list[Span]:
    """Each sentence, without the space around it. A table row is one, and so is a code block."""
    found: list[Span] = []
    for start, stop in lines(text):
        if not is_row(text, start, stop) and not is_code(text, start, stop):
            for end, following in _stops(text, start, stop):
                found.append((start, end))
                start = following
        found.append((start, stop))
    return found


def lines(text: str) -> Iterator[Span]:
    """Each line as its writer meant it: lines that were only wrapped count as one."""
    run: list[Span] = []
    for line in _written_lines(text):
        if run and not _wraps(text, run[-1], line, continues=len(run) > 1):
            yield from _as_meant(text, run)
            run = []
        run.append(line)
    yield from _as_meant(text, run)


def numbered_lines(text: str, number: int) -> Iterator[tuple[int, Span]]:
    """`lines`, each after the number of the line where it starts. `number` is the first's."""
    counted = 0
    for start, stop in lines(text):
        number += text.count("\n", counted, start)
        counted = start
        yield number, (start, stop)


def marker_end(text: str, start: int = 0) -> int:
    """Where the bullet or number of a list item at `start` ends; `start` if there is none."""
    marker = re.compile(_MARKER).match(text, start)
    return marker.end() if marker else start


def is_row(text: str, start: int, stop: int) -> bool:
    return text.find(CELL_SEPARATOR, start, stop) >= 0 and not is_code(text, start, stop)


def is_code(text: str, start: int, stop: int) -> bool:
    """Whether it is a code block, with its fences."""
    return text.startswith("```", start) and (start, stop) in code_spans(text)


def is_exception(text: str, start: int, stop: int) -> bool:
    """Whether a sentence limits the one before it."""
    return bool(re.compile(_EXCEPTION).match(text, start, stop))


def introduces_table(sentence: str) -> bool:
    return bool(re.search(_CAPTION, sentence))


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return text.rstrip("”’」』）\"') ").endswith(("。", "！", "？", ".", "!", "?"))


def opens_line(text: str, above: str) -> bool:
    """Whether it starts with a marker or a label, so that it does not continue the line above."""
    labelled = re.match(_LABEL, text) and not above.endswith((",", "，", "、"))
    return bool(marker_end(text) or labelled)


def _written_lines(text: str) -> Iterator[Span]:
    done = 0
    for start, stop in [*(code_spans(text) if "```" in text else ()), (len(text), 0)]:
        yield from (line.span() for line in re.compile(_LINE).finditer(text, done, start))
        if done := stop:
            yield start, stop


def _as_meant(text: str, run: list[Span]) -> list[Span]:
    """Lines that look wrapped. Prose does not go on for three without a comma or a stop."""
    if len(run) < 2:
        return run
    start, stop = run[0][0], run[-1][1]
    is_bare = len(run) > 2 and not re.compile(_PUNCTUATION).search(text, start, stop)
    return run if is_bare and marker_end(text, start) == start else [(start, stop)]


def _wraps(text: str, above: Span, below: Span, continues: bool) -> bool:
    """`continues` is whether the line above is itself the rest of a wrapped one."""
    gap = text[above[1] : below[0]]
    if gap.count("\n") != 1 or "\t" in gap or is_row(text, *above) or is_row(text, *below):
        return False
    first, second = text[above[0] : above[1]], text[below[0] : below[1]]
    if first[0] == second[0] == ">" and first.strip("> ") and second.strip("> "):  # both quoted
        first, second = first.lstrip("> "), second.lstrip("> ")
    if first[-1] in ":：；" or opens_line(second, first) or "```" in (first[-3:], second[:3]):
        return False
    if first[-1] in ",，、" or second[0] in "，。、；）":
        return True
    if len(first) >= WRAP_WIDTH // 2 and first.rpartition(" ")[2] in _NEVER_ENDS:
        return True
    if second[0].islower():
        return not re.match(r"\S+: ", second)
    if is_finished(first):
        return False
    flows = continues or _has_stop_inside(first) or _has_stop_inside(second)
    if (flows or is_finished(second) or "，" in second) and _parts_a_phrase(first, second):
        return True
    # A wrapped line is as full as the one below it, give or take a word. An address overflows.
    if len(re.sub(_ADDRESS, "", first)) > LONGEST_WRAPPED:
        return False
    is_full = _columns(first) >= 0.75 * _columns(re.sub(_ADDRESS, "", second))
    return is_full and len(first.encode()) >= (FLOWING_WIDTH if flows else WRAP_WIDTH)


def _columns(line: str) -> int:
    """A Chinese character is three bytes long and two columns wide."""
    return (len(line) + len(line.encode())) // 2


def _has_stop_inside(line: str) -> bool:
    return next(_stops(line, 0, len(line)), None) is not None


def _parts_a_phrase(first: str, second: str) -> bool:
    """Whether the break would part a figure, or a negation from what it negates."""
    if re.search(_NEGATES_NEXT, first[-4:]):
        return True
    if not re.search(r"\d", first[-6:]):
        return False
    tail, head = first[-20:], " " * second[0].isascii() + second[:20]
    return any(each.start < len(tail) < each.end for each in figures(tail + head))


def _stops(text: str, start: int, stop: int) -> Iterator[Span]:
    """Inside a line: where each sentence ends, and where the next begins."""
    for end in re.compile(_END).finditer(text, marker_end(text, start), stop):
        following = end.end()
        while following < stop and text[following].isspace():
            following += 1
        if following < stop and _ends_sentence(text, end, following):
            yield end.end(), following


def _ends_sentence(text: str, end: re.Match[str], following: int) -> bool:
    start, mark, after = end.start(), end[0], text[following]
    if after in ",，、;；." or (mark[-1] in "》】" and following == end.end()):
        return False
    if mark[0] not in ".!?":
        return True
    if following == end.end():  # no space: 3.5, a.md and ?id=1 go on, but Chinese needs none
        return after >= "\u3400" and (mark[0] != "." or text[start - 1 : start] >= "\u3400")
    if mark != ".":
        return not after.islower()
    word = text[max(0, start - 10) : start].replace("\n", " ").rpartition(" ")[2]
    word = word.lstrip('("“').lower()
    if word in _SOMETIMES_LAST:
        return after.isupper()
    initials = word.isascii() and word[::2].isalpha() and not word[1::2].strip(".")  # J. and e.g.
    return not (initials or word in _NEVER_LAST)
