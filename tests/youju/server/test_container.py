"""The Dockerfile's and the compose file's commands, run outside a container."""

import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import yaml

from tests.harness import ROOT
from tests.services import free_port
from tests.youju.server.serving import ASK_PARKING, PARKING, Client, until

pytestmark = pytest.mark.services


def test_the_images_commands_serve_an_empty_folder_on_postgres(postgres_url, tmp_path, monkeypatch):
    here = {"0.0.0.0": "127.0.0.1", "8000": str(free_port()), "/data": str(tmp_path / "data")}
    dockerfile = re.sub("|".join(here), lambda m: here[m[0]], (ROOT / "Dockerfile").read_text())
    health, serve = map(json.loads, re.findall(r"CMD (\[.*\])", dockerfile))
    compose = yaml.safe_load((ROOT / "compose.yaml").read_text())
    url_name, password_name = compose["services"]["youju"]["environment"]
    url = urlsplit(postgres_url)
    monkeypatch.setenv(url_name, postgres_url.replace(f":{url.password}@", "@"))
    monkeypatch.setenv(password_name, url.password or "")
    (tmp_path / "team/docs").mkdir(parents=True)

    command = [sys.executable, "-m", *serve]
    with subprocess.Popen(command, cwd=tmp_path / "team", stdout=subprocess.PIPE, text=True) as run:
        try:
            link = [run.stdout.readline() for _ in range(3)][-1]
            probe = [sys.executable, *health[1:]]
            until(lambda: subprocess.run(probe, capture_output=True).returncode == 0, 120)
            with Client(*link.strip().split("/#token=")) as owner:
                owner.put("/v1/documents/parking.md", content=PARKING).raise_for_status()
                assert "4321" in owner.ask(ASK_PARKING)["answer"]
        finally:
            run.terminate()
    assert run.returncode == 0
    assert not (tmp_path / "data/store.db").exists()
    assert [path.name for path in (tmp_path / "team").rglob("*")] == ["docs"]  # mounted read-only
