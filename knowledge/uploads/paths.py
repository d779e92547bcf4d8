"""The paths that an upload may have."""

import unicodedata
from pathlib import Path

from knowledge.access.patterns import fold_path
from knowledge.errors import YoujuError
from knowledge.folder import is_document_name
from knowledge.readers import format_of

MAX_PATH = 500  # characters; PostgreSQL indexes about 2,700 bytes


def source_of(path: str) -> str:
    """One that a file in the folder could have, and that a rule reads as it stands."""
    source = unicodedata.normalize("NFC", path)
    names = fold_path(source).split("/")
    plain = source.isprintable() and len(names) == len(source.split("/")) and ":" not in source
    if not (plain and len(source) <= MAX_PATH and all(map(_is_plain, names))):
        raise YoujuError(
            "BAD_PATH",
            "Name the file as in `policies/leave.docx`: at most 500 characters, with / between "
            "folders, and no '..', ':', hidden or temporary name, or rules file.",
            "请按 `制度/请假.docx` 的形式命名：最多 500 个字符，文件夹之间用 / 分隔，"
            "不能含“..”或“:”，也不能是隐藏文件、临时文件或规则文件。",
        )
    try:
        format_of(Path(source))
    except YoujuError as error:
        english, chinese = error.message
        raise YoujuError(error.code, f"This file is of an {english}.", f"{chinese}。") from None
    return source


def _is_plain(name: str) -> bool:
    return bool(name) and name == name.strip() and is_document_name(name)
