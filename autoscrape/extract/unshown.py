"""For --all-fields: giving a page's rows the fields that only the JSON behind it holds."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from autoscrape.errors import Refused
from autoscrape.records.json.matching import paired
from autoscrape.records.json.reader import json_batch
from autoscrape.records.model import Batch, Record, unused_name
from autoscrape.store.data_files import LIST, SHOWN, UNSHOWN
from autoscrape.store.model import SavedPage
from autoscrape.store.run import Run


class UnshownFields:
    def __init__(self, run: Run) -> None:
        self._replies: dict[int, list[SavedPage]] = {}  # by list
        for file in run.pages("evidence"):
            if LIST in file.facts and file.facts.get(UNSHOWN):
                self._replies.setdefault(file.owner, []).append(file)

    def names(self, page: SavedPage) -> list[str]:
        return [name for reply in self._behind(page) for name in reply.facts[UNSHOWN]]

    def add_to(self, batch: Batch, page: SavedPage) -> None:
        replies = self._behind(page)
        records = {r.key: r for file in replies for r in _records(file.path, file.facts[LIST])}
        columns = {name for row in batch.records for name in row.values}
        rows = [row.text for row in batch.records] if records else []
        for index, record in paired(rows, list(records.values())).items():
            row = batch.records[index]
            for field, value in record.values.items():
                if field not in replies[-1].facts[SHOWN]:
                    name = unused_name(field, columns)
                    row.values[name] = value
                    if field in record.children:
                        row.children[name] = record.children[field]

    def _behind(self, page: SavedPage) -> list[SavedPage]:
        """A page that came with no reply of its own shows more of the last."""
        replies = self._replies.get(page.owner, []) if page.role == "result" else []
        last = max((file.position for file in replies if file.position <= page.position), default=0)
        return [file for file in replies if file.position == last]


@lru_cache(maxsize=1)
def _records(path: Path, shape: str) -> list[Record]:
    with suppress(Refused, OSError):
        return json_batch(path, shape).records
    return []
