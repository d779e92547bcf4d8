"""A reader's side of OCR: the pages that are recognised already, and what to say of the rest."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from knowledge.readers.blocks import Omission, ranges
from knowledge.readers.scan_cache import Cache, Scan

_INSTALL = 'pip install ".[ocr]"'


def installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


class Scans:
    def __init__(self, path: Path, cache: Path | None) -> None:
        self._path, self._cache = path, cache
        self._waiting: list[int] = []
        self._failed: dict[tuple[str, ...], list[int]] = {}

    @cached_property
    def _known(self) -> dict[int, Scan]:
        if not (self._cache and self._cache.exists()):
            return {}
        with closing(Cache(self._cache)) as cache:
            return cache.pages(self._path)

    def page(self, number: int) -> Scan | None:
        scan = self._known.get(number)
        if scan is None:
            self._waiting.append(number)
        elif scan.failure:
            self._failed.setdefault(tuple(scan.failure), []).append(number)
            return None
        return scan

    def unread(self, paged: bool = True) -> Iterator[Omission]:
        """Why each page that was asked for and not given was not."""
        for (english, chinese), numbers in self._failed.items():
            pages = ranges(numbers)
            yield Omission(
                f"page(s) {pages} could not be recognised: {english}",
                f"第 {pages} 页无法识别：{chinese}",
                numbers,
            )
        if not (pages := ranges(self._waiting)):
            return
        if self._cache and installed():
            yield Omission(
                f"page(s) {pages} are waiting to be recognised (OCR)",
                f"第 {pages} 页正在等待文字识别（OCR）",
                self._waiting,
                waiting=True,
            )
            return
        english = f"page(s) {pages}: a scan, a picture or an unreadable font"
        chinese = f"第 {pages} 页是扫描件、图片或无法读取的字体"
        english, chinese = (english, chinese) if paged else ("a picture", "是图片")
        yield Omission(
            f"{english}; to read the text in it, run in youju's source folder: {_INSTALL}",
            f"{chinese}。如需识别其中的文字，请在 youju 的源码目录运行：{_INSTALL}",
            self._waiting,
        )
