"""One record that a page and a data file spell in two ways, as "$1,200.00" and "1200"."""

import json

from autoscrape.records.counterparts import gist, may_mean_same
from autoscrape.records.model import Record, cell_text
from autoscrape.records.scratch import digest, scratch_database
from autoscrape.store.data_files import ALIKE, SHOWN
from autoscrape.store.model import SavedPage
from autoscrape.store.run import Run

_SCHEMA = """CREATE TABLE rows (gist BLOB, on_page INTEGER, identity BLOB, cells TEXT,
    PRIMARY KEY (gist, on_page, identity)) WITHOUT ROWID"""


class Spellings:
    def __init__(self, run: Run) -> None:
        facts = (file.facts for file in run.pages("data") if file.facts.get(SHOWN))
        alike = [set(each.get(ALIKE) or each[SHOWN].values()) for each in facts]
        self.columns = sorted(set.intersection(*alike)) if alike else []
        self._db = scratch_database(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def first_identity(self, page: SavedPage, record: Record, own: bytes, apart: object) -> bytes:
        """That of the same record from the other kind of source, if that came earlier.

        Records that differ in what sets them `apart` are never the same.
        """
        cells = [cell_text(record.values.get(name)) for name in self.columns]
        if not any(cells):
            return own
        key = digest((list(map(gist, cells)), apart))
        sql = "SELECT identity, cells FROM rows WHERE gist = ? AND on_page != ?"
        for identity, others in self._db.execute(sql, (key, page.is_page)):
            if all(map(may_mean_same, cells, json.loads(others))):
                return bytes(identity)
        row = (key, page.is_page, own, json.dumps(cells))
        self._db.execute("INSERT OR IGNORE INTO rows VALUES (?, ?, ?, ?)", row)
        return own
