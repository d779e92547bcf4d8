"""Issue, list or revoke bearer tokens for `youju serve`. Only a hash of each is kept."""

import sys
from argparse import ArgumentError, ArgumentParser, Namespace
from datetime import datetime

from knowledge.errors import YoujuError
from tools.store import Store
from youju import arguments
from youju.app import App
from youju.arguments import name, positive
from youju.server.auth import tokens
from youju.terminal import plain, print_json

MAX_DAYS = 3650


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("user", nargs="?", type=name, metavar="USER", help="print a new token for this user")
    add("--label", type=name, metavar="TEXT", help="what it is for, to show in the list")
    days = positive(MAX_DAYS)
    add("--days", type=days, metavar="N", help="how long it lasts (default: until revoked)")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--list", action="store_true", help="list all tokens, or those of USER")
    instead("--revoke", metavar="ID", help="revoke one token, named by its id or by itself")
    instead("--revoke-all", action="store_true", help="revoke all tokens of USER")
    add("--json", action="store_true", help="with --list, print one JSON array")
    arguments.add_places(parser, knowledge=False)


def run(options: Namespace) -> int:
    if options.user is None and not options.list and options.revoke is None:
        raise ArgumentError(None, "name a USER")
    with App.from_options(options) as app:
        if options.list:
            _list(tokens.issued(app.store, options.user), options.json)
        elif options.revoke is not None or options.revoke_all:
            print(f"Revoked: {_revoke(app.store, options)}.", file=sys.stderr)
        else:
            print(tokens.issue(app.store, options.user, options.label or "", options.days))
    return 0


def _revoke(store: Store, options: Namespace) -> int:
    """Revoking nothing is a failure, or a typing error would leave the access open unnoticed."""
    if options.revoke_all:
        count = tokens.revoke_all(store, options.user)
    else:
        count = int(tokens.revoke(store, options.revoke))
    if not count:
        raise YoujuError(
            "NOT_FOUND", "There is no such token. `youju token --list` shows them all."
        )
    return count


def _list(issued: list[tokens.Token], as_json: bool) -> None:
    rows = [
        {
            "id": token.id,
            "state": token.state,
            "created": _day(token.created),
            "expires": _day(token.expires) if token.expires else None,
            "user": token.user,
            "label": token.label,
        }
        for token in issued
    ]
    if as_json:
        print_json(rows)
        return
    line = "{:11}  {:7}  {:10}  {:10}  {:16}  {}"
    print(line.format("ID", "STATE", "CREATED", "EXPIRES", "USER", "LABEL"))
    for row in rows:
        print(plain(line.format(*(value or "-" for value in row.values()))))


def _day(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).date().isoformat()
