"""The tables beside the main one: further lists, and the lists that records have of their own."""

import json
from collections import Counter
from collections.abc import Iterator

from autoscrape.records.model import Batch, Record, Values
from autoscrape.records.scratch import digest, scratch_database

MAIN = ""  # the name of the main table
_SCHEMA = """CREATE TABLE rows (name TEXT, once BLOB UNIQUE, record TEXT);
    CREATE INDEX by_name ON rows (name);
    CREATE TABLE ids (id BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID;"""
_TIMES = "INSERT INTO ids VALUES (?, 1) ON CONFLICT DO UPDATE SET times = times + 1 RETURNING times"
_IDS_IN_MEMORY = 100_000  # about 10 MB; those of a longer table are counted on disk
_ID_BYTES = 7


class SideTables:
    """They wait on disk until the main table has been read to its end."""

    def __init__(self) -> None:
        self.lengths: Counter[str] = Counter()  # by name
        self._db = scratch_database(_SCHEMA)
        self._times: dict[bytes, int] = {}

    def rows(self, name: str) -> Iterator[Values]:
        found = self._db.execute("SELECT record FROM rows WHERE name = ? ORDER BY rowid", [name])
        return (json.loads(record) for (record,) in found)

    def row_id(self, *identity: object) -> str:
        """The same for the same record in any run. Twins are numbered."""
        key = digest(identity)[:_ID_BYTES]
        if key in self._times or len(self._times) < _IDS_IN_MEMORY:
            times = self._times[key] = self._times.get(key, 0) + 1
        else:
            (times,) = self._db.execute(_TIMES, [key]).fetchone()
        # A letter first, or a spreadsheet would take some ids for numbers.
        return f"r{key.hex()}" if times == 1 else f"r{key.hex()}-{times}"

    def add_children(self, record: Record, parent: str, provenance: Values) -> None:
        for name, rows in record.children.items():
            for values in rows:
                ids = {"_row": self.row_id(parent, name, values), "_parent": parent}
                self._add(name, None, values | ids | provenance)

    def add_further(self, batch: Batch, provenance: Values) -> None:
        """A list beside the results is often the same on every page, and is kept once."""
        for name, records in batch.further.items():
            times = Counter[int]()
            for record in records:
                times[record.key] += 1
                once = digest((name, record.key, times[record.key]))
                row = f"r{once[:_ID_BYTES].hex()}"
                if self._add(name, once, record.values | {"_row": row} | provenance):
                    self.add_children(record, row, provenance)

    def _add(self, name: str, once: bytes | None, values: Values) -> bool:
        sql = "INSERT OR IGNORE INTO rows VALUES (?, ?, ?)"
        added = self._db.execute(sql, (name, once, json.dumps(values))).rowcount
        self.lengths[name] += added
        return bool(added)
