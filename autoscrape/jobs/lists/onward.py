"""The way from a page of a list to the next: a control, a box for its number, or a calendar."""

from collections.abc import Callable

from autoscrape.drivers.entry import Entry
from autoscrape.jobs.lists.paging import ListView, turn
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control, Wording
from autoscrape.page.paging.page_box import PageBox, page_box
from autoscrape.page.paging.pager import next_control
from autoscrape.page.paging.periods import period_control, turns_period
from autoscrape.plan.settings import Setting

# Gives the next control of a list's page, whose number it is told.
NextFinder = Callable[[ListView, int], Control | None]
EMPTY_PERIODS = 12  # in a row, after which a calendar is over; a council may pause for a summer


class Onward:
    def __init__(self, visitor: Visitor, typed: str | None, finder: NextFinder | None) -> None:
        """`typed` are the user's words for Next. A `finder` replaces the usual choice of it."""
        self.wording = Wording(typed) if typed else None
        self._visitor = visitor
        self._finder = finder
        self._fullest = 0

    def control(self, view: ListView, number: int) -> Control | None:
        self._fullest = max(self._fullest, len(view.records))
        if self._finder:
            found = self._finder(view, number)
        else:
            found = next_control(view.page, self.wording, number)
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
        for _ in range(EMPTY_PERIODS):
            if view.listing or view.page.status >= 400 or not (control := self._period(view)):
                break
            text = view.page.text
            page = self._visitor.press(view.page, control.element, lambda now: now.text != text)  # noqa: B023
            if page.text == text:
                break
            view = last.then(page) if last.listing else ListView.first(page)
        return view

    def is_calendar(self, control: Control) -> bool:
        return self.wording is not None and turns_period(control)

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
        return view.then(self._visitor.submit(view.page, entry, view.is_followed_by))
