"""Results that a site divides among tabs or letters: each section is a search of its own."""

from dataclasses import replace

from autoscrape.drivers.entry import Entry, words_of
from autoscrape.errors import NothingThere, Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.walk import raise_complaint
from autoscrape.jobs.search.answers import typed_words
from autoscrape.jobs.search.query import Query
from autoscrape.jobs.search.trying_tabs import TabTrial
from autoscrape.jobs.search.wholes import CAP_NOTE, CLEAN, letters_note, section_key
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.controls import Control
from autoscrape.page.forms.form import forms
from autoscrape.page.lists.listing import listings, main_listing, shows_results
from autoscrape.page.page import Page
from autoscrape.page.paging.addresses import search_in
from autoscrape.page.paging.alphabet import letter_links, other_letters
from autoscrape.page.paging.plain_tabs import opened_by_count, plain_bars, varied_links
from autoscrape.page.paging.tabs import Tab, bar_over, bars, is_chosen, keeps_list, other_parts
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
        self._seeks_tabs = False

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
        is_first = self._seeks_tabs = tabs_too and not query.letter and not query.tab
        if is_first and (bar := bar_over(view.page, view.listing, form_page)):
            typed = [plain(setting.value) for setting in entry.settings]
            chose = plain(bar.open_name) in typed if form_page else is_chosen(bar, query.form)
            parts = other_parts(bar)
            tabs = [tab.name for tab in parts if not chose and keeps_list(tab, typed)]
            self._passed_over = [t.name for t in parts if t.name not in tabs and not form_page]
            if tabs:
                self._expect(bar.current.count if bar.current else None)
                advance = self._tabs(bar.open_name, tabs)
        if not query.letter and (letters := letters_left(form_page or view.page, view, entry)):
            advance.notes[letters_note(key)] = letters
            advance.tasks += (
                self._task(letter, replace(query, letter=letter, first_letter=key))
                for letter in letters
            )
        if advance.tasks and view.says.cap:
            advance.notes[CAP_NOTE] = view.says.cap
        self._seeks_tabs &= not advance.tasks
        return advance

    def with_plain_tabs(
        self, end: Advance, form_page: Page | None, view: ListView, entry: Entry
    ) -> Advance:
        """A list's last advance, with a task for each link that proves to hold more of it."""
        verdict = end.verdict
        assert verdict
        if not (self._seeks_tabs and verdict.outcome in CLEAN and plain_bars(view.page)):
            return end
        typed = list(map(plain, _sent_values(form_page, view.page, entry)))
        # A link that changes one of the form's fields is another search.
        fields = forms(form_page) if form_page else ()
        settled = {field.name for form in fields for field in form.fields}
        trial = TabTrial(view, self._tally, self._visitor)
        standing = [bar.marks for bar in plain_bars(form_page)] if form_page else []
        found: dict[str, Tab] = {}
        for bar in plain_bars(view.page):
            # With no form's page to compare, only buttons are known not to be the site's menu.
            is_scripted = not any(tab.control.url for tab in bar.others)
            is_answer = bar.marks not in standing if form_page else is_scripted
            counted = opened_by_count(bar, self._tally.rows) if is_answer else None
            if counted and plain(counted.open_name) not in typed:
                tabs = [tab for tab in counted.others if keeps_list(tab, typed)]
            elif typed or not form_page:
                tabs = varied_links(bar, view.listing, typed, settled)
            else:
                continue
            bar = counted or bar
            if tabs := [tab for tab in tabs if tab.name not in (*found, trial.open_name)]:
                found |= {
                    t.name: t for t in trial.parts(bar, other_parts(replace(bar, others=tabs)))
                }
        self.pressed |= trial.asked
        if found:
            more = self._tabs(trial.open_name, list(found))
            return replace(end, tasks=end.tasks + more.tasks, notes=end.notes | more.notes)
        if trial.unanswered:
            remark = f"the links {quoted(trial.unanswered)} may lead to more, and did not open"
            return replace(end, verdict=replace(verdict, reason=f"{verdict.reason}; {remark}"))
        return end

    def with_remark(self, verdict: Verdict) -> Verdict:
        if not self._passed_over:
            return verdict
        remark = f"the tabs {quoted(self._passed_over)} have addresses of their own"
        return replace(verdict, reason=f"{verdict.reason}; {remark}, and were left out")

    def _tabs(self, open_name: str, others: list[str]) -> Advance:
        query, key = self._query, self._search.key
        tasks = [self._task(name, replace(query, tab=name, first_tab=key)) for name in others]
        return Advance(tasks=tasks, notes={tabs_note(key): [open_name, *others]})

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
        offered = (tab for find in (bars, plain_bars) for bar in find(page) for tab in bar.others)
        tab = next((tab for tab in offered if tab.name == name), None)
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


def _sent_values(form_page: Page | None, answer: Page, entry: Entry) -> list[str]:
    """What was set, as an address has it: an option goes by its code, not by its words."""
    if form_page is None:
        return []
    names = {field.name for field in entry.fields(form_page)}
    in_address = [value for name, value in search_in(answer.url) if name in names]
    return in_address or [setting.value for setting in entry.settings if setting.value]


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
