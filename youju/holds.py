"""What a sync found that its operator must know: held files, and rules that match nothing."""

import shlex
from argparse import Namespace
from collections.abc import Iterator

from knowledge.access.held_file import Held
from knowledge.library import SyncReport
from youju.arguments import DATA_DIR
from youju.terminal import YELLOW, plain, styled

SHOWN = 10


def warnings_of(report: SyncReport) -> Iterator[str]:
    if report.lack:
        yield "No file in the knowledge folder could be read." if report.skipped else report.lack.en
    for pattern in report.idle_rules:
        yield f"The rule for '{pattern}' matches no file, or sets no limit."
    for pattern in report.lost_rules:
        yield (
            f"The readers rule for '{pattern}' no longer matches anything. Until it is mended or "
            "removed, every new file is held closed."
        )


def describe_holds(report: SyncReport, options: Namespace) -> Iterator[str]:
    """Lines that are ready for a terminal."""
    yield from (styled(warning, YELLOW) for warning in warnings_of(report))
    if report.held:
        yield styled(f"Held closed ({len(report.held):,}):", YELLOW)
    for held in report.held[:SHOWN]:
        yield plain(f"  {held.source}, for {held.readers}. {held.reason.en}")
        yield plain(f"    To open it: {opening_command(held, options)}")
    if (more := len(report.held) - SHOWN) > 0:
        yield f"  And {more:,} more: `youju index --json` lists all. --open also takes a folder."


def opening_command(held: Held, options: Namespace) -> str:
    """With the places of this run, so that it can be pasted."""
    words = [held.command]
    for name, default in (("knowledge", None), ("data_dir", DATA_DIR), ("config", None)):
        if (place := getattr(options, name)) != default:
            words.append(f"--{name.replace('_', '-')} {shlex.quote(str(place))}")
    return " ".join(words)
