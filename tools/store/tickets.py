"""Each user's handled tickets: one row for each event, however often it is delivered."""

import json
import time
from typing import Any

from tools.store import Store, digest


def keep(store: Store, user: str, ticket_id: str, text: str, outcome: dict[str, Any]) -> bool:
    """Whether the event is new. A repeat only brings its row up to date."""
    key = (user, ticket_id, digest(text))
    kept = json.dumps({"text": text, **outcome}, ensure_ascii=False)
    sql = "UPDATE tickets SET outcome = ? WHERE user_name = ? AND ticket_id = ? AND text_hash = ?"
    with store.transaction() as db:
        if is_new := not db.execute(sql, (kept, *key)):
            columns = "user_name, ticket_id, text_hash, outcome, created"
            db.insert("tickets", columns, (*key, kept, time.time()))
    return is_new


def handed_off(store: Store, user: str) -> list[dict[str, Any]]:
    """Those that a person must look at, oldest first."""
    rows = store.rows("SELECT outcome FROM tickets WHERE user_name = ? ORDER BY created", (user,))
    return [ticket for (kept,) in rows if (ticket := json.loads(kept))["handoff"]]
