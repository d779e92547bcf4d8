"""What an owner may do with uploads and pinned answers. Every method may block."""

import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import date

from knowledge.access.limits import audience_of
from knowledge.access.patterns import fold_path
from knowledge.errors import YoujuError
from knowledge.uploads.listing import Indexed, Listed, is_theirs, listed
from knowledge.uploads.paths import source_of
from knowledge.uploads.upload import EVERYONE, MAX_BYTES, Owner, Pin, Upload, UploadStore
from knowledge.view import View

PINNED = r"pinned/[0-9a-f]{10}\.md"  # the sources of pinned answers
MAX_QUESTION, MAX_ANSWER = 200, 10_000  # characters; a longer heading would be cut


class Uploads:
    def __init__(
        self,
        store: UploadStore,
        view: Callable[[frozenset[str], date], View],
        current: Callable[[], Indexed],
        last: Callable[[], Indexed | None],
    ) -> None:
        """`current` syncs if it has to, and `last` never does."""
        self._store, self._view, self._current, self._last = store, view, current, last

    def check(self, path: str, owner: Owner) -> str:
        """Raises every refusal that needs no content. Gives the source that the path stands for."""
        return self._place(path, owner)[0]

    def put(self, path: str, content: bytes, owner: Owner, readers: Sequence[str] | None) -> str:
        """Without `readers`, a replacement keeps those that it had."""
        if len(content) > MAX_BYTES:
            raise YoujuError(
                "TOO_LARGE",
                f"An upload may have at most {MAX_BYTES >> 20} MB. Split it into smaller files.",
                f"上传的文件不能超过 {MAX_BYTES >> 20} MB，请拆分成较小的文件。",
            )
        while True:
            source, old = self._place(path, owner)
            if self._store.replace(source, old, _upload(content, owner, readers, old), content):
                return source

    def pin(
        self,
        question: str,
        answer: str,
        owner: Owner,
        readers: Sequence[str] | None = None,
        expires: date | None = None,
        passage_id: str | None = None,
        replacing: str | None = None,
    ) -> str:
        pin = _checked(
            Pin(question.strip(), answer.strip(), expires.isoformat() if expires else None)
        )
        if passage_id is not None:
            pin = pin._replace(rests_on=self._source_of(passage_id, owner), passage_id=passage_id)
        source, content = replacing or f"pinned/{os.urandom(5).hex()}.md", pin.markdown.encode()
        while True:
            old = self._existing(source, owner) if replacing else None
            if old and not old.pin:
                raise _not_found()
            new = _upload(content, owner, readers, old)._replace(pin=pin)
            if self._store.replace(source, old, new, content):
                return source

    def remove(self, source: str, owner: Owner) -> None:
        while True:
            source = _spelt_as(source, self._store.uploads())
            if self._store.replace(source, self._existing(source, owner), None, b""):
                return

    def listed(self, owner: Owner) -> list[Listed]:
        """Those that the owner added or may read. It waits for no sync."""
        indexed = self._last()
        return [
            listed(source, upload, indexed)
            for source, upload in sorted(self._store.uploads().items())
            if is_theirs(source, upload, owner, indexed)
        ]

    def _place(self, path: str, owner: Owner) -> tuple[str, Upload | None]:
        uploads = self._store.uploads()
        source = _spelt_as(source_of(path), uploads)
        old = self._existing(source, owner) if source in uploads else None
        listing = (self._last() or self._current()).listing
        theirs = {fold_path(each).rstrip("/") for each in (*listing.stamps, *listing.folders)}
        taken = fold_path(source) in theirs or os.path.lexists(listing.folder / source)
        if taken or re.fullmatch(PINNED, fold_path(source)):
            raise YoujuError(
                "PATH_TAKEN",
                "This path is taken by a file of the knowledge folder or by a pinned answer. "
                "Choose another name.",
                "该路径已被知识文件夹中的文件或置顶回答占用，请换一个名称。",
            )
        return source, old

    def _existing(self, source: str, owner: Owner) -> Upload:
        if not (upload := self._store.uploads().get(source)):
            raise _not_found()
        if upload.added_by != owner.user and not is_theirs(source, upload, owner, self._current()):
            raise YoujuError(
                "FORBIDDEN",
                "Only an owner who added this or may read it can change it.",
                "只有添加者或有权阅读的负责人才能修改。",
            )
        return upload

    def _source_of(self, passage_id: str, owner: Owner) -> str:
        passage = self._view(owner.groups, date.today()).passage(passage_id)
        upload = passage and self._store.uploads().get(passage.source)
        if not passage or (upload and upload.pin):
            raise YoujuError(
                "NOT_FOUND",
                "No document that you may read has this passage. It may have changed: ask again.",
                "你有权阅读的文档中没有这一段。它可能已被修改，请重新提问。",
            )
        return passage.source


def _upload(
    content: bytes, owner: Owner, readers: Sequence[str] | None, old: Upload | None
) -> Upload:
    groups = old.readers if old else None
    opened = False
    if readers is not None:
        (groups,) = audience_of(readers)
        opened = [group.lower() for group in groups] == [EVERYONE]
        if not groups or (not opened and EVERYONE in map(str.lower, groups)):
            raise YoujuError(
                "INVALID_REQUEST",
                f"As readers, name one or more groups, or `{EVERYONE}` alone.",
                f"读者请填写一个或多个组，或只填 `{EVERYONE}`。",
            )
    revision, kept = os.urandom(12).hex(), None if opened else groups
    return Upload(revision, len(content), kept, opened, owner.user, owner.name, time.time())


def _checked(pin: Pin) -> Pin:
    if not (0 < len(pin.question) <= MAX_QUESTION and 0 < len(pin.answer) <= MAX_ANSWER):
        raise YoujuError(
            "INVALID_REQUEST",
            f"Give a question of up to {MAX_QUESTION} characters, and an answer of up to "
            f"{MAX_ANSWER:,}.",
            f"请填写问题（最多 {MAX_QUESTION} 个字符）和回答（最多 {MAX_ANSWER} 个字符）。",
        )
    question, answer = (text.encode(errors="replace").decode() for text in pin[:2])
    return pin._replace(question=question, answer=answer)


def _spelt_as(source: str, uploads: Mapping[str, Upload]) -> str:
    """Rules cannot tell `HR.md` from `hr.md`, so they are one upload."""
    return next((other for other in uploads if fold_path(other) == fold_path(source)), source)


def _not_found() -> YoujuError:
    return YoujuError(
        "NOT_FOUND", "There is no such upload or pinned answer.", "没有这个上传文件或置顶回答。"
    )
