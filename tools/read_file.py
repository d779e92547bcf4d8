"""Read one document. It comes from the index, so it is as permitted and citable as a search hit."""

from pathlib import Path

from pydantic import Field, field_validator

from knowledge.errors import YoujuError
from knowledge.readers import format_of
from knowledge.validation import Strict
from tools.context import Context
from tools.paths import RelativePath
from tools.tool import Data, Rejected, Tool, ToolError

MAX_CHARACTERS = 300_000


class Document(Strict):
    path: RelativePath = Field(description="A passage's `source`, or a listed file.")

    @field_validator("path")
    @classmethod
    def _known_format(cls, path: str) -> str:
        try:
            format_of(Path(path))
        except YoujuError as error:
            raise Rejected("PATH_REFUSED", *error.message) from None
        return path


def _read(context: Context, document: Document) -> Data:
    passages = context.documents.read(document.path)
    if not passages:
        for source, reason in context.documents.skipped():
            if f"{document.path}/".startswith(f"{source.rstrip('/')}/"):
                raise Rejected("UNREADABLE", *(f"{source}: {why}" for why in reason))
        raise ToolError("NOT_FOUND", "There is no such document.", "没有这个文档。")
    if sum(len(passage.text) for passage in passages) > MAX_CHARACTERS:
        raise Rejected(
            "TOO_LARGE",
            f"The document has over {MAX_CHARACTERS:,} characters. Search it instead.",
            f"文档超过 {MAX_CHARACTERS} 个字符，请改用搜索。",
        )
    room, shown = context.room(MAX_CHARACTERS), []
    for passage in passages:
        cost = 0 if passage.id in context.shown else len(passage.text)
        if cost <= room:
            room -= cost
            shown.append(context.show(passage))
    if not shown:
        raise ToolError("NOT_FOUND", "No passage of it fits the budget.")
    return {"passages": shown, "partial": len(shown) < len(passages)}


read_file = Tool(
    "read_file",
    "Read one whole document as passages. Use it when the user names a file, or when a search hit "
    "shows the right document but not the detail. A long one is reduced to what bears on the "
    "question.",
    Document,
    _read,
)
