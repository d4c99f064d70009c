"""What a result's row leads to: its detail page, and its documents."""

import re
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from autoscrape.errors import CutOff, Forgotten, Refused, TryAgain
from autoscrape.jobs.job import failure
from autoscrape.jobs.lists.paging import ListView, is_plain_link
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.lists.listing import listings
from autoscrape.page.notices import trouble
from autoscrape.page.page import Page
from autoscrape.page.paging.pager import next_in_list, pager_links
from autoscrape.store.model import DONE, Advance, Capture, Origin, Outcome, Task, Verdict
from autoscrape.store.run import Run
from autoscrape.text.messages import site_answered, site_says

_DOCUMENT_NAME = re.compile(r"\.(pdf|docx?|xlsx?|pptx?|od[ts]|rtf|csv|zip|tiff?)$", re.IGNORECASE)
_DOCUMENT_WORDS = re.compile(r"\b(pdf|download|herunterladen|télécharger|descargar)\b", re.I)
_DOCUMENT_ADDRESS = re.compile(
    r"(get|view|show|open|fetch)\W?(doc|file|image|blob)|download|attachment|pdf|\.ashx", re.I
)
_BACK_OFF = (0.5, 1.0)


def names_document(url: str | None) -> bool:
    return bool(url and _DOCUMENT_NAME.search(urlsplit(url).path))


def not_the_document(url: str) -> str:
    return f"{url} is named like a document, but the site sent a web page."


@dataclass(frozen=True)
class _Link:
    control: Control
    row: Origin | None
    direct: bool  # its address alone says what it leads to, so the list can stay open


class Details:
    """Opens each page's links before the next page, while the site still remembers the list."""

    def __init__(
        self, wording: Wording, run: Run, owner: Task, tally: Tally, visitor: Visitor
    ) -> None:
        self._tally = tally
        self._tried: set[str] = set()
        self._wording = wording
        self._run = run
        self._owner = owner
        self._visitor = visitor

    def fetch(self, view: ListView, position: int) -> Generator[Advance, None, ListView]:
        """Returns the list as it stands afterwards."""
        links = self._links(view)
        self._tally.has_details |= bool(links)
        for name in list(links):
            key = f"{self._owner.key} | {name}"
            known = self._run.task(key)
            if key in self._tried or (known and known.verdict.outcome == Outcome.COMPLETE):
                continue
            link, captures = links[name], list[Capture]()
            verdict = replace(self._persist(link, captures), rows=len(captures))
            failed = verdict.outcome != Outcome.COMPLETE
            self._tally.details_missing += failed - bool(known)
            if failed:
                self._tried.add(key)
            # A detail whose document failed on an earlier try has its page saved already.
            del captures[: known.verdict.rows or 0 if known else 0]
            for capture in captures:
                capture.position, capture.row = position, link.row
            label = f'"{link.control.name}"' + (f" of {link.row.text[:120]}" if link.row else "")
            task = Task("detail", key, label, owner=self._owner.id, verdict=verdict)
            judged = {known.id: verdict} if known else {}
            yield Advance(captures, [task], progress=self._tally.progress(), verdicts=judged)
            if not link.direct:
                back = view.then(self._visitor.driver.return_to(view.page))
                links = self._links(back)
                if back.keys != view.keys or name not in links:
                    raise TryAgain("The list was lost when one of its rows was opened.", 0)
                view = back
        return view

    def _links(self, view: ListView) -> dict[str, _Link]:
        """By a name that stays the same when the page is read again."""
        rows = {
            part: (number, record)
            for number, record in enumerate(view.records, 1)
            for element in record.elements
            for part in element.iter()
        }
        paging = {control.element for control in pager_links(view.page)}
        wanted = [c for c in self._matching(view.page) if c.element not in paging]
        # A match in the page's menu or footer is not a result's link.
        wanted = [control for control in wanted if control.element in rows] or wanted
        places = {(c.url, rows.get(c.element, (0,))[0]): c for c in reversed(wanted) if c.url}
        rows_sharing = Counter(url for url, _ in places)
        links: dict[str, _Link] = {}
        for control in wanted:
            number, record = rows.get(control.element, (0, None))
            if control.url and places[control.url, number] is not control:
                continue
            name = f"{record.key if record else control.href} {control.name}"
            while name in links:
                name += "'"
            direct = is_plain_link(control) and rows_sharing[control.url or ""] == 1
            links[name] = _Link(control, Origin(number, record.text) if record else None, direct)
        return links

    def _matching(self, page: Page) -> list[Control]:
        found = [c for c in _usable(page) if self._wording.is_in(c.names)]
        holders = {outer for control in found for outer in control.element.iterancestors()}
        return [control for control in found if control.element not in holders]

    def _persist(self, link: _Link, captures: list[Capture]) -> Verdict:
        """Faults of the whole visit go up to the runner; those of one link end here."""
        waits = list(_BACK_OFF)
        while True:
            try:
                self._fetch_one(link, captures)
                return DONE
            except Refused as error:
                return failure(error)
            except TryAgain as error:
                if type(error) not in (TryAgain, CutOff):
                    raise
                if not waits:
                    return failure(error)
                self._visitor.pause(waits.pop(0))
                captures.clear()

    def _fetch_one(self, link: _Link, captures: list[Capture]) -> None:
        results = link.control.page
        page = self._follow(link.control, link.direct, captures)
        if page is None:
            return
        furniture = {(control.name, control.href) for control in controls(results)}
        fetched, read = {page.url}, {other.keys for other in listings(results)}
        while page:
            for control in filter(self._offers_document, _usable(page)):
                if (control.name, control.href) not in furniture and control.url not in fetched:
                    fetched.add(control.url or page.url)
                    self._follow(control, is_plain_link(control), captures)
            view = ListView.first(page, before=results)
            if view.keys in read or not view.has_more:
                return
            read.add(view.keys)
            if not (onward := next_in_list(page)):
                raise Refused(f'{page.url} says "{view.says.quote}", and no next page was found.')
            page = self._follow(onward, is_plain_link(onward), captures)

    def _offers_document(self, control: Control) -> bool:
        """On a detail page, --result-page-links counts only where it spells out the link's name.

        A pattern, such as one for case numbers, was meant for the rows of the list.
        """
        return (
            self._wording.spells_out(control.names)
            or names_document(control.url)
            or "download" in control.element.attrib
            or bool(_DOCUMENT_WORDS.search(control.name))
            or bool(_DOCUMENT_ADDRESS.search(control.href or control.element.get("onclick", "")))
        )

    def _follow(self, control: Control, direct: bool, captures: list[Capture]) -> Page | None:
        """Capture what a link brings. Returns it if it is a page."""
        visitor, origin = self._visitor, control.page
        if direct and control.url:
            page = visitor.open(control.url, beside=origin)
        else:
            page = visitor.press(origin, control.element, lambda now: now.text != origin.text)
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
            raise Refused(f'Pressing "{control.name}" brought nothing.')
        elif names_document(control.url) and not page.documents:
            raise Refused(not_the_document(control.url or ""))
        if shows_something:
            captures.append(visitor.capture(page, "detail"))
        captures += (visitor.capture(document, "document") for document in page.documents)
        return page if shows_something else None


def _usable(page: Page) -> list[Control]:
    return [c for c in controls(page) if c.visible and not c.disabled and not acts(c)]
