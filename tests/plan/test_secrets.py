import html
import json
import random
from urllib.parse import quote, quote_plus

import pytest

from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.plan.secrets import MASK, Secrets
from autoscrape.plan.sharing import possible_passwords

SPELLINGS = [
    str,
    quote,
    html.escape,
    lambda text: quote_plus(text, "*").replace("~", "%7E"),  # as a browser sends a form
    lambda text: quote(quote_plus(text), ""),
    lambda text: quote(text, "", "cp1252"),
    lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    lambda text: "".join(sign if sign.isalnum() else f"&#{ord(sign)};" for sign in text),
]


def knowing(password):
    secrets = Secrets()
    secrets.add(password, "Magic word", "mw")
    return secrets


def test_a_password_is_hidden_however_it_is_escaped():
    chance = random.Random(1)
    for _ in range(100):
        password = "Jerry1" + "".join(chance.choices("*~! '\"&<>/+%=é€a1\\", k=6)) + "z"
        secrets = knowing(password)
        for spell in SPELLINGS:
            assert secrets.hide(f"<p>{spell(password)}</p>") == f"<p>{MASK}</p>"


@pytest.mark.parametrize("password", ["Springfield", "2024"])
@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("/in?u=ada&mw={}&go=1", True),
        ("/in?next=%2Fin%3Fmw%3D{}", True),
        ("<input value='{}' type=hidden name=x>", True),
        ('{{"passwd": "{}"}}', True),
        ("<b>Magic word:</b> {}", True),
        ("Your password is {}.", True),
        ("<td>1 Main St, {}</td>", False),
        ("<b>Where:</b> {}", False),
        ("/list?town={}", False),
        ("<input name=town value='{}'>", False),
    ],
)
def test_a_password_that_is_a_word_is_hidden_only_where_it_is_named(password, text, hidden):
    assert knowing(password).hide(text.format(password)) == text.format(
        MASK if hidden else password
    )


def test_records_that_hold_the_password_stay_as_they_are():
    rows = "".join(f"<tr><td>Course {n}<td>Spring2024" for n in range(5))
    source = f"<a href='/?mw={{}}'>Home</a><table><tr><th>Course<th>Term{rows}</table>"

    hidden = knowing("Spring2024").hide_in(Page("http://x.test/", source.format("Spring2024")))

    assert hidden == source.format(MASK)


def test_a_later_run_restores_a_password_before_it_has_seen_the_field():
    url = "http://x.test/list?mw=Springfield&town=Springfield"
    sealed = knowing("Springfield").seal(url)
    later = Secrets(Plan(("http://x.test/",), first=("fill:Magic word=Springfield",)))

    assert sealed == "http://x.test/list?mw=‹Magic_word›&town=Springfield"
    assert later.unseal(sealed) == url
    assert later.seal(url) == sealed


def test_an_unseen_form_may_have_a_password_field_with_any_label():
    plain = ("Last name=Smith", "Case number=CV-2024-001", "Opened=2020-01-01", "Grade=A")
    plan = Plan(("http://x.test/",), fill=(*plain, "Magic word=sesame", "Member number=hunter22"))

    assert possible_passwords(plan) == {"sesame", "hunter22"}


@pytest.mark.parametrize(
    ("address", "hidden"),
    [
        ("?subscription-key={}&p=2", True),
        ("?authkey={}", True),
        ("?PHPSESSID={}", True),
        ("list;jsessionid={}?p=2", True),
        ("?docid={}", False),
        ("?sessionid=2024&bill={}", False),
    ],
)
def test_keys_and_sessions_in_a_start_address_are_hidden(address, hidden):
    url, token = f"http://x.test/{address}", "Zq9xAb12Cd34Ef56"
    secrets = Secrets(Plan(urls=(url.format(token),)))
    assert secrets.hide(url.format(token)) == url.format(MASK if hidden else token)
