"""All that one row's link leads to: a page with its tabs and its own lists, and documents."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from autoscrape.errors import Forgotten, NothingThere, Refused, TryAgain
from autoscrape.jobs.lists.inner import InnerWalk
from autoscrape.jobs.lists.onward import NextFinder
from autoscrape.jobs.lists.paging import ListView, is_plain_link
from autoscrape.jobs.lists.unfolding import unfolded
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.lists.listing import listings, main_listing
from autoscrape.page.lists.panels import opened
from autoscrape.page.notices import trouble
from autoscrape.page.page import Page
from autoscrape.page.paging.addresses import keeps_search, search_in, turns_by_address
from autoscrape.page.paging.owners import next_by_shape, next_of
from autoscrape.page.paging.page_box import page_box
from autoscrape.page.paging.plain_tabs import plain_tabs_of_record
from autoscrape.page.paging.tabs import Tab, bars, tabs_of_record
from autoscrape.records.html.facts import labelled_facts
from autoscrape.store.model import MISSING, Capture, Outcome
from autoscrape.store.tabs import TAB
from autoscrape.text.messages import site_answered, site_says

_DOCUMENT_NAME = re.compile(r"\.(pdf|docx?|xlsx?|pptx?|od[ts]|rtf|csv|zip|tiff?)$", re.IGNORECASE)
_DOCUMENT_WORDS = re.compile(r"\b(pdf|download|herunterladen|télécharger|descargar)\b", re.I)
_DOCUMENT_ADDRESS = re.compile(
    r"(get|view|show|open|fetch)\W?(doc|file|image|blob)|download|attachment|pdf|\.ashx", re.I
)
_MOST_TABS = 40  # tabs whose names keep changing are no parts of one record


def names_document(url: str | None) -> bool:
    return bool(url and _DOCUMENT_NAME.search(urlsplit(url).path))


def promises_document(control: Control) -> bool:
    return (
        names_document(control.url)
        or "download" in control.element.attrib
        or bool(_DOCUMENT_WORDS.search(control.name))
        or bool(_DOCUMENT_ADDRESS.search(control.href or control.element.get("onclick", "")))
    )


def not_the_document(url: str) -> str:
    return f"{url} is named like a document, but the site sent a web page."


def usable(page: Page, if_closed: Callable[[Control], bool]) -> list[Control]:
    """Those in sight, and those in a closed panel that `if_closed` accepts."""
    shown = opened(page)
    within = (c for c in controls(page) if c.visible or (shown.visible(c.element) and if_closed(c)))
    return [control for control in within if not control.disabled and not acts(control)]


class RecordPages:
    """One try at one link. What it brought before a fault is in `captures` all the same."""

    def __init__(
        self,
        link: Control,
        wording: Wording,
        visitor: Visitor,
        new_walk: Callable[[NextFinder], InnerWalk],
        captures: list[Capture],
    ) -> None:
        self._link, self._results = link, link.page
        self._wording = wording
        self._visitor = visitor
        self._new_walk = new_walk
        self._captures = captures
        self._fetched: set[object] = set()  # documents
        self._walked = {each.keys for each in listings(link.page)}

    def fetch(self, *, direct: bool) -> None:
        page = self._take(self._link, direct=direct)
        if page is None:
            return
        offered = (*plain_tabs_of_record(page), *tabs_of_record(page, self._results))
        tabs = {tab.name: tab for tab in offered}
        seen = {bar.open_name for bar in bars(page)}
        while page and (name := next((name for name in tabs if name not in seen), None)):
            if len(seen) > _MOST_TABS:
                raise Refused(f"{page.url} has more than {_MOST_TABS} tabs.")
            seen.add(name)
            page = self._take_tab(tabs[name]) or page
            # A tab that works by script is best pressed on the page that is open now.
            tabs |= {tab.name: tab for tab in tabs_of_record(page, self._results)}
            seen |= {bar.open_name for bar in bars(page)}

    def _take_tab(self, tab: Tab) -> Page | None:
        known = len(self._captures)
        try:
            return self._take(tab.control, direct=is_plain_link(tab.control))
        except NothingThere:
            if tab.count:
                raise
            return None  # it was the open one, though nothing marked it
        finally:
            for capture in self._captures[known:]:
                capture.facts |= {TAB: tab.name} if capture.role == "detail" else {}

    def _take(self, control: Control, *, direct: bool) -> Page | None:
        """A page, with its documents and all of its lists. Returns it as it was last seen."""
        page = last = self._follow(control, direct=direct)
        if page is None:
            return None
        self._take_documents(page)
        reopen = partial(self._open, control, direct=direct)
        for view in self._paged_lists(page):
            last = self._walk(view if last is page else view.then(reopen()), reopen)
        return last

    def _paged_lists(self, page: Page) -> list[ListView]:
        paged = (main_listing(page, shape) for shape in next_by_shape(page))
        views = [view for each in paged if _own_next(view := ListView(page, each), 1)]
        if not views and listings(page):
            view = ListView.first(page, before=self._results)
            views = [view] if view.has_more or (view.listing and page_box(page)) else []
        views = [view for view in views if view.keys not in self._walked]
        self._walked.update(view.keys for view in views)
        return views

    def _walk(self, first: ListView, reopen: Callable[[], Page]) -> Page:
        walk, last = self._new_walk(_own_next), first.page
        try:
            for last in walk.pages(first, reopen):
                if _is_another_record(first.page, last):
                    walk.captures.pop()
                    return last
                if last is not first.page:
                    self._take_documents(last)
        finally:
            self._captures += (c for c in walk.captures if c.content is not first.page)
        verdict = walk.verdict
        if verdict.outcome in (*MISSING, Outcome.SKIPPED) or (first.has_more and not walk.went_on):
            of = f" of {verdict.stated}" if verdict.stated else ""
            raise Refused(
                f"The list at {first.page.url} gave {verdict.rows}{of} rows: {verdict.reason}"
            )
        return last

    def _take_documents(self, page: Page) -> None:
        furniture = {(control.name, control.href) for control in controls(self._results)}
        offered = (c for c in usable(page, is_plain_link) if self._offers_document(c))
        offered = (c for c in offered if (c.name, c.href) not in furniture and c.url != page.url)
        offered = (c for c in offered if not self._is_opened_from_row(c.url))
        earlier = self._fetched.copy()
        for control in offered:
            # A button without an address that each tab shows again is fetched once.
            known = control.url or (
                control.name,
                control.href,
                control.element.get("onclick"),
                _row_text(control),
            )
            if known not in (self._fetched if control.url else earlier):
                self._fetched.add(known)
                self._follow(control, direct=is_plain_link(control))

    def _is_opened_from_row(self, url: str | None) -> bool:
        """The record's own row may link to the document too, and then fetches it for itself."""
        same = (c for c in controls(self._results) if url and c.url == url and c is not self._link)
        wanted = (c for c in same if c.visible and self._wording.is_in(c.names))
        return any(_row_text(control) == _row_text(self._link) for control in wanted)

    def _offers_document(self, control: Control) -> bool:
        """On a detail page, --result-page-links counts only where it spells out the link's name.

        A pattern, such as one for case numbers, was meant for the rows of the list.
        """
        # The tooltip of a button such as "Edit" may name the record, and so hold those words.
        names = control.names if control.url else control.names[:1]
        return self._wording.spells_out(names) or promises_document(control)

    def _open(self, control: Control, *, direct: bool) -> Page:
        origin, visitor = control.page, self._visitor
        if direct and control.url:
            page = visitor.open(control.url, beside=origin)
        else:
            page = visitor.press(origin, control.element, lambda now: now.text != origin.text)
        return unfolded(page, visitor)

    def _follow(self, control: Control, *, direct: bool) -> Page | None:
        """Capture what a link brings. Returns it if it is a page."""
        page, origin, visitor = self._open(control, direct=direct), control.page, self._visitor
        if page.status >= 400:
            raise Refused(site_answered(page.status, page.url))
        if words := trouble.session_lost(page):
            raise Forgotten(site_says(words))
        shows_something = bool(page.text) and page.text != origin.text
        if page.documents and not (shows_something and page.url != origin.url):
            shows_something = False
        elif words := trouble.complaint(page) or next(iter(page.alerts), None):
            raise TryAgain(f'The site says "{words}" at {page.url}.')
        elif not shows_something:
            raise NothingThere(f'Pressing "{control.name}" brought nothing.')
        elif names_document(control.url) and not page.documents:
            raise Refused(not_the_document(control.url or ""))
        elif not page.documents and self._led_back(control, page):
            raise Refused(f'"{control.name}" led back to the list, at {page.url}.')
        if shows_something:
            self._captures.append(visitor.capture(page, "detail"))
        self._captures += (visitor.capture(document, "document") for document in page.documents)
        return page if shows_something else None

    def _led_back(self, control: Control, page: Page) -> bool:
        """Whether a link gave the results again. Their rows are not its record's facts.

        A row may well lead to a list of the same kind, but that has an address of its own.
        """
        is_document = control.page is not self._results and promises_document(control)
        is_redirected = is_plain_link(control) and page.url != control.url
        if not is_document and not (is_redirected and _is_same_search(self._results, page)):
            return False
        results, now = main_listing(self._results), main_listing(page)
        is_same_kind = results is not None and now is not None and results.shape == now.shape
        return is_same_kind and labelled_facts(page).keys() <= labelled_facts(self._results).keys()


def _is_same_search(results: Page, page: Page) -> bool:
    is_same_path = urlsplit(results.url).path == urlsplit(page.url).path
    return is_same_path and search_in(page.url) <= search_in(results.url)


def _row_text(control: Control) -> str:
    row = next(control.element.iterancestors("tr", "li"), control.element.getparent())
    return "" if row is None else control.page.text_of(row)


def _own_next(view: ListView, _: int) -> Control | None:
    """A record's page may also have a Next that leads to the next record."""
    control, here = next_of(view.page, view.listing), view.page.url
    if control is None or control.url is None:
        return control
    is_same_path = urlsplit(here).path == urlsplit(control.url).path
    stays = keeps_search(here, control.url) and is_same_path
    return control if stays or turns_by_address(here, control.url) else None


def _is_another_record(first: Page, later: Page) -> bool:
    facts, others = labelled_facts(first), labelled_facts(later)
    changed = [label for label in facts if others.get(label, facts[label]) != facts[label]]
    return len(changed) > 1 and len(changed) * 2 >= len(facts)
