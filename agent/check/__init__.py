"""The check: which of a reply's claims may be shown, and what stands in for the others.

    reply -> citations -> Markdown blocks -> claims -> verdicts -> answer

Code has the last word on a claim's sources, figures, commands and alterations. Its wording is then
judged by a second opinion or, without one, by a small fitted model.
"""

from collections.abc import Mapping

from agent.check.answer import TOO_LONG, Answer, answer_of, as_quotes
from agent.check.citations import take_citations
from agent.check.claims import claims_of
from agent.check.comparison import Comparison
from agent.check.markdown_parser import UNWRITTEN, Mark, parse
from agent.check.no_evidence import take_gaps
from agent.check.quotes import with_quotes
from agent.check.second_opinion import second_opinion
from agent.check.sources import Source
from agent.check.verdicts import Verdict, last_word
from agent.check.wording import wording_holds
from agent.request import Ask
from agent.threads import in_thread
from knowledge.language import language_of
from knowledge.passage import Passage

__all__ = ["MAX_REPLY", "Answer", "Ask", "Check", "check_reply"]

MAX_REPLY = 50_000  # characters


class Check:
    """One reply's check. With `numbered`, [2] names a source, and no mark at all cites them all."""

    def __init__(
        self, reply: str, question: str, sources: Mapping[str, Source], numbered: bool = False
    ) -> None:
        self.question, self.sources, self.numbered = question, sources, numbered
        self.language = language_of(question or reply)
        reply, self.gaps = take_gaps(reply, sources.values())
        texts = "".join(f"\n{source.text}" for source in sources.values())
        blocks = parse(*take_citations(reply, numbered), texts)
        claims = claims_of(blocks)
        if numbered and not any(block.marks for block in blocks):
            sources = {"all": Source([p for source in sources.values() for p in source.passages])}
            for claim in claims:
                claim.marks = [Mark(UNWRITTEN, 0, "all")]
        self.declined = "" in self.gaps or bool(self.gaps and not any(c.ids for c in claims))
        compared = (
            Comparison(claim, [sources[id] for id in claim.ids if id in sources], question)
            for claim in claims * (not self.declined)
        )
        self.verdicts = {each: last_word(each) for each in compared}

    @property
    def unsettled(self) -> list[Comparison]:
        return [compared for compared, verdict in self.verdicts.items() if verdict is None]

    def answer(self, opinions: Mapping[Comparison, bool]) -> Answer:
        if self.declined:
            return Answer(declined=True)
        verdicts = {
            compared: verdict or _on_wording(compared, opinions.get(compared))
            for compared, verdict in self.verdicts.items()
        }
        judged = with_quotes(verdicts, [*self.sources.values()])
        return answer_of(judged, self.gaps, self.question, self.language, self.numbered)

    async def finish(self, ask: Ask | None) -> Answer:
        opinions = await second_opinion(self.unsettled, ask) if ask and self.unsettled else {}
        return await in_thread(lambda: self.answer(opinions))


async def check_reply(
    reply: str,
    question: str,
    passages: Mapping[str, Passage],
    ask: Ask | None,
    *,
    quotes_only: bool = False,
) -> Answer:
    """A model's reply, which cites `passages` by their ids.

    With `quotes_only` it only chooses the quotes, and none of its own words are shown.
    """
    if len(reply) > MAX_REPLY:
        return Answer(notices={"CITATION_CHECK_FAILED": TOO_LONG})
    sources = {id: Source([passage]) for id, passage in passages.items()}
    check = await in_thread(lambda: Check(reply, question, sources))
    return as_quotes(await check.finish(None)) if quotes_only else await check.finish(ask)


def _on_wording(compared: Comparison, opinion: bool | None) -> Verdict:
    if opinion is None:
        return Verdict.CODE if wording_holds(compared) else Verdict.WORDING
    return Verdict.SECOND_OPINION if opinion else Verdict.DISPUTED
