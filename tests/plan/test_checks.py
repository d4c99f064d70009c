from pathlib import Path

import pytest

from autoscrape.errors import UsageError
from autoscrape.plan.checks import plan_from, web_address

URL = "http://127.0.0.1:8765/"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("example.org/search?q=a", "https://example.org/search?q=a"),
        (" Example.org:8443 ", "https://example.org:8443/"),
        ("localhost:8765/a", "http://localhost:8765/a"),
        ("127.0.0.1:8765", URL),
        ("[::1]:8765", "http://[::1]:8765/"),
        ("HTTP://example.org", "http://example.org/"),
    ],
)
def test_an_address_needs_no_scheme(typed, address):
    assert web_address(typed) == address


@pytest.mark.parametrize(
    "typed",
    ["file:///page.html", "javascript:x()", "ftp://example.org", "./a.html", "a b", "Code=2", ""],
)
def test_only_web_addresses_are_taken(typed):
    with pytest.raises(UsageError, match="not a web address"):
        web_address(typed)


def test_options_are_taken_as_people_write_them():
    options = {"Form-Match": "a", "fill": "A=b", "each": {"C": "*"}, "driver": "Firefox"}
    plan = plan_from({"url": URL, **options, "loglevel": "debug", "output": Path("x"), "cap": "5"})
    assert (plan.urls, plan.form_match, plan.fill, plan.each) == ((URL,), "a", ("A=b",), ("C=*",))
    assert (plan.driver, plan.loglevel, plan.output, plan.cap) == ("firefox", "DEBUG", "x", 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"url": []}, "No address"),
        ({"url": [URL, "water"], "topic": "drinking"}, "in quotation marks"),
        ({"urls": [URL]}, "given twice"),
        ({"form_mach": "a"}, 'no option "form_mach". The nearest is "form_match"'),
        ({"workers": "many"}, '"workers" should be a valid integer'),
        ({"workers": True}, "takes a value"),
        ({"workers": 0}, "--workers must be from 1"),
        ({"delay": float("nan")}, "--delay must be"),
        ({"maxdepth": -2}, "-1 or more"),
        ({"form_match": " "}, "--form-match is empty"),
        ({"driver": "netscape"}, "firefox"),
        ({"backend": "curl"}, "requests"),
        ({"backend": "warc"}, "--warc-directory"),
        ({"backend": "requests", "save_screenshots": True}, "needs a browser"),
        ({"remote_hub": "localhost:5555"}, "--driver remote"),
        ({"template": "a.hext"}, "without --export"),
        ({"scorer": "tfidf"}, "without --topic"),
        ({"cap": 50}, "this is a crawl"),
        ({"topic": "a", "fill": "A=b"}, "steers a crawl"),
        ({"exhaust": True, "each": "A=*"}, "chooses the searches"),
        ({"fill": "Name=a", "each": "name:={A..Z}"}, "set twice"),
        ({"submit": "Go", "form_submit_button_selector": "//a"}, "both name the button"),
        ({"form_submit_button_selector": "#go"}, "not XPath"),
        ({"fill": "Smith"}, "a label"),
        ({"first": "I agree"}, "click:TEXT"),
        ({"input": "Smith"}, "KIND:N:VALUE"),
        ({"between": "1..2"}, "two labels"),
        ({"each_row": "nowhere.csv"}, "Cannot read"),
    ],
)
def test_a_mistake_is_named_before_anything_is_fetched(options, message):
    with pytest.raises(UsageError, match=message):
        plan_from({"url": URL} | options)
