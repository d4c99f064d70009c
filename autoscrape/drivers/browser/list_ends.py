"""A script asks for more rows and gets none: the end of its list, or a fault?

The answer itself does not tell. The same request does, when it is sent again: as it was, for the
batch before, which must have rows, and for the batch after, which must have none.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from autoscrape.drivers.browser.exchanges import Exchange, is_void
from autoscrape.drivers.faults import empty_answer
from autoscrape.errors import TryAgain
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.notices.failures import error_in
from autoscrape.page.notices.statements import statements
from autoscrape.page.page import Page
from autoscrape.text.messages import site_answered

# Sends a request again, with one text in it replaced by another. Gives the status and the reply.
Resend = Callable[[Exchange, str, str], tuple[int, str]]

_PLACE = re.compile(
    r"""(?:[?& ]|")(?:(?P<page>paged?|page_?(?:no|num|number|index)|pg|p)|offset|start|skip|from)"""
    r""""?[=:] ?"?(?P<number>\d{1,7})(?![\w.-])""",
    re.IGNORECASE,
)
_CURSOR = re.compile(r"cursor|after|before|last|exclude|seen|max_?id|not_in|nonce", re.IGNORECASE)
_SHUT_OUT = (401, 402, 419, 440)  # a log-in or a payment is wanted, or the session is over
_PAGE_SIZES = (5, 6)  # the usual ones are multiples of these
_LONGEST_REMARK = 40  # characters, such as "No more results"; a batch of rows has more


@dataclass(frozen=True)
class _Place:
    """The page number or the offset in a request."""

    written: str  # with its name
    number: int
    is_page: bool

    @classmethod
    def in_request(cls, key: str) -> "_Place | None":
        found = _PLACE.search(key)
        return found and cls(found[0], int(found["number"]), bool(found["page"]))

    def at(self, number: int) -> str:
        return self.written.rstrip("0123456789") + str(number)


class ListEnds:
    def __init__(self) -> None:
        self._drawn: dict[str, str] = {}  # by shape, the latest key whose answer was drawn
        self._tested: set[str] = set()  # shapes

    def note(self, exchanges: list[Exchange]) -> None:
        for exchange in exchanges:
            if exchange.drew and exchange.status == 200 and not _is_bare(exchange.reply):
                self._drawn[exchange.shape] = exchange.key

    def check(self, last: Exchange, page: Page, resend: Resend) -> None:
        """Raise unless this request, which brought no rows, marks the end."""
        place = _Place.in_request(last.key)
        # A store of static files also answers 403 for one that does not exist.
        is_query = place or _CURSOR.search(last.key)
        if (last.status in _SHUT_OUT and last.pages) or (last.status == 403 and is_query):
            raise _fault(last)
        step = self._step(last, place, page) if place else 0
        is_blank = last.status == 200 and is_void(last.reply or "")
        if (step or is_blank) and _has_rows(*resend(last, "", "")):
            raise _fault(last)
        if not (place and step):
            return
        if place.number - step >= place.is_page:
            status, reply = resend(last, place.written, place.at(place.number - step))
            if status == last.status and not _has_rows(status, reply):
                raise _fault(last, "It does the same for the rows before, which it has shown.")
        if _has_rows(*resend(last, place.written, place.at(place.number + step))):
            raise _fault(last, "There are more rows after those.")
        self._tested.add(last.shape)

    def _step(self, last: Exchange, place: _Place, page: Page) -> int:
        """From one batch to the next; 0 where asking for the others is needless, or no proof."""
        listing, drawn = main_listing(page), self._drawn.get(last.shape, "")
        if not listing or statements(page).total or _CURSOR.search(last.key):
            return 0
        may_be_full = any(len(listing.records) % size == 0 for size in _PAGE_SIZES)
        if not may_be_full and (not drawn or last.shape in self._tested):
            return 0
        if place.is_page:
            return 1
        before = _Place.in_request(drawn)
        is_same_list = before and drawn.replace(before.written, place.written) == last.key
        return max(0, place.number - (before.number if before and is_same_list else 0))


def brought_no_rows(exchange: Exchange) -> bool:
    if exchange.status != 200:
        return exchange.status == 204 or 400 <= exchange.status < 500
    return _is_bare(exchange.reply)


def _has_rows(status: int, reply: str) -> bool:
    return status == 200 and not _is_bare(reply) and not error_in(reply)


def _is_bare(reply: str | None) -> bool:
    """None stands for a long one."""
    try:
        return reply is not None and not _holds_rows(json.loads(reply))
    except (ValueError, RecursionError):
        return not _holds_rows((reply or "").strip())


def _holds_rows(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_rows, value.values()))
    if isinstance(value, str):
        return len(value) > _LONGEST_REMARK or value.count("</") > 1
    return isinstance(value, list) and bool(value)


def _fault(exchange: Exchange, evidence: str = "") -> TryAgain:
    url, status = exchange.url, exchange.status
    what = empty_answer(url) if status == 200 else site_answered(status, url)
    return TryAgain(f"{what} {evidence}".rstrip())
