"""Room for what would not stay small in memory."""

import sqlite3
from hashlib import blake2b


def scratch_database(schema: str) -> sqlite3.Connection:
    """SQLite keeps a nameless database in a small cache, and the rest in a file that it removes."""
    db = sqlite3.connect("", check_same_thread=False)
    db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000; {schema}")
    return db


def digest(value: object) -> bytes:
    """A short stand-in for strings, or for lists and tuples of them."""
    return blake2b(ascii(value).encode(), digest_size=16).digest()
