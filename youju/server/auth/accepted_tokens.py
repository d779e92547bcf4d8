"""Which of an issuer's tokens are taken. It signs ID tokens and applications' tokens as well."""

from collections.abc import Mapping
from typing import Any

from knowledge.errors import YoujuError
from youju.server.auth.identity import unknown_caller
from youju.settings import OidcSettings

Claims = Mapping[str, Any]

# These ask for facts about a user, and grant no access to an API.
_IDENTITY_SCOPES = {"openid", "profile", "email", "address", "phone", "offline_access", "groups"}


class AcceptedTokens:
    def __init__(self, settings: OidcSettings) -> None:
        self._roles = set(settings.application_roles)
        self._scopes = set(settings.scope.split()) - _IDENTITY_SCOPES
        if not self._scopes or any(scope.endswith("/.default") for scope in self._scopes):
            example = 'scope = "api://APPLICATION_ID/ask"'
            raise YoujuError(
                "INVALID_SETTINGS",
                f"Set `scope` under [server.oidc] to this API's own scope, as in {example}. "
                "Without it, a user's access token cannot be told from other tokens.",
                f"请在 [server.oidc] 中把 `scope` 设为此 API 自己的范围，例如 {example}。"
                "否则无法区分用户的访问令牌和其他令牌。",
            )

    def require(self, claims: Claims) -> None:
        granted = _words(claims.get("scp", claims.get("scope")))
        if _is_application(claims, granted):
            if self._roles.isdisjoint(_words(claims.get("roles"))):
                raise YoujuError(
                    "UNAUTHORIZED",
                    "This is an application's own token. It needs a role that "
                    "`application_roles` under [server.oidc] lists.",
                    "这是应用自身的令牌，须具有 [server.oidc]  `application_roles` 所列的角色。",
                )
        # Of api://ID/ask, Entra ID's `scp` holds only `ask`.
        elif not all({scope, scope.rpartition("/")[2]} & granted for scope in self._scopes):
            scopes = " ".join(sorted(self._scopes))
            raise YoujuError(
                "UNAUTHORIZED",
                f"Send a user's access token with the scope {scopes}. An ID token will not do.",
                f"请发送带有 {scopes} 范围的用户访问令牌，不能使用 ID 令牌。",
            )


def refusal_of(claims: Claims) -> YoujuError:
    """For a token that the issuer signed, but under another name or for another audience."""
    if claims.get("ver") != "1.0":
        return unknown_caller()
    setting = "requestedAccessTokenVersion"
    return YoujuError(
        "UNAUTHORIZED",
        "This is a version 1 token of Entra ID, with another issuer or audience than "
        f"[server.oidc] names. In the API's app registration, set `{setting}` to 2.",
        "这是 Entra ID 的 1.0 版令牌，其 issuer 或 audience 与 [server.oidc] 不一致。"
        f"请在该 API 的应用注册中把 `{setting}` 设为 2。",
    )


def _is_application(claims: Claims, granted: set[str]) -> bool:
    """Its subject is the client itself, as RFC 9068 has it, or the issuer says so its own way."""
    subject = claims.get("sub")
    clients = [claims[name] for name in ("client_id", "azp", "appid", "cid") if name in claims]
    return (
        subject in clients
        or claims.get("idtyp") == "app"  # Entra ID, which may also show it only as follows
        or (not granted and "oid" in claims and claims["oid"] == subject)
        or claims.get("gty") == "client-credentials"  # Auth0
        or str(claims.get("preferred_username")).startswith("service-account-")  # Keycloak
    )


def _words(claim: object) -> set[str]:
    words = claim.split() if isinstance(claim, str) else claim
    return {word for word in words if isinstance(word, str)} if isinstance(words, list) else set()
