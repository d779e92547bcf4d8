"""The offline answer: a search's evidence as Markdown, with a mark for each citation."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from knowledge.document_names import clause_opened
from knowledge.evidence.editions import same_work
from knowledge.evidence.excerpts.tallies import tally_line
from knowledge.evidence.notes import state_in_name
from knowledge.evidence.results import Evidence, Excerpt, Piece
from knowledge.language import Language, Message
from knowledge.passage import HEADING_SEPARATOR, Quote
from knowledge.sentences import CELL_SEPARATOR
from knowledge.verbatim import CUT, Cited, as_markdown, inline

NO_ANSWER = Message("No answer was found in the documents.", "没有在文档中找到答案。")
# Code knows that the figures differ. Whether "VPN" and "Wiki" head two subjects, it cannot know.
DISAGREE = Message(
    "Possible conflict: documents in force give different figures. Check which one applies.",
    "可能存在冲突：现行文档给出的数字不一致，请确认适用哪一份。",
)
NOTE = Message("Note on {source}:", "关于 {source} 的说明：")
MARKED = Message("{source} is marked “{state}”.", "{source} 标有“{state}”。")
OLDER = Message(
    "This is from the newest edition, {newest}. Older: {older}.",
    "以上出自最新版本 {newest}。另有旧版：{older}。",
)
NEWER = Message(
    "This is from an older edition. The newest is {newest}.", "以下出自旧版，最新版本是 {newest}。"
)
FROM_DAY = Message(" (effective {day})", "（{day} 起施行）")
ASIDES = Message("This may also help:", "以下内容也可能相关：")
OUTLINE = Message("An outline, with how each part begins:", "大纲及各部分的第一句：")
SOME_ROWS = Message(
    "These are only some rows of the table, and others may match too.",
    "以上只是表中的部分行，其他行也可能符合。",
)
MAX_NAMED = 60  # parts of an outline
ONE_GLANCE = 300  # bytes of an answer, in which a marked figure is seen without being repeated

Numbers = dict[Quote, int]  # of the citations


class OfflineAnswer(NamedTuple):
    text: str
    quotes: list[Quote]  # [1] is the first
    notices: dict[str, Message]


def offline_answer(evidence: Evidence, language: Language, *, brief: bool = False) -> OfflineAnswer:
    """With `brief`, only the sentences that answer are shown, with their conditions."""
    brief &= evidence.layout == "sections"
    excerpts = evidence.excerpts
    if brief:
        excerpts = [_gist(excerpt, evidence.quotes) for excerpt in excerpts if not excerpt.aside]
    shown = {*evidence.notes, *(piece.quote for excerpt in excerpts for piece in excerpt.pieces)}
    quotes = [quote for quote in evidence.citations if quote in shown]
    numbers = {quote: number for number, quote in enumerate(quotes, 1)}

    body: Iterable[str]
    if brief:
        body = (_briefly(excerpt, numbers) for excerpt in excerpts if excerpt.pieces)
    elif evidence.layout == "outline":
        body = _outline(evidence, numbers, language)
    else:
        body = _sections(evidence, numbers, language)
    blocks = [*_warnings(evidence, numbers, language), *body]
    if evidence.older and not evidence.newer:
        older = ", ".join(map(inline, evidence.older))
        blocks.append(OLDER.say(language, newest=_newest(evidence, language), older=older))
    sides = [side for pair in evidence.conflicts for side in pair]
    return OfflineAnswer("\n\n".join(blocks), quotes, conflict_notices(sides))


def conflict_notices(sides: list[Quote]) -> dict[str, Message]:
    sources = ", ".join(dict.fromkeys(side.passage.source for side in sides))
    return {"CONFLICT": Message(*(f"{text} ({sources})" for text in DISAGREE))} if sides else {}


def _warnings(evidence: Evidence, numbers: Numbers, language: Language) -> Iterator[str]:
    if evidence.newer:
        yield f"> **{NEWER.say(language, newest=_newest(evidence, language))}**"
    for source in dict.fromkeys(note.passage.source for note in evidence.notes):
        notes = (
            f"{inline(n.text)} [{numbers[n]}]" for n in evidence.notes if n.passage.source == source
        )
        yield f"> **{NOTE.say(language, source=inline(source))}** {' '.join(notes)}"
    noted = {note.passage.source for note in evidence.notes}
    for source, passage in {q.passage.source: q.passage for q in evidence.quotes}.items():
        if source not in noted and (state := state_in_name(passage)):
            yield f"> **{MARKED.say(language, source=inline(source), state=state)}**"
    if evidence.conflicts:
        yield DISAGREE.say(language)


def _newest(evidence: Evidence, language: Language) -> str:
    name = inline(evidence.newer[0] if evidence.newer else evidence.quotes[0].passage.source)
    return name + (FROM_DAY.say(language, day=day) if (day := evidence.newest_from) else "")


def _sections(evidence: Evidence, numbers: Numbers, language: Language) -> Iterator[str]:
    excerpts, tally = evidence.excerpts, evidence.tally
    if tally:
        yield tally_line(tally, sum(map(_rows_in, excerpts)), language)
    elif evidence.figure and _is_buried(evidence.figure, excerpts[0]):
        yield as_markdown([Cited(evidence.figure, numbers[evidence.figure], marked=True)])
    # A page or a chapter is named once, and its sections under it.
    above = _shared_heading(excerpts) if evidence.layout == "exact" and len(excerpts) > 1 else ""
    if above:
        yield f"### {_title(above, excerpts[0].source, evidence)}"
    for excerpt in excerpts:
        if excerpt is next((each for each in excerpts if each.aside), None):
            yield ASIDES.say(language)
        if not above:
            yield f"### {_title(excerpt.heading, excerpt.source, evidence)}"
        elif below := _below(above, excerpt):
            yield f"#### {inline(HEADING_SEPARATOR.join(below), may_open=False)}"
        cited = [Cited(q, numbers[q], q in evidence.marked, cut) for q, cut in excerpt.pieces]
        is_one_row = len(cited) == _rows_in(excerpt) == 1
        yield as_markdown(cited, goes_on=excerpt.goes_on and not is_one_row)
        if evidence.layout == "sections" and _skips_rows(excerpt):
            yield SOME_ROWS.say(language)


def _outline(evidence: Evidence, numbers: Numbers, language: Language) -> Iterator[str]:
    excerpts = evidence.excerpts
    if above := _shared_heading(excerpts):
        yield f"### {_title(above, excerpts[0].source, evidence)}"
    yield OUTLINE.say(language)
    items: list[str] = []
    last: list[str] = []
    for excerpt in excerpts[:MAX_NAMED]:
        levels = _below(above, excerpt) if above else [excerpt.heading or excerpt.source]
        depth = len(_shared([levels, last])) if above else 0
        names = (inline(level.rstrip(":： ") or level, may_open=False) for level in levels)
        new = [f"{'  ' * at}- *{name}*" for at, name in enumerate(names)][depth:]
        for quote, _ in excerpt.pieces:
            leads_in = quote.text.endswith((":", "："))
            opening = f"{inline(quote.text)}{f' {CUT}' * leads_in} [{numbers[quote]}]"
            if new and excerpt.heading.endswith(levels[-1]):
                new[-1] += (": " if levels[-1].isascii() else "：") + opening
            else:  # an article, which names itself
                new.append(f"{'  ' * len(levels)}- {opening}")
        items, last = items + new, levels
    yield "\n".join([*items, *[f"- {CUT}"] * (len(excerpts) > MAX_NAMED)])


def _title(heading: str, source: str, evidence: Evidence) -> str:
    """With its file, if another document that was found has the same title."""
    title = heading.partition(HEADING_SEPARATOR)[0]
    namesakes = {
        passage.source
        for passage, _ in evidence.candidates
        if passage.source != source and passage.heading.partition(HEADING_SEPARATOR)[0] == title
    }
    shown = {excerpt.source for excerpt in evidence.excerpts}
    # Which edition answers is said apart.
    is_unclear = any(other in shown or not same_work(source, other) for other in namesakes)
    return inline(
        f"{heading} ({source})" if heading and is_unclear else heading or source, may_open=False
    )


def _shared_heading(excerpts: list[Excerpt]) -> str:
    if len({excerpt.source for excerpt in excerpts}) > 1:
        return ""
    return HEADING_SEPARATOR.join(_shared(e.heading.split(HEADING_SEPARATOR) for e in excerpts))


def _shared(paths: Iterable[list[str]]) -> list[str]:
    levels = zip(*paths, strict=False)
    return [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]


def _below(above: str, excerpt: Excerpt) -> list[str]:
    """The rest of its heading, without an article's number that its text begins with anyway."""
    levels = excerpt.heading.split(HEADING_SEPARATOR)[above.count(HEADING_SEPARATOR) + 1 :]
    opening = excerpt.pieces[0].quote.text if excerpt.pieces else ""
    repeated = levels and opening.startswith(levels[-1]) and clause_opened(levels[-1])
    return levels[:-1] if repeated else levels


def _rows_in(excerpt: Excerpt) -> int:
    lines = (line for quote, _ in excerpt.pieces for line in quote.text.split("\n"))
    return sum(CELL_SEPARATOR in line for line in lines)


def _skips_rows(excerpt: Excerpt) -> bool:
    """Whether it has several rows, and not all between and around them."""
    cuts = (cut for quote, cut in excerpt.pieces if CELL_SEPARATOR in quote.text.split("\n")[0])
    return any(cuts) and _rows_in(excerpt) > 1


def _is_buried(figure: Quote, excerpt: Excerpt) -> bool:
    """Whether a reader would have to look for it. A bold row stands out in any table."""
    quotes = [piece.quote for piece in excerpt.pieces]
    is_long = sum(len(quote.text.encode()) for quote in quotes) > ONE_GLANCE
    return figure in quotes[1:] and is_long and CELL_SEPARATOR not in figure.text


def _briefly(excerpt: Excerpt, numbers: Numbers) -> str:
    """The nearest heading stays, since "Not covered" turns what stands under it."""
    heading = excerpt.heading.rpartition(HEADING_SEPARATOR)[2] or excerpt.source
    cited = [Cited(quote, numbers[quote], after_cut=cut) for quote, cut in excerpt.pieces]
    return f"{inline(heading)}\n\n{as_markdown(cited)}"


def _gist(excerpt: Excerpt, quotes: list[Quote]) -> Excerpt:
    pieces, cut = [], False
    for quote, after_cut in excerpt.pieces:
        if any(q.passage == quote.passage and q.start <= quote.start < q.end for q in quotes):
            pieces.append(Piece(quote, cut or after_cut))
            cut = False
        else:
            cut = True
    return excerpt._replace(pieces=pieces, goes_on=cut or excerpt.goes_on)
