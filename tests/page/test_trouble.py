import pytest

from autoscrape.page.notices.trouble import busy, challenge, complaint, is_complaint, session_lost
from autoscrape.page.page import Page

FORM = "<form><label>Name <input name=q></label>%s<button>Search</button></form>"
TABLE = "<table><tr><th>Case<th>Note<tr><td>1<td>%s<tr><td>2<td>Closed</table>"
ARTICLE = "<p>" + "The committee met and talked about its software for a long while. " * 30
CONTACT = "<form><input type=email><textarea></textarea>%s</form>"
WIDGET = "<div class=g-recaptcha data-sitekey=x></div>"

SAYINGS = {
    challenge: [
        "Please verify you are a human",
        "Checking your browser before accessing the site.",
        "Complete the CAPTCHA to continue.",
        "Type the characters you see in the picture.",
        "Our systems have detected unusual traffic from your network.",
        "Access Denied",
        "429 Too Many Requests",
        "Too many searches.",
        "Sorry, you have been blocked",
        "The requested URL was rejected.",
        "Bitte bestätigen Sie, dass Sie kein Roboter sind.",
        "Accès refusé",
        "No soy un robot",
        "Enter the code shown below.",
        "Não sou um robô",
        "Přístup odepřen",
        "Доступ запрещен",
    ],
    session_lost: [
        "Your session has expired.",
        "Session timed out",
        "Your session has timed out due to inactivity, so you will need to start over.",
        "Please log in again.",
        "You have been logged out.",
        "Ihre Sitzung ist abgelaufen.",
        "Votre session a expiré.",
        "Su sesión ha caducado.",
        "La sessione è scaduta.",
        "Sua sessão expirou.",
        "Uw sessie is verlopen.",
    ],
    complaint: [
        "An unexpected error has occurred.",
        "Something went wrong",
        "Server Error in '/' Application.",
        "503 Service Unavailable",
        "Internal Server Error",
        "The system is down for maintenance.",
        "The database is temporarily unavailable and will be back soon.",
        "Invalid date",
        "Search term too short",
        "The date range may not exceed 31 days.",
        "Error: database unavailable",
        "Enter at least 3 characters.",
        "Es ist ein Fehler aufgetreten.",
        "Une erreur est survenue.",
        "Se ha producido un error.",
        "Ungültiges Datum",
    ],
}
CASES = [(reader, words) for reader, sayings in SAYINGS.items() for words in sayings]


def page(html, via="http"):
    return Page("http://x.test/", f"<body><nav><a href=/>Home</a></nav>{html}", via=via)


def trouble(html):
    return {reader: words for reader in SAYINGS if (words := reader(page(html)))}


@pytest.mark.parametrize(("reader", "words"), CASES)
def test_quotes_the_site_and_names_one_kind_of_trouble(reader, words):
    assert trouble(f"<h1>County records</h1><p>{words}</p>") == {reader: words}
    assert trouble(f"<table><tr><td>County<td><h2>{words}</h2></table>") == {reader: words}


@pytest.mark.parametrize("words", [words for _, words in CASES])
def test_the_same_words_in_a_record_or_an_article_are_data(words):
    assert not trouble(TABLE % words)
    assert not trouble(f"<h1>{words}</h1>{ARTICLE}")
    assert not trouble(f"<dl><dt>Case<dd>17<dt>Outcome<dd>{words}</dl>")
    assert not trouble(f"<table><tr><th>Case<td>17<tr><th>Outcome<td>{words}</table>")
    assert not trouble(f"<p><b>Case:</b> 17</p><p><b>Outcome:</b> {words}</p>")
    assert not trouble(f"<p>Welcome</p><div class='modal fade'><p class=error>{words}</p></div>")


@pytest.mark.parametrize(
    "html",
    [
        CONTACT % f"<p>Please complete the CAPTCHA.</p>{WIDGET}",
        FORM % "<small>Enter at least 3 characters</small>",
        FORM % "<p>Enter at least 3 characters.</p>" + "<p>No records found.</p>",
        FORM % "<span class=error style='display:none'>Invalid date</span>",
        FORM % "<p class=error>Fields marked * are required.</p>",
        "<p>Please enter a name below.</p>" + FORM % "",
        "<p class=error>No records found.</p>",
        "<p>Your session will expire in 20 minutes.</p>",
        "<p>If your session has expired, log in again.</p>",
        "<p>The 2019 legislative session ended in May.</p>",
        "<p role=alert>The system will be down for maintenance on Sunday.</p>",
        "<h1>Access denied to council minutes, court rules</h1>",
        "<h1>Road maintenance</h1>",
        "<p>This site is protected by reCAPTCHA.</p><div class=grecaptcha-badge></div>",
        "<noscript>Enable JavaScript and cookies to continue</noscript><p>Welcome</p>",
    ],
)
def test_hints_warnings_and_contact_forms_are_no_trouble(html):
    assert not trouble(html)


def test_a_captcha_with_nothing_else_to_do_is_a_challenge():
    assert challenge(page(f"<h1>One more step</h1><form>{WIDGET}</form>")) == "One more step"


def test_a_waiting_room_that_runs_a_check_is_a_challenge():
    waiting = "<title>Just a moment...</title><script src=/%s.js></script>"
    assert challenge(Page("http://x.test/", waiting % "challenge")) == "Just a moment..."
    assert challenge(Page("http://x.test/", waiting % "app")) is None


def test_a_marked_objection_counts_even_above_results():
    html = FORM % "<span class=field-error>Please enter a valid date.</span>" + TABLE % "Open"
    assert complaint(page(html)) == "Please enter a valid date."


def test_a_dialog_over_old_results_counts():
    html = TABLE % "Open" + "<div role=dialog><p>Your session has expired.</p></div>"
    assert session_lost(page(html, "browser")) == "Your session has expired."


def test_alerts_that_object_are_told_from_those_that_inform():
    assert is_complaint("Please enter a last name")
    assert is_complaint("Error: invalid date.")
    assert not is_complaint("No records found. Please enter another name.")
    assert not is_complaint("Only the first 500 are shown")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Loading…</p>", True),
        ("<p>Searching, please wait...</p>", True),
        ("<p>Wird geladen ...</p>", True),
        ("<table><tr><th>A<th>B<tr><td colspan=2>Loading...</table>", True),
        ("<div aria-busy=true></div>" + TABLE % "Open", True),
        ("<h1>Results</h1><div class=spinner-border></div>", True),
        ("<div class=MuiSkeleton-root></div>", True),
        ("<p hidden>Loading…</p>", False),
        ("<p class=htmx-indicator>Loading…</p>", False),
        ("<div class='spinner d-none'></div>", False),
        ("<h1>Loading dock permits</h1>", False),
        ("<h1>Searching</h1><p>How to use the register.</p>", False),
        ("<dl><dt>Case<dd>17<dt>Status<dd>Processing</dl>", False),
        (TABLE % "Processing", False),
        ("<img class=lazy-loading src=a.png><p>Welcome</p>", False),
        ("<div class=loader></div><p>No records found</p>", False),
    ],
)
def test_busy_means_a_sign_of_waiting_is_in_view(html, expected):
    assert busy(page(html)) is expected


def test_an_empty_application_shell_is_busy_but_an_empty_page_is_not():
    assert busy(Page("http://x.test/", "<div id=root></div><script src=app.js></script>"))
    assert not busy(Page("http://x.test/", ""))
