"""A brief on a device: its guide gives the argument, the API its status, and a file if asked."""

from dataclasses import replace

from agent.gate.provenance import is_typed
from agent.outcome import Done, Outcome, Stopped, Unanswered
from agent.profiles.conclusion import missing_call
from agent.profiles.ops import Ops
from agent.request import Ask
from agent.run import Call, Origin
from knowledge.errors import YoujuError
from knowledge.language import Message
from knowledge.verbatim import inline
from tools.call_api import NAME as CALL_API
from tools.tool import Rejected, Tool
from tools.write_file import SUFFIXES, NewFile, write_file

DEFAULT_FILE = "brief.md"

TITLE = Message("Brief: {names} ({files})", "简报：{names} ({files})")
NOT_SAVED = Message("No file was written.", "没有写入任何文件。")


class Briefing(Ops):
    own_words = False
    rules = f"""
- search_docs for the device's name, then read_file on the guide that names it.
- call_api opens once you have seen a passage. Copy each argument exactly from a passage that \
gives it to this very device. If none does, write NO_EVIDENCE: never use another device's value.
- write_file opens after the API has replied. Use it only if the user asked for a file: under \
their path, or {DEFAULT_FILE} if they gave none. The brief gives the document source and the API's \
reply.
"""

    def tools(self) -> list[Tool]:
        return [*super().tools(), write_file]

    def require_set_up(self) -> None:
        if not self.run.settings.operations:
            raise YoujuError(
                "NOT_CONFIGURED",
                "A briefing needs [[operations]] in youju.toml. `youju demo` shows one.",
                "简报需要在 youju.toml 中配置 [[operations]]。运行 `youju demo` 可查看示例。",
            )

    def is_open(self, tool: Tool) -> bool:
        if tool is write_file:
            return bool(self._replied())
        return tool.name != CALL_API or bool(self.run.context.shown)

    def trace(self, call: Call) -> dict[str, Origin]:
        if isinstance(call.arguments, NewFile):
            return self._trace_file(call.arguments)
        origins = super().trace(call)
        can_read = any(not operation.writes for operation in self.run.settings.operations)
        if call.write and can_read and not self._replied():
            raise Rejected(
                "NOT_OPEN",
                "A write needs one source and one API result first.",
                "写操作之前，须先有一个文档来源和一个接口结果。",
            )
        return origins

    def _trace_file(self, new: NewFile) -> dict[str, Origin]:
        """A brief also rests on the passages behind its calls."""
        named = is_typed(new.path, self.run.request.question.replace("\\", "/"))
        if not named and new.path != DEFAULT_FILE:
            raise Rejected(
                "UNTRACED_ARGUMENT", "The user did not name this file.", "用户没有指定这个文件。"
            )
        author = Origin("simulator" if self.run.mode == "simulated" else "model")
        path = Origin("user", new.path) if named else author
        behind = {each.value: each._replace(kind="document") for each in self._guides()}
        return {**behind, "path": path, "content": author}

    async def read(self, text: str, ask: Ask | None) -> Outcome:
        """None of its words are shown: code writes the brief, from the sources and the API."""
        run = self.run
        if not self._replied():
            tried = "NO_EVIDENCE" in text or any(call.error for call in run.calls)
            return Unanswered() if tried else Stopped(missing_call(CALL_API))
        names_file = any(suffix in run.request.question.lower() for suffix in SUFFIXES)
        unsaved = names_file and not run.calls_to(write_file.name)
        return Done(notices={"NOT_SAVED": NOT_SAVED} if unsaved else {})

    def conclude(self, draft: Outcome) -> Outcome:
        outcome, guides = super().conclude(draft), self._guides()
        if not guides:
            return outcome
        names = ", ".join(dict.fromkeys(inline(each.owner or each.value) for each in guides))
        files = ", ".join({inline(o.quote.passage.source): o for o in guides if o.quote})
        title = TITLE.say(self.run.language, names=names, files=files)
        return replace(outcome, text=f"{title}\n\n{outcome.text}")

    def _replied(self) -> list[Call]:
        return [call for call in self.run.calls_to(CALL_API) if call.data is not None]

    def _guides(self) -> list[Origin]:
        return [each for call in self._replied() for each in call.origins.values() if each.quote]
