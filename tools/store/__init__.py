"""The user's data, in SQLite or PostgreSQL. Each query lives with its owner and runs on both."""

from tools.store.connection import Connection, placeholders
from tools.store.store import Store, StoreSettings, digest

__all__ = ["Connection", "Store", "StoreSettings", "digest", "placeholders"]
