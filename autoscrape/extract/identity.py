"""Rows that a run saw more than once, told from rows that the site itself lists twice."""

import re
from collections.abc import Sequence

from autoscrape.extract.spellings import Spellings
from autoscrape.page.lists.listing import COUNTER
from autoscrape.records.model import Batch, Record, Values
from autoscrape.records.scratch import Seen, digest, scratch_database
from autoscrape.store.model import SavedPage
from autoscrape.store.run import Run
from autoscrape.templates.headers import gist
from autoscrape.text.words import fold, words
from autoscrape.values.dates import has_date, is_date

_IDENTIFIER = re.compile(r"\d{5}|[A-Z][-/]?\d{3}|\d-[A-Z]+-\d")
_VALUE_IN_LABEL = re.compile(r"=(.*?)(?=, [^,=]*=|$)")

# A view is what lists each record once: a search, or one page of a search whose pages overlap.
_SCHEMA = """CREATE TABLE rows (key BLOB PRIMARY KEY, view TEXT, in_view INTEGER, given INTEGER)
    WITHOUT ROWID"""
_COUNT = """INSERT INTO rows VALUES (?, ?, 1, 0) ON CONFLICT DO UPDATE SET
    given = max(given, in_view), view = excluded.view,
    in_view = CASE WHEN view = excluded.view THEN in_view + 1 ELSE 1 END
    RETURNING in_view > given"""


def may_repeat(run: Run) -> bool:
    searches = sum(count for (kind, _), count in run.counts().tasks.items() if kind == "search")
    return searches > 1 or run.has_overlaps()


class Repeats:
    """A row comes out as often as it stands in the one view that lists it most."""

    def __init__(self, run: Run, link_columns: Sequence[str]) -> None:
        self._run = run
        self._link_columns = link_columns
        self._db = scratch_database(_SCHEMA)
        self._asked: tuple[int, list[str]] = (0, [])
        self._spellings = Spellings(run)

    def close(self) -> None:
        self._spellings.close()
        self._db.close()

    def identity(self, page: SavedPage, record: Record) -> bytes:
        own = digest(self._identity(page, record))
        if not self._spellings.columns or page.role == "detail":
            return own
        # Only a page has links, so they cannot count here.
        unshown = [v for v in self._asked_by(page) if _sets_apart(v, record.text, linked=True)]
        return self._spellings.first_identity(page, record, own, unshown)

    def is_new(self, page: SavedPage, identity: bytes) -> bool:
        if not page.search and not page.overlapping:
            return True
        view = f"{page.owner} {page.position if page.overlapping else ''}"
        return bool(self._db.execute(_COUNT, (identity, view)).fetchone()[0])

    def _identity(self, page: SavedPage, record: Record) -> tuple[object, ...]:
        shown = f"{page.row.text if page.row else ''} {record.text}"
        values = dict(record.values)
        if record.counter:
            written = (record.counter, record.counter.strip("#.)"))
            first = next((name for name, value in values.items() if value in written), None)
            values.pop(first or "", None)
        asked = self._asked_by(page)
        for name in self._link_columns:
            if isinstance(values.get(name), str):
                values[name] = _without_echo(values[name], asked)
        linked = bool(page.row) or record.linked
        unshown = [value for value in asked if _sets_apart(value, shown, linked=linked)]
        crawled_list = None if page.search else page.owner
        return (
            record.key,
            [each for each in record.ids if each not in asked],
            _origin(page, asked),
            values,
            unshown,
            crawled_list,
        )

    def _asked_by(self, page: SavedPage) -> list[str]:
        """The values that the user's own search set."""
        if self._asked[0] != page.owner:
            task = self._run.task_by_id(page.owner)
            data = task.data if task else {}
            self._asked = (
                page.owner,
                data.get("asked", _VALUE_IN_LABEL.findall(page.search or "")),
            )
        return self._asked[1]


class Echoes:
    """The records of result pages. A detail page may show its row again, or the list behind it."""

    def __init__(self, link_columns: Sequence[str]) -> None:
        self._link_columns = link_columns
        self._records = Seen()
        self._headers: list[str] = []

    def close(self) -> None:
        self._records.close()

    def left_out(self, page: SavedPage, batch: Batch) -> Batch:
        rows = [record.values for record in batch.records]
        if page.role != "detail":
            self._headers = self._headers or gist(batch.headers)
            self._records.add(rows)
            if self._link_columns:  # on its own page, a row links nowhere
                self._records.add(map(self._unlinked, rows))
            return batch
        if self._headers and batch.headers and gist(batch.headers) != self._headers:
            return Batch([])  # some other table, which only has as many cells
        own = [record for record in batch.records if record.values not in self._records]
        return batch if len(own) == len(rows) else Batch(own)

    def _unlinked(self, record: Values) -> Values:
        return {name: value for name, value in record.items() if name not in self._link_columns}


def _sets_apart(value: str, shown: str, *, linked: bool) -> bool:
    """Whether the same row under another value would be another fact, as in another year's list.

    It is not if the row shows the value, or a date where the value is a bound for dates; nor if
    words found it, and it has a page or an identifier of its own.
    """
    asked, text = words(value), fold(shown)
    if all(word in text for word in asked):
        return False
    if is_date(value):
        return not has_date(shown)
    return not (linked or _IDENTIFIER.search(shown)) or any(map(str.isdecimal, asked))


def _without_echo(link: str, asked: list[str]) -> str:
    """Sites carry the search along in a row's link, as in detail?id=7&q=Smi."""
    address, _, query = link.partition("?")
    if not query:
        return f"{address}?"
    echoes = {tuple(words(value)) for value in asked}
    kept = (
        pair
        for pair in query.split("&")
        if tuple(words(pair.partition("=")[2].replace("%25", ""))) not in echoes
    )
    return f"{address}?{'&'.join(kept)}"


def _origin(page: SavedPage, asked: list[str]) -> tuple[str, ...]:
    """What tells a detail page from others. Its row may start with a running number, or an id."""
    if page.role != "detail":
        return ()
    text = page.row.text if page.row else ""
    first, _, rest = text.partition(" ")
    uncounted = rest if COUNTER.fullmatch(first) else text
    return (text,) if text and text == uncounted else (uncounted, _without_echo(page.url, asked))
