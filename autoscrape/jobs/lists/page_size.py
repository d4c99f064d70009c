"""Asking for the site's largest page, and believing only the rows that come."""

import logging
import math
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from typing import NamedTuple

from autoscrape.errors import Blocked, BrowserLost, Forgotten, Refused, TooLarge, TryAgain
from autoscrape.jobs.lists.filters import dropped_filter
from autoscrape.jobs.lists.paging import ListView, reached
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Wording
from autoscrape.page.forms.choices import appeared, offered
from autoscrape.page.page import SCROLLS, Element, Page
from autoscrape.page.paging.pager import highest_page, next_control
from autoscrape.page.paging.sizes import ALL_ROWS, size_control, sizes_among
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.store.caps import is_likely_page_limit
from autoscrape.store.model import Advance
from autoscrape.store.run import Run
from autoscrape.text.words import fold

log = logging.getLogger(__name__)

MOST_ROWS = 5000  # a larger page strains the site and the browser, and saves next to nothing
_FULL = 0.9  # of its size: a site may drop a few rows from a page after it has counted them
# Notes for the run's other lists:
_USUAL = "usual page size"
_WORKED = "largest page size that worked"
_MOST = "largest page size worth trying"


class _Fault(NamedTuple):
    most: int  # the largest size that is still worth a try
    words: str
    is_sure: bool = True


class PageSize:
    def __init__(
        self, plan: Plan, run: Run, tally: Tally, visitor: Visitor, settings: Sequence[Setting]
    ) -> None:
        self._run, self._tally, self._visitor, self._settings = run, tally, visitor, settings
        self._wording = Wording(plan.next_match) if plan.next_match else None
        self._is_free = not plan.counts_pages
        self._usual = 0  # the size that the site gives unasked
        self._size = 0  # that of this pass, if it is a larger one

    def may_change(self, view: ListView) -> bool:
        """Whether the first page has a size to choose, and a reason to."""
        self._size = 0
        if not (self._is_free and view.listing and self._goes_on(view)):
            return False
        control = size_control(view.page, view.listing)
        return control is not None and control.label not in {fold(s.label) for s in self._settings}

    def largest(
        self, first: ListView, reopen: Callable[[], ListView]
    ) -> Generator[Advance, None, ListView]:
        """The first page again, as large as the site really gives it."""
        self._usual = min(len(first.records), self._run.note(_USUAL, MOST_ROWS))
        yield Advance(notes={_USUAL: self._usual})
        view = yield from self._try_sizes(first)
        if view is None:
            view, self._size = reopen(), 0
        rows = len(view.records)
        # A site may remember the size from an earlier search.
        self._size = max(self._size, rows) if rows > self._usual else 0
        self._count_in(first, view)
        return view

    def _try_sizes(self, first: ListView) -> Generator[Advance, None, ListView | None]:
        """From the largest down. None if the list has to be opened afresh."""
        view, has_failed = first, False
        while True:
            try:
                view, sizes = self._offers(view, first)
                size = self._choice(first, sizes, has_failed)
                if size is None:
                    return None if has_failed else view
                self._size = min(size, _most_rows(first) or size)
                later = self._press(view, sizes[size])
                fault = self._fault(first, later, size, sizes)
            except (TryAgain, Refused, Blocked) as error:
                if isinstance(error, Forgotten | BrowserLost) or getattr(error, "wait", None):
                    raise  # the whole list starts again, and `stumbled` counts it
                may_be_size = isinstance(error, TryAgain | TooLarge)
                later, fault = view, _Fault(self._size // 2 if may_be_size else 0, str(error))
            if fault is None:
                worked = max(len(later.records), self._run.note(_WORKED, 0))
                yield Advance(notes={_WORKED: worked})
                return later
            yield self._step_down(fault)
            if not fault.most or self._size <= self._usual:
                return None
            view, has_failed = later if later.listing else view, True

    def check(self, view: ListView) -> Iterator[Advance]:
        """For a page that others follow. If it is short, the next may begin after a gap."""
        if len(view.records) < self._size * _FULL and not _draws_rows_in_sight(view):
            fault = f"A page of {self._size:,} rows had only {len(view.records):,}."
            yield self._step_down(_Fault(len(view.records), fault))
            self._size = 0
            raise TryAgain(fault, 0)

    def stumbled(self) -> Iterator[Advance]:
        """After a fault. One may be chance; more without a page between them blame the size."""
        tally = self._tally
        if self._size:
            times = tally.stumbles[1] + 1 if tally.stumbles[0] == tally.saved else 1
            tally.stumbles = [tally.saved, times]
            if times > 1:
                tally.most_page_rows = self._size // 2 if times == 2 else 0
            yield Advance(progress=tally.progress())

    def _offers(self, view: ListView, first: ListView) -> tuple[ListView, dict[int, Element]]:
        control = size_control(view.page, view.listing) if view.listing else None
        if control is None or control.opener is None:
            return view, control.sizes if control else {}
        if not (self._size or self._saves_requests(first, self._most)):
            return view, {}
        before = view.page
        page = self._visitor.press(before, control.opener, lambda now: bool(appeared(before, now)))
        return view.then(page), sizes_among(offered(before, page, control.opener).items())

    @property
    def _most(self) -> int:
        limits: list[int | None] = [self._tally.most_page_rows, self._run.note(_MOST, MOST_ROWS)]
        return max(self._usual, min(limit for limit in limits if limit is not None))

    def _choice(self, first: ListView, sizes: dict[int, Element], has_failed: bool) -> int | None:
        whole = _most_rows(first)
        allowed = [size for size in sizes if self._usual <= size <= self._most]
        if ALL_ROWS in sizes and whole and max(allowed, default=0) < whole <= self._most:
            allowed.append(ALL_ROWS)
        largest = max(allowed, default=0)
        # A site may remember a size that failed, so then even its usual one has to be asked for.
        must_choose = has_failed or len(first.records) > self._most
        return (
            largest if largest and (must_choose or self._saves_requests(first, largest)) else None
        )

    def _goes_on(self, view: ListView) -> bool:
        is_short = len(view.records) < (_total(view) or 0)
        return is_short or next_control(view.page, self._wording, 1) is not None

    def _saves_requests(self, first: ListView, size: int) -> bool:
        """Choosing a size costs a request itself."""
        rows, whole = len(first.records), _most_rows(first)
        if size <= rows or whole is None:
            return size > rows and highest_page(first.page) != 2
        whole = min(whole, first.says.cap or whole)
        if next_control(first.page, self._wording, 1) is None:
            return whole > rows
        return math.ceil(whole / size) < math.ceil(whole / rows) - 1

    def _press(self, view: ListView, choice: Element) -> ListView:
        def has_changed(page: Page) -> bool:
            later = view.then(page)
            return bool(later.listing) and (later.keys, later.says) != (view.keys, view.says)

        return reached(self._visitor, view, self._visitor.press(view.page, choice, has_changed))

    def _fault(
        self, first: ListView, later: ListView, size: int, sizes: Container[int]
    ) -> _Fault | None:
        rows, total = len(later.records), _total(first)
        if not rows or later.page.status >= 400:
            return _Fault(self._size // 2, "The page did not come whole.")
        # An unfiltered list may hold the search's rows too, but not at its very start.
        start = min(rows, len(first.records))
        same_start = len(set(first.keys) & set(later.keys[: start + 2])) >= start * _FULL
        same_total = total is not None and later.says.total == total
        if (
            dropped_filter(later, self._tally, self._settings)
            or (total and (later.says.total or total) < total * _FULL)
            or not (same_start or (same_total and rows > len(first.records)))
        ):
            return _Fault(0, "The search did not hold.")
        if rows >= min(size, later.says.cap or size, total or size) or _draws_rows_in_sight(later):
            return None
        # Such a number of rows is likelier to be the server's own limit than the list's end.
        is_round = rows in sizes or is_likely_page_limit(rows)
        pages = max(first.says.pages or 0, highest_page(first.page), 2)
        least = min(size, total) * _FULL if total else (pages - 1) * len(first.records) + 1
        is_short = rows < min(least, size * _FULL)
        words = f"The page had only {rows:,} rows."
        return _Fault(rows, words, is_short or bool(total)) if is_short or is_round else None

    def _step_down(self, fault: _Fault) -> Advance:
        log.info("%s Asking for smaller pages.", self._visitor.secrets.hide(fault.words))
        self._tally.most_page_rows = most = min(fault.most, self._size - 1, self._most)
        notes = {_MOST: most} if fault.is_sure and self._size > self._run.note(_WORKED, 0) else {}
        return Advance(progress=self._tally.progress(), notes=notes)

    def _count_in(self, first: ListView, view: ListView) -> None:
        """Page numbers that were counted in another size mean nothing now."""
        tally, rows = self._tally, len(view.records)
        if not rows:
            raise TryAgain("The list was lost when the size of its pages was changed.")
        if rows != len(first.records):
            tally.pages_stated = None
        if tally.page_rows and tally.page_rows != (self._size or rows):
            tally.rewind()
            tally.furthest, tally.doubted = tally.rows // rows, 0
            tally.pages_stated = tally.earlier_order = None
        tally.page_rows = self._size or rows


def _total(view: ListView) -> int | None:
    """Some sites count only the rows that they have shown so far."""
    says = view.says
    return None if says.approximate or says.total == len(view.records) else says.total


def _most_rows(view: ListView) -> int | None:
    return _total(view) or (view.says.pages or 0) * len(view.records) or None


def _draws_rows_in_sight(view: ListView) -> bool:
    """A grid in a box of its own may draw only part of its page. Its total checks the rest."""
    around = (
        (view.listing.container, *view.listing.container.iterancestors()) if view.listing else ()
    )
    return bool(view.says.total) and any(SCROLLS in e.attrib and e.tag != "html" for e in around)
