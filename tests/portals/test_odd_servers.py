"""If the browser can load a site, so can we; and no further."""

import os
import re
import shutil
import ssl
import sys
from contextlib import ExitStack
from itertools import pairwise

import pytest

from autoscrape.drivers.causes import in_plain_words
from autoscrape.drivers.http import Client, get
from autoscrape.errors import Refused
from autoscrape.plan.plan import Plan
from autoscrape.run import politeness
from tests.support.odd_servers import DER, Front, Identity, without_secure_renegotiation
from tests.support.pages import field, form, listing, page
from tests.support.records import records
from tests.support.searches import SMITH
from tests.support.site import Response, redirect

ROWS = records(50)


def with_header(line):
    return lambda request, reply: reply.replace(b"\r\n", b"\r\n" + line + b"\r\n", 1)


def is_browser(request):
    return b"upgrade-insecure-requests" in request.lower()


def browsers_only(request, reply):
    return reply if is_browser(request) else None


ODD_ENCODING = with_header(b"Content-Encoding: UTF-8")


@pytest.fixture(scope="module")
def root():
    return Identity("Test root")


@pytest.fixture
def trusting_browser(root, tmp_path, monkeypatch):
    if sys.platform != "linux" or not shutil.which("certutil"):
        pytest.skip("Needs Linux and certutil, to give Chromium a root of its own.")
    monkeypatch.setenv("HOME", str(root.home_that_trusts(tmp_path / "home")))


@pytest.fixture
def front(site):
    """`front(secure, alter)` is the address of a portal that is served in that way."""
    site.add("/", page(form(), head='<link rel="stylesheet" href="/look.css">'))
    site.add("/look.css", Response("h1 { color: teal }", type="text/css"))
    site.add("/robots.txt", Response("User-agent: *\nDisallow: /private", type="text/plain"))
    site.route("/results")(lambda request: listing(request, ROWS))
    with ExitStack() as stack:
        yield lambda *how, **named: stack.enter_context(Front(site, *how, **named)).url


@pytest.fixture
def tls(root, tmp_path):
    def secure(issuer=root, address="127.0.0.1", **about):
        context = Identity("Portal", issuer, address, **about).context(tmp_path)
        return lambda plain: context.wrap_socket(plain, server_side=True)

    return secure


@pytest.fixture
def trusting_client(root, tmp_path, monkeypatch):
    (tmp_path / "José.pem").write_bytes(root.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "José.pem"))


def assert_all_in_browser(site, result):
    result.assert_complete(ROWS)
    assert {saved.via for saved in result.pages()} == {"browser"}
    assert all("AutoScrape" in request.headers["User-Agent"] for request in site.log)
    assert site.requests("/robots.txt")


@pytest.mark.parametrize(
    "alter",
    [ODD_ENCODING, with_header(b"No colon here"), browsers_only],
    ids=["encoding", "colon", "browsers only"],
)
def test_an_answer_that_only_a_browser_reads(site, front, scrape, alter):
    result = scrape(front(alter=alter), *SMITH)

    assert_all_in_browser(site, result)
    assert any("teal" in sheet.read_text() for sheet in result.folder.rglob("*.css"))


def test_a_root_that_only_the_browser_trusts(site, front, tls, trusting_browser, scrape):
    assert_all_in_browser(site, scrape(front(tls()), *SMITH, "--backend", "selenium"))


def test_a_missing_intermediate_certificate(
    site, make_site, front, tls, root, trusting_browser, trusting_client, scrape
):
    middle = Identity("Test intermediate", root)
    file = Response(middle.certificate.public_bytes(DER), type="application/pkix-cert")
    url = front(tls(middle, issuer_at=make_site().add("/middle.cer", file)))

    assert_all_in_browser(site, scrape(url, *SMITH))


def test_no_secure_renegotiation(site, front, root, trusting_browser, trusting_client, scrape):
    url = front(without_secure_renegotiation(Identity("Portal", root, "127.0.0.1")))

    assert_all_in_browser(site, scrape(url, *SMITH))


def test_pages_that_end_without_close_notify(
    site, front, tls, trusting_browser, trusting_client, scrape
):
    def unmeasured(request, reply):
        return re.sub(rb"Content-Length.*\n", b"", reply) if b"/results" in request else reply

    assert_all_in_browser(site, scrape(front(tls(), unmeasured), *SMITH))


def test_the_systems_roots_need_no_browser(front, tls, root, scrape_http, tmp_path, monkeypatch):
    system = ssl.get_default_verify_paths()
    (tmp_path / "system.pem").write_bytes(root.pem)
    moved = system._replace(openssl_cafile=str(tmp_path / "system.pem"))
    monkeypatch.setattr("ssl.get_default_verify_paths", lambda: moved)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)

    scrape_http(front(tls()), *SMITH).assert_complete(ROWS)


@pytest.mark.parametrize("backend", ["auto", "requests"])
@pytest.mark.parametrize(
    ("flaw", "words"), [({"days": -1}, "run out"), ({"address": "127.0.0.9"}, "another site")]
)
def test_a_bad_certificate_stays_refused_in_plain_words(
    site, front, tls, trusting_browser, trusting_client, scrape, backend, flaw, words
):
    result = scrape(front(tls(**flaw)), *SMITH)

    assert (result.code, site.log) == (1, [])
    assert words in result.err


def test_a_proxy_that_only_the_browser_knows(site, front, scrape, tmp_path):
    """As with a system proxy or PAC file. No server is at the site's address; the proxy answers."""
    with Front(site) as gone:
        url = gone.url
    site.routes |= {url + path: route for path, route in site.routes.items()}
    real = shutil.which("chromium") or shutil.which("google-chrome")
    flags = f"--proxy-server={site.url} '--proxy-bypass-list=<-loopback>'"
    (wrapper := tmp_path / "chromium").write_text(f'#!/bin/sh\nexec "{real}" {flags} "$@"\n')
    wrapper.chmod(0o755)

    scrape(url, *SMITH, "--browser-binary", wrapper).assert_complete(ROWS)

    assert len(site.requests(f"{url}/robots.txt")) == 1


def test_proxy_variables_capture_neither_the_browser_nor_this_computer(make_site, front, spawn):
    proxy = make_site()
    variables = dict.fromkeys(("http_proxy", "HTTP_PROXY"), proxy.url)
    variables |= {"no_proxy": "example.org", "NO_PROXY": "example.org"}

    spawn(front(), *SMITH, env=os.environ | variables).result().assert_complete(ROWS)

    assert not proxy.log


@pytest.mark.parametrize("turned_away", [None, b"HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n"])
def test_robots_txt_holds_when_only_the_browser_gets_it(
    site, make_site, front, scrape, turned_away
):
    url = front(alter=lambda request, reply: reply if is_browser(request) else turned_away)
    site.add("/private", page("<p>Not for robots.</p>"))

    result = scrape(make_site().add("/", redirect(f"{url}/private")))

    assert "robots.txt forbids" in result.err
    assert not site.requests("/private")


def test_halfway_the_browser_takes_over_at_the_same_pace(site, front, scrape):
    def late(request, reply):
        return ODD_ENCODING(request, reply) if re.search(rb"page=[4-9]", request) else reply

    scrape(front(alter=late), *SMITH, "--delay", 0.2).assert_complete(ROWS)

    asked = site.requests("/results")
    by_http = [r.page for r in asked if "Upgrade-Insecure-Requests" not in r.headers]
    assert by_http[-1] == 4
    assert asked[-1].at - asked[0].at > 0.2 * (len(asked) - 2)


def test_a_dropped_connection_slows_us_down_before_the_browser_asks(site, front, scrape):
    scrape(front(alter=browsers_only), "--maxdepth", 0)

    [(first, second)] = pairwise(site.requests("/robots.txt"))
    assert second.at - first.at >= 0.45


@pytest.mark.parametrize("status", [429, 503])
def test_a_malformed_request_to_wait_is_no_reason_to_ask_the_browser(site, front, scrape, status):
    wait = Response(page("Later."), status, headers={"Retry-After": "9000"})
    site.route("/results")(lambda request: wait if request.page == 4 else listing(request, ROWS))

    def alter(request, reply):
        return ODD_ENCODING(request, reply) if b"Later." in reply else reply

    result = scrape(front(alter=alter), *SMITH)

    assert result.code == 3
    assert [request.page for request in site.requests("/results")].count(4) == 1


def test_what_is_not_a_search_is_sent_once_and_by_the_browser(site, front, scrape):
    fields = field("Your name", "name") + field("Email", "email", 'type="email"')
    fields += '<label>Message <textarea name="message"></textarea></label>'
    contact = f'<form action="/send" method="post">{fields}<button>Send message</button></form>'
    site.add("/", page(contact))
    site.add("/send", page("<p>Thank you.</p>"))

    def alter(request, reply):
        return ODD_ENCODING(request, reply) if b"/send" in request else reply

    scrape(front(alter=alter), "--each", "Your name={Adam,Bert,Cleo}", "--submit", "Send message")

    assert [request.get("name") for request in site.requests("/send")] == ["Adam", "Bert", "Cleo"]


def test_a_failed_handshake_is_no_way_to_a_private_address(front, tls, tmp_path, monkeypatch):
    """The rules are told that the name is public, and then it leads to loopback."""
    real, plan = politeness._addresses, Plan(("https://example.org/",))
    monkeypatch.setattr(
        politeness, "_addresses", lambda host: real("93.184.216.34" if "local" in host else host)
    )
    rules = politeness.Politeness(plan, tmp_path)
    url = front(tls()).replace("127.0.0.1", "localhost")

    with pytest.raises(Refused, match="private address"):
        Client(plan, rules, tmp_path).send(get(url), is_page=False)


@pytest.mark.parametrize("backend", ["auto", "requests"])
def test_a_robots_txt_that_redirects_for_ever_allows_everything(site, front, scrape, backend):
    url = front(alter=ODD_ENCODING) if backend == "auto" else front()
    site.add("/robots.txt", redirect("/robots.txt"))

    assert scrape(url, "--maxdepth", 0).crawled == ["/"]


def test_a_location_in_latin_1_keeps_its_bytes(site, scrape_http):
    site.add("/M%FCller", page("<p>REC-00001</p>"))

    assert scrape_http(site.add("/", redirect("/Müller"))).tokens == ["REC-00001"]


@pytest.mark.parametrize(
    ("detail", "words"),
    [
        ("error:0A000152:SSL routines::unsafe legacy renegotiation disabled", "outdated"),
        ("Could not resolve host: expired-proxy.example.org", "no server of that name"),
        ("net::ERR_PROXY_CONNECTION_FAILED", "the proxy"),
        ("SEC_ERROR_UNKNOWN_ISSUER", "does not know its issuer"),
        ("Unexpected TLS EOF (missing close_notify)", "dropped the connection"),
        ("Header without colon", "malformed"),
        ("Something new", "Something new"),
    ],
)
def test_causes_are_named_in_plain_words(detail, words):
    assert words in in_plain_words(detail)
