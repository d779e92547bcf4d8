"""Save the store (users' data, uploads, and the record of closed files) to one file, restore it, or
move it to PostgreSQL. Nothing that holds data is ever overwritten. The index is a cache of the
documents, so it needs no backup."""

from argparse import ArgumentError, ArgumentParser, Namespace
from contextlib import closing
from datetime import datetime
from pathlib import Path

from knowledge.errors import YoujuError
from tools.store import Store, StoreSettings
from tools.store.backup import backup, copy_store, restore
from youju import arguments
from youju.app import App
from youju.terminal import plain


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("file", nargs="?", type=arguments.path, help="where to save (default: a dated file here)")
    add("--restore", type=arguments.path, metavar="FILE", help="fill an empty store from a backup")
    add(
        "--to-postgres",
        action="store_true",
        help="copy the data folder's SQLite store to the PostgreSQL store of the settings",
    )
    arguments.add_places(parser, knowledge=False)


def run(options: Namespace) -> int:
    with App.from_options(options) as app:
        if options.restore:
            _restore(options.restore, app.store)
        elif options.to_postgres:
            if not app.settings.store.url:
                raise ArgumentError(None, "first set YOUJU_STORE_URL, or url under [store]")
            with closing(Store(app.data_dir, StoreSettings(url=None))) as embedded:
                _report("Copied to PostgreSQL", copy_store(_existing(embedded), app.store))
        else:
            file = options.file or Path(f"youju-{datetime.now():%Y%m%d-%H%M%S}.sqlite3")
            _report(f"Saved {file}", backup(_existing(app.store), file))
    return 0


def _restore(file: Path, store: Store) -> None:
    rows, approvals, tokens = restore(file, store)
    _report(f"Restored {file}", rows)
    if approvals or tokens:
        print(
            f"Waiting approvals ended: {approvals:,}. Tokens revoked: {tokens:,}. They may have "
            "been used or revoked after the backup. `youju token USER` issues a new token."
        )


def _existing(store: Store) -> Store:
    """A mistyped --data-dir would give an empty backup, and a false sense of safety."""
    if store.exists() or store.data_dir.is_dir():
        return store
    raise YoujuError(
        "NO_DATA_DIR", f"The data folder {store.data_dir} does not exist. Check --data-dir."
    )


def _report(done: str, rows: dict[str, int]) -> None:
    counts = (
        f"{count:,} {table.removesuffix('s') if count == 1 else table}".replace("_", " ")
        for table, count in rows.items()
        if count
    )
    print(plain(f"{done}: {', '.join(counts) or 'nothing, since the store is empty'}"))
