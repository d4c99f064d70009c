"""The driver that does everything in a real browser."""

import functools
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from autoscrape.drivers.browser.exchanges import went_well
from autoscrape.drivers.browser.filling import FieldFiller, is_sent_by_enter
from autoscrape.drivers.browser.launch import Browser, Launcher
from autoscrape.drivers.browser.tab import Tab
from autoscrape.drivers.browser.traffic import Traffic
from autoscrape.drivers.browser.wire import Overdue, Rejected
from autoscrape.drivers.cookies import Cookie
from autoscrape.drivers.driver import Driver, Rules, Until, has_documents
from autoscrape.drivers.entry import Entry
from autoscrape.drivers.faults import cut_off, too_slow
from autoscrape.drivers.http import Client, get
from autoscrape.drivers.response import Response, ServedPage, response_behind
from autoscrape.drivers.styles import Styles
from autoscrape.errors import BrowserLost, NotOnPage, Refused, TryAgain, UsageError
from autoscrape.page import urls
from autoscrape.page.controls import Control, controls
from autoscrape.page.export_controls import names_export
from autoscrape.page.forms.choices import closer, same_element
from autoscrape.page.forms.submission import Request, applying_button
from autoscrape.page.lists.listing import listings, main_listing
from autoscrape.page.page import REF, Element, Page
from autoscrape.page.reply import Reply
from autoscrape.plan.plan import Plan

_SCROLL_SILENCE = 0.6  # some pages look at their scroll position on a timer
_PERSON = 15 * 60
Method = TypeVar("Method", bound=Callable[..., Any])


def _recovering(method: Method) -> Method:
    """A browser that is lost or stuck is put away, and the next call starts another."""

    @functools.wraps(method)
    def guarded(self: "BrowserDriver", *args: Any, **kwargs: Any) -> Any:
        try:
            return method(self, *args, **kwargs)
        except BrowserLost:
            self._put_away()
            raise
        except (Rejected, Overdue) as error:
            self._put_away()
            raise BrowserLost(f"The browser failed ({error}).") from None

    return cast(Method, guarded)


class BrowserDriver(Driver):
    def __init__(self, plan: Plan, rules: Rules, launcher: Launcher, client: Client) -> None:
        self.traffic = Traffic(rules)  # of the last action
        self._plan = plan
        self._rules = rules
        self._launcher = launcher
        self._client = client
        self._browser: Browser | None = None
        self._started: Tab | None = None
        self._own_windows: list[str] = []  # the main one, and the one for pages opened beside it
        self._lent: set[Cookie] | None = None  # the cookies as the HTTP client was given them
        # For a page that was no longer open and had to be shown again: how it then looked.
        self._shown_again: WeakKeyDictionary[Page, Page] = WeakKeyDictionary()
        self._styles = Styles(self._style_sheet)

    @property
    def can_replay(self) -> bool:
        return self._started is not None and self._started.session.can_replay

    @_recovering
    def client(self) -> Client:
        """The HTTP client, as the same visitor. The browser takes its cookies back when it acts."""
        if self._lent is None and self._started:
            self._lent = set(self._started.session.cookies())
            self._client.replace_cookies(self._lent)
        return self._client

    @_recovering
    def open(
        self, url: str, *, beside: Page | None = None, headers: Mapping[str, str] | None = None
    ) -> Page:
        self._rules.admit(url)
        tab = self._begin(headers=headers or {})
        self._use_window(beside is not None)
        page = tab.go(url, beside.url if beside else None)
        if not self.can_replay and "html" not in page.headers.get("content-type", "html"):
            # Firefox shows text and pictures itself, and has no way to hand their bytes over.
            return page if page.documents else self.client().send(get(url)).page("http")
        return page

    @_recovering
    def show(self, response: Response, *, beside: bool = False) -> Page:
        """Render bytes that we already hold, without asking the site for them again."""
        tab = self._begin(prepared=response)
        self._use_window(beside)
        return tab.go(response.url, None)

    @_recovering
    def press(self, page: Page, element: Element, until: Until, *, wary: bool = False) -> Page:
        live = self._live(page)
        element = element if live is page else _counterpart(Control(page, element), live)
        self._take_turn(live)
        self.traffic.wary = wary
        return self._click(element, until, natural=False)

    def download(self, page: Page, element: Element) -> Page:
        return self.press(page, element, has_documents, wary=True)

    @_recovering
    def fill(self, page: Page, entry: Entry) -> Page:
        page = self._live(page)
        for setting in entry.settings:
            page = FieldFiller(self._begin(), page, entry, setting).fill()
        return page

    @_recovering
    def submit(self, page: Page, entry: Entry, until: Until) -> Page:
        page = self._live(page)
        if entry.in_utf8:
            self._begin().do("sendInUtf8", entry.form(page).element)
        if entry.settings and entry.submitter(page) is None:
            self._rules.pace(page.url)  # such a form searches as it is typed in
        for number, setting in enumerate(entry.settings, 1):
            before, page = page, FieldFiller(self._begin(), page, entry, setting).fill()
            if number == len(entry.settings) and is_sent_by_enter(setting, before, page, until):
                return page
            if "[:enter:]" in setting.value and not entry.is_on(page):
                raise UsageError(
                    f'Enter in "{setting.label}" sent the form before its other fields were set. '
                    "Leave [:enter:] out, or set that field last."
                )
        if entry.on_filled:
            entry.on_filled(page)
        try:
            button = entry.submitter(page)
        except NotOnPage:
            if entry.settings and until(page):
                return page  # the form sent itself when its last field changed
            raise
        is_guessed = entry.settings and not (entry.button or entry.button_xpath)
        is_export = button is not None and names_export(Control(page, button).name)
        if is_guessed and is_export and until(page):
            return page  # likewise, and its only button would download what it now shows
        tab = self._take_turn(page)
        if button is None:
            return self._press_enter(page, entry, until)
        after = self._click(button, until, natural=entry.natural_click)
        if not tab.stirred and not until(after) and (why := tab.do("whyInvalid", button)):
            raise Refused(f"The form would not be sent. {why}")
        return after

    @_recovering
    def scroll(self, page: Page, rows: Sequence[Element], until: Until) -> Page | None:
        live = self._live(page)
        if live is not page:
            rows = _same_rows(rows[0], page, live)
            if until(live) or not rows:
                return live
        tab = self._begin()
        refs = " ".join(row.get(REF, "") for row in rows[-500:])
        self._rules.pace(page.url)
        if tab.do("scroll", rows[0], refs) == "still":
            return None if live is page else live
        return tab.wait(until, ticking_silence=_SCROLL_SILENCE)

    @_recovering
    def grow(self, page: Page, control: Element | None, most: int, least_added: int) -> int:
        if self._live(page) is not page:
            raise TryAgain("The page is no longer open.", 0)
        ref, steps = (page.tree if control is None else control).get(REF, ""), 0
        while ref and steps < most:
            tab, traffic = self._take_turn(page), self.traffic
            how = "scrollOn" if control is None else "pressOn"
            ref, steps = tab.do(how, ref, str(least_added)), steps + 1
            is_amiss = traffic.fault or traffic.obstacle or traffic.busy or traffic.stirred
            if is_amiss or not all(went_well(exchange, page) for exchange in tab.exchanges):
                break
        return steps

    @_recovering
    def return_to(self, page: Page) -> Page:
        tab = self._begin()
        if tab.shows(page):
            tab.close_popups(keep=[*self._own_windows, tab.window])
            now = tab.wait()
            if now.text != page.text:
                control = closer(page, now)
                tab.do("nothing", now.tree)
                now = tab.act("click", control.element) if control else tab.type(["Escape"])
                now = tab.act("nextFrame", now.tree)
            if set(page.lines) <= set(now.lines) or not (self.can_replay and response_behind(page)):
                if isinstance(now, ServedPage):
                    now.response = response_behind(page)
                return now
        return self._again(page)

    @_recovering
    def still_shows(self, page: Page) -> Page | None:
        tab = self._begin()
        return tab.wait() if tab.shows(self._shown_again.get(page, page)) else None

    @_recovering
    def refreshed(self, page: Page, until: Until | None = None) -> Page:
        tab = self._tab()
        return tab.wait(until, patient=True) if page.html and tab.shows(page) else page

    @_recovering
    def await_person(self, page: Page, until: Until) -> Page:
        page, deadline = self._live(page), time.monotonic() + _PERSON
        while not until(page) and time.monotonic() < deadline:
            tab = self._begin(pressed=True)
            try:
                page = tab.wait(None, {"forChange": True, "settle": 1000})
            except TryAgain as error:
                if isinstance(error, BrowserLost):
                    raise
        return page

    @_recovering
    def screenshot(self, page: Page) -> bytes | None:
        self._live(page)
        tab = self._tab()
        return tab.session.screenshot(tab.window, full_page=self._plan.full_page_screenshots)

    def ask(self, page: Page, request: Request, headers: Mapping[str, str]) -> Reply:
        self.keep_alive()
        return self.client().send(request, source=page.url, headers=headers).reply(request, "http")

    def styles(self, page: Page) -> str:
        return self._styles.of(page)

    def keep_alive(self) -> None:
        if self._browser:
            self._browser.keep_alive()

    def interrupt(self) -> None:
        if tab := self._started:
            tab.session.wire.cut()

    def close(self) -> None:
        self._put_away()
        self._client.close()

    def _put_away(self) -> None:
        tab, browser = self._started, self._browser
        self._started = self._browser = self._lent = None
        if tab:
            tab.session.wire.close()
        if browser:
            browser.close()

    def _tab(self) -> Tab:
        if not self._started:
            self._browser = self._launcher.browser()
            session = self._browser.start(self.traffic)
            self._started = Tab(session, self._browser, self._plan.page_timeout)
            self._own_windows = session.windows[:1]
            self._client.identity = {
                "User-Agent": session.user_agent,
                "Accept-Language": "en-US,en;q=0.9",
            }
        return self._started

    def _begin(self, **about: Any) -> Tab:
        tab = self._tab()
        self.keep_alive()
        if self._lent is not None:
            now = set(self._client.cookies)
            places = {cookie.place for cookie in now}
            gone = [cookie for cookie in self._lent if cookie.place not in places]
            tab.session.change_cookies(list(now - self._lent), gone)
            self._lent = None
        self.traffic = tab.session.traffic = Traffic(self._rules, self._fetch, **about)
        return tab

    def _fetch(self, url: str) -> Response:
        try:
            return self._tab().session.fetch(url, self._plan.page_timeout)
        except Overdue:
            raise too_slow(url, self._plan.page_timeout) from None
        except Rejected:
            raise cut_off(url) from None

    def _style_sheet(self, url: str) -> Response:
        if urls.origin(url) in self._rules.browser_only:
            return self._fetch(url)
        return self.client().send(get(url), is_page=False)

    def _take_turn(self, page: Page) -> Tab:
        """Keep the pace before a press, since a request that its script makes cannot be held up."""
        if page.url.startswith("http"):
            self._rules.pace(page.url)
        return self._begin(paced=True, pressed=True)

    def _use_window(self, beside: bool) -> None:
        tab = self._tab()
        self._own_windows = [w for w in self._own_windows if w in tab.session.windows]
        while len(self._own_windows) <= beside:
            self._own_windows.append(tab.session.new_window())
        if not beside:
            tab.close_popups(keep=self._own_windows)
        tab.window = self._own_windows[beside]

    def _live(self, page: Page) -> Page:
        return page if self._tab().shows(page) else self._again(page)

    def _again(self, page: Page) -> Page:
        response = response_behind(page)
        if not response or not self.can_replay:
            raise TryAgain("The page is no longer open.", 0)
        self._shown_again[page] = rendering = self.show(response)
        return rendering

    def _click(self, element: Element, until: Until, *, natural: bool) -> Page:
        """By script, which is quicker; with the pointer if asked, or if the page took no notice."""
        tab = self._tab()
        if element.tag == "option":
            page = tab.act("choose", element, until=until)
            chosen = None if tab.stirred or until(page) else same_element(element, page)
            button = None if chosen is None else applying_button(page, chosen)
            return page if button is None else self._click(button, until, natural=False)
        if not natural:
            page = tab.act("click", element, until=until)
            if tab.stirred or until(page) or element.get("type") in ("checkbox", "radio"):
                return page
        return tab.click(element, until)

    def _press_enter(self, page: Page, entry: Entry, until: Until) -> Page:
        tab = self._tab()
        filled = [entry.field(page, setting) for setting in entry.settings]
        typed = filled or entry.form(page).fields
        boxes = [f.element for f in typed if f.kind in ("text", "password") and f.face is None]
        if not boxes or until(page):
            return tab.wait(until)
        tab.do("focus", boxes[-1])
        return tab.type(["Enter"], until)


def _same_rows(first: Element, page: Page, rendering: Page) -> list[Element]:
    """The rows of the list that begins with `first`, on another rendering of its page."""
    shapes = (each.shape for each in listings(page) if first in each.records[0].elements)
    listing = main_listing(rendering, next(shapes, None))
    return [record.elements[0] for record in listing.records] if listing else []


def _counterpart(control: Control, page: Page) -> Element:
    """The same control on another rendering of its page."""

    def likes(of: Page) -> list[Element]:
        tag = str(control.element.tag)
        is_listed = tag not in ("option", "summary")
        among = controls(of) if is_listed else (Control(of, e) for e in of.tree.iter(tag))
        return [c.element for c in among if (c.name, c.href) == (control.name, control.href)]

    theirs, ours = likes(page), likes(control.page)
    if control.element not in ours or len(theirs) != len(ours):
        raise TryAgain(f'"{control.name}" is not on the page as the browser shows it.', 0)
    return theirs[ours.index(control.element)]
