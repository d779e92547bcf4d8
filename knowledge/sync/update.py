"""Syncs when it is needed, in turn with the other processes that share the index or the store."""

from collections.abc import Callable
from contextlib import suppress

from knowledge.access.record import Overtaken
from knowledge.errors import YoujuError
from knowledge.index.catalog import Catalog
from knowledge.index.engine import Engine, Snapshot
from knowledge.sync import Changes, Progress, SyncOptions
from knowledge.sync.inputs import Inputs

ATTEMPTS = 5


def update(
    engine: Engine,
    read_inputs: Callable[[], Inputs],
    options: SyncOptions,
    progress: Progress | None,
) -> tuple[Inputs, Snapshot, Changes]:
    def is_up_to_date(inputs: Inputs, catalog: Catalog | None, snapshot: Snapshot | None) -> bool:
        """Raises if a sync is due but would lose the documents or their rules by accident."""
        if snapshot and inputs.matches(snapshot) and not (options.opening or options.reread):
            return True
        if not options.allow_empty:
            inputs.require_files(catalog)
        # The operator may have deleted the rules, and now opens their files.
        if not options.opening:
            inputs.require_rules(catalog)
        return False

    seen, snapshot = engine.open()
    inputs = read_inputs()
    if is_up_to_date(inputs, seen, snapshot) and snapshot:
        return inputs, snapshot, Changes()
    from knowledge.sync.one_pass import Sync  # which a question on an unchanged folder is spared

    with engine.lock():
        for _ in range(ATTEMPTS):
            catalog, snapshot = engine.open()
            # Another process may have synced, and files newer than we saw.
            if inputs.overtaken() or (catalog and not (seen and seen.summary == catalog.summary)):
                inputs = read_inputs()
                if is_up_to_date(inputs, catalog, snapshot) and snapshot:
                    return inputs, snapshot, Changes()
            with suppress(Overtaken):
                changes = Sync(inputs, catalog, snapshot, options).run(engine, progress)
                catalog, snapshot = engine.open()
                if not snapshot:
                    break
                if not inputs.head.stamp and inputs.recording(catalog):  # front matter closed one
                    Sync(inputs, catalog, snapshot, SyncOptions()).run(engine, None)
                return inputs, snapshot, changes
    raise YoujuError(
        "INDEX_FAILED",
        "Something else changed the index while it was being written. Try again.",
        "索引在写入时被其他程序改动。请重试。",
    )
