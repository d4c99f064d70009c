"""One worker's visit to a site: it takes the first steps, and lets no wrong page pass as data."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from autoscrape.drivers.driver import Driver, Until
from autoscrape.drivers.entry import Entry
from autoscrape.drivers.faults import passing_fault
from autoscrape.drivers.likeness import has_script
from autoscrape.errors import (
    Ambiguous,
    Blocked,
    Forgotten,
    LoginFailed,
    NotOnPage,
    TryAgain,
)
from autoscrape.jobs.flaws import Flaw, Flaws
from autoscrape.jobs.steps import Entrance, Gate, asks_for_password, can_make, is_login_wall, moves
from autoscrape.page import urls
from autoscrape.page.forms.finding import find_control
from autoscrape.page.forms.submission import Request
from autoscrape.page.lists.empty_panels import empty_panels
from autoscrape.page.lists.hidden_rows import hidden_rows
from autoscrape.page.marks import marks_of
from autoscrape.page.notices import trouble
from autoscrape.page.page import Document, Element, Page
from autoscrape.page.reply import Reply
from autoscrape.plan.plan import Plan
from autoscrape.plan.secrets import Secrets
from autoscrape.plan.settings import Setting
from autoscrape.store.model import HIDDEN_ROWS, MARKS, UNOPENED, UNRENDERED, Capture, Role

log = logging.getLogger(__name__)


class Visitor:
    def __init__(
        self,
        plan: Plan,
        driver: Driver,
        entrance: Entrance,
        secrets: Secrets,
        pause: Callable[[float], None],
    ) -> None:
        self.driver = driver
        self.secrets = secrets
        self.runs_scripts = plan.backend in ("auto", "selenium")
        self.memory: dict[str, Any] = {}  # what jobs keep between tasks; lost with the session
        self._plan = plan
        self._entrance = entrance
        self.pause = pause
        self._flaws = Flaws()
        self._gates: dict[Entry, Gate] = {}
        self._landings: dict[str, str] = {}  # by start address, where its first steps ended

    def open(
        self, url: str, *, beside: Page | None = None, headers: Mapping[str, str] | None = None
    ) -> Page:
        """A start address gives the page that the first steps lead to. A 4xx is a Page too."""
        page = self._open(url, beside, headers)
        flaw = self._flaw_in(page, opened=True)
        if flaw and flaw.quirk:
            page = self._open(url, beside, headers)
            flaw = self._flaw_in(page, opened=True)
        if flaw:
            raise flaw.error
        return page

    def press(self, page: Page, element: Element, until: Until) -> Page:
        return self._answer(self.driver.press(page, element, until))

    def look_again(self, page: Page, until: Until) -> Page:
        return self._answer(self.driver.refreshed(page, until))

    def download(self, page: Page, element: Element) -> Page:
        return self._answer(self.driver.download(page, element))

    def submit(self, page: Page, entry: Entry, until: Until) -> Page:
        return self._answer(self.driver.submit(page, entry, until), self._plan.form_submit_wait)

    def ask(self, page: Page, request: Request, headers: Mapping[str, str]) -> Reply:
        reply = self.driver.ask(page, request, headers)
        where = request.url.partition("?")[0]  # its parameters may hold a token
        log.debug("HTTP %d (%s): %s", reply.status, reply.via, self.secrets.hide(where))
        if fault := passing_fault(where, reply.status, reply.headers.get("retry-after")):
            raise fault
        return reply

    def take_steps(self, page: Page, steps: Sequence[str]) -> Page:
        for move in moves(steps):
            self.note_passwords(page, move)
            page = self._answer(self._make(move, page, always_send=True))
        return page

    def forget(self) -> None:
        """Assume that the site no longer knows us."""
        self._landings.clear()
        self.memory.clear()

    def capture(self, content: Page | Document, role: Role, **about: Any) -> Capture:
        """With the styles and picture that the plan asks for; call it before moving on."""
        capture = Capture(content, role, **about)
        if isinstance(content, Page):
            capture.facts[MARKS] = marks_of(content)
            if self._plan.backend == "auto" and content.via == "http" and has_script(content):
                capture.facts[UNRENDERED] = True
            if not self.runs_scripts and role != "form" and empty_panels(content):
                capture.facts[UNOPENED] = True
            if role in ("result", "crawl") and (hidden := hidden_rows(content)):
                capture.facts[HIDDEN_ROWS] = hidden
            if not self._plan.disable_style_saving:
                capture.styles = self.driver.styles(content)
            if self._plan.save_screenshots or self._plan.full_page_screenshots:
                capture.screenshot = self.driver.screenshot(content)
        return capture

    def note_passwords(self, page: Page, entry: Entry) -> list[Setting]:
        """Keep secret what goes into password fields, and return those settings."""
        passwords = []
        for setting in entry.settings:
            try:
                if (field := entry.field(page, setting)).kind == "password":
                    self.secrets.add(setting.value, setting.label, field.name)
                    passwords.append(setting)
            except (NotOnPage, Ambiguous):
                continue  # filling the form will say so
        return passwords

    def _open(self, url: str, beside: Page | None, headers: Mapping[str, str] | None) -> Page:
        if url in self._plan.urls and beside is None and (self._plan.first or not headers):
            return self._start(url)
        if self._plan.first and not self._landings:
            starts = (start for start in self._plan.urls if urls.same_site(start, url))
            self._start(next(starts, self._plan.urls[0]))
        return self._checked(self.driver.open(url, beside=beside, headers=headers), url)

    def _answer(self, page: Page, wait: float = 0) -> Page:
        page = self._checked(page, wait=wait)
        if flaw := self._flaw_in(page, opened=False):
            raise flaw.error
        return page

    def _flaw_in(self, page: Page, *, opened: bool) -> Flaw | None:
        flaw = self._flaws.of(page, opened=opened)
        for document in page.documents if flaw else ():
            document.path.unlink(missing_ok=True)
        return flaw

    def _start(self, url: str) -> Page:
        if not self._plan.first:
            return self._let_person_log_in(self._checked(self.driver.open(url), url))
        if url in self._landings:
            page = self._vetted(self.driver.open(self._landings[url]))
            if page.status < 400 and not self._meets_gate(page):
                return page
        page = self._vetted(self.driver.open(url))
        for move in moves(self._plan.first):
            # On a second visit the site may remember part of the way, such as the log-in.
            if move not in self._gates or can_make(move, page):
                self._gates[move] = Gate(page.url, frozenset(page.lines), move)
                page = self._pass_gate(move, page)
        self._landings[url] = page.url
        return page

    def _pass_gate(self, move: Entry, page: Page) -> Page:
        self.note_passwords(page, move)
        if not any(setting.value in self.secrets for setting in move.settings):
            return self._vetted(self._make(move, page))
        with self._entrance.lock:
            if not self._entrance.rejection:
                try:
                    after = self._vetted(self._make(move, page, always_send=True))
                    if after.status < 400 and not asks_for_password(after):
                        return after
                    news = [
                        *after.alerts,
                        *(line for line in after.lines if line not in page.lines),
                    ]
                    cause = f'The site says "{news[0][:200]}"' if news else "Its form came back"
                except TryAgain as error:
                    cause = str(error).rstrip(".")
                stop = "" if cause.endswith(('."', '!"')) else "."
                self._entrance.rejection = LoginFailed(
                    f"The log-in at {page.url} did not succeed. {cause}{stop} It was sent once "
                    "only; check the name and password, then run the same command again."
                )
            raise self._entrance.rejection

    def _make(self, move: Entry, page: Page, *, always_send: bool = False) -> Page:
        def changed(now: Page) -> bool:
            return now.text != page.text

        driver = self.driver.for_steps()
        if not move.settings:
            return driver.press(page, find_control(page, move.button or "").element, changed)
        if move.button or always_send:
            return driver.submit(page, move, changed)
        return driver.fill(page, move)

    def _let_person_log_in(self, page: Page) -> Page:
        if not (self._plan.show_browser and is_login_wall(page)):
            return page
        log.warning("Log in at %s in the browser window; the run goes on by itself.", page.url)
        return self.driver.await_person(page, lambda now: not asks_for_password(now))

    def _checked(self, page: Page, asked: str = "", *, wait: float = 0) -> Page:
        if extra := self._plan.force_page_wait + wait:
            self.pause(extra)
            page = self.driver.refreshed(page)
        page = self._vetted(page)
        if self._meets_gate(page, asked):
            raise Forgotten(f"The site forgot its visitor at {page.url}.")
        return page

    def _meets_gate(self, page: Page, asked: str = "") -> bool:
        if self._gates and page.status == 401:
            return True
        return any(gate.url != asked and gate.is_back(page) for gate in self._gates.values())

    def _vetted(self, page: Page) -> Page:
        log.debug("HTTP %d (%s): %s", page.status, page.via, page.url)
        fault = passing_fault(page.url, page.status, page.headers.get("retry-after"))
        asks_for_patience = page.status == 429 or "retry-after" in page.headers
        wall = None if fault and asks_for_patience else trouble.challenge(page)
        if wall and self._plan.show_browser:
            log.warning('The site says "%s". Answer it in the browser window.', wall)
            page = self.driver.await_person(page, lambda now: not trouble.challenge(now))
            if not trouble.challenge(page):
                raise Forgotten("A person took over the browser.", 0)
        if wall:
            raise Blocked(
                f'The site says "{wall}" at {page.url}. Try later, raise --delay, or add '
                "--show-browser and answer it yourself."
            )
        if fault:
            raise fault
        return page
