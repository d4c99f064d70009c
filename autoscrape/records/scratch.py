"""Room for what would not stay small in memory."""

import sqlite3
from collections.abc import Iterable
from hashlib import blake2b


def scratch_database(schema: str) -> sqlite3.Connection:
    """SQLite keeps a nameless database in a small cache, and the rest in a file that it removes."""
    db = sqlite3.connect("", check_same_thread=False)
    db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000; {schema}")
    return db


def digest(value: object) -> bytes:
    """A short stand-in for strings, or for lists and dictionaries of them."""
    return blake2b(ascii(value).encode(), digest_size=16).digest()


class Seen:
    """A set of any size."""

    def __init__(self) -> None:
        self._db = scratch_database("CREATE TABLE seen (key BLOB PRIMARY KEY) WITHOUT ROWID")

    def close(self) -> None:
        self._db.close()

    def add(self, values: Iterable[object]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO seen VALUES (?)", ([digest(v)] for v in values))

    def __contains__(self, value: object) -> bool:
        return bool(
            self._db.execute("SELECT 1 FROM seen WHERE key = ?", [digest(value)]).fetchone()
        )
