"""Tokens from one OpenID Connect issuer, checked by PyJWT against the keys that it publishes."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import httpx
import jwt
from pydantic import BaseModel

from knowledge.errors import YoujuError
from tools.urls import is_https_or_loopback, is_loopback
from youju.server.auth.accepted_tokens import AcceptedTokens, refusal_of
from youju.server.auth.identity import LOCAL_USER, Identity, unknown_caller
from youju.settings import OidcSettings

# Signatures by a private key only: with HMAC, a published key could be used to forge a token.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "EdDSA"]
CLOCK_SKEW_SECONDS = 30
FETCH_SECONDS = 5
RETRY_SECONDS = 1

T = TypeVar("T")


class Provider(BaseModel):
    """What we use of the issuer's discovery document."""

    issuer: str
    jwks_uri: str
    authorization_endpoint: str | None = None
    token_endpoint: str | None = None


class _Backoff:
    """Fetches hold a lock. While the issuer is silent, requests must not each wait out a turn."""

    _retry_at = 0.0

    def fetch(self, fetch: Callable[[], T]) -> T:
        if time.monotonic() >= self._retry_at:
            try:
                return fetch()
            except (jwt.PyJWTError, httpx.HTTPError, OSError, TypeError, ValueError):
                self._retry_at = time.monotonic() + RETRY_SECONDS
        raise YoujuError(
            "ISSUER_UNAVAILABLE",
            "The identity provider's keys could not be fetched. Try again in a moment.",
            "无法获取身份提供方的密钥，请稍后重试。",
        )


class _Keys(_Backoff, jwt.PyJWKClient):
    def fetch_data(self) -> Any:
        def usable_keys() -> dict[str, Any]:
            keys = dict(_get(self.uri).json())
            jwt.PyJWKSet.from_dict(keys)
            return keys

        return self.fetch(usable_keys)


def _get(url: str) -> httpx.Response:
    """A proxy could not reach an issuer on this machine."""
    return httpx.get(url, timeout=FETCH_SECONDS, trust_env=not is_loopback(url)).raise_for_status()


class Issuer:
    """Its methods may block. Nothing is fetched until it is first needed."""

    def __init__(self, settings: OidcSettings) -> None:
        self.settings, self._discovery = settings, _Backoff()
        self._accepted = AcceptedTokens(settings)

    def identify(self, token: str) -> Identity:
        settings = self.settings
        try:
            key_id = jwt.get_unverified_header(token).get("kid", "")
            claims = jwt.decode(
                token,
                self._keys.get_signing_key(key_id),
                ALGORITHMS,
                audience=settings.audience,
                issuer=settings.issuer,
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "aud"]},
            )
        except (jwt.InvalidIssuerError, jwt.InvalidAudienceError):  # its signature is good
            raise refusal_of(jwt.decode(token, options={"verify_signature": False})) from None
        except jwt.PyJWTError:
            raise unknown_caller() from None
        self._accepted.require(claims)
        user = claims.get(settings.user_claim)
        if not isinstance(user, str) or user.strip() in ("", LOCAL_USER):
            raise unknown_caller()
        attributes = {key: str(value) for key, value in claims.items() if type(value) in (str, int)}
        return Identity(user, str(claims.get("name") or user), self._groups(claims), attributes)

    @cached_property
    def provider(self) -> Provider:
        issuer = self.settings.issuer
        url = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
        provider = self._discovery.fetch(lambda: Provider.model_validate_json(_get(url).content))
        urls = [provider.jwks_uri, provider.authorization_endpoint, provider.token_endpoint]
        if provider.issuer != issuer or not all(map(is_https_or_loopback, filter(None, urls))):
            raise YoujuError(
                "ISSUER_SETTINGS",
                "The identity provider names another issuer than [server.oidc] does, or an "
                "address without https. For Entra ID, write the tenant's id, not `common`.",
                "身份提供方声明的 issuer 与 [server.oidc] 不一致，或使用了非 https 地址。"
                "使用 Entra ID 时请填写租户 ID，而不是 `common`。",
            )
        return provider

    @cached_property
    def _keys(self) -> _Keys:
        return _Keys(self.provider.jwks_uri)

    def _groups(self, claims: dict[str, Any]) -> frozenset[str]:
        """Only those that the settings name, since in many directories anyone may found a group."""
        claimed = claims.get(self.settings.groups_claim)
        values = claimed if isinstance(claimed, list) else [claimed]
        return frozenset(group for value, group in self.settings.groups.items() if value in values)
