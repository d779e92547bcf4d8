"""A model deployed in a Microsoft Foundry project."""

from collections.abc import AsyncIterator, Awaitable, Callable
from copy import copy
from typing import Any, ClassVar

from agent_framework import ChatContext, ChatResponse
from agent_framework_foundry import FoundryChatClient
from openai import APIStatusError, BadRequestError

from agent.models.model import LOOP
from agent.models.remote import Remote, endpoint, setting
from agent.models.sign_in import SignIn, find_cli
from agent.run import Meter, Run
from agent.settings import ModelSettings
from knowledge.faults import Fault

NO_ROLE = Fault(
    "PERMISSION_DENIED",
    "You are signed in, but may not use this project. Have the Azure AI User (Foundry User) role "
    "assigned to you on it, and allow a few minutes.",
    "已登录，但无权使用该项目。请在项目上为你分配 Azure AI User（Foundry User）角色（role），"
    "并等待几分钟。",
)


class Foundry(Remote):
    options: ClassVar[dict[str, Any]] = {"store": False}
    fixes: ClassVar[dict[int, Fault]] = {
        401: Fault(
            "NOT_SIGNED_IN",
            "Foundry did not accept the sign-in (HTTP 401). Run `az login` for the project's "
            "tenant, and check your role on the project.",
            "Foundry 不接受当前登录（HTTP 401）。请用项目所在的租户运行 `az login`，"
            "并确认你在项目上的角色。",
        ),
        403: NO_ROLE,
        404: Fault(
            "MODEL_NOT_FOUND",
            "Foundry found no such project or deployment (HTTP 404). Check the endpoint in "
            "FOUNDRY_PROJECT_ENDPOINT, and that FOUNDRY_MODEL is the deployment's name.",
            "Foundry 找不到该项目或部署（HTTP 404）。请检查 FOUNDRY_PROJECT_ENDPOINT 终结点，"
            "并确认 FOUNDRY_MODEL 是部署名称。",
        ),
    }

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.endpoint = endpoint("FOUNDRY_PROJECT_ENDPOINT")
        self.name = setting("FOUNDRY_MODEL")
        self.sign_in = SignIn(settings.managed_identity)
        self._client = FoundryChatClient(
            project_endpoint=self.endpoint,
            model=self.name,
            credential=self.sign_in,
            function_invocation_configuration=LOOP,
        )
        self._client.client.max_retries = 0  # its own retries would sleep past our deadline
        self._may_reason = True

    def client(self, run: Run) -> FoundryChatClient[Any]:
        return self._client

    async def send(
        self, context: ChatContext, send: Callable[[], Awaitable[None]], meter: Meter
    ) -> ChatResponse:
        await self.sign_in.refresh(meter.seconds_left)
        # With nothing stored by the service, a reasoning model needs its reasoning sent back.
        # Other models refuse the option, and a deployment's name does not say which it is.
        if self._may_reason:
            plain = dict(context.options or {})
            context.options = {**plain, "include": ["reasoning.encrypted_content"]}
            try:
                return await super().send(context, send, meter)
            except Exception as error:
                if not _refuses_reasoning(error.__cause__):
                    raise
                self._may_reason = False
            finally:
                context.options = plain
        return await super().send(context, send, meter)

    def diagnose(self, cause: BaseException) -> Fault:
        if isinstance(cause, APIStatusError) and cause.code == "PermissionDenied":
            return copy(NO_ROLE)
        return super().diagnose(cause)

    async def checks(self, seconds: float) -> AsyncIterator[str]:
        yield f"Foundry settings: {self.name} at {self.endpoint}"
        if not self.settings.managed_identity:
            find_cli()
            yield "The Azure CLI (az) is installed"
        await self.sign_in.refresh(seconds)
        yield "Signed in"

    async def close(self) -> None:
        await self._client.close()
        await self.sign_in.close()


def _refuses_reasoning(cause: BaseException | None) -> bool:
    return (
        isinstance(cause, BadRequestError)
        and cause.code != "content_filter"
        and any(word in cause.message.lower() for word in ("include", "encrypted"))
    )
