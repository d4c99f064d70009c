"""Sites that want consent, forget the visitor, push back or keep scrapers out."""

import ssl
import time

import pytest
import trustme

from autoscrape.store.model import MISSING, Outcome
from autoscrape.store.run import Run
from tests.support import pages
from tests.support.pages import field, form, link, links, listing, named, page, portal, script
from tests.support.records import families, records, surnames, tokens
from tests.support.searches import SMITH, each_name
from tests.support.site import Response, hang_up, redirect

ROWS = records(45)
TERMS = page(
    '<p>Read the terms of use.</p><form action="/agree" method="post">'
    '<button name="answer" value="no">I disagree</button>'
    '<button name="answer" value="yes">I agree</button></form>'
)


def _gate(site, search_form):
    """The form is shown only to a visitor who has agreed."""

    @site.route("/agree")
    def agree(request):
        request.session.update(agreed=request.get("answer") == "yes", asked=0)
        return redirect("/", 303)

    site.route("/")(lambda request: page(search_form) if request.session.get("agreed") else TERMS)
    return site.url + "/"


def test_agrees_to_nothing_unless_told_to(site, scrape, backend):
    result = scrape(_gate(site, form()), *SMITH)

    assert result.code == 1
    assert "Last name" in result.err
    assert not site.requests("/agree")


def test_agrees_again_when_the_terms_come_back(site, scrape, backend):
    lapses = [3]

    @site.route("/results")
    def results(request):
        if request.page in lapses:
            lapses.clear()
            request.session.clear()
        return listing(request, ROWS) if request.session.get("agreed") else TERMS

    result = scrape(_gate(site, form()), *SMITH, "--first", "click:I agree")

    result.assert_complete(ROWS)
    assert [request.get("answer") for request in site.requests("/agree")] == ["yes", "yes"]


def test_regains_its_place_when_the_site_forgets_the_visitor(site, scrape, backend):
    expired = page("<p>Your session has expired.</p>" + link("/", "Start again"))

    @site.route("/results")
    def results(request):
        session = request.session
        if session.get("agreed") and request.method == "POST":
            session["found"] = named(request, ROWS)
        if "found" not in session or session["asked"] == 7:
            session.clear()
            return expired
        session["asked"] += 1
        return listing(request, session["found"], size=5)

    result = scrape(_gate(site, form(method="post")), *SMITH, "--first", "click:I agree")

    result.assert_complete(ROWS)
    assert not any("expired" in html for html in result.html())
    assert len(site.requests("/agree")) >= 2


def test_workers_never_share_a_search_that_is_kept_by_cookie(site, scrape, backend):
    names = surnames(6)
    rows = families(names, 30)

    @site.route("/find")
    def find(request):
        request.session["found"] = named(request, rows)
        return redirect("/results", 303)

    @site.route("/results")
    def results(request):
        time.sleep(0.05)
        return listing(request, request.session["found"])

    url = site.add("/", page(form(action="/find", method="post")))

    result = scrape(url, *each_name(names), "--workers", 2)

    assert result.code == 0
    assert result.tokens == tokens(rows)
    assert {verdict.outcome for verdict in result.verdicts} == {Outcome.COMPLETE}
    assert len(site.sessions) >= 2


def test_never_goes_back_to_a_posted_page(site, scrape, backend):
    rows = ROWS[:4]
    watch = script("""onpageshow = (event) => {
      const [load] = performance.getEntriesByType("navigation");
      if (event.persisted || load.type === "back_forward") navigator.sendBeacon("/went-back");
    }""")

    def opener(row):
        return f"""<button onclick="location = '/licence/{row.number}'">Details</button>"""

    @site.route("/results")
    def results(request):
        if request.method != "POST":
            return page("<p>This document has expired.</p>")
        body = pages.results(request, rows, cell=opener) + watch
        return Response(page(body), headers={"Cache-Control": "no-store"})

    for row in rows:
        site.add(f"/licence/{row.number}", page(pages.detail(row)))
    url = site.add("/", page(form(method="post") + watch))

    result = scrape(url, *SMITH, "--result-page-links", "Details")

    result.assert_complete(rows)
    assert result.detail_tokens == [row.detail_token for row in rows]
    assert not site.requests("/went-back")


def test_waits_as_long_as_a_429_asks_and_survives_a_dropped_connection(site, scrape, backend):
    refused, dropped = [], []

    @site.route("/results")
    def results(request):
        if request.page == 2 and not refused:
            refused.append(request)
            return Response(page("Too many requests"), 429, headers={"Retry-After": "1"})
        # A client may itself ask once more when a kept connection closes.
        if request.page == 4 and len(dropped) < 2:
            dropped.append(request)
            hang_up()
        return listing(request, ROWS)

    scrape(site.add("/", page(form())), *SMITH).assert_complete(ROWS)

    later = [request.at for request in site.requests() if request.at > refused[0].at]
    assert min(later) - refused[0].at >= 0.95
    assert len(dropped) == 2


def test_a_captcha_blocks_the_run_and_the_same_command_finishes_it_later(site, scrape, backend):
    names = surnames(5)
    rows, guarded = families(names, 3), set(names[3:])
    challenge = page(
        '<p>Please verify that you are human.</p><form action="/solve" method="post">'
        f'<div class="g-recaptcha"></div>{field("Type the characters", "captcha")}'
        "<button>Continue</button></form>"
    )

    @site.route("/results")
    def results(request):
        asks = request.get("last") in guarded
        return challenge if asks else listing(request, named(request, rows))

    command = (site.add("/", page(form())), *each_name(names))

    blocked = scrape(*command)

    assert blocked.code == 3
    outcomes = [verdict.outcome for verdict in blocked.verdicts]
    assert outcomes[:4] == [Outcome.COMPLETE] * 3 + [Outcome.BLOCKED]
    assert outcomes[4] in MISSING
    assert not any("captcha" in html for html in blocked.html())
    assert "--show-browser" in blocked.err
    assert not site.requests("/solve")

    guarded.clear()
    finished = scrape(*command)

    assert finished.code == 0
    assert finished.tokens == tokens(rows)


@pytest.fixture
def untrusted_site(make_site):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    return make_site(tls=context)


def test_a_broken_certificate_needs_an_override_that_is_recorded(untrusted_site, scrape, backend):
    url = portal(untrusted_site, ROWS)

    refused = scrape(url, *SMITH, output="refused")

    assert refused.code == 1
    assert "--ignore-certificate-errors" in refused.err
    assert not untrusted_site.log

    result = scrape(url, *SMITH, "--ignore-certificate-errors")

    result.assert_complete(ROWS)
    with Run.open(result.folder) as run:
        assert run.plan["ignore_certificate_errors"]


def test_a_crawl_ends_in_an_endless_calendar_and_triggers_nothing(site, scrape, backend):
    actions = links(
        ("/account/leave", "Log out"), ("/signout", "Bye"), ("/item/7?do=x", "Delete this item")
    )
    tip = form(field("Your tip", "tip"), "/tip", "post", "<button>Send</button>")

    @site.route("/calendar")
    def calendar(request):
        month = int(request.get("month", "0"))
        heading = f"<h2>{2020 + month // 12}-{month % 12 + 1:02}</h2><p>Nothing is planned.</p>"
        return page(heading + link(f"/calendar?month={month + 1}", "Next month") + actions)

    site.add("/minutes", page("<p>The minutes.</p>" + tip))

    result = scrape(site.add("/", page(links("/calendar", "/minutes") + actions + tip)))

    assert result.code in (0, 3)
    assert "/minutes" in result.crawled
    assert set(site.paths()) == {"/", "/calendar", "/minutes"}
    assert len({request.query for request in site.requests("/calendar")}) <= 40


LOG_IN = page(
    '<form action="/login" method="post">'
    + field("User name", "user")
    + field("Password", "password", 'type="password"')
    + "<button>Log in</button></form>"
)


def test_a_rejected_log_in_is_never_sent_twice(site, scrape, backend):
    site.add("/login", LOG_IN.replace("<form", "<p>Wrong user name or password.</p><form"))
    steps = ["fill:User name=ada", "fill:Password=not-the-one", "click:Log in"]

    result = scrape(
        site.add("/", LOG_IN),
        *(word for step in steps for word in ("--first", step)),
        *each_name(["Adams", "Baker"]),
        *("--form-match", "Licence search", "--maxdepth", 0),
    )

    assert result.code in (1, 3)
    assert len(site.requests("/login")) == 1


def test_a_contact_form_is_sent_only_when_its_button_is_named(site, scrape_http):
    fields = field("Your name", "name") + field("Email", "email", 'type="email"')
    fields += '<label>Message <textarea name="message"></textarea></label>'
    contact = f'<form action="/send" method="post">{fields}<button>Send message</button></form>'
    site.add("/send", page("<p>Thank you.</p>"))
    command = (site.add("/", page(contact, "Contact us")), "--fill", "Your name=Ada")

    refused = scrape_http(*command)

    assert refused.code in (1, 2)
    assert "--submit" in refused.err
    assert not site.requests("/send")

    scrape_http(*command, "--submit", "Send message")

    assert [request.get("name") for request in site.requests("/send")] == ["Ada"]


def test_a_password_in_a_later_step_is_not_stored(site, scrape_http):
    fields = field("Magic word", "word", 'type="password"')
    site.add("/results", page(form(fields, "/list", button="<button>Go on</button>")))
    site.route("/list")(lambda request: listing(request, ROWS[:3]))
    steps = ("--then", "fill:Magic word=hunter2", "--then", "click:Go on")

    result = scrape_http(site.add("/", page(form())), *SMITH, *steps)

    result.assert_complete(ROWS[:3])
    assert b"hunter2" not in (result.folder / "index.sqlite").read_bytes()
