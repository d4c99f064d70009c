"""The way from a page of a list to the next: a control, a box for its number, or a calendar."""

from collections.abc import Callable, Iterator, Sequence

from autoscrape.drivers.entry import Entry
from autoscrape.jobs.lists.paging import ListView, reached, turn
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.unfolding import unfolded
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control, Wording
from autoscrape.page.lists.listing import listings
from autoscrape.page.paging.addresses import is_same_path
from autoscrape.page.paging.owners import next_of, owner_of
from autoscrape.page.paging.page_box import PageBox, page_box
from autoscrape.page.paging.pager import next_control
from autoscrape.page.paging.periods import period_control, turns_period
from autoscrape.plan.plan import Plan
from autoscrape.plan.settings import Setting
from autoscrape.records.html.headings import name_of_list

# Gives the next control of a list's page, whose number it is told.
NextFinder = Callable[[ListView, int], Control | None]
_MOST_LISTS = 5
_EMPTY_PERIODS = 12  # in a row, after which a calendar is over; a council may pause for a summer


class Onward:
    def __init__(
        self, visitor: Visitor, plan: Plan, tally: Tally, finder: NextFinder | None
    ) -> None:
        """A `finder` replaces the usual choice of the next control."""
        self.wording = Wording(plan.next_match) if plan.next_match else None
        self._is_named = plan.list is not None
        self._visitor = visitor
        self._finder = finder
        self._fullest = 0
        self._tally = tally

    def control(self, view: ListView, number: int) -> Control | None:
        self._fullest = max(self._fullest, len(view.records))
        if self._finder:
            found = self._finder(view, number)
        else:
            found = self._of_own_list(view, next_control(view.page, self.wording, number))
        if found or self.wording:
            return found or self._period(view)
        box = page_box(view.page) if view.listing else None
        is_open = box and self._may_go_on(view, box, number)
        return Control(view.page, box.field.element) if box and is_open else None

    def turn(self, view: ListView, control: Control, number: int) -> ListView:
        """The page after the one with this number."""
        box = page_box(view.page) if control.element.tag == "input" else None
        if box and box.field.element is control.element:
            return self._type(view, box, number + 1)
        return self.past_empty_periods(view, turn(self._visitor, view, control))

    def past_empty_periods(self, last: ListView, view: ListView) -> ListView:
        """A month without events is not the end of a calendar."""
        for _ in range(_EMPTY_PERIODS):
            if view.listing or view.page.status >= 400 or not (control := self._period(view)):
                break
            text = view.page.text
            page = self._visitor.press(view.page, control.element, lambda now: now.text != text)  # noqa: B023
            if (page.url, page.text) == (view.page.url, text):
                break
            page = unfolded(page, self._visitor)
            view = last.then(page) if last.listing else ListView.first(page)
        return view

    def is_calendar(self, control: Control) -> bool:
        return self.wording is not None and turns_period(control)

    def hints(self, last: ListView, unwalked: Sequence[ListView]) -> Iterator[str]:
        """How to get what else the last page offers, which nobody asked for."""
        if not self.wording and (period := period_control(last.page)):
            yield f'to go on from here, add --next-match "{period.name}"'
        for other in unwalked:
            if other.listing and (name := name_of_list(other.page, other.listing)):
                yield f'the list "{name}" has further pages; to take it, add --list "{name}"'

    def paged_beside(self, last: ListView, number: int) -> list[ListView]:
        """The other lists of records on the last page that have a way on of their own."""
        page, found = last.page, []
        for other in listings(page)[:_MOST_LISTS] if last.listing else ():
            view = ListView(page, other)
            control = next_in_place(view, 1) if view.keys != last.keys else None
            if control is None or turns_period(control):
                continue
            # Cards with a button may be a slide show.
            is_table = other.headers or (control.url and len(other.records[0].lines) > 1)
            ours = self.control(last, number)
            # The main list's pager may stand both above and below it.
            is_ours = ours and (ours.element is control.element or ours.url == (control.url or ""))
            if is_table and not is_ours:
                found.append(view)
        return found

    def _of_own_list(self, view: ListView, found: Control | None) -> Control | None:
        """A page with several lists may have a pager for each."""
        if not (found and view.listing) or self.wording or len(listings(view.page)) < 2:
            return found
        owner = owner_of(found)
        if owner is None or owner.shape == view.listing.shape:
            self._tally.has_own_pager = True
            return found
        # A short list between the results and their pager, such as a key, does not own it.
        is_theirs = self._is_named or (bool(owner.headers) and self._tally.has_own_pager)
        own = next_of(view.page, view.listing)
        self._tally.has_own_pager |= own is not None
        return own or (None if is_theirs else found)

    def _period(self, view: ListView) -> Control | None:
        return period_control(view.page, self.wording) if self.wording else None

    def _may_go_on(self, view: ListView, box: PageBox, number: int) -> bool:
        """A box is there on the last page too."""
        says = view.says
        if last := box.last or says.pages:
            return number < last
        if says.total and not says.approximate and says.last:
            return says.last < says.total
        is_short = not says.total or number * self._fullest < says.total
        return is_short and len(view.records) == self._fullest

    def _type(self, view: ListView, box: PageBox, number: int) -> ListView:
        field, tree = box.field, view.page.tree.getroottree()
        setting = Setting(field.name or field.label, f"{number}{'' if box.button else '[:enter:]'}")
        button = tree.getpath(box.button.element) if box.button else None
        entry = Entry((setting,), button_xpath=button)
        page = self._visitor.submit(view.page, entry, view.is_followed_by)
        return reached(self._visitor, view, page)


def next_in_place(view: ListView, _: int) -> Control | None:
    """The next control of one list among several, unless it leads to another page of the site."""
    control = next_of(view.page, view.listing)
    leaves = control and control.url and not is_same_path(view.page.url, control.url)
    return None if leaves else control
