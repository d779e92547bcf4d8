"""Signing in to Foundry, with an `az` and a token service of our own."""

import json
import threading
from http.server import ThreadingHTTPServer
from urllib.parse import parse_qsl

import psutil
import pytest

from agent.models.sign_in import SignIn
from stand_ins.model import TOKEN, Http, Replier, write_az
from tests.certificates import with_tls
from tests.harness import python
from tests.services import free_port

QUESTION = "How long do I have to ask for a refund?"
PRINT_TOKEN = f"echo {json.dumps({'accessToken': TOKEN, 'expires_on': 4102444800})!r}"
IN_GBK = r"printf '\307\353\324\313\320\320' >&2"  # 请运行
SECRET = "the-client-secret"


@pytest.fixture(autouse=True)
def documents(foundry, script):
    foundry.write("refund.md", "# Refunds\n\nAsk for a refund within 7 days of delivery.\n")
    script.play("Hello")


def cloud(foundry, *arguments):
    return python("cloud.py", QUESTION, *foundry.places, *arguments)


@pytest.mark.parametrize(
    "az", ["echo \"Please run 'az login'\" >&2; exit 1", f"echo {TOKEN}", f"{IN_GBK}; exit 1"]
)
def test_not_signed_in(foundry, tmp_path, az):
    write_az(tmp_path / "bin", az)
    ran = cloud(foundry)
    assert (ran.returncode, ran.stderr) == (1, "")
    assert "az login" in ran.stdout and TOKEN not in ran.stdout


def test_a_warning_in_gbk_does_not_cost_the_token(foundry, tmp_path):
    warn = f'[ "$AZURE_CORE_ONLY_SHOW_ERRORS" = true ] || {IN_GBK}'
    write_az(tmp_path / "bin", f"{warn}; {PRINT_TOKEN}")
    assert foundry.ask(QUESTION, stage=1)["status"] == "DONE"


def test_a_hung_sign_in_is_ended(foundry, tmp_path):
    write_az(tmp_path / "bin", f"echo $$ > {tmp_path}/pid; exec sleep 60")
    ran = cloud(foundry, "--json", "--timeout", 8)
    assert (ran.json["status"], ran.json["mode"], ran.stderr) == ("ANSWERED", "simulated", "")
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("scope", ["https://ai.example/.default", "https://ai.example/"])
def test_az_is_asked_for_the_chosen_tenant_and_scope(foundry, tmp_path, monkeypatch, scope):
    write_az(tmp_path / "bin", f'echo "$@" > {tmp_path}/asked; {PRINT_TOKEN}')
    monkeypatch.setenv("AZURE_TENANT_ID", "our-tenant")
    monkeypatch.setenv("FOUNDRY_SCOPE", scope)
    assert foundry.ask(QUESTION, stage=1)["status"] == "DONE"
    assert "--resource https://ai.example --tenant our-tenant" in (tmp_path / "asked").read_text()


@pytest.mark.parametrize("domain", ["com", "us"])
def test_the_endpoint_says_which_cloud_to_sign_in_to(domain):
    sign_in = SignIn(f"r.services.ai.azure.{domain}", managed_identity=False)
    assert sign_in.scope == f"https://ai.azure.{domain}/.default"
    assert sign_in.authority == f"login.microsoftonline.{domain}"


class TokenService(Replier):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        self.server.asked.append((self.path, form["client_id"], form["scope"]))
        if form.get("client_secret") == SECRET or "client_assertion" in form:
            self.reply(Http(body={"access_token": "of-the-principal", "expires_in": 3600}))
        else:
            self.reply(Http(401, {"error": "invalid_client", "error_description": str(form)}))


@pytest.fixture
def entra(stand_in, tmp_path, monkeypatch):
    """It must speak https, and a process reads the certificates that it trusts at its start."""
    certificate = tmp_path / "own.pem"
    with ThreadingHTTPServer(("127.0.0.1", 0), TokenService) as server:
        server.socket = with_tls(server.socket, certificate)
        server.asked, server.closing = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        monkeypatch.setenv("AZURE_AUTHORITY_HOST", f"https://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AZURE_TENANT_ID", "our-tenant")
        monkeypatch.setenv("AZURE_CLIENT_ID", "our-app")
        monkeypatch.setenv("NO_PROXY", "*")
        yield server
        server.shutdown()


@pytest.mark.parametrize("proof", ["AZURE_CLIENT_SECRET", "AZURE_CLIENT_CERTIFICATE_PATH"])
def test_a_service_principal_signs_in(foundry, script, entra, tmp_path, monkeypatch, proof):
    monkeypatch.setenv(proof, SECRET if "SECRET" in proof else str(tmp_path / "own.pem"))
    assert cloud(foundry, "--stage", 1, "--json").json["status"] == "DONE"
    scope = "https://ai.azure.com/.default"
    assert entra.asked == [("/our-tenant/oauth2/v2.0/token", "our-app", scope)]
    assert script.seen[0].headers["authorization"] == "Bearer of-the-principal"


def test_a_wrong_secret_names_the_fix_and_never_falls_back_to_az(
    foundry, script, entra, monkeypatch
):
    monkeypatch.setenv("AZURE_CLIENT_SECRET", "an-old-secret")
    ran = cloud(foundry)
    assert (ran.returncode, ran.stderr, script.seen) == (1, "", [])
    assert "AZURE_CLIENT_SECRET" in ran.stdout and "an-old-secret" not in ran.stdout


@pytest.mark.parametrize(
    "wrong", [{"AZURE_CLIENT_CERTIFICATE_PATH": "gone.pem"}, {"AZURE_CLIENT_ID": ""}]
)
def test_half_a_service_principal_names_the_fix(foundry, entra, tmp_path, monkeypatch, wrong):
    monkeypatch.setenv("AZURE_CLIENT_CERTIFICATE_PATH", str(tmp_path / "own.pem"))
    monkeypatch.setenv(*next(iter(wrong.items())))
    assert "service principal" in foundry.ask(QUESTION)["error"]["message"]


def test_a_token_service_that_is_down_is_an_outage(foundry, entra, monkeypatch):
    monkeypatch.setenv("AZURE_CLIENT_SECRET", SECRET)
    monkeypatch.setenv("AZURE_AUTHORITY_HOST", f"https://127.0.0.1:{free_port()}")
    result = foundry.ask(QUESTION)
    assert result["mode"] == "simulated" and "Entra ID" in result["fallback"]
