"""The two ways to read saved files: by a template, or automatically."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from autoscrape.errors import NotOnPage, Refused
from autoscrape.extract.options import Options
from autoscrape.extract.sources import SourcePage, check_source, sample_of
from autoscrape.extract.tabs import TabReaders
from autoscrape.extract.workers import Workers
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.lists.panels import opened
from autoscrape.page.page import Page
from autoscrape.records.file_types import file_reader
from autoscrape.records.html.facts import OTHER_TEXT
from autoscrape.records.html.filling import Filling
from autoscrape.records.html.reader import HtmlReader
from autoscrape.records.json.in_pages import json_shown
from autoscrape.records.json.parsing import parse
from autoscrape.records.json.reader import batch_of
from autoscrape.records.model import Batch, Column, Record
from autoscrape.records.shown import as_shown, export_table
from autoscrape.store.data_files import LIST, ROWS
from autoscrape.templates.syntax import Outline

Batches = Iterator[tuple[SourcePage, Batch | Refused]]


class Reader(ABC):
    name: str  # for the report
    columns: list[Column]  # those that are known beforehand
    template: Outline | None = None

    @abstractmethod
    def read(
        self, pages: Iterable[SourcePage], options: Options, workers: Workers, *, rows: bool
    ) -> Batches:
        """In order. `rows` says that each record must tell which row of its page it is."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def link_columns(self) -> list[str]:
        return [column.name for column in self.columns if column.is_link]


class TemplateReader(Reader):
    template: Outline

    def __init__(self, template: Outline, name: str = "The template") -> None:
        self.template, self.name = template, name
        links = template.link_columns
        self.columns = [Column(column, column in links) for column in template.columns]

    def read(
        self, pages: Iterable[SourcePage], options: Options, workers: Workers, *, rows: bool
    ) -> Batches:
        from autoscrape.templates.reading import read_page

        def arguments(page: SourcePage) -> tuple[Any, ...]:
            url = "" if options.raw_links else page.saved.url if page.saved else options.base_url
            return self.template.text, page.path, url, rows, page.hidden_rows

        return workers.map(read_page, pages, arguments)


class AutomaticReader(Reader):
    """Learned from a sample of the first source that has records."""

    name = "The automatic table"

    def __init__(self, html: HtmlReader, sample: dict[SourcePage, Page] | None = None) -> None:
        self.html, self.columns = html, html.columns
        self._sample = sample or {}  # parsed already, so they need no worker
        self._behind: HtmlReader | None = None
        self._tabs = TabReaders({})
        self._site_words: set[str] = set()

    @classmethod
    def of_lists(cls, sources: Sequence[Any], name: str = "") -> "AutomaticReader":
        sample = _first_sample(sources, details=False)
        if all(map(json_shown, sample.values())):
            return cls(HtmlReader())
        lists = {source: page for source, page in sample.items() if not source.is_single_hit}
        if not lists and not name:
            return cls(HtmlReader.of_single_records(list(sample.values())), sample)
        pages = list((lists or sample).values())
        reader = cls(HtmlReader.learn(pages, _usual_shape(lists), name), sample)
        if any(source.saved for source in sample):  # only a run has single hits
            reader._site_words = set(pages[0].lines[:200] + pages[0].lines[-200:])
        return reader

    @classmethod
    def of_details(cls, sources: Sequence[Any], *, joined: bool) -> "AutomaticReader":
        """Joined to its row, a detail page is one record, whatever lists it shows."""
        if not (sample := _first_sample(sources, details=True)):
            return cls(HtmlReader())
        pages = [page for source, page in sample.items() if not source.tab] or [*sample.values()]
        behind = _usual_shape(sample)
        reader = cls(HtmlReader.of_single_records(pages, behind), sample)
        if not joined and not reader.html.has_facts:
            return cls(HtmlReader.learn(pages), sample)
        reader._tabs = TabReaders(sample, behind)
        known = {column.name: column for column in (*reader._tabs.columns, *reader.columns)}
        names = dict.fromkeys([*reader.names, *known])
        reader.columns = [known[name] for name in names]
        if joined and behind and any(main_listing(page, behind) for page in pages):
            with suppress(NotOnPage):
                reader._behind = cls.of_lists(sources).html
        return reader

    def read(
        self, pages: Iterable[SourcePage], options: Options, workers: Workers, *, rows: bool
    ) -> Batches:
        packed = pickle.dumps(self)
        asked = options.base_url, options.raw_links, options.list, options.all_fields

        def from_sample(source: SourcePage) -> Callable[[], Batch] | None:
            page = self._sample.pop(source, None) if not options.base_url else None
            return partial(self._batch, source, page, *asked[1:3]) if page else None

        return workers.map(_read, pages, lambda page: (packed, page, *asked), from_sample)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sample": {}}

    def _batch(self, source: SourcePage, page: Page, raw_links: bool, chosen: str) -> Batch:
        if not source.is_detail and (text := json_shown(page)):
            return batch_of(parse(text), chosen or None)
        base = "" if raw_links else page.base
        if source.tab:
            return self._tabs.read(source.tab, page, base)
        if source.is_single_hit and self.html.main and not chosen:
            return self._single_hit(page, raw_links)
        batch = self.html.read(page, None if chosen else source.shape, raw_links=raw_links)
        if source.is_detail and self.html.facts and not batch.records:
            # A later page of a record's list need not repeat its labels.
            rest = self.html.fill_page(opened(page), Filling(base))
            batch.records = [Record(rest.values, children=rest.children)] if rest.children else []
        if self._behind and source.saved and (origin := source.saved.row):
            # A button may reveal more of a record in the list itself.
            listed = self._behind.read(page, source.shape, raw_links=raw_links).records
            for row in listed[origin.number - 1 : origin.number]:
                batch.records = batch.records or [Record({})]
                batch.records[0].values = row.values | batch.records[0].values
        return batch

    def _single_hit(self, page: Page, raw_links: bool) -> Batch:
        """A search that finds one record may jump to its page."""
        batch = HtmlReader.of_single_records([page]).read(page, raw_links=raw_links)
        for record in batch.records:
            lines = record.values.pop(OTHER_TEXT, "").splitlines()
            if own := [line for line in lines if line not in self._site_words]:
                record.values[OTHER_TEXT] = "\n".join(own)
            if record.values.get("title") in self._site_words:
                del record.values["title"]
        return batch


def _first_sample(sources: Sequence[Any], *, details: bool) -> dict[SourcePage, Page]:
    for source in sources:
        check_source(source)
        if sample := sample_of(source, details=details):
            return sample
    return {}


def _usual_shape(sample: Iterable[SourcePage]) -> str | None:
    shapes = [page.shape for page in sample if page.shape]
    return max(shapes, key=shapes.count, default=None)


def _read(
    packed: bytes, source: SourcePage, url: str, raw_links: bool, chosen: str, all_fields: bool
) -> Batch:
    try:
        rows = source.saved.facts.get(ROWS) if source.saved else None
        like = source.saved.facts.get(LIST) if source.saved else None
        if read_file := file_reader(source.path, None if rows else chosen or like):
            batch = read_file(source.path)
            batch = export_table(batch, rows, source.shown) if rows else batch
            return as_shown(batch, source.shown, all_fields=all_fields) if source.shown else batch
        page = source.load(url)
    except OSError as error:
        raise Refused(f"It cannot be read: {error.strerror}.") from None
    return _unpacked(packed)._batch(source, page, raw_links, chosen)


@lru_cache(maxsize=4)
def _unpacked(packed: bytes) -> AutomaticReader:
    reader: AutomaticReader = pickle.loads(packed)
    return reader
