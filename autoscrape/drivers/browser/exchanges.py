"""Which of a page's own requests and sockets bring its content, and which only run beside it.

A long poll and a stalled request for rows both stay open. The evidence is in the address, in what
such a request brought on earlier pages, and in what the page still lacks.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import urlsplit

from autoscrape.drivers.faults import cut_off, empty_answer, passing_fault, site_failed
from autoscrape.errors import CutOff, TryAgain
from autoscrape.page import urls
from autoscrape.page.lists.listing import main_listing, record_elements, shows_results
from autoscrape.page.lists.pairs import shows_one_record
from autoscrape.page.lists.tables.table import has_empty_table
from autoscrape.page.notices import trouble
from autoscrape.page.notices.ending import ending_of
from autoscrape.page.notices.failures import error_in, is_outage
from autoscrape.page.notices.statements import statements
from autoscrape.page.notices.voice import own_lines
from autoscrape.page.page import Page

PATIENCE = 8.0  # seconds that a page which looks right is held up by what may be no content
_GREETING = 3.0  # the same, for the first message of a socket on a page that has its records
_MOST_BARE = 4  # pages without records on which a socket only greets, before none waits for more
_LITTLE_TEXT = 300  # characters: a title and a few labels
_CHAT = r"(?:live)?chat|support|messenger|notif\w*|presence|(?:live)?reload|hmr"
_BESIDE = re.compile(
    rf"\b(?:{_CHAT}|(?:long)?poll(?:ing)?|cometd?|signalr|sockjs|socket|stream|sse|push|listen|hub"
    r"|subscribe|heartbeat|keep.?alive|ping|beacon|collect|track(?:ing)?|analytics|telemetry"
    r"|metrics|rum|pixel|ads?|log|wait|watch)\b|\b(?:since|timeout)=|/(?:events|updates|live)$"
)
_IS_CHAT = re.compile(rf"\b(?:{_CHAT})\b")
_PAGING = re.compile(
    r"""\b(?:page\w*|offset|start\w*|skip|from)"?[=:/] ?"?\d{1,7}\b|cursor"?[=:]"""
)
_NUMBER_SENT = re.compile(r"""(?:=|":) ?"?\d""")
_DATA = re.compile(r"search|results?|records?|rows|items|list\b|data|query|details?|graphql|json")


@dataclass(frozen=True)
class Exchange:
    """A request of the page's script, a socket, or a script or frame that it is loading."""

    url: str
    shape: str  # the address and body without their numbers and tokens
    key: str = ""  # the same with them
    age: float = 0  # seconds since it was asked
    is_open: bool = True
    again: bool = False  # one of its shape has been answered since the last action
    is_socket: bool = False
    heard: bool = False  # a socket has had a message since it was last asked
    drew: bool = False  # the page changed on its answer
    broke: bool = False
    status: int = 200
    type: str = ""
    reply: str | None = None  # if it is short
    tail: str = ""  # of the reply

    @property
    def runs_beside(self) -> bool:
        parts = urlsplit(self.url.lower())
        names = " ".join(re.findall(r"[^&=]+=", parts.query))
        is_named = _BESIDE.search(parts.path.replace("_", " ")) or _BESIDE.search(names)
        return bool(is_named or _IS_CHAT.search(parts.netloc)) or (self.again and not self.pages)

    @property
    def pages(self) -> bool:
        return bool(_PAGING.search(self.key.lower()))


@dataclass(frozen=True)
class Moment:
    """A look at a page, during the wait for an action's effect."""

    page: Page
    arrived: bool  # the effect has come, and the page does not say that it is busy
    pressed: bool
    loaded: bool  # the action has brought a new document


class Exchanges:
    """What one browser has learnt of a site's requests."""

    def __init__(self) -> None:
        self._endless: set[str] = set()  # shapes that were waited for in vain
        self._fruitful: dict[str, str] = {}  # by shape, a key whose answer was drawn
        self._bare: dict[str, set[str]] = defaultdict(set)  # by a socket's shape, such pages

    def awaited(self, exchanges: list[Exchange], now: Moment) -> list[Exchange]:
        """Those still open that may yet bring content."""
        for exchange in exchanges:
            if exchange.drew and not (exchange.is_socket and _is_sparse(now.page)):
                self._fruitful.setdefault(exchange.shape, exchange.key)
                self._endless.discard(exchange.shape)
        still_open = (exchange for exchange in exchanges if exchange.is_open)
        return [e for e in still_open if self.is_needed(e, now) or self._is_worth_a_wait(e, now)]

    def give_up(self, exchanges: list[Exchange]) -> None:
        shapes = {exchange.shape for exchange in exchanges}
        self._endless |= shapes - self._fruitful.keys()

    def is_needed(self, exchange: Exchange, now: Moment) -> bool:
        """Whether the page cannot be whole without its answer."""
        page = now.page
        if exchange.is_socket:
            if not page.text or (trouble.busy(page) and _is_sparse(page)):
                return is_own(exchange.url, page) or trouble.busy(page)
            if exchange.heard or not is_own(exchange.url, page) or _is_chat(exchange):
                return False
            is_answer = now.pressed and not now.arrived and not now.loaded
            is_known = exchange.shape in self._fruitful and _is_sparse(page)
            return is_answer or is_known or (has_empty_table(page) and not _has_form(page))
        if trouble.busy(page):
            return True
        if not now.arrived and exchange.shape not in self._endless:
            return not (exchange.runs_beside and now.loaded)
        return self._brings_content(exchange, page)

    def failure(self, exchanges: list[Exchange], now: Moment) -> TryAgain | None:
        """The fault of a request for content that has ended badly, whatever its status."""
        latest = {exchange.key: exchange for exchange in exchanges if not exchange.is_open}
        for exchange in latest.values():
            fault = _fault_of(exchange, now.page)
            if not fault or statements(now.page).capped:
                continue
            is_answer = (
                not now.arrived and is_own(exchange.url, now.page) and not exchange.runs_beside
            )
            is_half_drawn = exchange.drew and isinstance(fault, CutOff)
            if is_answer or is_half_drawn or self._brings_content(exchange, now.page):
                return fault
        return None

    def asks_for_more(self, exchange: Exchange, page: Page) -> bool:
        """Whether it may be the request for a list's next rows."""
        is_ours = is_own(exchange.url, page) and not exchange.runs_beside
        counts_on = is_ours and _NUMBER_SENT.search(exchange.key) and shows_results(page)
        return bool(counts_on) or self._brings_content(exchange, page)

    def _is_worth_a_wait(self, exchange: Exchange, now: Moment) -> bool:
        if exchange.shape in self._endless:
            return False
        if not exchange.is_socket:
            return not exchange.runs_beside
        is_ours = is_own(exchange.url, now.page) and not _is_chat(exchange)
        if _is_sparse(now.page):
            wait = PATIENCE if exchange.heard or not is_ours else float("inf")
        elif is_ours and exchange.heard and not exchange.drew and _lacks_records(now.page):
            return self._may_yet_draw(exchange, now.page)
        else:
            wait = 0 if exchange.heard or _is_chat(exchange) else _GREETING
        if wait and exchange.age > wait:
            self.give_up([exchange])
        return exchange.age < wait

    def _may_yet_draw(self, socket: Exchange, page: Page) -> bool:
        """Its first message may be a greeting, and the page's text only the frame for its data."""
        bare = self._bare[socket.shape]
        if socket.age > _GREETING:
            bare.add(page.url)
        return page.url not in bare and len(bare) < _MOST_BARE

    def _brings_content(self, exchange: Exchange, page: Page) -> bool:
        if exchange.runs_beside:
            return False
        # What a widget asks for is the same on every page.
        if self._fruitful.get(exchange.shape, exchange.key) != exchange.key:
            return True
        is_ours, is_data = is_own(exchange.url, page), bool(_DATA.search(exchange.key.lower()))
        if is_ours and exchange.pages:
            return True
        if has_empty_table(page):
            return is_data or (is_ours and ("api" in exchange.key or not _has_form(page)))
        return (
            is_ours and is_data and _is_sparse(page) and (not _has_form(page) or _says_none(page))
        )


def went_well(exchange: Exchange, page: Page) -> bool:
    """Whether it gives no cause to look at the page."""
    is_beside = exchange.is_socket or exchange.runs_beside
    return is_beside or not (exchange.is_open or _fault_of(exchange, page))


def is_void(reply: str) -> bool:
    return reply.strip() in ("", "{}", "null")


def _fault_of(exchange: Exchange, page: Page) -> TryAgain | None:
    url, reply = exchange.url, exchange.reply
    if exchange.broke:
        return TryAgain(f"The page's request for {url} failed.")
    if exchange.status != 200:
        return passing_fault(url, exchange.status, None)
    tail = exchange.tail.strip()
    if "json" in exchange.type and reply is not None and not tail:
        return empty_answer(url)
    if reply and (words := error_in(reply)):
        # Where the page has made an answer of it, only the server's own failure is one.
        is_told = page.alerts or _says_none(page) or trouble.complaint(page)
        is_fault = is_outage(words) or not (is_told or words == reply)
        return site_failed(url, words) if is_fault else None
    if exchange.type.endswith("json") and tail and (reply or "{").lstrip()[:1] in "[{":
        return None if tail[-1] in "]}" else cut_off(url)
    is_markup = "html" in exchange.type and "</t" in tail and tail[-1] not in "]}|"
    return cut_off(url) if is_markup and _stops_in_row(tail) else None


def _stops_in_row(tail: str) -> bool:
    ending = ending_of(tail[tail.index("</t") :].encode())
    return ending.torn and (ending.in_text or ending.inside in ("", "td", "th"))


def is_own(url: str, page: Page) -> bool:
    """On the page's host, or on one beside it, as api.example.org is beside www.example.org."""
    ours, theirs = urls.hostname(page.url).removeprefix("www."), urlsplit(url).hostname
    return theirs == ours or (theirs or "").endswith(f".{ours}")


def _is_chat(exchange: Exchange) -> bool:
    return bool(_IS_CHAT.search(exchange.url.lower()))


def _is_sparse(page: Page) -> bool:
    if shows_results(page) or shows_one_record(page):
        return False
    texts = (page.text_of(element) for element in record_elements(page))
    return sum(len(line.text) for line in own_lines(page)) + sum(map(len, texts)) < _LITTLE_TEXT


def _lacks_records(page: Page) -> bool:
    listing = main_listing(page)
    has_fields = listing and (listing.headers or len(listing.records[0].lines) > 1)
    return not (has_fields or shows_one_record(page) or _says_none(page))


def _has_form(page: Page) -> bool:
    return any(map(page.visible, page.tree.iter("input", "select")))


def _says_none(page: Page) -> bool:
    return bool(statements(page).empty)
