"""The expected bytes are those that Chromium sends."""

import random
from urllib.parse import parse_qsl

import pytest

from autoscrape.page.forms.submission import Request, request_for, same_request
from autoscrape.page.page import Page

HERE = "http://example.org/a/form?old=1"
GO = "<button id=go>Go</button>"


def press(html, encoding="utf-8", **values):
    page = Page(HERE, html, via="http", encoding=encoding)
    by_id = {element.get("id"): element for element in page.tree.iter()}
    return request_for(page, by_id["go"], {by_id[key]: value for key, value in values.items()})


def query(html, **options):
    return press(f"<form>{html}{GO}</form>", **options).url.partition("?")[2]


@pytest.mark.parametrize(
    ("html", "sent"),
    [
        ("<input name='a b' value='~*&amp;+é'>", "a+b=%7E*%26%2B%C3%A9"),
        ("<input value=1><input name=a disabled><input type=submit name=other>", ""),
        ("<fieldset disabled><legend><input name=a></legend><input name=b></fieldset>", "a="),
        ("<input type=checkbox name=a checked><input type=checkbox name=b>", "a=on"),
        ("<input type=radio name=r value=1 checked><input type=radio name=r checked>", "r=on"),
        ("<select name=s><option disabled>a<option> b  c <option>d</select>", "s=b+c"),
        ("<select name=s multiple><option>a</select><select name=t size=2><option>a</select>", ""),
        ("<textarea name=t>\na\nb</textarea><input name=i value='a\nb'>", "t=a%0D%0Ab&i=ab"),
        ("<input type=hidden name=_charset_><input type=file name=f>", "_charset_=UTF-8&f="),
        ("<input type=range name=r min=1 max=4><input type=date name=d value=soon>", "r=3&d="),
        ("<noscript><input name=a></noscript><input name=b form=elsewhere>", ""),
    ],
)
def test_only_what_a_browser_sends_is_sent(html, sent):
    assert query(html) == sent


def test_values_replace_what_was_written_and_clear_their_rivals():
    html = """<input id=t name=t value=old><input id=c type=checkbox name=c checked>
        <input id=r type=radio name=r value=1><input type=radio name=r value=2 checked>
        <select name=s><option id=o value=1>A<option selected>B</select>"""
    assert query(html, t="new", c=False, r=True, o=True) == "t=new&r=1&s=1"


@pytest.mark.parametrize(
    ("encoding", "sent"),
    [("latin1", "%F1%80%26%23937%3B"), ("utf-16", "%C3%B1%E2%82%AC%CE%A9")],
)
def test_a_form_answers_in_its_pages_encoding(encoding, sent):
    assert query("<input name=a value=ñ€Ω>", encoding=encoding) == f"a={sent}"


@pytest.mark.parametrize(("encoding", "sent"), [("euc_kr", "%B0%A1"), ("cp949", "%B0%A1")])
def test_an_encoding_may_come_by_its_python_name(encoding, sent):
    assert query("<input name=a value=가>", encoding=encoding) == f"a={sent}"


def test_accept_charset_outranks_the_page():
    html = f"<form accept-charset='bogus koi8-r'><input name=a value=я>{GO}</form>"
    assert press(html).url.endswith("?a=%D1")


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><form><td><input name=a><tr><td><input name=b>{}</form><input name=c></table>",
        "<table><tr><form><td><input name=a><td><input name=b></td>{}</form></table>",
        "<div><form><input name=a></div><input name=b>{}</form><input name=c>",
        "<form><input name=a><form action=/inner><input name=b>{}</form><input name=c></form>",
        "<form><div><input name=a></form><input name=b>{}</div><input name=c>",
        "<form><input name=a><script>'</form>'</script><!-- </form> --><input name=b>{}</form>",
        "<input name=a form=f><form id=f>{}</form><input name=b form=f>",
    ],
)
def test_a_form_owns_what_a_browser_gives_it(html):
    assert press(html.format(GO)).url == "http://example.org/a/form?a=&b="


def test_the_pressed_button_adds_itself_and_may_override_the_form():
    html = "<form action=x><button id=go name=b value=1 formaction=y?k formmethod=POST></button>"
    kind = "application/x-www-form-urlencoded"
    assert press(html) == Request("POST", "http://example.org/a/y?k", b"b=1", kind)
    assert press("<form><input id=go type=image name=i>").url.endswith("?i.x=0&i.y=0")
    assert press("<form><input id=go type=submit name=s>").url.endswith("?s=Submit")


def test_an_empty_action_is_the_page_and_not_its_base():
    assert press(f"<base href=/b/><form method=post action=''>{GO}</form>").url == HERE


def test_multipart_is_the_same_request_whatever_its_boundary():
    ours = press(f"""<form method=post enctype=multipart/form-data><input name='q"' value=é>
        <input type=file name=f>{GO}</form>""")
    body = (
        '--B0B\r\nContent-Disposition: form-data; name="q%22"\r\n\r\né\r\n'
        '--B0B\r\nContent-Disposition: form-data; name="f"; filename=""\r\n'
        "Content-Type: application/octet-stream\r\n\r\n\r\n--B0B--\r\n"
    )
    kind = "multipart/form-data; boundary=B0B"
    assert same_request(ours, Request("POST", HERE, body.encode(), kind))
    assert not same_request(ours, Request("POST", HERE, body.replace("é", "e").encode(), kind))


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        ("a=1&i.x=0&i.y=0", "a=1&i.x=12&i.y=7", True),
        ("x=0&y=0&a=1", "x=3&y=4&a=1", True),
        ("a=1&i.x=0&i.y=0", "a=2&i.x=0&i.y=0", False),
        ("y=2020", "y=2021", False),
        ("max=1&day=2", "max=3&day=4", False),
    ],
)
def test_only_where_a_picture_was_hit_is_ignored(ours, theirs, same):
    assert same_request(Request("GET", f"/?{ours}"), Request("GET", f"/?{theirs}")) is same


def test_enter_presses_the_first_button_or_needs_a_single_field():
    assert press("<form id=go><button name=a></button><button name=b>").url.endswith("?a=")
    assert press("<form id=go><input name=a>").url.endswith("?a=")
    assert press("<form id=go><input name=a><input name=b>") is None


OPTIONS = 'WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("g", "P$2", true, "", "{}", false, {}))'  # noqa: E501


@pytest.mark.parametrize(
    ("control", "path", "body"),
    [
        ("<a id=go href=\"javascript:__doPostBack('g','P%242')\">", "x", "g&{}=P%242"),
        ("<table><td id=go onclick=\"__doPostBack('g','P$2');return false\">", "x", "g&{}=P%242"),
        (f"<a id=go href='javascript:{OPTIONS.format('y', 'true')}'>", "y", "g&{}=P%242"),
        (f"<button id=go name=b onclick='{OPTIONS.format('y', 'false')}'>", "y", "&{}=&b="),
    ],
)
def test_postbacks_are_built_without_their_script(control, path, body):
    request = press(f"""<form method=post action=x><input type=hidden name=__EVENTTARGET>
        <input type=hidden name=__EVENTARGUMENT><input type=submit name=s>{control}</form>""")
    assert request.url == f"http://example.org/a/{path}"
    assert request.body.decode() == "__EVENTTARGET=" + body.format("__EVENTARGUMENT")


def test_a_link_is_asked_for_as_a_browser_spells_it():
    request = press("<a id=go href=' é?q=é Ω#top'>", encoding="latin1")
    assert request == Request("GET", "http://example.org/a/%C3%A9?q=%E9%20%26%23937%3B")


@pytest.mark.parametrize(
    "html",
    [
        "<a id=go href='javascript:next()'>",
        "<a id=go href=#/page/2>",
        "<a id=go href=/x onclick='load(); return false'>",
        "<a id=go href=file:///etc/hosts>",
        "<a id=go href=\"javascript:__doPostBack('g','')\">",
        "<form><button id=go type=button>",
        "<form><button id=go disabled>",
        f"<form action=mailto:a@example.org>{GO}",
        f"<form onsubmit='event.preventDefault(); go()'>{GO}",
        f"<form><input name=a required>{GO}",
        GO,
    ],
)
def test_nothing_is_guessed_where_a_browser_sends_nothing_or_a_script_decides(html):
    assert press(html) is None


@pytest.mark.parametrize("seed", range(20))
def test_any_typed_text_arrives_as_typed(seed):
    text = "".join(random.Random(seed).choices("ab &=+%#?/\\\"'<é€я😀\t", k=30))
    assert parse_qsl(query("<input id=a name=a>", a=text)) == [("a", text)]
