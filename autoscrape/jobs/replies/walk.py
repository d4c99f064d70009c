"""Walking through the JSON replies of one list, to the verdict that its pages would get."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace

from autoscrape.errors import NotOnPage, TryAgain
from autoscrape.jobs.lists.filters import restart_if_dropped
from autoscrape.jobs.lists.paging import BARREN_PAGES
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.replies.turning import Declined, Turner, recovery
from autoscrape.jobs.replies.view import ReplyView, value_of
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Wording
from autoscrape.page.page import Page, having, select
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.records.json.finding import lists_in
from autoscrape.records.json.matching import under_headers
from autoscrape.records.json.parameters import parameters
from autoscrape.records.json.parsing import plain_name, whole_number
from autoscrape.store.data_files import FileSource
from autoscrape.store.model import Advance, Capture, Outcome, Reason, Verdict
from autoscrape.text.messages import counted, quoted

_PART_OF_MAP = {"bbox", "bounds", "geometry", "extent", "envelope", "viewport", "north", "minlat"}
_NO_SUCH_PAGE = (204, 404, 416)


class ReplyWalk:
    def __init__(
        self,
        plan: Plan,
        tally: Tally,
        visitor: Visitor,
        first: ReplyView,
        settings: Sequence[Setting] = (),
        shown: Mapping[str, str] | None = None,
    ) -> None:
        """`shown` has the page's column for each field, if it names any."""
        self._plan, self._tally, self._visitor = plan, tally, visitor
        if plan.list and first.source == FileSource.ADDRESS:
            first = _named(first, plan.list)
        self._first, self._settings = first, settings
        self._shown = shown or under_headers(_headers(first.page), first.page.painted, first.items)
        self._turner = Turner(visitor, first, Wording(plan.next_match) if plan.next_match else None)
        self._refusal = ""  # the site's words on a reply that it would not give
        # The page is saved with the first reply, so that --max-pages cannot come between them.
        self._unsaved: list[Capture] = []

    def through(self) -> Generator[Advance, None, Verdict]:
        tally, turner, first = self._tally, self._turner, self._first
        if first.source == FileSource.JSON and not tally.saved:
            self._unsaved = [self._visitor.capture(first.page, "result")]
        view = turner.start(enlarge=not self._plan.counts_pages)
        if not view.items and not view.says.total and not view.said.more:
            if tally.saved:
                raise TryAgain("The site found nothing for a search that had results before.")
            yield Advance([view.capture("evidence", 1, None)])
            return Verdict(Outcome.EMPTY, "its JSON has no records", 0, 0, code=Reason.NO_RESULTS)
        while True:
            try:
                ending, last = yield from self._pass(view)
                can_repeat = turner.may_repeat and not turner.pressed
                if not can_repeat or not tally.another_pass(ending, scrolled=False):
                    break
                view = turner.again()
            except Declined as error:
                raise recovery(error) from None
        return self._verdict(ending, last)

    def _pass(self, view: ReplyView) -> Generator[Advance, None, tuple[Reason, ReplyView]]:
        tally, turner = self._tally, self._turner
        number, barren, visited = 1, 0, set()
        if tally.next_url and tally.done and (regained := turner.regained(tally.next_url)):
            number, view = tally.done + 1, regained
        elif tally.done:
            tally.rewind()
        while True:
            visited.add(hash(view.keys))
            is_new = yield from self._keep(view, number)
            barren = 0 if is_new or number <= tally.furthest else barren + 1
            ending = self._ending(view, number, barren)
            later = None
            if not ending:
                later, ending = yield from self._turn(view, number + 1)
            tally.finish_page(number, view, turner.bookmark(later) if later else None)
            if later is None:
                return ending or Reason.LAST_PAGE, view
            if later.items and hash(later.keys) in visited:
                return Reason.REPEATED_PAGE, view
            number, view = number + 1, later

    def _ending(self, view: ReplyView, number: int, barren: int) -> Reason | None:
        said, total = view.said, view.own_total or view.total
        more = said.more or (said.more is None and not (view.service and view.service.flags_more))
        if total and not said.approximate:
            # The page's total may be of something else, so only the reply's own ends the walk.
            is_sure = bool(view.own_total or view.service) or self._tally.rows == total
            more = (
                said.more or self._tally.shown + len(view.items) < total or (more and not is_sure)
            )
        elif said.pages and said.more is None:
            more = number < said.pages
        if not more:
            return Reason.LAST_PAGE
        if barren == BARREN_PAGES:
            return Reason.NO_NEW_RECORDS
        return Reason.USER_LIMIT if number > self._plan.formdepth > 0 else None

    def _turn(
        self, view: ReplyView, number: int
    ) -> Generator[Advance, None, tuple[ReplyView | None, Reason | None]]:
        tally = self._tally
        expects_more = tally.expects_more or bool(view.said.more or view.says.capped)
        try:
            later = self._turner.following(view, expects_more=expects_more)
        except Declined as error:
            was_short = len(view.items) < (view.paging.size or len(self._first.items))
            if not expects_more and (was_short or error.status in _NO_SUCH_PAGE):
                return None, Reason.BLANK_PAGE
            if error.status not in (400, 422) or tally.doubted < number:
                tally.doubted = number
                yield Advance(progress=tally.progress())
                raise
            self._refusal = str(error)
            return None, Reason.BLANK_PAGE
        # Some servers filter each page after cutting it, which can leave it empty.
        if later is None or later.items or later.said.more:
            return later, None
        if expects_more and tally.doubted < number:
            tally.doubted = number
            yield Advance(progress=tally.progress())
            raise TryAgain(f"Page {number} of the results had no rows.")
        return None, Reason.BLANK_PAGE

    def _keep(self, view: ReplyView, number: int) -> Generator[Advance, None, bool]:
        tally = self._tally
        if view.items:
            yield from restart_if_dropped(view, number, tally, self._settings)
        new, grown = tally.count(view)
        if new:
            capture = view.capture("data", tally.saved, self._shown)
            capture.replaces = grown
            records = {item.key: item.text for item in view.items if item.key in new}
            captures, self._unsaved = [*self._unsaved, capture], []
            yield Advance(captures, records=records, progress=tally.progress())
        return bool(new)

    def _verdict(self, ending: Reason, last: ReplyView) -> Verdict:
        tally, first = self._tally, self._first
        stuck = ending == Reason.LAST_PAGE and last.is_full and not last.paging.is_paged
        if tally.stated is None and tally.rows == first.said.total and not stuck:
            tally.stated = tally.rows
        verdict = tally.verdict(ending, self._plan.cap)
        if verdict.outcome == Outcome.LIMITED:
            return verdict
        if self._refusal:
            reason = f"it refused to go on: {self._refusal}"
            return tally.judged(Outcome.INCOMPLETE, Reason.AT_CAP, reason, capped=True)
        if self._plan.result_page_links:
            reason = "the page has its rows only as JSON, so there are no links to follow"
            return tally.judged(Outcome.INCOMPLETE, Reason.UNFETCHED, reason)
        promised = last.said.more and ending != Reason.BLANK_PAGE and tally.rows != tally.stated
        ignored = ending == Reason.REPEATED_PAGE and last.is_full and tally.stated is None
        if (promised or ignored) or (tally.expects_more and ending == Reason.LAST_PAGE):
            why = "its JSON has more records, and no way to ask for them was found"
            if not self._turner.may_repeat:
                why = "the request for its JSON may change something, so it was not repeated"
            code = verdict.code if verdict.outcome == Outcome.INCOMPLETE else Reason.UNFETCHED
            capped = verdict.capped or verdict.outcome != Outcome.INCOMPLETE
            return tally.judged(Outcome.INCOMPLETE, code, why, capped=capped)
        unseen = {key for other in first.others for key in other.keys} - tally.seen
        if verdict.outcome != Outcome.INCOMPLETE and unseen and tally.rows != first.total:
            reason = f"the page fetched {counted(len(unseen), 'more record')} by other requests"
            return tally.judged(Outcome.INCOMPLETE, Reason.UNFETCHED, reason)
        if verdict.outcome != Outcome.INCOMPLETE and _is_part_of_map(first):
            reason = "the map asked only for the area in view, and there may be records outside it"
            return tally.judged(Outcome.INCOMPLETE, Reason.UNFETCHED, reason)
        return verdict


def _named(first: ReplyView, name: str) -> ReplyView:
    if named := ReplyView.of(first.page, first.reply, name):
        return replace(named, source=first.source)
    names = quoted(found.name for found in lists_in(value_of(first.reply)))
    raise NotOnPage(f'The JSON has no list "{name}". Its lists are {names}.')


def _headers(page: Page) -> list[str]:
    """Those of a canvas; none where the grid names only the columns that are in view."""
    cells = select(page.tree, "//th | //*[@role='columnheader']") if page.painted else []
    names = list(dict.fromkeys(filter(None, map(page.text_of, cells))))
    counts = (whole_number(e.get("aria-colcount")) or 0 for e in having(page.tree, "aria-colcount"))
    return names if len(cells) >= max(counts, default=0) else []


def _is_part_of_map(view: ReplyView) -> bool:
    """Not where the user gave the address, or the page's own count agrees."""
    asked = parameters(view.reply.request)
    names = {plain_name(step) for place, value in asked.items() if value for step in place[1:]}
    return view.source == FileSource.JSON and view.total is None and bool(names & _PART_OF_MAP)
