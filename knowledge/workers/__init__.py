"""Other processes that share the work: reading files, recognising pages, answering a batch."""

import os

MOST_WORKERS = 4


def worker_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MOST_WORKERS)
