"""Where and when requests may go: addresses, robots.txt, and the pace that all workers share."""

import ipaddress
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from urllib.request import getproxies

from protego import Protego

from autoscrape.drivers.driver import Fetch
from autoscrape.drivers.faults import passing_fault
from autoscrape.drivers.http import Client, get
from autoscrape.drivers.response import Response
from autoscrape.errors import Blocked, Forbidden, RedirectLoop, Refused, TryAgain, Unreadable
from autoscrape.limits import LONGEST_WAIT
from autoscrape.page import urls
from autoscrape.plan.logins import Login, login_in
from autoscrape.plan.plan import Plan

DEFAULT_DELAY = 0.33
_ROBOT_NAME = "AutoScrape"
_ROBOTS_LIFE = 24 * 3600
_ROBOTS_CHARACTERS = 2**20
_MOST_BRAKING = 2.0
_EASING = 0.9  # of the braking that remains after each request
_AFTER_NO_ANSWER = 0.5  # seconds, as before any first retry
_NOT_FOR_PROGRAMS = (403, 406)  # how servers that answer only browsers turn others away


class Stopped(BaseException):
    """The run is ending, and a worker was about to wait."""


@dataclass
class _Host:
    next_turn: float = 0.0
    closed_until: float = 0.0
    crawl_delay: float = 0.0
    braking: float = 0.0  # added after the site complained


@dataclass
class _Robots:
    # While its browser reads the file, a worker may be asked about a further page of the site.
    lock: threading.RLock = field(default_factory=threading.RLock)
    rules: Protego | None = None
    expires: float = 0.0


class Politeness:
    def __init__(
        self, plan: Plan, scratch: Path, delay: Callable[[], float | None] | None = None
    ) -> None:
        """`delay` gives the delay at this moment, for jobs in which it changes."""
        self.stopping = threading.Event()
        self.browser_only: set[str] = set()
        self._plan = plan
        self._scratch = scratch
        self._delay = delay or (lambda: plan.delay)
        self._named = {urls.hostname(url) for url in plan.urls}
        self._logins = {urls.origin(url): login for url in plan.urls if (login := login_in(url))}
        self._proxied = bool(plan.proxy or getproxies().keys() - {"no"})
        self._met_public = False
        self._hosts: dict[str, _Host] = {}
        self._robots: dict[str, _Robots] = {}
        self._lock = threading.Lock()

    def admit(self, url: str, address: str | None = None) -> None:
        if not url.startswith(("http://", "https://")):
            raise Refused(f"The site led to {url[:200]}, which is not a web address.")
        host = urls.hostname(url)
        addresses = _addresses(address if address and not self._proxied else host)
        if all(map(_is_global, addresses)):
            self._met_public = self._met_public or bool(addresses) or self._proxied
        elif self._met_public and host not in self._named:
            raise Refused(f"A public site led to {url[:200]}, which is a private address.")

    def is_private(self, url: str) -> bool:
        return not all(map(_is_global, _addresses(urls.hostname(url))))

    def login_for(self, url: str) -> Login | None:
        return self._logins.get(urls.origin(url))

    def obey_robots(self, url: str, in_browser: Fetch | None = None) -> None:
        if self._plan.ignore_robots:
            return
        rules = self._rules_at(urls.origin(url), in_browser)
        if rules and not rules.can_fetch(url, _ROBOT_NAME):
            raise Forbidden(
                f"robots.txt forbids {url}. If you have the right to it, add --ignore-robots."
            )
        if (delay := self._host(urls.hostname(url)).crawl_delay) > LONGEST_WAIT:
            raise Blocked(
                f"robots.txt asks for {delay:g} seconds between pages, and the limit is "
                f"{LONGEST_WAIT}. If you have the right to go faster, add --ignore-robots."
            )

    def delay_at(self, url: str) -> float:
        name = urls.hostname(url)
        delay = self._delay()
        if delay is None:
            addresses = _addresses(name)
            local = addresses and all(address.is_loopback for address in addresses)
            delay = 0.0 if local else DEFAULT_DELAY
        return max(delay, self._host(name).crawl_delay)

    def pace(self, url: str) -> None:
        name, delay = urls.hostname(url), self.delay_at(url)
        while True:
            with self._lock:
                host, now = self._host(name), time.monotonic()
                wait = max(host.next_turn, host.closed_until) - now
                if wait <= 0:
                    host.next_turn = now + delay + host.braking
                    host.braking = host.braking * _EASING if host.braking > 0.01 else 0.0
                    break
            self.pause(wait)
        self.pause(0)

    def slow_down(self, url: str, seconds: float) -> None:
        """Keep every worker off the host for a while, and go gently afterwards."""
        with self._lock:
            host = self._host(urls.hostname(url))
            host.closed_until = max(host.closed_until, time.monotonic() + seconds)
            host.braking = min(max(host.braking * 2, 0.1), _MOST_BRAKING)

    def pause(self, seconds: float) -> None:
        if self.stopping.wait(seconds) if seconds else self.stopping.is_set():
            raise Stopped

    def _host(self, name: str) -> _Host:
        return self._hosts.get(name) or self._hosts.setdefault(name, _Host())

    def _rules_at(self, origin: str, in_browser: Fetch | None) -> Protego | None:
        robots = self._robots.get(origin) or self._robots.setdefault(origin, _Robots())
        if time.monotonic() >= robots.expires:
            with robots.lock:
                if time.monotonic() >= robots.expires:
                    robots.rules = self._fetch_rules(origin, in_browser)
                    robots.expires = time.monotonic() + _ROBOTS_LIFE
        return robots.rules

    def _fetch_rules(self, origin: str, in_browser: Fetch | None) -> Protego | None:
        """By RFC 9309, a 4xx or a redirect loop allows everything, and a failure nothing."""
        try:
            response = self._fetch_file(f"{origin}/robots.txt", in_browser)
        except RedirectLoop:
            return None
        fault = passing_fault(response.url, response.status, response.headers.get("retry-after"))
        if fault and response.status >= 500:
            advice = "Until it can be read, nothing is allowed; --ignore-robots skips it."
            raise type(fault)(f"{fault} {advice}", fault.wait, origin)
        if response.status != 200:
            return None
        rules = Protego.parse(response.text()[:_ROBOTS_CHARACTERS])
        self._host(urls.hostname(origin)).crawl_delay = rules.crawl_delay(_ROBOT_NAME) or 0.0
        return rules

    def _fetch_file(self, url: str, in_browser: Fetch | None) -> Response:
        try:
            with closing(Client(self._plan, self, self._scratch)) as client:
                response = client.send(get(url), is_page=False)
        except (Unreadable, TryAgain) as error:
            if not in_browser:
                raise
            if isinstance(error, TryAgain):
                self.slow_down(url, _AFTER_NO_ANSWER)
            return self._ask_browser(url, in_browser)
        if in_browser and response.status in _NOT_FOR_PROGRAMS:
            with suppress(Refused, TryAgain):  # the rules that it may hold are for us too
                return self._ask_browser(url, in_browser)
        return response

    def _ask_browser(self, url: str, in_browser: Fetch) -> Response:
        self.pace(url)  # for the request that has just failed
        self.pace(url)
        response = in_browser(url)
        if response.status not in _NOT_FOR_PROGRAMS:
            self.browser_only.add(urls.origin(url))
        # A name that only the browser's proxy knows is on the internet.
        self._met_public = self._met_public or not _addresses(urls.hostname(url))
        return response


_is_global = lru_cache(maxsize=4096)(attrgetter("is_global"))


@lru_cache(maxsize=4096)
def _addresses(host: str) -> tuple[ipaddress.IPv4Address | ipaddress.IPv6Address, ...]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return ()  # the request itself will say so, or a proxy knows the name
    addresses = (ipaddress.ip_address(entry[4][0]) for entry in found)
    return tuple(getattr(address, "ipv4_mapped", None) or address for address in addresses)
