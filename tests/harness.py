"""Fixtures that drive the whole product: in this process, on each client, and as a command."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import aclosing, closing
from pathlib import Path

import pytest

from agent.request import Request
from stand_ins.business_api import BusinessApi
from stand_ins.model import Script, ScriptedModel, StandIn, write_az
from youju.app import App
from youju.cli import main

ROOT = Path(__file__).parents[1]


class Product:
    """A knowledge folder, a data folder and a model."""

    def __init__(self, folder, mode="simulated", script=None):
        self.docs, self.data, self.config = folder / "docs", folder / "data", None
        self.mode, self.script = mode, script
        self.docs.mkdir(exist_ok=True)

    def write(self, name, text):
        (self.docs / name).parent.mkdir(parents=True, exist_ok=True)
        (self.docs / name).write_text(text, encoding="utf-8")

    def configure(self, toml):
        self.config = self.docs.parent / "youju.toml"
        self.config.write_text(toml, encoding="utf-8")

    def with_runner(self, work):
        async def main():
            with App(self.data, self.docs, self.config) as app:
                app.sync()
                if self.script and self.mode == "simulated":
                    app.runner.models["simulated"] = ScriptedModel(self.script)
                async with aclosing(app.runner):
                    return await work(app.runner)

        return asyncio.run(main())

    def ask(self, question, listener=None, **options):
        request = Request(question=question, **{"model": self.mode, **options})
        return self.with_runner(lambda runner: runner.ask(request, listener))

    def approve(self, approval_id, user="local"):
        return self.with_runner(lambda runner: runner.approve(approval_id, user))

    @property
    def places(self):
        """The same folders and settings, as a command's options."""
        config = ["--config", self.config] if self.config else []
        return ["--knowledge", self.docs, "--data-dir", self.data, *config]

    def written(self):
        folder = self.data / "output"
        files = (file for file in folder.rglob("*") if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}

    def logs(self):
        return "".join(file.read_text() for file in sorted(self.data.glob("logs/*")))


def outcomes(result):
    return [step["outcome"] for step in result["trace"]]


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def stand_in(script, monkeypatch, tmp_path):
    """Points the real clients, here and in child processes, at the script."""
    server = StandIn(script)
    write_az(tmp_path / "bin")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()


@pytest.fixture
def api():
    with closing(BusinessApi()) as server:
        yield server


@pytest.fixture
def simulator(tmp_path):
    return Product(tmp_path)


@pytest.fixture
def foundry(tmp_path, script, stand_in):
    return Product(tmp_path, "foundry", script)


@pytest.fixture(params=["simulated", "foundry", "openai"])
def scripted(request, tmp_path, script):
    """The product with a model that follows `script`, on each client in turn."""
    if request.param != "simulated":
        request.getfixturevalue("stand_in")
    return Product(tmp_path, request.param, script)


class Ran(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def youju(capsys):
    """`youju("ask", ...)` runs the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Ran(arguments, status, *capsys.readouterr())

    return run


def python(script, *arguments, **options):
    """Run one of the project's scripts as a process of its own."""
    command = [sys.executable, ROOT / script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
    return Ran(command, done.returncode, done.stdout, done.stderr)
