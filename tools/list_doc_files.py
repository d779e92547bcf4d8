"""List the documents that this user may read."""

from pydantic import Field

from knowledge.language import Language, Message
from knowledge.validation import Strict
from tools.context import Context
from tools.paths import RelativePath
from tools.tool import Data, Tool, ToolError

MAX_ENTRIES = 100

LISTED = Message("Documents and folders:", "文档和文件夹：")
MORE = Message(f"These are the first {MAX_ENTRIES}.", f"仅列出前 {MAX_ENTRIES} 项。")


class Folder(Strict):
    path: RelativePath = Field(default="", description="A folder. Leave it out for the top.")
    recursive: bool = Field(default=False, description="Also the files in its subfolders.")


def _list(context: Context, folder: Folder) -> Data:
    prefix = folder.path and f"{folder.path}/"
    entries: set[str] = set()
    for document in context.documents.documents():
        if document.source.startswith(prefix):
            name, slash, _ = document.source.removeprefix(prefix).partition("/")
            entries.add(document.source if folder.recursive else prefix + name + slash)
    if not entries:  # a forbidden folder looks like a missing one
        raise ToolError("NOT_FOUND", "There are no documents there.", "那里没有文档。")
    listed = sorted(entries)[:MAX_ENTRIES]
    return {
        "files": [entry for entry in listed if not entry.endswith("/")],
        "folders": [entry for entry in listed if entry.endswith("/")],
        "truncated": len(entries) > MAX_ENTRIES,
    }


def _report(folder: Folder, data: Data, language: Language) -> str:
    lines = [LISTED.say(language), *(f"- {name}" for name in data["folders"] + data["files"])]
    return "\n".join(lines + [MORE.say(language)] * data["truncated"])


list_doc_files = Tool(
    "list_doc_files",
    "List the documents in one folder. Use it when asked which documents there are, or to find a "
    "path. To find a fact, use search_docs.",
    Folder,
    _list,
    report=_report,
)
