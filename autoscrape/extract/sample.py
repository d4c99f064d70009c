"""The few saved pages that a template is built from, out of however many there are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from autoscrape.errors import Refused, UsageError
from autoscrape.extract.sources import (
    SourcePage,
    check_source,
    counted_shape,
    model_pages,
    pages_in,
)
from autoscrape.page.page import Page
from autoscrape.sampling import spread
from autoscrape.store.run import Run, is_run
from autoscrape.templates.builder.auto import PAGES
from autoscrape.templates.builder.repair import still_reads
from autoscrape.templates.builder.spots import occurrences
from autoscrape.templates.builder.view import as_seen


class Sample:
    """Pages from all along the sources, joined by any other that turns out to show an example."""

    def __init__(self, sources: Sequence[str], details: bool = False) -> None:
        for source in sources:
            check_source(source)
        self._sources = sources
        self.shape = counted_shape(sources[0])
        self._all = [page for source in sources for page in pages_in(source)]
        if details:
            self._all = [page for page in self._all if page.is_detail]
        if not self._all:
            kind = "detail" if details else "saved"
            raise UsageError(f"There are no {kind} pages in {sources[0]}. Check it with `status`.")
        lists = [] if details else _models(sources, details=False)
        chosen = [*lists, *_models(sources, details=True)] or spread(self._all, PAGES)
        self._loaded = dict(_load(chosen))
        if not self._loaded:
            _read(self._all[0])

    @property
    def pages(self) -> list[Page]:
        return list(self._loaded.values())

    @property
    def main_pages(self) -> list[Page]:
        """A search's result pages, without the detail pages that they lead to."""
        details = {page.path for page in self._all if page.is_detail}
        return [page for path, page in self._loaded.items() if path not in details] or self.pages

    def includes(self, path: Path) -> bool:
        return path.exists() and any(page.path.resolve() == path.resolve() for page in self._all)

    @staticmethod
    def shows(page: Page, values: Iterable[str]) -> bool:
        return all(occurrences(page, value) for value in values)

    def find(self, values: Iterable[str]) -> bool:
        """Whether one page shows all the values. If so, it is among `pages` from now on."""
        values = list(values)
        # Parsing is slow, and a page that shows a value has its longest plain word in its markup.
        words = [max(re.findall("[a-z]+|[0-9]+", v.lower()), key=len, default="") for v in values]
        for are_details in (False, True):  # what a list shows is meant from there
            kind = {page.path: page for page in self._all if page.is_detail == are_details}
            loaded = {path: page for path, page in self._loaded.items() if path in kind}
            likely = (
                p for path, p in kind.items() if path not in loaded and _has_words(path, words)
            )
            for path, page in chain(loaded.items(), _load(likely)):
                if self.shows(page, values):
                    self._loaded = {path: page, **(self._loaded if are_details else loaded)}
                    return True
        return False

    def earlier(self) -> Iterator[list[Page]]:
        """Pages from each earlier run of the output folders, latest first."""
        for source in filter(is_run, self._sources):
            with Run.open(source) as run:
                for earlier in run.earlier():
                    saved = [SourcePage(page.path, page) for page in earlier.data_pages()]
                    yield [page for _, page in _load(spread(saved, PAGES))]


def before_and_after(old: str, sample: Sample) -> tuple[list[Page], list[Page]]:
    """The pages from before the change, which may be an earlier run's, and those from after."""
    before = [page for page in sample.pages if still_reads(old, page)]
    after = [page for page in sample.pages if page not in before]
    earlier = ([page for page in run if still_reads(old, page)] for run in sample.earlier())
    if found := next(filter(None, earlier), None):
        return found, sample.pages
    return before, after or before


def _models(sources: Sequence[str], *, details: bool) -> list[SourcePage]:
    return spread([page for each in sources for page in model_pages(each, details=details)], PAGES)


def _has_words(path: Path, words: Sequence[str]) -> bool:
    with suppress(OSError):
        data = path.read_bytes().replace(b"\0", b"").lower()  # UTF-16 pads its letters
        return all(word.encode() in data for word in words)
    return False


def _load(pages: Iterable[SourcePage]) -> Iterator[tuple[Path, Page]]:
    """A page that cannot be read has nothing to teach; `extract` will name it."""
    for page in pages:
        with suppress(UsageError):
            yield page.path, _read(page)


def _read(page: SourcePage) -> Page:
    try:
        return as_seen(page.load())
    except (OSError, Refused) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise UsageError(f"Cannot read {page.path}: {cause}. Name another page.") from None
