"""Bearer tokens. Each is 256 random bits, so a plain hash of it is all that need be kept."""

import hashlib
import secrets
import time
from typing import Literal, NamedTuple

from tools.store import Store

PREFIX = "yj_"
DAY = 24 * 60 * 60


class Token(NamedTuple):
    id: str
    user: str
    label: str
    created: float
    expires: float | None
    revoked: float | None

    @property
    def state(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked is not None:
            return "revoked"
        return "active" if self.expires is None or time.time() < self.expires else "expired"


def issue(store: Store, user: str, label: str = "", days: float | None = None) -> str:
    secret, now = PREFIX + secrets.token_urlsafe(32), time.time()
    expires = None if days is None else now + days * DAY
    with store.transaction() as db:
        db.execute(
            "INSERT INTO tokens (id, user_name, hash, label, created, expires) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (f"K{secrets.token_hex(5).upper()}", user, _hash(secret), label, now, expires),
        )
    return secret


def holder(store: Store, secret: str) -> str | None:
    """Looked up afresh each time, so that a revocation holds at once in every process."""
    found = _select(store, "hash = ?", _hash(secret))
    return next((token.user for token in found if token.state == "active"), None)


def issued(store: Store, user: str | None = None) -> list[Token]:
    return _select(store, "1 = 1") if user is None else _select(store, "user_name = ?", user)


def revoke(store: Store, id_or_secret: str) -> bool:
    """Whether there is such a token. Whoever finds a leaked one has only its secret."""
    given = id_or_secret.strip()
    with store.transaction() as db:
        sql = "UPDATE tokens SET revoked = COALESCE(revoked, ?) WHERE id = ? OR hash = ?"
        return db.execute(sql, (time.time(), given.upper(), _hash(given))) > 0


def revoke_all(store: Store, user: str) -> int:
    with store.transaction() as db:
        sql = "UPDATE tokens SET revoked = ? WHERE user_name = ? AND revoked IS NULL"
        return db.execute(sql, (time.time(), user))


def sign_out(store: Store, token: str, expires: float) -> None:
    """An identity provider's token cannot be revoked here, so it is refused until it expires."""
    with store.transaction() as db:
        db.execute("DELETE FROM signed_out WHERE expires < ?", (time.time() - DAY,))
        db.execute(
            "INSERT INTO signed_out (hash, expires) VALUES (?, ?) ON CONFLICT (hash) DO NOTHING",
            (_hash(_signed_part(token)), expires),
        )


def is_signed_out(store: Store, token: str) -> bool:
    sql = "SELECT 1 FROM signed_out WHERE hash = ?"
    return bool(store.rows(sql, (_hash(_signed_part(token)),)))


def _signed_part(token: str) -> str:
    """One signature can be spelt in several ways, so it is left out."""
    return token.rpartition(".")[0]


def _select(store: Store, where: str, *params: str) -> list[Token]:
    columns = "id, user_name, label, created, expires, revoked"
    rows = store.rows(f"SELECT {columns} FROM tokens WHERE {where} ORDER BY created", params)
    return [Token(*row) for row in rows]


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
