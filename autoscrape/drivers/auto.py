"""The browser's results at the cost of HTTP, wherever the two have proved to be the same.

Each kind of request begins in the browser. It moves to HTTP once the browser has sent exactly the
request that we would build, and made nothing more of the answer than we would. A page that is in
any doubt is handed to the browser as the bytes that came, so the site is not asked twice.
"""

import contextlib
import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit
from weakref import WeakKeyDictionary

from autoscrape.drivers.browser.driver import BrowserDriver
from autoscrape.drivers.driver import Driver, Rules, Until
from autoscrape.drivers.entry import KEY, Entry
from autoscrape.drivers.http import get
from autoscrape.drivers.likeness import TIME_TO_RENDER, Likeness, has_script
from autoscrape.drivers.plain import entered, submission
from autoscrape.drivers.response import Response, response_behind
from autoscrape.drivers.steady_form import SteadyForm
from autoscrape.drivers.traits import without_arguments
from autoscrape.errors import Ambiguous, Diverged, NoRoom, NotOnPage, TryAgain, Unreadable
from autoscrape.page import urls
from autoscrape.page.forms.native import is_checked
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.forms.submission import Request, request_for, same_request
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Element, Page
from autoscrape.page.reply import Reply
from autoscrape.plan.plan import Plan

log = logging.getLogger(__name__)

_FIRST_AUDIT, _RAREST_AUDIT = 8, 250
_MOST_KINDS = 2000
# Tags. Such a page takes seconds to compare and is mostly alone, so the first one is not compared.
_VAST = 100_000
_MOST_UNLIKE = 4  # pages of a kind that may differ in the browser, if they outnumber the others


@dataclass
class _Kind:
    """Requests that are made the same way, to addresses of one shape, and what is known of them."""

    proven: bool = False
    needs_browser: str = ""  # why, if it does
    was_vast: bool = False
    alike: int = 0  # pages that have agreed with their rendering, or were trusted to
    unlike: int = 0
    likeness: Likeness = field(default_factory=Likeness)
    fewest_rows: int | None = None  # on any page that the browser has confirmed
    endings: set[str] = field(default_factory=set)  # ways for paging to end that were audited
    interval: int = _FIRST_AUDIT  # pages from one audit to the next
    # Since the last good audit:
    pages: int = 0
    tasks: set[int] = field(default_factory=set)
    latest: Response | None = None

    def keep_in_browser(self, why: str) -> None:
        self.needs_browser, self.proven = why, False


class AutoDriver(Driver):
    def __init__(self, plan: Plan, rules: Rules, browser: BrowserDriver) -> None:
        self._rules = rules
        self._browser = browser
        # Only a browser can take screenshots, or give a page extra time.
        self._browser_only = any(
            (
                plan.save_screenshots,
                plan.full_page_screenshots,
                plan.force_page_wait,
                plan.form_submit_wait,
            )
        )
        self._kinds: dict[object, _Kind] = {}
        self._kind_by_page: WeakKeyDictionary[Page, _Kind] = WeakKeyDictionary()
        self._dropped: dict[str, _Kind] = {}  # by origin, a kind that HTTP last got no answer to
        self._task = 0
        self._sent_by_browser = False  # whether the last form was
        self._steady_form = SteadyForm()

    def open(
        self, url: str, *, beside: Page | None = None, headers: Mapping[str, str] | None = None
    ) -> Page:
        self._steady_form.note_opening()
        request = None if "#" in urls.canonical(url) else get(url.partition("#")[0])
        return self._fetch(
            "open",
            request,
            lambda: self._browser.open(url, beside=beside, headers=headers),
            source=beside,
            headers=headers,
            beside=beside is not None,
        )

    def press(self, page: Page, element: Element, until: Until) -> Page:
        href = element.get("href", "")
        script = element.get("onclick", "") + (href if href.startswith("javascript:") else "")
        return self._fetch(
            ("press", element.tag, without_arguments(script)),
            request_for(page, element) if response_behind(page) else None,
            lambda: self._browser.press(page, element, until),
            source=page,
        )

    def submit(self, page: Page, entry: Entry, until: Until) -> Page:
        request, manner = None, None
        if response_behind(page) and not any(KEY.search(s.value) for s in entry.settings):
            # A field or option that is not in the HTML may be added by a script. The browser
            # then fills in the form, and reports it if it is missing there too.
            with contextlib.suppress(NotOnPage, Ambiguous):
                # What fails over HTTP is sent again, which only a search can bear.
                if purpose(entry.form(page), entry.fields(page)) == "search":
                    request, manner = submission(page, entry), _manner(entered(page, entry))

        def in_browser() -> Page:
            self._sent_by_browser = True
            return self._browser.submit(page, entry, until)

        self._sent_by_browser = False
        return self._fetch(("submit", manner), request, in_browser, source=page)

    def download(self, page: Page, element: Element) -> Page:
        return self._browser.download(page, element)

    def fill(self, page: Page, entry: Entry) -> Page:
        return self._browser.fill(page, entry)

    def for_steps(self) -> Driver:
        return self._browser

    def scroll(self, page: Page, rows: Sequence[Element], until: Until) -> Page | None:
        return self._browser.scroll(page, rows, until)

    def grow(self, page: Page, control: Element | None, most: int, least_added: int) -> int:
        return self._browser.grow(page, control, most, least_added)

    def return_to(self, page: Page) -> Page:
        return page if page.via == "http" else self._browser.return_to(page)

    def still_shows(self, page: Page) -> Page | None:
        return self._browser.still_shows(page) if self._sent_by_browser else None

    def steady_copy(self, page: Page) -> Page | None:
        may_replay = self._browser.can_replay and not self._browser_only
        response = self._steady_form.reused(page) if may_replay else None
        if response is None:
            return None
        return page if page.via == "http" else self._browser.show(response)

    def refreshed(self, page: Page, until: Until | None = None) -> Page:
        return self._browser.refreshed(page, until)

    def await_person(self, page: Page, until: Until) -> Page:
        return self._browser.await_person(page, until)

    def screenshot(self, page: Page) -> bytes | None:
        return self._browser.screenshot(page)

    def ask(self, page: Page, request: Request, headers: Mapping[str, str]) -> Reply:
        return self._browser.ask(page, request, headers)

    def styles(self, page: Page) -> str:
        return self._browser.styles(page)

    def begin_task(self, task: int) -> None:
        self._task = task
        self._steady_form.begin_task(task)

    def confirm(self, page: Page, ending: str) -> None:
        kind, response = self._kind_of(page), response_behind(page)
        if kind and response and ending not in kind.endings:
            if page.via == "http":
                self._audit(kind, response, trusted=True)
            kind.endings.add(ending)

    def confirm_rest(self) -> None:
        for kind in self._kinds.values():
            try:
                if kind.latest:
                    self._audit(kind, kind.latest, trusted=True)
            except (TryAgain, NoRoom):
                tasks, kind.tasks, kind.latest, kind.proven = kind.tasks, set(), None, False
                raise Diverged(tasks) from None

    def interrupt(self) -> None:
        self._browser.interrupt()

    def close(self) -> None:
        self._browser.close()

    def _kind_of(self, page: Page) -> _Kind | None:
        kind = self._kind_by_page.get(page)
        return kind if kind and kind.proven else None

    def _fetch(
        self,
        action: object,
        request: Request | None,
        in_browser: Callable[[], Page],
        *,
        source: Page | None,
        headers: Mapping[str, str] | None = None,
        beside: bool = False,
    ) -> Page:
        if self._browser_only:
            return _explained(in_browser(), "screenshots and extra waits need it")
        if request is None:
            return _explained(in_browser(), "it takes a script to ask, or the form is no search")
        if urls.origin(request.url) in self._rules.browser_only:
            return _explained(in_browser(), "its site does not answer our HTTP client")
        name = (action, request.method, _address_shape(request.url))
        if name not in self._kinds and len(self._kinds) >= _MOST_KINDS:
            return _explained(in_browser(), "the site has too many kinds of address")
        kind = self._kinds.setdefault(name, _Kind())
        page = None
        if kind.proven and self._browser.can_replay:
            self._browser.keep_alive()
            response = self._over_http(kind, request, source, headers)
            page = self._judge(kind, response, beside)
        if page is None:
            page = in_browser()
            self._try_out(kind, request, page)
            _explained(page, kind.needs_browser or "no page of its kind had proved equal yet")
        self._kind_by_page[page] = kind
        return page

    def _over_http(
        self, kind: _Kind, request: Request, source: Page | None, headers: Mapping[str, str] | None
    ) -> Response:
        """If the fault may be our client's, the task's next try is in the browser.

        It is not just this request that is repeated: the site may have turned its page already.
        """
        origin, client = urls.origin(request.url), self._browser.client()
        try:
            response = client.send(request, source=source.url if source else None, headers=headers)
        except Unreadable as error:
            kind.keep_in_browser("its site does not answer our HTTP client")
            self._rules.browser_only.add(urls.origin(error.url))
            raise TryAgain(f"Only a browser may be able to read {error.url}.", 0) from None
        except TryAgain:
            # One lost answer is bad luck, and calls for going slower. Two are a pattern.
            if origin in self._dropped:
                self._rules.browser_only.add(origin)
            self._dropped[origin] = kind
            raise
        if self._dropped.get(origin) is kind:
            del self._dropped[origin]
        return response

    def _try_out(self, kind: _Kind, ours: Request, rendered: Page) -> None:
        """After the browser has fetched a page, decide whether HTTP may fetch its kind."""
        traffic, response = self._browser.traffic, response_behind(rendered)
        if kind.needs_browser or rendered.status != 200:
            return
        if not self._browser.can_replay:
            kind.keep_in_browser("this browser cannot take over a page that came by HTTP")
        elif len(traffic.requests) != 1 or not same_request(ours, traffic.requests[0]):
            kind.keep_in_browser("the browser sends another request than we would")
        elif traffic.bodiless and rendered.documents:
            kind.proven = True
        elif not response:
            kind.keep_in_browser("the answer is no page of its own")
        elif kind.proven:
            # It gets here only when the site has refused our HTTP request. It has now answered
            # the browser, so it tells the two apart.
            kind.keep_in_browser("the site refuses our HTTP client")
        elif not kind.was_vast and rendered.html.count("<") > _VAST:
            kind.was_vast = True
        else:
            kind.proven = self._agree(kind, response, rendered) and not kind.needs_browser

    def _judge(self, kind: _Kind, response: Response, beside: bool) -> Page | None:
        """The page for an HTTP response: as it came if it can be trusted, else as rendered.

        None for a refusal that may be aimed at our HTTP client, so that the browser asks again.
        """
        if response.status in (400, 401, 403, 405, 406, 419, 422):
            return None
        page = response.page("http")
        if page.documents or response.status != 200:
            return page
        if self._rules.delay_at(page.url) >= TIME_TO_RENDER and has_script(page):
            doubt: str | None = "it has a script, and the delay leaves time to run it"
        else:
            doubt = kind.likeness.doubt(kind.likeness.dress(page)) or _too_few_rows(kind, page)
        if doubt or kind.pages >= kind.interval:
            rendered = self._audit(kind, response, trusted=not doubt, beside=beside)
            return _explained(rendered, doubt or "it is a sample")
        kind.alike, kind.pages, kind.latest = kind.alike + 1, kind.pages + 1, response
        kind.tasks.add(self._task)
        return page

    def _audit(
        self, kind: _Kind, response: Response, *, trusted: bool, beside: bool = False
    ) -> Page:
        """Render a response in the browser, and compare that with our own reading of it.

        If a page passed every HTTP check (`trusted`) and still differs, the checks are blind to
        something, so all pages accepted since the last audit are fetched again.
        """
        rendered = self._browser.show(response, beside=beside)
        agreed, tasks = self._agree(kind, response, rendered, trusted=trusted), kind.tasks
        if trusted:
            kind.pages, kind.tasks, kind.latest = 0, set(), None
            kind.interval = min(kind.interval * 4, _RAREST_AUDIT)
            if not agreed and tasks:
                raise Diverged(tasks | {self._task})
        return rendered

    def _agree(
        self, kind: _Kind, response: Response, rendered: Page, *, trusted: bool = False
    ) -> bool:
        sent = response.page("http")
        if self._browser.traffic.fetched_data or rendered.documents:
            difference: str | None = "it fetches data by script"
        else:
            difference = kind.likeness.learn(sent, rendered, trusted=trusted)
        if difference:
            log.debug("%s differs in the browser: %s.", rendered.url, difference)
            kind.unlike += 1
            kind.likeness.set_apart(sent)
            if kind.unlike > max(_MOST_UNLIKE, kind.alike):
                kind.keep_in_browser(f"most pages of its kind differ there ({difference})")
        if kind.likeness.is_blind or (difference and trusted):
            kind.keep_in_browser("a page of its kind differed there, and its markup gave no sign")
        if difference:
            return False
        kind.alike += 1
        listing = main_listing(rendered)
        rows = len(listing.records) if listing else 0
        kind.fewest_rows = rows if kind.fewest_rows is None else min(rows, kind.fewest_rows)
        return True


def _explained(page: Page, why: str) -> Page:
    log.debug("In the browser, as %s: %s", why, page.url)
    return page


def _too_few_rows(kind: _Kind, page: Page) -> str | None:
    if not kind.fewest_rows:
        return None
    listing = main_listing(page)
    is_short = listing is None or len(listing.records) < kind.fewest_rows
    return "it has fewer rows than any that was confirmed" if is_short else None


def _address_shape(url: str) -> object:
    parts = urlsplit(url)
    folders = parts.path.removesuffix("/").split("/")[1:-1]
    section = re.sub(r".*\d.*", "", folders[0]) if folders else None
    names = frozenset(name for name, _ in parse_qsl(parts.query, keep_blank_values=True))
    return parts.netloc, section, len(folders), names


def _manner(values: dict[Element, str | bool]) -> object:
    """Which fields change, and to what sort of text: a script may treat another sort otherwise."""
    manner: set[object] = set()
    for element, value in values.items():
        if isinstance(value, str):
            sorts = re.sub(r"\d", "0", re.sub("[A-Z]", "A", re.sub("[a-z]", "a", value)))
            manner.add((element.get("name"), frozenset(sorts), min(len(value), 4)))
        else:
            owner = next(element.iterancestors("select"), element)
            manner.add((owner.get("name"), value != is_checked(element)))
    return frozenset(manner)
