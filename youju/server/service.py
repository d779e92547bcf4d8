"""What the routes share: one app, and the options with which the operator started it."""

import asyncio
from dataclasses import replace

from agent.request import Mode, Request
from youju.app import App
from youju.server.auth import tokens
from youju.server.auth.identity import Identity, unknown_caller
from youju.server.auth.oidc import Issuer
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
        self.template = template
        for mode in self.profiles.values():  # a model that is not set up stops the start
            self.runner.model(mode, template.base_url, template.model_name)

    @property
    def settings(self) -> ServerSettings:
        return self.app.settings.server

    @property
    def profiles(self) -> dict[str, Mode]:
        """Those on offer, each with the model that it uses."""
        mode_of = self.app.settings.mode_of
        return {p: mode_of(replace(self.template, profile=p)) for p in self.settings.profiles}

    def only_computes(self, request: Request) -> bool:
        """Whether its run has no model, API or search cluster to wait for."""
        settings = self.app.settings
        is_offline = settings.mode_of(request) == "simulated"
        return is_offline and not settings.operations and not settings.index.url

    def identify(self, token: str) -> Identity:
        """Blocks. Settings are read again here, so that a change of groups holds at once."""
        if token.startswith(tokens.PREFIX) and (user := tokens.holder(self.store, token)):
            identity = Identity(user, user)
        elif self.issuer and not tokens.is_signed_out(self.store, token):
            identity = self.issuer.identify(token)
        else:
            raise unknown_caller()
        self.app.reload_settings()
        return identity

    def known_groups(self) -> set[str]:
        """Every group that somebody can be in."""
        vouched = self.settings.oidc.groups.values() if self.settings.oidc else ()
        return set(vouched).union(*self.app.settings.users.values())
