"""Reads many files, so that one whose parser hangs, crashes or balloons costs only itself."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from knowledge.errors import YoujuError
from knowledge.readers import Document, format_of, limits, read_document
from knowledge.readers.formats import is_binary
from knowledge.readers.options import DEFAULTS, Options

# A small file of plain text cannot take long, and starting a process would take longer.
PLAIN = ("markdown", "text", "delimited", "records")
SMALL = 128 << 10
BATCH = 256 << 10  # bytes of small files that a worker is given at once
WORTH_SHARING = 6  # batches; fewer are done sooner than workers start

File = tuple[Path, str]  # and its source
Outcome = tuple[str, Any]
T = TypeVar("T")


def _as_read(document: Document) -> Any:
    return document


def read_documents(
    files: Sequence[File], options: Options = DEFAULTS, then: Callable[[Document], T] = _as_read
) -> Iterator[tuple[str, T | YoujuError]]:
    """Each file's source with its document, or with why it has none, in any order.

    `then`, a module's own function, takes over each document in the process that read it.
    """
    small: list[list[File]] = []
    risky: list[list[File]] = []
    room = 0
    for file in files:
        size = _harmless_size(file[0])
        if size is None:
            risky.append([file])
            continue
        if room <= 0:
            small.append([])
            room = BATCH
        small[-1].append(file)
        room -= max(size, 1000)
    # The slowest should not start last.
    risky.sort(key=lambda batch: batch[0][0].suffix.lower() != ".pdf")
    read = partial(_read_batch, options, then)
    if risky or len(small) >= WORTH_SHARING or any(_is_misnamed(path) for path, _ in files):
        yield from _read_apart(read, risky + small)
    else:
        yield from chain.from_iterable(map(read, small))


def _read_apart(
    read: Callable[[list[File]], list[Outcome]], batches: list[list[File]]
) -> Iterator[Outcome]:
    from knowledge.workers import pool

    suspects: list[list[File]] = []
    with closing(pool.run(read, batches, limits.SECONDS, limits.MEMORY)) as done:
        for batch, outcomes in done:
            if not isinstance(outcomes, YoujuError):
                yield from outcomes
            elif len(batch) > 1:  # one of them is to blame
                suspects += ([file] for file in batch)
            else:
                yield batch[0][1], outcomes
    if suspects:
        yield from _read_apart(read, suspects)


def _read_batch(
    options: Options, then: Callable[[Document], Any], files: list[File]
) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for path, source in files:
        try:
            outcomes.append((source, read_document(path, source, options)))
        except YoujuError as error:
            outcomes.append((source, error))
    # A loop of its own is a seventh quicker: each step's code and tables stay in the CPU's cache.
    return [(s, read if isinstance(read, YoujuError) else then(read)) for s, read in outcomes]


def _harmless_size(path: Path) -> int | None:
    """None for a file that needs a worker of its own."""
    try:
        size = path.stat().st_size
        return size if format_of(path) in PLAIN and size <= SMALL else None
    except (YoujuError, OSError):
        return 0  # reading it will say at once what is wrong


def _is_misnamed(path: Path) -> bool:
    """A PDF or an Office file under a text's suffix needs a worker like any other."""
    try:
        return format_of(path) in PLAIN and is_binary(path)
    except (YoujuError, OSError):
        return False
