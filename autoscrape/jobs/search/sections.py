"""Results that a site divides among tabs or letters: each section is a search of its own."""

from dataclasses import replace

from autoscrape.drivers.entry import Entry, words_of
from autoscrape.errors import NothingThere, Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.walk import raise_complaint
from autoscrape.jobs.search.answers import typed_words
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.search.wholes import CAP_NOTE, letters_note, section_key
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control
from autoscrape.page.lists.listing import listings, main_listing, shows_results
from autoscrape.page.page import Page
from autoscrape.page.paging.alphabet import letter_links, other_letters
from autoscrape.page.paging.tabs import bar_over, bars, is_chosen, keeps_list, other_parts
from autoscrape.store.model import Advance, Task, Verdict
from autoscrape.store.tabs import tabs_note
from autoscrape.text.messages import quoted
from autoscrape.text.phrases import ALL, plain


class Section:
    """One search task: how its section is reached, and the sections that it shows beside it."""

    def __init__(self, search: Task, visitor: Visitor, tally: Tally) -> None:
        self.pressed = False
        self._search, self._query = search, Query.of(search)
        self._visitor = visitor
        self._tally = tally
        self._passed_over: list[str] = []

    def reached(self, answer: Page, like: str | None) -> tuple[Page, str | None]:
        """The section's first page, and the shape of list to look for on it."""
        page, query = answer, self._query
        if query.tab:
            page, like = self._under_tab(page, query.tab)
        if query.letter:
            page = self._under_letter(page, query.letter)
        return page, self._tally.shape or like

    def others(
        self, form_page: Page | None, view: ListView, entry: Entry, *, tabs_too: bool = True
    ) -> Advance:
        """The tasks for the other tabs, and for the other letters under this tab."""
        query, key, advance = self._query, self._search.key, Advance()
        is_first = not query.letter and not query.tab
        if tabs_too and is_first and (bar := bar_over(view.page, view.listing, form_page)):
            typed = [plain(setting.value) for setting in entry.settings]
            chose = plain(bar.open_name) in typed if form_page else is_chosen(bar, query.form)
            parts = other_parts(bar)
            tabs = [tab.name for tab in parts if not chose and keeps_list(tab, typed)]
            self._passed_over = [t.name for t in parts if t.name not in tabs and not form_page]
            if tabs:
                self._expect(bar.current.count if bar.current else None)
                advance.notes |= {tabs_note(key): [bar.open_name, *tabs]}
                advance.tasks += (self._task(t, replace(query, tab=t, first_tab=key)) for t in tabs)
        if not query.letter and (letters := letters_left(form_page or view.page, view, entry)):
            advance.notes[letters_note(key)] = letters
            advance.tasks += (
                self._task(letter, replace(query, letter=letter, first_letter=key))
                for letter in letters
            )
        if advance.tasks and view.says.cap:
            advance.notes[CAP_NOTE] = view.says.cap
        return advance

    def with_remark(self, verdict: Verdict) -> Verdict:
        if not self._passed_over:
            return verdict
        remark = f"the tabs {quoted(self._passed_over)} have addresses of their own"
        return replace(verdict, reason=f"{verdict.reason}; {remark}, and were left out")

    def _task(self, name: str, query: Query) -> Task:
        search = self._search
        return Task(
            "search", section_key(search.key, name), f"{search.label}, under {name}", query.data
        )

    def _expect(self, count: int | None) -> None:
        """The count on a tab is its total, unless its pages state one."""
        if self._tally.stated is None:
            self._tally.stated = count

    def _under_tab(self, page: Page, name: str) -> tuple[Page, str | None]:
        tab = next((tab for bar in bars(page) for tab in bar.others if tab.name == name), None)
        if tab is None:
            raise_complaint(page)
            raise TryAgain(f'The results no longer offer the tab "{name}".')
        first, later = main_listing(page), self._press(page, tab.control)
        view = ListView.first(later, before=page)
        if not view.listing or view.listing.keys in {each.keys for each in listings(page)}:
            view = ListView(later, main_listing(later, first.shape)) if first else view
        if not view.listing or later.status >= 400:
            raise_complaint(later)
        # A tab of a side box leaves the list where it was.
        shown = (each for each in listings(later) if later.visible(each.records[0].elements[0]))
        is_same = first is not None and any(each.keys == first.keys for each in shown)
        if is_same and tab.count and not ALL.are_in(name):
            raise Refused(f'The tab "{tab.control.text}" shows the same rows as the first.')
        is_bare = not (view.listing or tab.count or view.says.total or view.says.capped)
        if (is_same and not ALL.are_in(name)) or (is_bare and not letter_links(later)):
            raise NothingThere("the tab shows no further records")
        self._expect(tab.count)
        return later, view.listing.shape if view.listing else None

    def _under_letter(self, page: Page, letter: str) -> Page:
        link = letter_links(page).get(letter)
        if link is None:
            raise TryAgain(f'The results no longer offer the letter "{letter}".')
        return self._press(page, link)

    def _press(self, page: Page, control: Control) -> Page:
        self.pressed, keys = True, {each.keys for each in listings(page)}

        def has_changed(now: Page) -> bool:
            view = ListView.first(now, before=page)
            return view.listing.keys not in keys if view.listing else bool(view.says.empty)

        later = self._visitor.press(page, control.element, has_changed)
        if (later.url, later.text) == (page.url, page.text) and shows_results(page):
            raise Refused(f'Pressing "{control.text}" left the same rows on the page.')
        return later


def letters_left(before: Page, view: ListView, entry: Entry) -> list[str]:
    """The letters that the first answer to a search does not show."""
    links = letter_links(view.page)
    if not links:
        return []
    # A search for "B" already stands at that letter; an option such as "Active" does not mean A.
    typed = [word for word in map(words_of, entry.settings) if len(word) == 1]
    # Typed text such as "Ashby" may choose the letter too. It is left out only where there are no
    # rows to check that against and every letter is a plain link, which is safe to try.
    if view.listing or not all(link.url for link in links.values()):
        typed += typed_words(before, entry)
    return other_letters(view.page, view.listing, typed)
