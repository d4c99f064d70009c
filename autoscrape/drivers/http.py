"""Plain HTTP, with one visitor's cookies."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.request import getproxies_environment

import pycurl

from autoscrape import limits
from autoscrape.baton import baton
from autoscrape.drivers.cookies import Cookie
from autoscrape.drivers.driver import Rules
from autoscrape.drivers.faults import (
    AGENT,
    bad_certificate,
    cut_off,
    passing_fault,
    too_many_redirects,
    too_slow,
    unreachable,
    unreadable,
)
from autoscrape.drivers.response import REDIRECTS, Body, Response, header_text
from autoscrape.drivers.trust import trust_options
from autoscrape.errors import AutoScrapeError, Refused
from autoscrape.page import urls
from autoscrape.page.forms.submission import Request
from autoscrape.plan.logins import basic_auth
from autoscrape.plan.plan import Plan

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_THIS_COMPUTER = "localhost,127.0.0.0/8,::1"
_MALFORMED = (
    pycurl.E_UNSUPPORTED_PROTOCOL,  # the answer does not begin with a status line
    pycurl.E_FTP_WEIRD_SERVER_REPLY,  # despite its name, also a faulty HTTP header
    pycurl.E_BAD_CONTENT_ENCODING,
    100,  # a header is too long; pycurl has no name for it
)


class Client:
    def __init__(self, plan: Plan, rules: Rules, scratch: Path) -> None:
        self.identity = {"User-Agent": f"Mozilla/5.0 (compatible; {AGENT})"}
        self._plan = plan
        self._rules = rules
        self._scratch = scratch
        self._url = ""
        self._deadline = 0.0
        self._headers: dict[str, str] = {}
        self._sets_cookie = False
        self._body = Body({}, scratch)
        self._obstacle: Exception | None = None
        self._curl = pycurl.Curl()
        options = {
            pycurl.COOKIEFILE: "",
            pycurl.ACCEPT_ENCODING: "",
            pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
            pycurl.NOSIGNAL: True,
            **trust_options(),
            pycurl.SSL_VERIFYPEER: not plan.ignore_certificate_errors,
            pycurl.SSL_VERIFYHOST: 0 if plan.ignore_certificate_errors else 2,
            pycurl.CONNECTTIMEOUT_MS: int(plan.page_timeout * 1000),
            pycurl.LOW_SPEED_LIMIT: 1,
            pycurl.LOW_SPEED_TIME: math.ceil(plan.page_timeout),
            pycurl.BUFFERSIZE: 2**18,
            pycurl.HEADERFUNCTION: self._on_header,
            pycurl.WRITEFUNCTION: self._on_data,
            pycurl.PREREQFUNCTION: self._on_connected,
        }
        if plan.proxy:
            options |= {pycurl.PROXY: plan.proxy, pycurl.NOPROXY: ""}
        elif plan.backend != "requests" and (exempt := getproxies_environment().get("no")) != "*":
            # The browser goes to this computer directly, whatever http_proxy says.
            options[pycurl.NOPROXY] = f"{_THIS_COMPUTER},{exempt or ''}".encode()
        for option, value in options.items():
            self._curl.setopt(option, value)

    def send(
        self,
        request: Request,
        *,
        source: str | None = None,
        headers: Mapping[str, str] | None = None,
        is_page: bool = True,
    ) -> Response:
        """Follow redirects one by one, so that the rules see each. `source` is the referrer."""

        def ask(hop: Request) -> Response:
            self._rules.admit(hop.url)
            if is_page:
                self._rules.obey_robots(hop.url)
                if hop is request:
                    self._rules.pace(hop.url)
            # They may hold a token, which a redirect must not take to another site.
            own = headers if urls.origin(hop.url) == urls.origin(request.url) else None
            return self._exchange(hop, self._header_lines(hop, source, own or {}))

        return follow(request, ask)

    @property
    def cookies(self) -> list[Cookie]:
        lines = self._curl.getinfo_raw(pycurl.INFO_COOKIELIST)  # a site's bytes need not be UTF-8
        return [Cookie.from_line(line.decode(errors="replace")) for line in lines]

    def replace_cookies(self, cookies: Iterable[Cookie]) -> None:
        self._curl.setopt(pycurl.COOKIELIST, "ALL")
        for cookie in cookies:
            self._curl.setopt(pycurl.COOKIELIST, cookie.line().encode())

    def close(self) -> None:
        with suppress(pycurl.error):  # a stopped worker may still be inside a request
            self._curl.close()

    def _header_lines(
        self, request: Request, source: str | None, extra: Mapping[str, str]
    ) -> list[bytes]:
        headers = {**self.identity, "Accept": _ACCEPT, "Expect": "", **extra}
        if source:
            home = urls.origin(source)
            at_home = urls.origin(request.url) == home
            headers["Referer"] = source.partition("#")[0] if at_home else f"{home}/"
            if request.method == "POST":
                headers["Origin"] = home
        if login := self._rules.login_for(request.url):
            headers["Authorization"] = basic_auth(login)
        if request.content_type:
            headers["Content-Type"] = request.content_type
        return [
            " ".join(f"{name}: {value}".splitlines()).encode() for name, value in headers.items()
        ]

    def _exchange(self, request: Request, header_lines: list[bytes]) -> Response:
        curl = self._curl
        self._url, self._headers, self._obstacle = request.url, {}, None
        self._sets_cookie = False
        self._body = body = Body(self._headers, self._scratch)
        self._deadline = time.monotonic() + self._plan.page_timeout
        curl.setopt(pycurl.URL, request.url.encode())
        curl.setopt(pycurl.HTTPHEADER, header_lines)
        if request.method == "POST":
            curl.setopt(pycurl.POSTFIELDS, request.body or b"")
        else:
            curl.setopt(pycurl.HTTPGET, True)
        try:
            with baton.laid_down():
                curl.perform()
        except pycurl.error as error:
            body.discard()
            # "Too many requests" is to be obeyed, however badly it is worded.
            if not passing_fault(request.url, curl.getinfo(pycurl.RESPONSE_CODE), None):
                raise self._obstacle or self._fault(*error.args) from None
            body = Body(self._headers, self._scratch)
        body.close()
        status = curl.getinfo(pycurl.RESPONSE_CODE)
        return Response(request.url, status, self._headers, body, self._sets_cookie)

    def _fault(self, code: int, detail: str) -> AutoScrapeError:
        if address := self._curl.getinfo(pycurl.PRIMARY_IP):
            # A failed handshake must not hand the browser an address that we would have refused.
            self._rules.admit(self._url, address)
        if code == pycurl.E_PARTIAL_FILE:
            return cut_off(self._url)
        if code == pycurl.E_OPERATION_TIMEDOUT:
            return too_slow(self._url, self._plan.page_timeout)
        error: AutoScrapeError
        if code == pycurl.E_PEER_FAILED_VERIFICATION:
            error = bad_certificate(self._url, detail)
        else:
            error = (unreadable if code in _MALFORMED else unreachable)(self._url, detail)
        if self._plan.backend == "requests" and code != pycurl.E_COULDNT_CONNECT:
            error.args = (f"{error} If a browser can open the site, use --backend auto.",)
        return error

    # libcurl calls these. They cannot raise, so each keeps its reason and returns "stop".

    def _on_connected(self, address: str, *_: object) -> int:
        try:
            # A name can resolve differently the second time; this is the address really reached.
            self._rules.admit(self._url, address)
        except Refused as error:
            self._obstacle = error
            return pycurl.PREREQFUNC_ABORT
        return pycurl.PREREQFUNC_OK

    def _on_header(self, line: bytes) -> None:
        raw_name, colon, value = line.partition(b":")
        if (name := raw_name.decode("latin-1").lower()) == "set-cookie":
            self._sets_cookie = True
        elif colon:
            self._headers[name] = header_text(name, value.strip())

    def _on_data(self, chunk: bytes) -> int:
        try:
            self._body.write(chunk)
        except (Refused, OSError) as error:
            self._obstacle = error
            return 0
        # A large document may take its time for as long as it keeps coming.
        stalled = self._body.flow.slow_for > self._plan.page_timeout
        if stalled if self._body.path else time.monotonic() > self._deadline:
            self._obstacle = too_slow(self._url, self._plan.page_timeout)
            return 0
        return len(chunk)


def follow(request: Request, ask: Callable[[Request], Response]) -> Response:
    """The answer at the end of a request's redirects."""
    for _ in range(limits.REDIRECTS + 1):
        response = ask(request)
        location = response.headers.get("location")
        if response.status not in REDIRECTS or not location:
            return response
        response.body.discard()
        request = redirected(request, response.status, location)
    raise too_many_redirects(request.url)


def redirected(request: Request, status: int, location: str) -> Request:
    url = urls.resolve(request.url, location)
    if not url:
        raise Refused(f"{request.url} redirects to {location[:200]}, which is not a web address.")
    keeps_body = status in (307, 308)
    return replace(request, url=url) if keeps_body else get(url)


def get(url: str) -> Request:
    return Request("GET", url, None, None)
