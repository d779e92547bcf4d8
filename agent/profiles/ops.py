"""On call: procedures, rules and contacts come from documents, and present values from an API."""

from agent.outcome import Answered, Done, Outcome
from agent.profiles.cited_answers import checked
from agent.profiles.profile import LONGEST_FOR_API, Profile
from agent.request import Ask
from knowledge.language import Message
from tools.call_api import NAME as CALL_API
from tools.list_doc_files import list_doc_files
from tools.read_file import read_file
from tools.search_docs import search_docs
from tools.tool import Tool

NO_PRESENT_VALUE = Message(
    "No API was called: this is what the documents say, and no present value or action.",
    "没有调用接口：以上是文档的内容，不是实时数值，也没有执行任何操作。",
)


class Ops(Profile):
    max_calls = 8  # a search, two files, a call with its two retries, and two writes
    longest_question = LONGEST_FOR_API
    own_words = True
    rules = """
- search_docs for procedures, rules, thresholds and contacts, and read_file for a whole runbook. \
An alarm's name alone asks for its runbook: cite each step.
- call_api only when a present value or an action is asked for. Copy each argument from the user's \
words, or from a passage that gives it to the thing asked about. If one is missing, call nothing.
- The application shows the API's reply itself, so cite only passages.
"""

    def tools(self) -> list[Tool]:
        return [search_docs, list_doc_files, read_file, *self.api()]

    async def read(self, text: str, ask: Ask | None) -> Outcome:
        """It only chooses the quotes: no check can tell whether its words claim a status."""
        draft, calls = await checked(self.run, text, None, quotes_only=True), self.run.calls
        if not isinstance(draft, Answered):
            return draft
        if self.run.settings.operations and not self.run.calls_to(CALL_API):
            return draft.adding(notices={"NO_PRESENT_VALUE": NO_PRESENT_VALUE})
        guides = {o.quote.passage for call in calls for o in call.origins.values() if o.quote}
        only_sources = {quote.passage for quote in draft.quotes} <= guides
        return Done.showing(draft) if only_sources else draft
