"""Where and when requests may go: addresses, robots.txt, and the pace that all workers share."""

import ipaddress
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from urllib.request import getproxies

from protego import Protego

from autoscrape.drivers.faults import passing_fault
from autoscrape.drivers.http import Client, get
from autoscrape.errors import Blocked, Forbidden, Refused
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
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: Protego | None = None
    expires: float = 0.0


class Politeness:
    def __init__(
        self, plan: Plan, scratch: Path, delay: Callable[[], float | None] | None = None
    ) -> None:
        """`delay` gives the delay at this moment, for jobs in which it changes."""
        self.stopping = threading.Event()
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

    def obey_robots(self, url: str) -> None:
        if self._plan.ignore_robots:
            return
        rules = self._rules_at(urls.origin(url))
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

    def _rules_at(self, origin: str) -> Protego | None:
        robots = self._robots.get(origin) or self._robots.setdefault(origin, _Robots())
        if time.monotonic() >= robots.expires:
            with robots.lock:
                if time.monotonic() >= robots.expires:
                    robots.rules = self._fetch_rules(origin)
                    robots.expires = time.monotonic() + _ROBOTS_LIFE
        return robots.rules

    def _fetch_rules(self, origin: str) -> Protego | None:
        """By RFC 9309, a 4xx allows everything, and a failure nothing: the error goes on up."""
        client = Client(self._plan, self, self._scratch)
        try:
            response = client.send(get(f"{origin}/robots.txt"), is_page=False)
        finally:
            client.close()
        fault = passing_fault(response.url, response.status, response.headers.get("retry-after"))
        if fault and response.status >= 500:
            advice = "Until it can be read, nothing is allowed; --ignore-robots skips it."
            raise type(fault)(f"{fault} {advice}", fault.wait, origin)
        if response.status != 200:
            return None
        rules = Protego.parse(response.text()[:_ROBOTS_CHARACTERS])
        self._host(urls.hostname(origin)).crawl_delay = rules.crawl_delay(_ROBOT_NAME) or 0.0
        return rules


_is_global = lru_cache(maxsize=4096)(attrgetter("is_global"))


@lru_cache(maxsize=4096)
def _addresses(host: str) -> tuple[ipaddress.IPv4Address | ipaddress.IPv6Address, ...]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return ()  # the request itself will say so, or a proxy knows the name
    addresses = (ipaddress.ip_address(entry[4][0]) for entry in found)
    return tuple(getattr(address, "ipv4_mapped", None) or address for address in addresses)
