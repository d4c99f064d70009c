"""--types over one extraction: the main table and those beside it."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from autoscrape.errors import Refused, UsageError
from autoscrape.extract.options import Options
from autoscrape.extract.side_tables import MAIN, SideTables
from autoscrape.extract.sources import SourcePage
from autoscrape.extract.typed_table import TypedTable
from autoscrape.page import urls
from autoscrape.page.markup import decode
from autoscrape.page.page import Page
from autoscrape.plan.column_types import checked_choices
from autoscrape.records.file_types import file_reader
from autoscrape.records.model import PROVENANCE, Values
from autoscrape.text.messages import quoted
from autoscrape.text.words import fold
from autoscrape.values.locales import usual_ways

_BATCH = 2000
_HEAD_BYTES = 4096  # <html lang> is at the very start


class TypedTables:
    def __init__(self, options: Options) -> None:
        self._options, self._choices = options, checked_choices(options.column_types)
        self._usual: set[str] = set()
        self._language = ""
        self.tables: dict[str, TypedTable] = {}  # by name

    def note_language(self, page: SourcePage) -> None:
        if file_reader(page.path):
            return
        with suppress(OSError, Refused), page.path.open("rb") as file:
            locale = Page("", decode(file.read(_HEAD_BYTES))).locale
            url = page.saved.url if page.saved else self._options.base_url
            self._usual |= usual_ways(locale, urls.hostname(url).rpartition(".")[2] if url else "")
            self._language = self._language or locale.partition("-")[0].lower()

    @contextmanager
    def learned(self, rows: Iterator[Values], beside: SideTables) -> Iterator[Iterator[Values]]:
        """The rows, converted. They wait on disk, since the last of them may decide a column."""
        with tempfile.TemporaryFile() as spool:
            batches = 0
            while batch := list(islice(rows, _BATCH)):
                self._learn(MAIN, batch)
                pickle.dump(batch, spool)
                batches += 1
            self._learn(MAIN, ())
            for name in beside.lengths:
                self._learn(name, beside.rows(name))
            self._check_names()
            for table in self.tables.values():
                table.decide(self._usual)
            spool.seek(0)
            yield self.tables[MAIN].convert(r for _ in range(batches) for r in pickle.load(spool))

    def doubts(self) -> list[str]:
        return [
            f'In "{name}", {doubt}' if name else doubt
            for name, table in self.tables.items()
            for doubt in table.doubts()
        ]

    def _learn(self, name: str, rows: Iterable[Values]) -> None:
        if name not in self.tables:
            others = self._options.types
            self.tables[name] = TypedTable(self._choices, others=others, language=self._language)
        self.tables[name].learn(rows)

    def _check_names(self) -> None:
        names = [n for table in self.tables.values() for n in table.names if n not in PROVENANCE]
        known = set(map(fold, names))
        if names and (unknown := [name for name in self._choices if fold(name) not in known]):
            raise UsageError(f"There is no column {quoted(unknown)}. Use one of {quoted(names)}.")
