"""Bring the index up to date with the folder. List the files that could not be read, and those
that are held closed."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path

from knowledge.errors import YoujuError
from knowledge.folder import real
from knowledge.library import SyncReport
from knowledge.sync import SyncOptions
from youju import arguments
from youju.app import App
from youju.holds import describe_holds, opening_command, warnings_of
from youju.terminal import YELLOW, plain, print_json, styled

NAMED = 10  # of the files that were skipped for one reason


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print the counts and lists as one JSON object")
    add(
        "--open",
        action="append",
        default=[],
        type=arguments.path,
        metavar="PATH",
        help="stop holding a file or folder closed; rules and front matter still apply",
    )
    add("--allow-empty", action="store_true", help="accept that all documents were removed")
    arguments.add_places(parser)


def run(options: Namespace) -> int:
    started = time.monotonic()
    with App.from_options(options) as app:
        opening = [_source(path, app) for path in options.open]
        report = app.sync(SyncOptions(opening, options.allow_empty))
        opened = {path: app.library.openness(path) for path in opening}
    for group in sorted(report.groups - _groups_with_members(app)):
        warning = f"Some documents are for the group '{group}', but no user is in it."
        print(plain(warning), file=sys.stderr)
    if options.json:
        _print_json(report, options)
        return 0
    files = f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed"
    print(f"Files: {files}. Passages: {report.passages:,}. ({time.monotonic() - started:.1f} s)")
    _print_skipped(report)
    for path, openness in opened.items():
        print(plain(_opened(path, openness)))
    if lines := list(describe_holds(report, options)):
        print("", *lines, sep="\n")
    return 0


def _source(path: Path, app: App) -> str:
    """A path under the knowledge folder, or one to it from here, as a shell completes it."""
    folder = real(app.library.folder)
    found = folder / path
    if not os.path.lexists(found) and os.path.lexists(path):
        found = path
    if real(found).is_relative_to(folder):
        return "/".join(real(found).relative_to(folder).parts)
    raise YoujuError(
        "BAD_PATH", f"--open takes a path under the knowledge folder, and {path} is not."
    )


def _groups_with_members(app: App) -> set[str]:
    sign_on = app.settings.server.oidc
    return set(sign_on.groups.values() if sign_on else ()).union(*app.settings.users.values())


def _opened(path: str, files: dict[str, bool]) -> str:
    closed = "closed by a rule or front matter. Remove that, then run this again."
    if path in files:
        return f"{path} is {'open to everyone.' if files[path] else f'still {closed}'}"
    count, total = sum(files.values()), len(files)
    rest = f" The rest are still {closed}" if count < total else ""
    return (
        f"Files open to everyone in {path or 'the knowledge folder'}: {count:,} of {total:,}.{rest}"
    )


def _print_skipped(report: SyncReport) -> None:
    if report.skipped:
        print(styled(f"\nNot read, or not in full ({len(report.skipped):,}):", YELLOW))
    alike = defaultdict(list)
    for source, reason in report.skipped:
        alike[reason.en].append(source)
    for why, sources in alike.items():
        if len(sources) == 1:
            print(plain(f"  {sources[0]}: {why}"))
            continue
        print(plain(f"  {len(sources):,} files: {why}"))
        for source in sources[:NAMED]:
            print(plain(f"    {source}"))
        if len(sources) > NAMED:
            print(f"    and {len(sources) - NAMED:,} more, which --json lists")


def _print_json(report: SyncReport, options: Namespace) -> None:
    for warning in warnings_of(report):
        print(plain(warning), file=sys.stderr)
    counts = {name: getattr(report, name) for name in ("added", "changed", "removed", "passages")}
    skipped = [{"source": file.source, "reason": file.reason.en} for file in report.skipped]
    held = [
        {
            "source": file.source,
            "readers": file.readers,
            "reason": file.reason.en,
            "command": opening_command(file, options),
        }
        for file in report.held
    ]
    print_json({**counts, "skipped": skipped, "held": held})
