"""Syncs when it is needed, in turn with the other processes that share the index or the store."""

from collections.abc import Callable
from contextlib import suppress

from knowledge.access.record import Overtaken
from knowledge.errors import YoujuError
from knowledge.index.catalog import Catalog
from knowledge.index.engine import Engine, Snapshot
from knowledge.sync.inputs import Survey
from knowledge.sync.options import Changes, Progress, SyncOptions

__all__ = ["Changes", "Progress", "SyncOptions", "update"]

ATTEMPTS = 5


def update(
    engine: Engine, look: Callable[[], Survey], orders: SyncOptions, progress: Progress | None
) -> tuple[Survey, Snapshot, Changes]:
    def is_level(survey: Survey, catalog: Catalog | None, snapshot: Snapshot | None) -> bool:
        if snapshot and survey.matches(snapshot) and not (orders.opening or orders.reread):
            return True
        if not orders.allow_empty:
            survey.require_files(catalog)
        if not orders.opening:  # the operator may have deleted the rules, and now opens their files
            survey.require_rules(catalog)
        return False

    seen, snapshot = engine.open()
    survey = look()
    if is_level(survey, seen, snapshot) and snapshot:
        return survey, snapshot, Changes()
    from knowledge.sync.one_pass import Sync  # which a question on an unchanged folder is spared

    with engine.lock():
        for _ in range(ATTEMPTS):
            catalog, snapshot = engine.open()
            # Another process may have synced, and files newer than we saw.
            if survey.overtaken() or (catalog and not (seen and seen.summary == catalog.summary)):
                survey = look()
                if is_level(survey, catalog, snapshot) and snapshot:
                    return survey, snapshot, Changes()
            with suppress(Overtaken):
                changes = Sync(survey, catalog, snapshot, orders).run(engine, progress)
                catalog, snapshot = engine.open()
                if not snapshot:
                    break
                if not survey.head.stamp and survey.recording(catalog):  # front matter closed one
                    Sync(survey, catalog, snapshot, SyncOptions()).run(engine, None)
                return survey, snapshot, changes
    raise YoujuError(
        "INDEX_FAILED",
        "Something else changed the index while it was being written. Try again.",
        "索引在写入时被其他程序改动。请重试。",
    )
