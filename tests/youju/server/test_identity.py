import re
import socket
import subprocess
import time
import tomllib

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from knowledge.errors import YoujuError
from tests.youju.server.issuer import new_key
from tests.youju.server.serving import ASK_SALARY, refusal, until
from youju.server.auth import oidc, tokens
from youju.settings import OidcSettings


def test_a_token_is_printed_alone_kept_as_a_hash_listed_and_revoked(site, youju):
    def token(*arguments):
        return youju("token", *arguments, "--data-dir", site.data)

    [secret] = token("bob", "--label", "laptop").stdout.splitlines()
    bob = site.start().client(secret)
    assert bob.get("/v1/me").json()["user"] == "bob"
    assert not any(secret.encode() in file.read_bytes() for file in site.data.glob("store.db*"))
    [listed] = token("--list", "--json").json
    assert (listed["user"], listed["label"], listed["state"]) == ("bob", "laptop", "active")

    assert token("--revoke", "K0").returncode == 1
    assert token("--revoke", listed["id"].lower()).returncode == 0
    assert refusal(bob.get("/v1/me")) == (401, "UNAUTHORIZED")
    assert "revoked" in token("--list").stdout
    assert token().returncode == token("--revoke-all").returncode == token(" ").returncode == 2


def test_tokens_end_by_time_by_secret_or_by_user(store):
    old, leaked, spare = (tokens.issue(store, "bob", days=days) for days in (1e-12, 1, None))
    hers = tokens.issue(store, "alice")
    assert [tokens.holder(store, each) for each in (old, leaked, spare)] == [None, "bob", "bob"]
    assert tokens.revoke(store, leaked)
    assert [tokens.holder(store, each) for each in (leaked, spare)] == [None, "bob"]
    tokens.revoke_all(store, "bob")
    assert [tokens.holder(store, each) for each in (spare, hers)] == [None, "alice"]


def test_an_issuers_token_gives_its_user_and_only_the_groups_that_are_mapped(site, issuer):
    member = site.start().client(issuer.token(groups=["0b1c", "owners"], name="Ann"))
    me = member.get("/v1/me").json()
    assert (me["user"], me["name"], me["groups"]) == ("ann", "Ann", ["hr"])
    assert member.ask(ASK_SALARY)["status"] == "ANSWERED"
    for groups in (["hr"], None, {"0b1c": 1}, "x0b1c"):
        assert site.client(issuer.token(groups=groups)).get("/v1/me").json()["groups"] == []
    assert site.user("bob").get("/v1/me").is_success


def test_a_token_that_fails_any_check_is_refused(site, issuer):
    site.start()
    for token in (
        issuer.token(key=new_key()),
        issuer.token(iss="http://127.0.0.1:1"),
        issuer.token(aud="another"),
        issuer.token(aud=None),
        issuer.token(exp=time.time() - 120),
        issuer.token(exp=None),
        issuer.token(nbf=time.time() + 120),
        issuer.token(sub=None),
        issuer.token(sub="local"),
        issuer.token(algorithm="none"),
        issuer.token(algorithm="HS256", key="s" * 32),
        issuer.token(algorithm="ES256", key=ec.generate_private_key(ec.SECP256R1())),
        issuer.token(kid="unknown", key=issuer.keys["first"]),
        "not.a.token",
    ):
        assert refusal(site.client(token).get("/v1/me")) == (401, "UNAUTHORIZED")
    assert issuer.fetches == 1


def test_a_new_key_is_fetched(site, issuer):
    assert site.start().client(issuer.token()).get("/v1/me").is_success
    issuer.keys["second"] = new_key()
    site.service.issuer._keys.cooldown_duration = 0
    assert site.client(issuer.token("second")).get("/v1/me").is_success


def test_an_issuer_that_is_down_or_another_is_named_and_recovers(site, issuer):
    ann = site.start().client(issuer.token())
    issuer.down = True
    assert refusal(ann.get("/v1/me")) == (503, "ISSUER_UNAVAILABLE")
    issuer.down, issuer.claimed = False, "http://127.0.0.1:1"
    until(lambda: refusal(ann.get("/v1/me")) == (500, "ISSUER_SETTINGS"))
    issuer.claimed = issuer.url
    until(lambda: ann.get("/v1/me").is_success)


@pytest.mark.parametrize(
    "claims",
    [
        {"scp": "other ask"},
        {"scp": ["api://youju/ask"]},
        {"scp": None, "scope": "openid ask"},
        {"scp": None, "sub": "7", "oid": "7", "roles": ["Docs.Ask"]},
        {"scp": None, "idtyp": "app", "roles": ["Docs.Ask"]},
    ],
)
def test_a_users_access_token_is_taken_and_an_applications_by_role(issuer, claims):
    assert identified(issuer, **claims).user == claims.get("sub", "ann")


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"scp": None, "nonce": "n"}, "ID token"),
        ({"scp": None, "oid": "7", "roles": ["Docs.Ask"]}, "ID token"),
        ({"scp": "openid asking"}, "scope api://youju/ask"),
        ({"scp": {"ask": 1}}, "scope"),
        ({"scp": None, "sub": "7", "oid": "7", "roles": ["Other"]}, "application_roles"),
        ({"idtyp": "app"}, "application_roles"),
        ({"sub": "robot", "client_id": "robot"}, "application_roles"),
        ({"gty": "client-credentials"}, "application_roles"),
        ({"preferred_username": "service-account-robot"}, "application_roles"),
        ({"ver": "1.0", "iss": "https://sts.windows.net/tenant/"}, "requestedAccessTokenVersion"),
    ],
)
def test_any_other_token_of_the_issuer_is_refused_with_the_cause(issuer, claims, cause):
    with pytest.raises(YoujuError, match=cause) as raised:
        identified(issuer, **claims)
    assert raised.value.code == "UNAUTHORIZED"


def identified(issuer, **claims):
    settings = OidcSettings(**tomllib.loads(issuer.settings)["server"]["oidc"])
    return oidc.Issuer(settings).identify(issuer.token(**claims))


def test_an_issuer_on_this_machine_is_not_reached_through_a_proxy(issuer, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{silent.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert identified(issuer).user == "ann"


@pytest.mark.parametrize(
    "scope", ["", 'scope = "openid profile"', 'scope = "api://youju/.default"']
)
def test_without_a_scope_of_its_own_the_server_does_not_start(site, issuer, servers, scope):
    site.configure(re.sub("scope = .*", scope, issuer.settings))
    command = servers.command("serve", "--port", 0, "--workers", 2)
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert ended.returncode == 1
    assert "`scope` under [server.oidc]" in ended.stderr
