"""A connection to the index that can keep the secrets of addresses out of it."""

import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autoscrape.plan.secrets import Secrets


class Index(sqlite3.Connection):
    _secrets: "Secrets | None" = None

    def keep_out(self, secrets: "Secrets") -> None:
        """Addresses are written and looked up with stand-ins, and read back as they were."""
        self._secrets = secrets
        self.text_factory = lambda stored: secrets.unseal(stored.decode())

    def execute(self, sql: str, values: Any = (), /) -> sqlite3.Cursor:
        return super().execute(sql, self._sealed(values))

    def executemany(self, sql: str, rows: Iterable[Any], /) -> sqlite3.Cursor:
        return super().executemany(sql, map(self._sealed, rows))

    def _sealed(self, values: Any) -> Any:
        if not self._secrets:
            return values
        return [self._secrets.seal(value) if isinstance(value, str) else value for value in values]
