"""An OpenID Connect issuer on loopback, which signs in whoever comes as `ann`."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

AUDIENCE = "api://youju"


def new_key():
    return rsa.generate_private_key(65537, 2048)


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = self.claimed = f"http://127.0.0.1:{self.server_port}"
        self.keys, self.down, self.fetches = {"first": new_key()}, False, 0
        self.settings = f"""
[server.oidc]
issuer = "{self.url}"
audience = "{AUDIENCE}"
client_id = "page"
scope = "openid {AUDIENCE}/ask"
application_roles = ["Docs.Ask"]
groups = {{ "0b1c" = "hr" }}
"""
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def token(self, kid="first", key=None, algorithm="RS256", **changes):
        claims = {"iss": self.url, "aud": AUDIENCE, "sub": "ann", "exp": time.time() + 600}
        claims["scp"] = "ask"
        claims = {name: value for name, value in (claims | changes).items() if value is not None}
        key = None if algorithm == "none" else jwt.Key.load(key or self.keys[kid], algorithm)
        return jwt.encode(claims, key, algorithm, headers={"kid": kid})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer, url = self.server, urlsplit(self.path)
        if issuer.down:
            self._send(503, {})
        elif url.path == "/keys":
            issuer.fetches += 1
            as_jwk = jwt.algorithms.RSAAlgorithm.to_jwk
            keys = [{**as_jwk(k.public_key(), True), "kid": id} for id, k in issuer.keys.items()]
            self._send(200, {"keys": keys})
        elif url.path == "/authorize":
            issuer.asked = asked = dict(parse_qsl(url.query))
            self._send(302, {}, Location=f"{asked['redirect_uri']}#code=c&state={asked['state']}")
        else:
            paths = {
                "jwks_uri": "keys",
                "authorization_endpoint": "authorize",
                "token_endpoint": "t",
            }
            urls = {name: f"{issuer.url}/{path}" for name, path in paths.items()}
            self._send(200, {"issuer": issuer.claimed, **urls})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        proved = proof.decode().rstrip("=") == self.server.asked["code_challenge"]
        body = {"access_token": self.server.token(name="Ann Lee")} if proved else {}
        self._send(200 if proved else 400, body, **{"Access-Control-Allow-Origin": "*"})

    def _send(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
