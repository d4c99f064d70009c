import pytest

from autoscrape.page.acting import acts
from autoscrape.page.controls import controls
from autoscrape.page.forms.form import forms
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.page import Page


def box(labels, button):
    """A label may be followed by "=" and the input's type, or "textarea"."""
    rows = []
    for label, _, kind in (label.partition("=") for label in labels.split(",") if label):
        control = "<textarea></textarea>" if kind == "textarea" else f"<input type='{kind}'>"
        rows.append(f"<p><label>{label} {control}</label></p>")
    return f"<div>{''.join(rows)}<input type=submit value='{button}'></div>"


def form(html, action=""):
    return forms(Page("http://example.org/", f"<form method=post action='{action}'>{html}"))[0]


PERSON = "Last name,First name,Address,Phone,City"
STATE = "<input type=hidden name=__VIEWSTATE>"
LOG_IN = box("User name,Password=password", "Log in")


@pytest.mark.parametrize("button", ["Search", "Submit", "Go", "Look up", "Continue", "Enviar"])
@pytest.mark.parametrize(
    ("heading", "action"),
    [
        ("", "Default.aspx"),
        ("Voter registration status", "/voter/registration"),
        ("Court orders", "/orders.do"),
        ("Campaign contributions", "/contact-list"),
    ],
)
def test_public_records_forms_are_searches(button, heading, action):
    html = f"<h1>{heading}</h1>{box(PERSON, button)}"
    assert purpose(form(html, action)) == "search"
    assert purpose(form(STATE + LOG_IN + html + box("Email", "Subscribe"), action)) == "search"


@pytest.mark.parametrize(
    "html",
    [
        "<h1>Staff directory</h1>" + box("Name,Email,Phone,Department", "Submit"),
        box("Email", "Search"),
        box("Licence numbers=textarea", "Look up"),
        box("Name,Security code", "Search the register"),
        box("Registration number", "Check registration"),
        box("Order number", "Order search"),
        box("Your name,Date of birth", "Find my polling place"),
        box("", "Show all"),
        "<select name=year><option>2020</select>",
        LOG_IN + box("Name,Town", "Search"),
    ],
)
def test_a_search_may_look_a_little_like_something_else(html):
    assert purpose(form(html)) == "search"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (LOG_IN, "login"),
        (STATE + box("Search", "Go") + LOG_IN, "login"),
        (box("E-mail", "Find my password"), "login"),
        (box("Name,Password=password,Again=password", "OK"), "registration"),
        (box("Name,Email,Message=textarea", "Submit"), "contact"),
        (box("Your tip=textarea", "Send"), "contact"),
        (box("Your name,Your phone", "Submit"), "contact"),
        ("<h1>Contact us</h1>" + box("Name,Phone", "Submit"), "contact"),
        (
            "<h1>Public records request</h1>"
            + box("Name,Email,Case number,Description of records=textarea", "Submit"),
            "contact",
        ),
        (box("Имя,Сообщение=textarea", "Отправить"), "contact"),
        (box("Email", "Go"), "subscribe"),
        (box("Name", "Subscribe to this search"), "subscribe"),
        (box("Menge", "In den Warenkorb"), "order"),
        (box("Card number", "Continue"), "order"),
        (box("Document=file", "Go"), "upload"),
        (box("Yes=radio", "Votar"), "poll"),
        (box("Captcha", "Enter"), "other"),
        (box("", "I agree"), "consent"),
        (box("Name", "Save search"), "change"),
        (box("Record 1=checkbox", "Delete selected"), "change"),
    ],
)
def test_forms_that_act_are_named(html, expected):
    assert purpose(form(html)) == expected


def test_in_a_form_around_the_page_the_filled_part_is_judged():
    whole = form(STATE + LOG_IN + box(PERSON, "Search") + box("Email", "Subscribe"))
    judged = [purpose(whole, [whole.fields[place]]) for place in (0, 2, -1)]
    assert judged == ["login", "search", "subscribe"]


def link(text, href, more=""):
    return controls(Page("http://example.org/", f"<a href='{href}' {more}>{text}</a>"))[0]


@pytest.mark.parametrize(
    ("text", "href"),
    [
        ("Log out", "/x"),
        ("Logout [ ada ]", "/x"),
        ("Sign out ada", "/x"),
        ("Sign out of your account", "/x"),
        ("<img alt='Se déconnecter'>", "/x"),
        ("Выход", "/x"),
        ("Delete", "/x?id=3"),
        ("Delete", "/records.html?id=3"),
        ("Delete this post", "/x"),
        ("Delete permit", "/x/7"),
        ("Unsubscribe from these emails", "/x"),
        ("In den Warenkorb", "/x"),
        ("Mark forums read", "/x"),
        ("Report abuse", "/x"),
        ("Report", "/report.php?p=7"),
        ("Vote", "/vote?id=7"),
        ("Vote", "/vote/7"),
        ("▲", "/posts/7/upvote"),
        ("Bye", "/users/sign_out"),
        ("Bye", "/logout.html"),
        ("Bye", "/ucp.php?mode=logout&sid=1"),
        ("×", "/items/7/delete/"),
        ("Hat", "/?add-to-cart=7"),
    ],
)
def test_links_that_act_are_known(text, href):
    assert acts(link(text, href))


def test_a_link_that_declares_a_method_acts():
    assert acts(link("Archive", "/7", "data-method=delete"))
    assert not acts(link("Archive", "/7", "data-method=GET"))


@pytest.mark.parametrize(
    ("text", "href"),
    [
        ("Vote results 2020", "/vote-results"),
        ("Annual report", "/report?year=2020"),
        ("Report", "/inspections/report?id=7"),
        ("Report", "/inspections/7/report"),
        ("Vote", "/rollcalls/7"),
        ("Removal orders", "/removals"),
        ("Remove lead paint safely", "/how-to-remove-lead-paint"),
        ("Deleted records", "/deleted"),
        ("Trash collection", "/services/trash"),
        ("Trash", "/services/trash"),
        ("logout()", "/imaplib.html#imaplib.IMAP4.logout"),
        ("Delete", "/wiki/Delete"),
        ("Sign-out sheet 2020", "/sheet.pdf"),
        ("Sign off on the budget delayed", "/news/7"),
        ("Catalog output", "/catalog-output"),
        ("Blog", "/blogout"),
    ],
)
def test_documents_that_sound_like_deeds_are_followed(text, href):
    assert not acts(link(text, href))


MARKABLE = (
    "<table><tr><th><input type=checkbox><th>Case<th>Holder"
    + "".join(
        f"<tr><td><input type=checkbox name=id value={n}><td>C-{n}<td>Holder {n}" for n in range(6)
    )
    + "</table>"
)


@pytest.mark.parametrize(
    "html",
    [
        MARKABLE,
        f"{MARKABLE}<button>Go</button>",
        f"<label>Action <select><option>Close</select></label><button>Go</button>{MARKABLE}",
        f"{MARKABLE}<select><option>Choose<option>Delete selected</select><button>Apply</button>",
        "<h2>Batch modify</h2><label>Status <select><option>Open</select></label><button>OK",
    ],
)
def test_a_form_that_acts_on_rows_is_no_search(html):
    assert purpose(form(html)) == "change"


@pytest.mark.parametrize("button", ["Search", "Go"])
def test_a_search_may_share_its_form_with_rows_that_can_be_marked(button):
    assert purpose(form(box("Last name,City", button) + MARKABLE)) == "search"


def test_criteria_in_a_table_are_no_rows_to_act_on():
    rows = "".join(f"<tr><td>{name}<td>is<td><input name={name}>" for name in "abcde")
    table = f"<table><tr><th>Field<th>Test<th>Value{rows}</table><button>Go</button>"
    assert purpose(form(table)) == "search"


@pytest.mark.parametrize("kind", ["radio", "checkbox"])
def test_a_field_below_rows_that_can_be_marked_is_no_search(kind):
    rows = "".join(
        f"<tr><td><input type={kind} name=id value={n}><td>P-{n}<td>Holder {n}" for n in range(8)
    )
    grid = f"<table><tr><th><th>Permit<th>Name{rows}</table>"
    assert purpose(form(grid + box("Reason", "Submit"))) not in ("search", "other")
    assert purpose(form(grid + box("Last name", "Search"))) == "search"
