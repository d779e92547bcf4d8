"""Recognises scanned pages, which takes seconds each and so is a step of its own.

A reader never runs OCR. It takes what the cache has, and names the pages that still wait.
`recognise` fills the cache, and the file is then read again.
"""

from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from knowledge.errors import YoujuError
from knowledge.readers import limits
from knowledge.readers.scan_cache import Cache, Request, Scan, digest_of
from knowledge.readers.scans import installed as installed


def recognise(scans: Mapping[Path, Sequence[int]], cache: Path) -> Generator[Path, None, None]:
    """Gives a file's path as each of its pages is done. Each is kept at once, so this resumes."""
    from knowledge.workers import pool

    waiting: list[Request] = []
    for path, pages in scans.items():
        with suppress(OSError):  # it has gone since it was read
            digest = digest_of(path)
            waiting += (Request(path, digest, page, cache) for page in pages)
    work = pool.run(_recognise_page, waiting, limits.PAGE_SECONDS, limits.MEMORY)
    with closing(work), closing(Cache(cache)) as kept:
        for request, scan in work:
            made = Scan(failure=tuple(scan.message)) if isinstance(scan, YoujuError) else scan
            kept.put(request, made)
            yield request.path


def forget(cache: Path, keep: Collection[Path]) -> None:
    """Erases what was recognised in files other than these."""
    if cache.exists():
        with closing(Cache(cache)) as kept:
            kept.keep_only(keep)


def _recognise_page(request: Request) -> Scan:
    from knowledge.readers.ocr.engine import scan_page  # only a worker loads the models

    return scan_page(request)
