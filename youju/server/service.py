"""What the routes share: one app, and the options with which the operator started it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from agent.request import Mode, Request, new_id
from knowledge.errors import YoujuError
from knowledge.evidence.results import Turn
from knowledge.view import View
from youju.app import App
from youju.erasing import erase, own_folder
from youju.server.auth import tokens
from youju.server.auth.caller import LOCAL_USER, Caller, unknown_caller
from youju.server.auth.oidc import Issuer
from youju.server.records.conversations import Conversations
from youju.server.records.usage import UsageCounter
from youju.server.run_queue import RunQueue
from youju.server.syncing import Syncer
from youju.settings import ServerSettings

PAGES_DRAWN_AT_ONCE = 2  # each takes a process


class Service:
    def __init__(self, app: App, template: Request) -> None:
        """`template` holds the model, limits and output folder. No client can change these."""
        self.app, self.store, self.runner = app, app.store, app.runner
        self.syncer = Syncer(app.library, app.data_dir)
        self.usage = UsageCounter(app.store)
        self.queue = RunQueue()
        self.uploads = app.library.uploads
        self.drawing = asyncio.Semaphore(PAGES_DRAWN_AT_ONCE)
        oidc = app.settings.server.oidc
        self.issuer = Issuer(oidc) if oidc else None
        self._template = template
        for profile in self.settings.profiles:  # a model that is not set up stops the start
            self.runner.model(self.mode(profile), template.base_url, template.model_name)

    @property
    def settings(self) -> ServerSettings:
        return self.app.settings.server

    @property
    def is_offline(self) -> bool:
        return all(self.mode(profile) == "simulated" for profile in self.settings.profiles)

    @property
    def only_computes(self) -> bool:
        """Whether runs have no model, API or search cluster to wait for."""
        settings = self.app.settings
        return self.is_offline and not settings.operations and not settings.index.url

    def identify(self, token: str) -> Caller:
        """Blocks. Settings are read again here, so that a change of groups holds at once."""
        if token.startswith(tokens.PREFIX) and (user := tokens.holder(self.store, token)):
            caller = Caller(user, user)
        elif self.issuer and not tokens.is_signed_out(self.store, token):
            caller = self.issuer.identify(token)
        else:
            raise unknown_caller()
        self.app.reload_settings()
        return caller

    def groups(self, caller: Caller) -> frozenset[str]:
        return self.app.settings.groups_of(caller.user, caller.vouched_for)

    def is_owner(self, caller: Caller) -> bool:
        owners = self.settings.owners
        return not self.groups(caller).isdisjoint(owners) if owners else caller.user == LOCAL_USER

    def known_groups(self) -> set[str]:
        """Every group that somebody can be in."""
        vouched = self.settings.oidc.groups.values() if self.settings.oidc else ()
        return set(vouched).union(*self.app.settings.users.values())

    def view(self, caller: Caller) -> View:
        """Blocks, as do the view's methods."""
        self.syncer.require_synced()
        return self.app.library.view(self.groups(caller), date.today())

    def may_read(self, caller: Caller) -> Callable[[str], bool]:
        """For one request. It blocks, and looks each document up once."""
        view = cache(lambda: self.view(caller))
        return cache(lambda source: view().may_read(source))

    def conversations(self, caller: Caller) -> Conversations:
        days = self.settings.conversation_days
        return Conversations(self.store, caller.user, days, self.may_read(caller))

    def mode(self, profile: str) -> Mode:
        return self.app.settings.mode_of(replace(self._template, profile=profile))

    def request_for(
        self,
        caller: Caller,
        question: str,
        history: Sequence[Turn],
        profile: str | None = None,
        request_id: str | None = None,
    ) -> Request:
        """A request that is fit to run."""
        offered = self.settings.profiles
        if profile is not None and profile not in offered:
            names = ", ".join(offered)
            raise YoujuError(
                "FORBIDDEN",
                f"This server offers only these profiles: {names}.",
                f"此服务器只提供这些配置：{names}。",
            )
        request = replace(
            self._template,
            question=question,
            history=history,
            user=caller.user,
            groups=caller.vouched_for,
            attributes=caller.attributes,
            profile=profile or offered[0],
            request_id=request_id or new_id(),
            output_dir=own_folder(self.store, self._template.output_dir, caller.user),
        )
        request.check()
        self.syncer.require_synced()
        return request

    def erase(self, caller: Caller) -> None:
        erase(self.store, self._template.output_dir, caller.user)
