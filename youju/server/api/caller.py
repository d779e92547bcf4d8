"""What a route is handed: its caller, and the service as far as that caller may use it.

A route written with `def` runs in a thread, and so may block.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Annotated

from fastapi import Depends
from fastapi import Request as Connection
from fastapi.openapi.models import HTTPBearer
from fastapi.security.base import SecurityBase

from agent.request import Request, new_id
from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.uploads import Owner
from knowledge.view import View
from youju.erasing import own_folder
from youju.server.auth.identity import LOCAL_USER, Identity
from youju.server.errors import language_asked
from youju.server.records.conversations import Conversations
from youju.server.service import Service


class Caller:
    """For one request."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.service: Service = connection.app.state.service
        self.identity: Identity = connection.state.identity
        self.user, self.store = self.identity.user, self.service.store
        self.groups = self.service.app.settings.groups_of(self.user, self.identity.vouched_for)
        self.language = language_asked(connection)
        self._view: View | None = None
        self._readable: dict[str, bool] = {}

    @property
    def is_owner(self) -> bool:
        owners = self.service.settings.owners
        return not self.groups.isdisjoint(owners) if owners else self.user == LOCAL_USER

    @property
    def as_owner(self) -> Owner:
        return Owner(self.user, self.identity.name, self.groups)

    @property
    def view(self) -> View:
        """Blocks, as do the view's methods."""
        if self._view is None:
            self.service.syncer.require_synced()
            self._view = self.service.app.library.view(self.groups, date.today())
        return self._view

    def may_read(self, source: str) -> bool:
        """Blocks. Each document is looked up once."""
        if source not in self._readable:
            self._readable[source] = self.view.may_read(source)
        return self._readable[source]

    @property
    def conversations(self) -> Conversations:
        days = self.service.settings.conversation_days
        return Conversations(self.store, self.user, days, self.may_read)

    def request(
        self, question: str, history: Sequence[Turn], profile: str | None, id: str | None = None
    ) -> Request:
        """A request that is fit to run."""
        template, offered = self.service.template, self.service.settings.profiles
        if profile is not None and profile not in offered:
            names = ", ".join(offered)
            raise YoujuError(
                "FORBIDDEN",
                f"This server offers only these profiles: {names}.",
                f"此服务器只提供这些配置：{names}。",
            )
        request = replace(
            template,
            question=question,
            history=history,
            user=self.user,
            groups=self.identity.vouched_for,
            attributes=self.identity.attributes,
            profile=profile or offered[0],
            request_id=id or new_id(),
            output_dir=own_folder(self.store, template.output_dir, self.user),
        )
        request.check()
        self.service.syncer.require_synced()
        return request


class _Admitted(SecurityBase):
    """Admission has checked the token. This is a security scheme only so that OpenAPI shows it."""

    model, scheme_name = HTTPBearer(), "HTTPBearer"

    async def __call__(self, connection: Connection) -> Caller:
        return Caller(connection)


CallerDep = Annotated[Caller, Depends(_Admitted())]


async def _owner(caller: CallerDep) -> Caller:
    if not caller.is_owner:
        raise YoujuError(
            "FORBIDDEN", "Only the documents' owners may do this.", "只有文档负责人可以这样做。"
        )
    return caller


OwnerDep = Annotated[Caller, Depends(_owner)]
