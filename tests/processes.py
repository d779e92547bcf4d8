"""Run code against one store from several real processes, released at the same instant."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

_PROGRAM = """
import json, os, sys
from pathlib import Path
from agent.gate import approvals
from knowledge.errors import YoujuError
from tools.store import tasks
from tools.store import Store, StoreSettings, migrations

store = Store(Path(sys.argv[1]), StoreSettings(url=sys.argv[2]))
me = int(sys.argv[3])
print("ready", flush=True)
sys.stdin.readline()
exec(sys.argv[4])
"""


@pytest.fixture
def processes(store, store_settings):
    """`with processes(count, code) as children`. The code has `store`, and its number as `me`."""

    @contextmanager
    def started(count, code):
        with ExitStack() as stack:
            children = []
            for number in range(count):
                arguments = [store.data_dir, store_settings.url or "", str(number), code]
                child = subprocess.Popen(
                    [sys.executable, "-c", _PROGRAM, *arguments],
                    cwd=Path(__file__).parents[1],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
                children.append(stack.enter_context(child))
                stack.callback(child.kill)
            for child in children:
                assert child.stdout.readline() == "ready\n"
            for child in children:
                print(file=child.stdin, flush=True)
            yield children

    return started


@pytest.fixture
def race(processes):
    """`race(count, code)` gives what each process left in `result`."""

    def run(count, code):
        with processes(count, f"{code}\nprint(json.dumps(result))") as children:
            return [json.loads(child.stdout.read()) for child in children]

    return run
