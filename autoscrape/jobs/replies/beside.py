"""The replies behind a list whose rows the page shows: evidence, a check, and a last resort."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakSet

from autoscrape.errors import Blocked, Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.replies.view import ReplyView
from autoscrape.jobs.replies.walk import ReplyWalk
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.export_controls import export_controls
from autoscrape.page.lists.tables.announced import Announced
from autoscrape.page.page import Document
from autoscrape.page.reply import Reply
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.records.counterparts import counterparts
from autoscrape.records.html.lists import ListReader
from autoscrape.records.json.matching import paired
from autoscrape.records.model import Record, cell_text
from autoscrape.store.model import Advance, Capture, Outcome, Reason, Verdict

_MOST_NEWS = 10  # of a page's latest replies, to compare with its rows
_ENOUGH_ROWS = 60  # to learn which field each column shows
_SHORT = (Reason.SHORT_OF_TOTAL, Reason.CAP_NOTICE, Reason.AT_CAP, Reason.UNFETCHED)


class RepliesBeside:
    def __init__(
        self, plan: Plan, tally: Tally, visitor: Visitor, settings: Sequence[Setting]
    ) -> None:
        self._plan, self._tally, self._visitor, self._settings = plan, tally, visitor, settings
        self._compared: WeakSet[Reply] = WeakSet()
        self._rows = 0  # on the last page
        self._first: ReplyView | None = None
        self._shows_all = False  # of the first reply
        self._announced = Announced()
        self._has_more = False
        self._reader: ListReader | None = None
        self._sample: dict[int, tuple[Record, Record]] = {}  # rows, each with its record
        self._shown: dict[str, str] = {}
        self._lacks_column = False
        self._is_exported = False  # the site offers an export, which takes fewer requests

    def captures(self, view: ListView, steps: int) -> list[Capture]:
        """The new replies that hold this page's rows. Their total counts if it states none.

        A list that grows may have taken several `steps` since the last call, with a reply for each.
        """
        news = [reply for reply in view.page.replies if reply not in self._compared]
        self._compared.update(news)
        rows = [row.text for row in view.records] if news else []
        captures = []
        start, self._rows = self._rows if steps > 1 else 0, len(rows)
        for reply in news[-_MOST_NEWS * steps :] if rows else ():
            found = ReplyView.of(view.page, reply)
            pairs = _paired_from(start, rows, found.items) if found else {}
            if not found or not len(pairs) >= 0.9 * min(len(rows), len(found.items)) > 0:
                continue
            start += len(pairs) if start else 0
            self._learn_columns(view, pairs)
            # One field in common may be a list of the towns or years that the rows mention.
            if len(self._shown.keys() & set(found.fields)) > 1 or len(pairs) == len(rows):
                captures.append(found.capture("evidence", self._tally.saved, self._shown))
                self._hear(found, view, is_all_shown=len(pairs) == len(found.items))
        return captures

    def gap(self, ending: Reason) -> str | None:
        """Why the page's last row is not the list's last, where there is no total to show it."""
        if ending == Reason.LAST_PAGE and self._tally.stated is None and self._has_more:
            return "the JSON behind the page says that there are more records"
        return None

    def completed(self, end: Advance) -> Advance:
        """A list's last advance; with all its replies as its data, if the pages fell short."""
        plan, first, verdict = self._plan, self._first, end.verdict
        if not (first and verdict and verdict.code in _SHORT):
            return end
        needs_pages = plan.template or plan.result_page_links or plan.max_pages
        if needs_pages or self._is_exported or self._lacks_column or not self._shown:
            return end
        captures: list[Capture] = []
        whole = self._walked(first, captures)
        if whole and self._is_whole(whole, verdict):
            reason = (
                f"the pages gave only {verdict.rows}, so its rows are from the JSON behind them"
            )
            return replace(end, captures=captures, verdict=replace(whole, reason=reason))
        for capture in captures:
            assert isinstance(capture.content, Document)
            capture.content.path.unlink()
        return end

    def _is_whole(self, found: Verdict, short: Verdict) -> bool:
        """The page may filter its replies, so their number of records must be known to be its."""
        rows = found.rows or 0
        if found.outcome not in (Outcome.COMPLETE, Outcome.UNVERIFIED) or rows <= (short.rows or 0):
            return False
        if short.stated and not self._tally.approximate and short.stated != short.rows:
            return rows == short.stated
        return self._shows_all or rows in self._announced.totals

    def _walked(self, first: ReplyView, captures: list[Capture]) -> Verdict | None:
        """Nothing is saved on the way: a list with data files is no longer read from its pages."""
        walk = ReplyWalk(self._plan, Tally(), self._visitor, first, self._settings, self._shown)
        advances = walk.through()
        try:
            while True:
                captures += (each for each in next(advances).captures if each.role == "data")
        except StopIteration as end:
            verdict: Verdict = end.value
            return verdict
        except (TryAgain, Refused, Blocked):
            return None

    def _learn_columns(self, view: ListView, pairs: dict[int, Record]) -> None:
        if len(self._sample) >= _ENOUGH_ROWS or not view.listing:
            return
        self._reader = self._reader or ListReader.learn([(view.page, view.listing)])
        own = self._reader.records(view.page, view.listing)
        self._sample |= {own[n].key: (own[n], pairs[n]) for n in list(pairs)[:_ENOUGH_ROWS]}
        rows, records = zip(*self._sample.values(), strict=True)
        links = {column.name for column in self._reader.columns if column.is_link}
        found = counterparts(rows, records, links)
        fields = list(dict.fromkeys(name for record in records for name in record.values))
        self._shown = Announced.by(view.listing).with_columns_out_of_view(found.columns, fields)
        self._lacks_column = any(
            len({cell_text(row.values.get(name)) for row in rows}) > 1
            for name in set(found.lacking) - links
        )

    def _hear(self, found: ReplyView, view: ListView, *, is_all_shown: bool) -> None:
        """A page that shows only some of a reply may be filtering it, which no total reflects."""
        tally, total = self._tally, found.own_total
        self._has_more = is_all_shown and bool(found.said.more)
        is_for_rows = is_all_shown or (found.paging.is_paged and (total or 0) > len(found.items))
        if view.says.total is None and total and total >= tally.rows and is_for_rows:
            tally.stated, tally.approximate = total, found.said.approximate
        if self._first is None and tally.saved == 1:
            self._shows_all, self._announced = is_all_shown, Announced.by(view.listing)
            self._first, self._is_exported = found, bool(export_controls(view.page, view.listing))


def _paired_from(start: int, rows: list[str], records: Sequence[Record]) -> dict[int, Record]:
    """The rows at `start` are the likeliest, and spare a search through all of a long list."""
    pairs = paired(rows[start : start + len(records)], records) if start else {}
    if len(pairs) == len(records):
        return {start + index: record for index, record in pairs.items()}
    return paired(rows, records)
