"""Write one text file into the output folder, wholly or not at all."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from knowledge.atomic_files import replace_file
from knowledge.language import Message
from knowledge.validation import Strict
from tools.context import Context
from tools.paths import RelativePath, outside
from tools.tool import Data, Rejected, Tool, ToolError, Write

SUFFIXES = (".md", ".txt", ".json")
MAX_BYTES = 100_000
# Hidden files steer other programs. The rest mean something else on Windows.
ODD_NAME = r'(?i)(?:^|/)(?:\.|(?:con|prn|aux|nul|com\d|lpt\d)[./])|[<>:"|?*]|[. ]/'

SAVED = Message(
    "Saved {path} ({bytes} bytes, SHA-256 {sha256}).",
    "已保存 {path}（{bytes} 字节，SHA-256 {sha256}）。",
)


class NewFile(Strict):
    path: RelativePath = Field(description="As the user gave it. It ends in .md, .txt or .json.")
    content: str = Field(repr=False)

    @model_validator(mode="after")
    def _may_be_written(self) -> Self:
        name = self.path.lower()
        if not name.endswith(SUFFIXES) or re.search(ODD_NAME, name) or not name.isprintable():
            raise Rejected(
                "PATH_REFUSED",
                "Only .md, .txt and .json files with plain names may be written.",
                "只能写入名称普通的 .md、.txt 和 .json 文件。",
            )
        if len(self.content.encode()) > MAX_BYTES:
            raise Rejected(
                "TOO_LARGE", f"A file may have {MAX_BYTES:,} bytes.", f"文件最多 {MAX_BYTES} 字节。"
            )
        if name.endswith(".json"):
            json.loads(self.content)
        return self


def _target(context: Context, new: NewFile) -> Path:
    target = Path(os.path.realpath(context.output_dir / new.path))
    if not target.is_relative_to(context.output_dir) or target.suffix.lower() not in SUFFIXES:
        raise outside()
    if os.path.lexists(target) and not (context.overwrite and target.is_file()):
        raise _exists(new)
    return target


def _exists(new: NewFile) -> Rejected:
    return Rejected(
        "FILE_EXISTS",
        f"{new.path} exists and was left as it is. Choose another name, or add --overwrite.",
        f"{new.path} 已存在，未作改动。请换一个文件名，或加上 --overwrite。",
    )


def _write(context: Context, new: NewFile) -> Data:
    target, content = _target(context, new), new.content.encode()
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if context.overwrite and target.exists():
                draft.chmod(target.stat().st_mode)
            # A link, unlike a rename, fails if someone else has just made the file.
            (replace_file if context.overwrite else os.link)(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if os.path.lexists(target) and isinstance(error, FileExistsError):
            raise _exists(new) from None
        raise ToolError(
            "WRITE_FAILED",
            f"{new.path} could not be written: {error.strerror}. Check --output-dir.",
            f"无法写入 {new.path}：{error.strerror}。请检查 --output-dir。",
        ) from None
    return {"path": new.path, "bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}


write_file = Tool(
    "write_file",
    "Save text as a file in the output folder. Use it only when the user asks for a file, and "
    "only once the facts are verified. It needs approval.",
    NewFile,
    _write,
    writes=lambda new: Write(check=lambda context: _target(context, new)),
    target=lambda context, new: (
        f"{'REPLACE' if context.overwrite else 'CREATE'} {context.output_dir / new.path}"
    ),
    report=lambda new, data, language: SAVED.say(language, **data),
)
