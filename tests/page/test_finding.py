import pytest

from autoscrape.errors import Ambiguous, NotOnPage, UsageError
from autoscrape.page.forms.finding import (
    find_control,
    find_field,
    find_form,
    find_option,
    is_true,
    submit_button,
)
from autoscrape.page.forms.form import forms
from autoscrape.page.page import Page


def page(html):
    return Page("http://example.org/", html)


def form(html):
    return forms(page(f"<form>{html}</form>"))[0]


def fields(*names):
    return "".join(f"<p><label>{name} <input></label></p>" for name in names)


SITE_BOX = "<form id=site action=/find><input name=q placeholder=Search><button>Go</button></form>"
PORTAL = page(f"""<header>{SITE_BOX}</header><h1>Licence search</h1>
    <form id=licences method=post>{fields("Last name", "Town")}<button>Search</button></form>
    <form id=hidden hidden>Old licence search {fields("Last name")}</form>
    <form id=news><h3>Newsletter</h3>{fields("Email")}<button>Subscribe</button></form>
    <footer>{SITE_BOX}</footer>""")


@pytest.mark.parametrize(
    ("match", "labels", "expected"),
    [
        ("LICENCE  search", (), "licences"),
        ("newsletter", (), "news"),
        ("Search", (), "licences"),
        ("Search", ["Search"], "site"),
        (None, ["last name", "Appears later"], "licences"),
        (None, (), "licences"),
    ],
)
def test_a_form_is_found_by_its_text_heading_or_fields(match, labels, expected):
    assert find_form(PORTAL, match, labels).element.get("id") == expected


@pytest.mark.parametrize(
    ("match", "labels", "listed"),
    [("Permits", (), "Licence search"), ("Licence", ["Surname"], '"Last name" and "Town"')],
)
def test_a_missing_form_lists_what_was_there(match, labels, listed):
    with pytest.raises(NotOnPage, match=listed):
        find_form(PORTAL, match, labels)


def test_a_form_that_acts_is_never_chosen_unasked():
    with pytest.raises(NotOnPage, match="looks like a search"):
        find_form(page(f"<form>{fields('Email')}<button>Subscribe</button></form>"), None)


def test_two_forms_that_fit_equally_are_an_error():
    html = "".join(
        f"<h2>{n}</h2><form action={n}>{fields('Name')}</form>" for n in ("Cats", "Dogs")
    )
    with pytest.raises(Ambiguous, match=r"Cats.*Dogs"):
        find_form(page(html), None, ["Name"])
    assert find_form(page(html), "dogs", ["Name"]).name == "Dogs"


@pytest.mark.parametrize(
    ("typed", "there"),
    [
        ("name", ["Name:", "Last name"]),
        ("name", ["Last name *", "Surname"]),
        ("name", ["Nachname", "Ort"]),
        ("ano", ["Año", "Años de servicio"]),
        ("email", ["E-mail", "Email format"]),
        ("LAST NAME:", ["Last\xa0name"]),
        ("姓名", ["申请人姓名", "城市"]),
    ],
)
def test_the_closest_label_wins(typed, there):
    found = form(fields(*reversed(there)))
    assert find_field(found, typed) is found.fields[-1]


def test_a_tie_between_fields_lists_labels_that_settle_it():
    found = form(
        "".join(f"<fieldset><legend>{n}</legend>{fields('Name')}</fieldset>" for n in "AB")
    )
    with pytest.raises(Ambiguous, match='"A Name" and "B Name"'):
        find_field(found, "Name")
    assert find_field(found, "B name") is find_field(found, "i:1") is found.fields[1]


def test_the_second_field_of_a_range_takes_its_name_from_the_row():
    found = form("<p>Filed from <input> to <input></p><p>Closed from <input> to <input></p>")
    assert find_field(found, "Closed to") is found.fields[3]


def test_a_label_above_a_hint_still_names_the_field():
    found = form("<div><div>Town</div><div>For example, Ely</div><input></div><input>")
    assert find_field(found, "Town") is found.fields[0]


@pytest.mark.parametrize("typed", ["Surname", "To", "Permit"])
def test_a_missing_field_lists_those_that_are_there(typed):
    with pytest.raises(NotOnPage, match='Its fields are "Town"'):
        find_field(form("<h2>Permit search</h2>" + fields("Town")), typed)


def test_a_date_place_reaches_a_text_field_that_is_evidently_a_date():
    found = form(fields("Name", "Birth date") + "<input placeholder=dd/mm/yyyy>")
    assert [find_field(found, f"d:{n}", by_index=True) for n in (0, 1)] == found.fields[1:]
    with pytest.raises(NotOnPage, match="i:0 Name"):
        find_field(found, "s:0", by_index=True)


STATUS = form("""<label>Status <select><option value="">Any<option value=IN>Inactive
    <option value=1>10<option value=9>1<option>Open (new)<option>Open (old)<option>1.5
    <option disabled>Void</select></label>""").fields[0]


@pytest.mark.parametrize(
    ("typed", "text"), [("any", "Any"), ("1", "1"), ("IN", "Inactive"), ("old", "Open (old)")]
)
def test_an_option_is_found_by_its_text_and_then_its_value(typed, text):
    assert find_option(STATUS, typed).text == text


@pytest.mark.parametrize("typed", ["Active", "Void", "15", "0", "5"])
def test_an_option_that_is_not_offered_is_never_approximated(typed):
    with pytest.raises(NotOnPage, match='Its options are "Any", "Inactive"'):
        find_option(STATUS, typed)


def test_a_tie_between_options_is_an_error():
    with pytest.raises(Ambiguous, match=r"new.*old"):
        find_option(STATUS, "Open")


@pytest.mark.parametrize(
    "html",
    [
        "<button>I agree not</button><button id=it>I AGREE</button>",
        "<div onclick=go()><a id=it href=#>I agree</a></div>",
        "<a id=it href=/in>I agree</a><a href=in>I agree</a>",
        "<button hidden>I agree</button><input id=it type=image alt='I agree'>",
        "<a href=/terms>I agree</a><form><button id=it>I agree</button></form>",
        "<label><input id=it type=checkbox> I agree to the terms</label>",
        "<p>If I agree, then</p><span id=it>I <b>agree</b></span>",
        "<p><span id=it><b>I</b> agree</span> or leave</p>",
    ],
)
def test_a_click_goes_to_what_shows_the_words(html):
    assert find_control(page(html), "I agree").element.get("id") == "it"


def test_a_click_never_settles_for_the_opposite_or_one_of_two():
    with pytest.raises(NotOnPage, match="I disagree"):
        find_control(page("<button>I disagree</button>"), "agree")
    with pytest.raises(Ambiguous, match=r"/1.*/2"):
        find_control(page("<a href=/1>View</a><a href=/2>View</a>"), "View")


@pytest.mark.parametrize(
    "html",
    [
        "<input type=submit value=Clear><input id=it type=image src=a.gif></form>",
        "<input type=image src=btn_reset.gif><input id=it type=image src=btn_search.gif></form>",
        "<button aria-label='Open calendar'></button><button id=it>Fetch permits</button></form>",
        "<button>Search tips</button><button id=it>Suchen</button><button>Export</button></form>",
        "<button id=it>Show</button><button>Next</button><button>2</button></form>",
        "<button id=it>Search all counties by last name</button><button>Reset</button></form>",
        "<button>Suche zurücksetzen</button><button id=it>Search back issues</button></form>",
        "<button id=it>Search map</button><button>Clear</button></form>",
        "<button id=it>Next</button><button>Cancel</button></form>",
        "<button id=it>»</button><input type=reset></form>",
        '<a href=/help>Search</a><a id=it href="javascript:go()">Go</a></form>',
        "<div id=it as-click>Find</div></form>",
        "<input id=it type=button value='Fetch permits'><input type=button value=Clear></form>",
        "</form><button id=it>Search</button>",
    ],
)
def test_the_button_that_sends_is_chosen(html):
    [found] = forms(page(f"<div><form>{fields('Name')}{html}</div>"))
    assert submit_button(found).element.get("id") == "it"


def test_a_live_filter_has_no_button():
    [found] = forms(page("""<nav><a href=#>Search</a></nav><div><label>Filter <input></label></div>
        <button>CSV</button><table><tr><th>Name<tr><td>Lee <button>View</button></table>
        <button>1</button><button>Next</button><button>»</button>
        <a href=#top>Go up</a><p>We use cookies. <button>OK</button></p>"""))  # fmt: skip
    assert submit_button(found) is None


@pytest.mark.parametrize("text", [None, "Search"])
@pytest.mark.parametrize("label", ["Site", "Last name", "Number"])
def test_in_a_form_around_the_page_the_filled_fields_own_button_is_chosen(label, text):
    rows = "".join(
        f"<tr><td>{name}<td><input><tr><td><input type=submit id='{name}' value=Search>"
        for name in ("Last name", "Number")
    )
    found = form(f"<div>{fields('Site')}<button id=Site>Search</button></div><table>{rows}</table>")
    assert submit_button(found, text, [find_field(found, label)]).element.get("id") == label


def test_a_named_button_is_found_or_the_buttons_are_listed():
    found = form("<button>Search people</button><button>Search firms</button>")
    assert submit_button(found, "firms").name == "Search firms"
    with pytest.raises(Ambiguous):
        submit_button(found, "Search")
    with pytest.raises(NotOnPage, match="Search people"):
        submit_button(found, "Go")


def test_a_checkbox_takes_only_yes_or_no():
    assert [is_true(text) for text in ("True", "Y", "1", "no", "FALSE")] == [1, 1, 1, 0, 0]
    with pytest.raises(UsageError, match="maybe"):
        is_true("maybe")
