"""Whether a page still waits for part of itself: a script, a frame, a request or a socket."""

import logging
import re
from collections import Counter

from autoscrape.drivers.browser.exchanges import Exchange, Exchanges, Moment, is_own
from autoscrape.drivers.browser.list_ends import ListEnds, Resend, brought_no_rows
from autoscrape.drivers.browser.session import Session
from autoscrape.drivers.faults import too_slow
from autoscrape.errors import TryAgain
from autoscrape.page.notices import trouble

log = logging.getLogger(__name__)

_MOST_STALLS = 2  # a host that stalls once may be back at the next try


class Outstanding:
    def __init__(self, session: Session, timeout: float) -> None:
        self._session = session
        self._timeout = timeout
        self._exchanges = Exchanges()
        self._ends = ListEnds()
        self._stalls: Counter[str] = Counter()

    def holds_up(
        self, now: Moment, exchanges: list[Exchange], *, unfinished: bool, overdue: bool
    ) -> bool:
        """`unfinished` says that its markup is not yet read to the end.

        When the time is up, this raises for what the page needs, and gives up on the rest.
        """
        self._ends.note(exchanges)
        awaited = self._exchanges.awaited([*exchanges, *self._parts(now)], now)
        if not overdue:
            return unfinished or bool(awaited)
        if unfinished:
            self._note_stalls(now)
            raise too_slow(now.page.url, self._timeout)
        if needed := next((e for e in awaited if self._exchanges.is_needed(e, now)), None):
            raise too_slow(needed.url, self._timeout)
        self._exchanges.give_up(awaited)
        return False

    def failure(self, now: Moment, exchanges: list[Exchange]) -> TryAgain | None:
        fault = self._exchanges.failure(exchanges, now)
        return fault and (self._session.traffic.fault or fault)  # which knows of Retry-After

    def check_empty_answer(self, now: Moment, exchanges: list[Exchange], resend: Resend) -> None:
        """Raise if a request for more rows brought none, though the list has not ended."""

        def paced(exchange: Exchange, old: str, new: str) -> tuple[int, str]:
            self._session.traffic.rules.pace(exchange.url)
            return resend(exchange, old, new)

        for exchange in filter(brought_no_rows, exchanges):
            if self._exchanges.asks_for_more(exchange, now.page):
                self._ends.check(exchange, now.page, paced)
                return

    def _parts(self, now: Moment) -> list[Exchange]:
        """Scripts and frames from elsewhere are advertisements, unless the page waits for them."""
        loading = (
            url for kind, url in self._session.traffic.parts.values() if kind != "Stylesheet"
        )
        parts = (Exchange(url, re.sub(r"\d+|\?.*", "", url), url) for url in loading)
        return [part for part in parts if is_own(part.url, now.page) or trouble.busy(now.page)]

    def _note_stalls(self, now: Moment) -> None:
        """A dead host's script would stop every page, where a browser goes on in the end."""
        parts = self._session.traffic.parts.values()
        for url in {url.partition("?")[0] for kind, url in parts if kind != "Document"}:
            self._stalls[url] += 1
            if self._stalls[url] == _MOST_STALLS and not is_own(url, now.page):
                log.warning("%s does not answer, so pages are read without it.", url)
                self._session.do_without(url)
