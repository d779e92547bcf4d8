"""Check the set-up step by step, and name the fix for whatever fails."""

import asyncio
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import replace

from agent.request import MODES, Mode
from knowledge.faults import Fault
from youju import options as shared
from youju.app import App
from youju.terminal import RED, YELLOW, plain, styled

SIGN_IN_SECONDS = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--live", action="store_true", help="also make one small real call")
    parser.add_argument(
        "--model", choices=MODES, default="foundry", help="which to check (default: foundry)"
    )
    shared.add_places(parser)


def run(options: Namespace) -> int:
    return asyncio.run(_report(options))


async def _report(options: Namespace) -> int:
    try:
        async for passed in _checks(options):
            print(plain(f"ok      {passed}"), flush=True)
    except Fault as fault:
        print(styled(f"FAILED  {fault}", RED))
        return 1
    return 0


async def _checks(options: Namespace) -> AsyncIterator[str]:
    """Each step needs those before it, so the first fault ends them."""
    with App.from_options(options) as app:
        yield f"Settings: {app.config or 'the defaults (no youju.toml)'}"
        report = app.sync()
        yield f"Documents: {report.passages:,} passages, {len(report.skipped):,} files skipped"
        for pattern in report.idle_rules:
            print(styled(f"note    The rule for {pattern!r} matches no file.", YELLOW))
        app.store.ready()
        yield "Store"
        yield "Offline answers are ready"
        mode: Mode = options.model
        if mode == "simulated":
            return
        async with aclosing(app.runner):
            async for passed in app.runner.model(mode).checks(SIGN_IN_SECONDS):
                yield passed
            if not options.live:
                print("Add --live to check the role, endpoint and model with one small call.")
                return
            request = shared.request_from(options, "Reply with the word OK.")
            result = await app.runner.ask(replace(request, stage=1, fallback=False))
        if error := result["error"]:
            raise Fault(error["code"], error["message"])
        yield "The model answered a live call"
