"""A token for Foundry: from a managed identity, a service principal, or `az login`."""

import asyncio
import os
import shutil
import time
from copy import copy
from typing import Any

from azure.core.credentials import AccessToken
from azure.core.exceptions import AzureError, ServiceRequestError, ServiceResponseError
from azure.identity.aio import AzureCliCredential, EnvironmentCredential, ManagedIdentityCredential

from agent.models.model import Outage
from knowledge.errors import YoujuError

RENEW_SECONDS = 300
LONGEST_SIGN_IN = 30.0
KILL_SECONDS = 0.1
SECRETS = ("AZURE_CLIENT_SECRET", "AZURE_CLIENT_CERTIFICATE_PATH")

TOO_SLOW = Outage("SIGN_IN_TIMEOUT", "Signing in took too long.", "登录超时。")
UNREACHABLE = Outage(
    "NO_CONNECTION", "Microsoft Entra ID could not be reached.", "无法连接 Microsoft Entra ID。"
)
NO_IDENTITY = YoujuError(
    "NOT_SIGNED_IN",
    "No managed identity gave a token. Assign one to this host (and name it in AZURE_CLIENT_ID if "
    "it is user-assigned), or turn managed_identity off.",
    "托管标识没有给出令牌。请为此主机分配托管标识（用户分配的标识需设置 AZURE_CLIENT_ID），"
    "或关闭 managed_identity。",
)
NO_PRINCIPAL = YoujuError(
    "NOT_SIGNED_IN",
    "The service principal could not sign in. Check AZURE_TENANT_ID, AZURE_CLIENT_ID, and that "
    "AZURE_CLIENT_SECRET or the certificate is right and has not expired.",
    "服务主体登录失败。请检查 AZURE_TENANT_ID、AZURE_CLIENT_ID，"
    "并确认 AZURE_CLIENT_SECRET 或证书正确且未过期。",
)
NO_CLI = YoujuError(
    "AZ_NOT_FOUND",
    "The Azure CLI (az) is not on PATH. Install it, then run `az login`.",
    "PATH 中找不到 Azure CLI（az）。请先安装，再运行 `az login`。",
)
NO_LOGIN = YoujuError(
    "NOT_SIGNED_IN",
    "The Azure CLI gave no token. Run `az login`, and check AZURE_TENANT_ID if you have set it.",
    "Azure CLI 没有给出令牌。请运行 `az login`；若设置了 AZURE_TENANT_ID，请一并检查。",
)


class SignIn:
    """The client's credential. It is refreshed ahead of each round, within that run's deadline.

    Azure's own messages are never shown, since they can hold a token.
    """

    def __init__(self, host: str, managed_identity: bool) -> None:
        domain = "us" if host.endswith(".azure.us") else "com"  # Azure Government has its own
        scope = os.environ.get("FOUNDRY_SCOPE") or f"https://ai.azure.{domain}"
        self.scope = scope.removesuffix("/.default").rstrip("/") + "/.default"
        self.authority = os.environ.get("AZURE_AUTHORITY_HOST") or f"login.microsoftonline.{domain}"
        if managed_identity:
            self.method, self._fetch = "a managed identity", self._as_managed_identity
        elif any(map(os.environ.get, SECRETS)):
            self.method, self._fetch = "a service principal", self._as_service_principal
        else:
            self.method, self._fetch = "the Azure CLI", self._from_cli
        self._token = AccessToken("", 0)
        self._lock = asyncio.Lock()

    async def refresh(self, seconds: float) -> None:
        deadline = time.monotonic() + min(seconds, LONGEST_SIGN_IN)
        async with self._lock:
            if self._token.expires_on - time.time() >= RENEW_SECONDS:
                return
            seconds = deadline - time.monotonic()
            try:
                self._token = await asyncio.wait_for(self._fetch(seconds), seconds)
            except TimeoutError:
                raise copy(TOO_SLOW) from None

    async def _as_managed_identity(self, seconds: float) -> AccessToken:
        client_id = os.environ.get("AZURE_CLIENT_ID")
        try:
            async with ManagedIdentityCredential(client_id=client_id) as credential:
                return AccessToken(*await credential.get_token(self.scope))
        except AzureError:
            raise copy(NO_IDENTITY) from None

    async def _as_service_principal(self, seconds: float) -> AccessToken:
        if not (os.environ.get("AZURE_TENANT_ID") and os.environ.get("AZURE_CLIENT_ID")):
            raise copy(NO_PRINCIPAL)
        try:
            async with EnvironmentCredential(authority=self.authority, retry_total=0) as credential:
                return AccessToken(*await credential.get_token(self.scope))
        except (ServiceRequestError, ServiceResponseError):
            raise copy(UNREACHABLE) from None
        except (AzureError, ValueError, OSError):  # the last two for a certificate's file
            raise copy(NO_PRINCIPAL) from None

    async def _from_cli(self, seconds: float) -> AccessToken:
        if not shutil.which("az"):
            raise copy(NO_CLI)
        # The credential reads what `az` prints as UTF-8, and Chinese Windows prints GBK. A mere
        # warning must not cost the token.
        os.environ["AZURE_CORE_ONLY_SHOW_ERRORS"] = "true"
        # Cancelling the credential would leave `az` running. Its own timeout ends the child, so
        # that is set to come just before ours.
        timeout: Any = seconds - KILL_SECONDS
        tenant = os.environ.get("AZURE_TENANT_ID", "")
        try:
            credential = AzureCliCredential(tenant_id=tenant, process_timeout=timeout)
            return AccessToken(*await credential.get_token(self.scope))
        except (AzureError, ValueError) as error:
            timed_out = isinstance(error.__cause__, TimeoutError)
            raise copy(TOO_SLOW if timed_out else NO_LOGIN) from None

    async def get_token(self, *scopes: str, **options: Any) -> AccessToken:
        return self._token

    async def close(self) -> None:
        self._token = AccessToken("", 0)

    async def __aenter__(self) -> "SignIn":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
