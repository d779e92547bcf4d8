"""A model deployed in a Microsoft Foundry project."""

import re
from collections.abc import AsyncIterator
from typing import ClassVar

from agent_framework import ChatContext
from agent_framework_foundry import FoundryChatClient
from azure.ai.projects.aio import AIProjectClient

from agent.models.connection import http_client, secure_url, setting
from agent.models.diagnosis import Symptom
from agent.models.model import LOOP
from agent.models.remote import Remote
from agent.models.sign_in import SignIn
from agent.run import Meter
from agent.settings import ModelSettings
from knowledge.errors import YoujuError

# The portal shows endpoints with the API's own path at the end, which the client adds again.
API_PATH = r"(?<!/api/projects)/openai(/.*)?$|/+$"

INSECURE = YoujuError(
    "INSECURE_ENDPOINT",
    "FOUNDRY_PROJECT_ENDPOINT must be an https:// address. Plain http is for this machine only.",
    "FOUNDRY_PROJECT_ENDPOINT 必须是 https:// 地址；只有本机地址可以用 http。",
)
WRONG_TENANT = YoujuError(
    "WRONG_TENANT",
    "You are signed in to another tenant than the project's. Set AZURE_TENANT_ID to the project's "
    "tenant, or run `az login --tenant TENANT`.",
    "当前登录的租户（tenant）不是项目所在的租户。请把 AZURE_TENANT_ID 设为项目的租户，"
    "或运行 `az login --tenant TENANT`。",
)
NETWORK_RULE = YoujuError(
    "NETWORK_BLOCKED",
    "The resource's network rules turned this machine away (HTTP 403). Connect through its private "
    "endpoint or VPN, or have this address added to its firewall.",
    "资源的网络规则拒绝了这台机器（HTTP 403）。请通过专用终结点或 VPN 连接，"
    "或把本机地址加入其防火墙。",
)
NO_ROLE = YoujuError(
    "PERMISSION_DENIED",
    "You are signed in, but may not use this project. Have the Azure AI User (Foundry User) role "
    "assigned to you on it, and allow a few minutes.",
    "已登录，但无权使用该项目。请在项目上为你分配 Azure AI User（Foundry User）角色（role），"
    "并等待几分钟。",
)
TOKEN_REFUSED = YoujuError(
    "NOT_SIGNED_IN",
    "Foundry did not accept the sign-in (HTTP 401). Run `az login` for the project's tenant, and "
    "check your role on the project. In a sovereign cloud, check FOUNDRY_SCOPE.",
    "Foundry 不接受当前登录（HTTP 401）。请用项目所在的租户运行 `az login`，"
    "并确认你在项目上的角色；主权云请检查 FOUNDRY_SCOPE。",
)
NOT_FOUND = YoujuError(
    "MODEL_NOT_FOUND",
    "Foundry found no such project or deployment (HTTP 404). Check the endpoint in "
    "FOUNDRY_PROJECT_ENDPOINT, and that FOUNDRY_MODEL is the deployment's name.",
    "Foundry 找不到该项目或部署（HTTP 404）。请检查 FOUNDRY_PROJECT_ENDPOINT 终结点，"
    "并确认 FOUNDRY_MODEL 是部署名称。",
)


class Foundry(Remote):
    service = "foundry"
    quirk = "include|encrypted"
    symptoms: ClassVar[list[Symptom]] = [
        Symptom(WRONG_TENANT, [400], r"\btenant\b"),
        Symptom(NETWORK_RULE, [403], "virtual network|firewall|private endpoint|public access"),
        Symptom(NO_ROLE, [403]),
        Symptom(NO_ROLE, [401], "PermissionDenied"),
        Symptom(TOKEN_REFUSED, [401]),
        Symptom(NOT_FOUND, [404]),
    ]

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.options = {"store": False}
        url = secure_url(setting("FOUNDRY_PROJECT_ENDPOINT"), INSECURE)
        self.endpoint = f"{url.scheme}://{url.netloc}{re.sub(API_PATH, '', url.path)}"
        self.name = setting("FOUNDRY_MODEL")
        self.sign_in = SignIn(url.hostname or "", settings.managed_identity)
        # Given an endpoint alone, the client would choose its own proxy.
        self._project = AIProjectClient(self.endpoint, self.sign_in)
        client = FoundryChatClient(
            project_client=self._project, model=self.name, function_invocation_configuration=LOOP
        )
        self._connection = client.client = client.client.with_options(
            http_client=http_client(self.endpoint),
            max_retries=0,  # its own would sleep past our deadline
        )
        self.chat_client = client

    async def prepare(self, context: ChatContext, meter: Meter) -> None:
        await self.sign_in.refresh(meter.seconds_left)
        # With nothing stored by the service, a reasoning model needs its reasoning sent back.
        # Other models refuse the option.
        context.options = {k: v for k, v in (context.options or {}).items() if k != "include"}
        if not self.has_quirk:
            context.options["include"] = ["reasoning.encrypted_content"]

    async def checks(self, seconds: float) -> AsyncIterator[str]:
        yield f"Foundry settings: {self.name} at {self.endpoint}"
        await self.sign_in.refresh(seconds)
        yield f"Signed in with {self.sign_in.method}"

    async def close(self) -> None:
        await self._connection.close()
        await self._project.close()
        await self.sign_in.close()
