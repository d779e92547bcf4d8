"""Check the set-up step by step, and name the fix for whatever fails."""

from argparse import ArgumentParser, Namespace

from agent.request import Mode
from knowledge.errors import YoujuError
from youju import arguments
from youju.app import App
from youju.holds import describe_holds
from youju.terminal import RED, YELLOW, plain, styled

LIVE_SECONDS = 300.0  # a local model may have to be loaded first


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--live", action="store_true", help="also send the model each kind of request in a run")
    arguments.add_timeout(add, "for all the requests of --live", LIVE_SECONDS)
    arguments.add_model(parser, default="foundry")
    arguments.add_places(parser)


def run(options: Namespace) -> int:
    """Each step needs those before it, so the first error ends them."""
    try:
        with App.from_options(options) as app:
            _check_offline(app, options)
            if (mode := _mode(app, options)) != "simulated":
                app.wait(_check_model(app, mode, options))
    except YoujuError as error:
        print(styled(f"FAILED  {error}", RED))
        return 1
    return 0


def _check_offline(app: App, options: Namespace) -> None:
    _passed(f"Settings: {app.config or 'the defaults (no youju.toml)'}")
    report = app.sync()
    _passed(f"Documents: {report.passages:,} passages, {len(report.skipped):,} files skipped")
    for line in describe_holds(report, options):
        print(line)
    app.store.verify()
    _passed("Store")
    _passed("Offline answers are ready")


def _mode(app: App, options: Namespace) -> Mode:
    """The model that `youju ask` would use or, if that is none, the one that cloud.py would."""
    mode = app.settings.mode_of(arguments.request_from(options, ""))
    return options.model or ("foundry" if mode == "simulated" else mode)


async def _check_model(app: App, mode: Mode, options: Namespace) -> None:
    from youju.live_check import try_model  # it loads the framework, which `--help` should not

    model = app.runner.model(mode, options.base_url, options.model_name)
    async for line in model.checks(options.timeout):
        _passed(line)
    if not options.live:
        print("Add --live to try the model itself, with four small requests.")
        return
    for note in await try_model(app.runner, mode, model, options.timeout, _passed):
        print(styled(f"note    {note}", YELLOW), flush=True)


def _passed(line: str) -> None:
    print(plain(f"ok      {line}"), flush=True)
