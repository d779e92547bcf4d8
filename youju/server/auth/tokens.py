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
    row = f"K{secrets.token_hex(5).upper()}", user, _hash(secret), label, now, expires
    with store.transaction() as db:
        db.insert("tokens", "id, user_name, hash, label, created, expires", row)
    return secret


def holder(store: Store, secret: str) -> str | None:
    """Looked up afresh each time, so that a revocation holds at once in every process."""
    active = "revoked IS NULL AND (expires IS NULL OR expires > ?)"
    sql = f"SELECT user_name FROM tokens WHERE {active} AND hash = ?"
    rows = store.rows(sql, (time.time(), _hash(secret)))
    return rows[0][0] if rows else None


def issued(store: Store, user: str | None = None) -> list[Token]:
    sql = "SELECT id, user_name, label, created, expires, revoked FROM tokens ORDER BY created"
    return [token for token in map(Token._make, store.rows(sql)) if user in (None, token.user)]


def revoke(store: Store, id_or_secret: str) -> bool:
    """Whether there is such a token. Whoever finds a leaked one has only its secret."""
    given = id_or_secret.strip()
    sql = "UPDATE tokens SET revoked = COALESCE(revoked, ?) WHERE id = ? OR hash = ?"
    return store.execute(sql, (time.time(), given.upper(), _hash(given))) > 0


def revoke_all(store: Store, user: str) -> int:
    sql = "UPDATE tokens SET revoked = ? WHERE user_name = ? AND revoked IS NULL"
    return store.execute(sql, (time.time(), user))


def sign_out(store: Store, token: str, expires: float) -> None:
    """An identity provider's token cannot be revoked here, so it is refused until it expires."""
    with store.transaction() as db:
        db.execute("DELETE FROM signed_out WHERE expires < ?", (time.time() - DAY,))
        db.insert("signed_out", "hash, expires", (_signed(token), expires), conflict="DO NOTHING")


def is_signed_out(store: Store, token: str) -> bool:
    return bool(store.rows("SELECT 1 FROM signed_out WHERE hash = ?", (_signed(token),)))


def _signed(token: str) -> str:
    """A hash of the part that was signed, since one signature can be spelt in several ways."""
    return _hash(token.rpartition(".")[0])


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
