"""Works through the scanned pages that a sync left waiting, holding no lock on the index."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from filelock import FileLock, Timeout

from knowledge.index.catalog import Summary
from knowledge.readers import ocr
from knowledge.sync import Changes, Progress
from knowledge.sync.inputs import Inputs

Reread = Callable[[Sequence[str]], tuple[Inputs, Summary, Changes]]


def recognise(summary: Summary, reread: Reread, lock: Path, progress: Progress | None) -> Changes:
    with _turn(lock, progress):
        # The cache may hold pages from another process, or from a run that was cut short.
        inputs, summary, changes = reread([source for source, _ in summary.findings.scans])
        added, pages = changes.added, dict(summary.findings.scans)
        sources = {inputs.listing.path_of(source): source for source in pages}
        left = Counter({path: len(pages[source]) for path, source in sources.items()})
        total, cache = left.total(), inputs.options.ocr_cache
        assert cache
        scans = {path: pages[source] for path, source in sources.items()}
        with closing(ocr.recognise(scans, cache)) as finished:
            for done, path in enumerate(finished, 1):
                left[path] -= 1
                if not left[path]:
                    added += reread([sources[path]])[2].added
                if progress:
                    progress(done, total)
    return Changes(added)


def _turn(path: Path, progress: Progress | None) -> AbstractContextManager[object]:
    """Waits for another process's OCR. Reporting meanwhile lets the caller give up."""
    lock = FileLock(path)
    while True:
        try:
            return lock.acquire(timeout=1)
        except Timeout:
            if progress:
                progress(0, 1)
