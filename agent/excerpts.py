"""The offline answer: a search's evidence as Markdown, with a mark for each citation."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from agent.verbatim import Cited, as_markdown, inline
from knowledge.evidence.results import Evidence, Excerpt, Piece, Tally
from knowledge.language import Language, Message
from knowledge.passage import HEADING_SEPARATOR, Quote
from knowledge.sentences import CELL_SEPARATOR

NO_ANSWER = Message("No answer was found in the documents.", "没有在文档中找到答案。")
DISAGREE = Message("Conflict: documents in force disagree.", "冲突：现行文档的说法不一致。")
NOTE = Message("Note on {source}:", "关于 {source} 的说明：")
OLDER = Message(
    "This is from the newest edition, {source}. Older: {older}.",
    "以上出自最新版本 {source}。另有旧版：{older}。",
)
NEWER = Message(
    "This is from an older edition. The newest is {newest}.", "以下出自旧版，最新版本是 {newest}。"
)
FURTHER = Message("Further sections:", "其余章节：")
MATCHING = Message(
    "Rows that match: {matching} of {rows}.", "共 {rows} 行，其中 {matching} 行符合。"
)
FIRST_ROWS = Message(" The first {shown}:", "前 {shown} 行如下：")
EXTREMES = {
    "largest": Message(
        "The largest {column} of {matching} rows:", "{matching} 行中{column}最大的："
    ),
    "smallest": Message(
        "The smallest {column} of {matching} rows:", "{matching} 行中{column}最小的："
    ),
}
MAX_NAMED = 30  # sections that an outline only names
ONE_GLANCE = 300  # bytes of an answer, in which a marked figure is seen without being repeated


class OfflineAnswer(NamedTuple):
    text: str
    quotes: list[Quote]  # [1] is the first
    notices: dict[str, Message]


def offline_answer(evidence: Evidence, language: Language, *, brief: bool = False) -> OfflineAnswer:
    """With `brief`, only the sentences that answer are shown, with their conditions."""
    excerpts = (
        [_gist(e, evidence.quotes) for e in evidence.excerpts] if brief else evidence.excerpts
    )
    shown = {*evidence.notes, *(piece.quote for excerpt in excerpts for piece in excerpt.pieces)}
    quotes = [quote for quote in evidence.citations if quote in shown]
    numbers = {quote: number for number, quote in enumerate(quotes, 1)}

    notices = {}
    if evidence.tally:  # it says itself whether rows are left out
        excerpts = [excerpt._replace(goes_on=False) for excerpt in excerpts]
    blocks = [
        f"> **{NOTE.say(language, source=inline(note.passage.source))}** "
        f"{inline(note.text)} [{numbers[note]}]"
        for note in evidence.notes
    ]
    if evidence.conflicts:
        sources = ", ".join(dict.fromkeys(q.passage.source for p in evidence.conflicts for q in p))
        notices["CONFLICT"] = Message(*(f"{text} {sources}" for text in DISAGREE))
        blocks.append(DISAGREE.say(language))
    elif evidence.figure and not brief and _is_buried(evidence.figure, excerpts[0]):
        blocks.append(as_markdown([Cited(evidence.figure, 1, marked=True)]))
    if evidence.tally:
        blocks.append(_tally(evidence.tally, excerpts, language))
    if brief:
        blocks += (_briefly(excerpt, numbers) for excerpt in excerpts if excerpt.pieces)
    else:
        blocks += _sections(excerpts, numbers, evidence.marked, language)
    if evidence.newer:
        newest = inline(evidence.newer[0])
        blocks.insert(0, f"> **{NEWER.say(language, newest=newest)}**")
    elif evidence.older:
        source, older = quotes[0].passage.source, ", ".join(map(inline, evidence.older))
        blocks.append(OLDER.say(language, source=inline(source), older=older))
    return OfflineAnswer("\n\n".join(blocks), quotes, notices)


def _sections(
    excerpts: list[Excerpt], numbers: dict[Quote, int], marked: list[Quote], language: Language
) -> Iterator[str]:
    titles = Counter(
        {e.source: e.heading.partition(HEADING_SEPARATOR)[0] for e in excerpts}.values()
    )
    for source, heading, pieces, goes_on in excerpts:
        if pieces:
            shared = heading and titles[heading.partition(HEADING_SEPARATOR)[0]] > 1
            title = f"{heading} ({source})" if shared else heading or source
            yield f"### {inline(title)}"
            # Only the answer and rows have marks beside them, so prose reads as it was written.
            beside = {q: numbers[q] for q, _ in pieces if q in marked or CELL_SEPARATOR in q.text}
            cited = [Cited(q, beside.get(q), q in marked, cut) for q, cut in pieces]
            rest = sorted(numbers[quote] for quote, _ in pieces if quote not in beside)
            yield as_markdown(cited, goes_on=goes_on, marks=rest)
    below = (e.heading.split(HEADING_SEPARATOR, 1)[-1] for e in excerpts if not e.pieces)
    if named := [f"- {inline(heading)}" for heading in below if heading]:
        yield FURTHER.say(language)
        yield "\n".join([*named[:MAX_NAMED], *["- …"] * (len(named) > MAX_NAMED)])


def _briefly(excerpt: Excerpt, numbers: dict[Quote, int]) -> str:
    """The nearest heading stays, since "Not covered" turns what stands under it."""
    heading = excerpt.heading.rpartition(HEADING_SEPARATOR)[2] or excerpt.source
    cited = [Cited(quote, numbers[quote], after_cut=cut) for quote, cut in excerpt.pieces]
    return f"{inline(heading)}\n\n{as_markdown(cited)}"


def _is_buried(figure: Quote, excerpt: Excerpt) -> bool:
    """Whether a reader would have to look for it."""
    quotes = [piece.quote for piece in excerpt.pieces]
    return figure in quotes[1:] and sum(len(q.text.encode()) for q in quotes) > ONE_GLANCE


def _tally(tally: Tally, excerpts: list[Excerpt], language: Language) -> str:
    if tally.extreme:
        values = {"column": inline(tally.column), "matching": tally.matching}
        return EXTREMES[tally.extreme].say(language, **values)
    shown = sum(p.quote.text.count("\n") + 1 for excerpt in excerpts for p in excerpt.pieces)
    said = MATCHING.say(language, matching=tally.matching, rows=tally.rows)
    return said + FIRST_ROWS.say(language, shown=shown) * (shown < tally.matching)


def _gist(excerpt: Excerpt, quotes: list[Quote]) -> Excerpt:
    pieces, cut = [], False
    for quote, after_cut in excerpt.pieces:
        if any(q.passage == quote.passage and q.start <= quote.start < q.end for q in quotes):
            pieces.append(Piece(quote, cut or after_cut))
            cut = False
        else:
            cut = True
    return excerpt._replace(pieces=pieces, goes_on=cut or excerpt.goes_on)
