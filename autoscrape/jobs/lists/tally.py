"""What one list has shown so far, and the verdict that follows from it."""

import zlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from autoscrape.jobs.lists.paging import BARREN_PAGES, ListView
from autoscrape.page.lists.pairs import shows_one_record
from autoscrape.store.model import Outcome, Reason, Verdict

_MOST_PASSES = 8
_MOST_SHIFTED_PASSES = 3  # a busy database never holds still
NO_NEXT = "no next page was found; if there is one, name it with --next-match"
_ENDINGS = {
    Reason.LAST_PAGE: "the last page was reached",
    Reason.REPEATED_PAGE: "the next page repeated an earlier one",
    Reason.NO_NEW_RECORDS: f"{BARREN_PAGES} pages brought no new record",
    Reason.BLANK_PAGE: "the next page was empty",
    Reason.USER_LIMIT: "--formdepth was reached",
}


@dataclass
class Tally:
    """The fields above `seen` are stored as the task's progress, for a resumed walk to count on."""

    shape: str | None = None  # by which the list is recognised on later pages
    saved: int = 0  # pages
    rows: int = 0  # distinct records; one that a page lists twice counts twice
    stated: int | None = None
    approximate: bool = False
    pages_stated: int | None = None
    cap: int | None = None
    capped: str | None = None  # the site's words
    overlapping: bool = False
    furthest: int = 0  # the highest page ever reached
    passes: int = 1
    earlier_order: int | None = None  # `order` at the end of the pass before
    has_own_pager: bool = False  # among the several of its page
    has_details: bool = False
    details_missing: int = 0
    page_rows: int = 0  # the size in which its pages are counted, where the site offers a choice
    most_page_rows: int | None = None  # once a larger size has failed
    stumbles: list[int] = field(default_factory=lambda: [0, 0])  # pages saved, and faults since
    stepwise: bool = False  # a growing list has to be read after every step

    # Of the present pass:
    done: int = 0  # pages finished, details and all
    next_url: str | None = None
    shown: int = 0  # rows, repeats included
    order: int = 0  # a running hash of them
    twins: int = 0  # repeats that are evidently records of their own
    shifted: bool = False  # the total changed, so rows have moved to pages that were read already
    doubted: int = 0  # the last page that came back empty
    echoes: list[str] | None = None  # the searched words that every row has had so far

    seen: set[int] = field(default_factory=set)
    _links: dict[int, int] = field(default_factory=dict)  # by key, a hash of the row's links
    _last_key: int | None = None
    _keys: tuple[int, ...] = ()  # of the page before

    def progress(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if name != "seen" and name[0] != "_"
        }

    def count(self, view: ListView) -> tuple[set[int], bool]:
        """Returns the page's new keys, and whether it has all of the one page saved so far."""
        keys = Counter(view.keys)
        new = keys.keys() - self.seen
        grown = self.saved == 1 and bool(new) and len(keys) - len(new) == len(self.seen)
        if view.listing:
            self.shape = view.listing.shape
            self.rows = len(view.keys) if grown else self.rows + sum(keys[key] for key in new)
            self.overlapping |= bool(new) and not grown and len(new) < len(keys)
        elif not self.saved and (shows_one_record(view.page) or view.says.total == 1):
            self.rows = 1  # a single hit, shown in full
        self.seen |= new
        self.saved += bool(new) and not grown
        self._hear(view)
        return new, grown

    def finish_page(self, number: int, view: ListView, next_url: str | None) -> None:
        if number > self.done:
            before, self._keys = self._keys, view.keys
            # A page that has only grown does not show its earlier rows a second time.
            has_grown = len(view.keys) > len(before) and view.keys[: len(before)] == before
            added = len(view.records) - len(before) * (has_grown and bool(view.listing))
            self.shown = self.rows if self.saved == 1 else self.shown + added
            self.order = hash((self.order, view.keys, *self._count_twins(view)))
            self.done, self.next_url = number, next_url
        self.furthest = max(self.furthest, number)

    def _count_twins(self, view: ListView) -> list[int]:
        """Count the rows that read like an earlier row, and yet are records of their own.

        Such a twin comes straight after that row, or has other links. Returns their links' hashes.
        """
        twins, here = [], {}
        for record in view.records:
            hrefs = (a.get("href", "") for part in record.elements for a in part.iter("a"))
            here[record.key] = links = zlib.crc32(" ".join(hrefs).encode())
            earlier = self._links.get(record.key)
            if earlier is not None and (earlier != links or record.key == self._last_key):
                twins.append(links)
            self._last_key = record.key
        self._links |= here
        self.twins += len(twins)
        return twins

    @property
    def expects_more(self) -> bool:
        if self.stated is not None and self.shape and not self.approximate:
            return self.rows < self.stated
        return self.furthest < (self.pages_stated or 0)

    def another_pass(self, ending: Reason, *, scrolled: bool) -> bool:
        """Whether to go through the pages again; if so, this makes ready for it.

        A row on two pages has two explanations. The site may have reordered its rows between the
        requests, which hides another row, or it may really list the row twice. A second pass tells
        them apart: only in the latter case does it bring the same rows in the same order.
        """
        repeats = self.shown > self.rows and not scrolled
        if self.order == self.earlier_order:
            adds_up = self.stated is None or self.rows + self.twins == self.shown == self.stated
            if repeats and self.passes == 2 and adds_up:
                self.rows, self.overlapping = self.shown, False
            return False
        in_doubt = self.expects_more if self.stated is not None else repeats
        broke_off = ending in (Reason.REPEATED_PAGE, Reason.NO_NEW_RECORDS) and not self.capped
        if ending == Reason.USER_LIMIT or self.passes >= _MOST_PASSES:
            return False
        if not (self.shifted or (in_doubt and (repeats or broke_off))):
            return False
        self.passes, self.earlier_order = self.passes + 1, self.order
        self.rewind()
        return True

    def rewind(self) -> None:
        self.done, self.next_url, self.shown, self.order, self.twins = 0, None, 0, 0, 0
        self._links, self._last_key, self._keys, self.shifted = {}, None, (), False

    def start_afresh(self) -> None:
        """For a retry, which goes through every page again."""
        self.rewind()
        self.passes, self.earlier_order, self.doubted = 1, None, 0

    def verdict(self, ending: Reason, user_cap: int | None) -> Verdict:
        cap = user_cap or self.cap
        at_cap = cap is not None and self.rows >= cap and (self.stated or cap) <= cap
        if ending == Reason.USER_LIMIT:
            return self.judged(Outcome.LIMITED, ending, _ENDINGS[ending])
        # A notice about a cap that the rows fall short of, or run past, is not about this search.
        applies = self.rows == cap if cap and self.shape else self.rows != self.stated
        if self.capped and applies and (self.stated != self.rows or at_cap):
            reason = f'the site says "{self.capped}"'
            return self.judged(Outcome.INCOMPLETE, Reason.CAP_NOTICE, reason, capped=True)
        if at_cap and self.rows == cap:
            reason = f"it ended at the cap of {cap}"
            return self.judged(Outcome.INCOMPLETE, Reason.AT_CAP, reason, capped=True)
        if self.expects_more:
            code = Reason.SHORT_OF_TOTAL
            reason = NO_NEXT if ending == Reason.LAST_PAGE else _ENDINGS[ending]
            if (repeats := self.shown - self.rows) > 0:
                code = Reason.REPEATED_ROWS
                reason = f"{repeats} more were repeats, which may hide other records"
            if not (self.stated and self.shape):
                code = Reason.SHORT_OF_PAGES
                reason = f"on page {self.furthest} of {self.pages_stated}, {reason}"
            capped = self.shown <= self.rows and ending != Reason.NO_NEW_RECORDS
            return self.judged(Outcome.INCOMPLETE, code, reason, capped=capped)
        if self.rows == self.stated and not self.approximate:
            return self.judged(Outcome.COMPLETE, ending, _ENDINGS[ending])
        reason = f"{_ENDINGS[ending]}, and {self._why_unchecked()}"
        return self.judged(Outcome.UNVERIFIED, ending, reason)

    def judged(
        self, outcome: Outcome, code: Reason | None, reason: str, *, capped: bool = False
    ) -> Verdict:
        return Verdict(outcome, reason, self.stated, self.rows, capped, self.overlapping, code)

    def _why_unchecked(self) -> str:
        if self.stated is None:
            return "the site states no total"
        if self.approximate:
            return "the site's total is only an estimate"
        if not self.shape:
            return "its rows could not be counted"
        return f"it showed more rows than the {self.stated} it states"

    def _hear(self, view: ListView) -> None:
        says = view.says
        if says.total is not None:
            # Some sites count only the rows shown so far.
            running = says.approximate or says.total in (self.rows, len(view.records))
            moved = self.stated not in (None, says.total) and not running
            self.shifted |= moved and self.done > 0 and self.passes < _MOST_SHIFTED_PASSES
            self.stated, self.approximate = says.total, says.approximate
        self.pages_stated = says.pages or self.pages_stated
        self.cap = says.cap or self.cap
        self.capped = says.capped or self.capped
