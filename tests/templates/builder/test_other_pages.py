"""A template from one page, on pages of the same site that are marked up differently."""

import json
import random

import pytest

from autoscrape.page.page import Page
from autoscrape.templates.builder import build_template
from autoscrape.templates.builder.agreement import agree
from tests.extract.saved import lines, save


def item(body, head=""):
    return f"<html><head>{head}</head><body><h1>Lamp</h1>{body}</body></html>"


def declared(**data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def read(example, values, other):
    return build_template([Page("", example)], [values]).rows(Page("", other))


def test_extract_takes_what_a_page_declares_where_the_rule_finds_nothing(cli, tmp_path):
    def page(name, markup, price):
        return save(tmp_path / name, item(markup, declared(offers={"price": price})))

    usual = page("1.html", "<p class=regular>1.019,50 €</p>", "1019.50")
    sale = page("2.html", "<del>9,00 €</del><ins>7,00 €</ins>", "7.00")
    template = tmp_path / "t.hext"
    cli("template", usual, "--field", "price=1.019,50 €", "-o", template)
    done = cli("extract", template, usual, sale, "--format", "jsonl")
    assert lines(done) == [
        {"price": "1.019,50 €", "_file": str(usual)},
        {"price": "7.00", "_file": str(sale)},
    ]
    assert 'Found only by a fallback rule: "price" in 1.' in done.err


def test_a_value_that_is_equal_by_chance_is_no_fallback():
    facts = "<dl><dt>Name<dd>{}{}<dt>Born in<dd>{}</dl>"
    example = item(facts.format("Ada", "<dt>City<dd>Waco", "Waco"), declared(birthPlace="Waco"))
    other = item(facts.format("Bo", "", "Reno"), declared(birthPlace="Reno"))
    assert read(example, {"name": "Ada", "city": "Waco"}, other) == [{"name": "Bo"}]


def test_a_fallback_that_another_page_contradicts_is_left_out():
    pages = [
        Page("", item(f"<p class=maker>{maker}</p>", declared(maker="Acme")))
        for maker in ("Acme", "Bolt")
    ]
    assert "else maker" in build_template(pages[:1], [{"maker": "Acme"}]).text
    assert "else maker" not in build_template(pages, [{"maker": "Acme"}]).text


def test_of_two_amounts_neither_is_guessed():
    example = item("<div class=cost>USD 19.50 each</div>")
    (row,) = read(example, {"cost": "19.50"}, item("<div class=cost>-50% USD 2.25</div>"))
    assert row == {"cost": ""}


def test_a_page_that_shows_its_own_item_in_a_list_is_still_about_that_item():
    card = "<li class=card><b class=code>{}</b> <i class=cost>{}</i></li>"
    own = "<p class=sku>{}</p>" + "<p>Sturdy.</p>" * 9 + "<p class=price>{}</p>"
    seen = "".join(card.format(f"A-10{n}", f"${n}.00") for n in range(1, 6))
    example = item(own.format("A-101", "$1.00") + f"<ul>{seen}</ul>")
    found = read(example, {"sku": "A-101", "price": "$1.00"}, item(own.format("B-7", "$8.00")))
    assert found == [{"sku": "B-7", "price": "$8.00"}]


@pytest.mark.parametrize("seed", range(12))
def test_a_value_outlasts_other_tags_wrappers_and_badges(seed):
    rng = random.Random(seed)
    box = "<div class=buy>{badge}<div class=price>{value}</div></div><p><span>$5.00</span></p>"
    name = rng.choice(["span", "b", "ins", "div"])
    value = rng.choice(["{}", "<div>{}</div>", "<i></i>{}"]).format(f"<{name}>$7.25</{name}>")
    other = box.format(badge="<span>New</span>" * rng.randrange(3), value=value)
    example = box.format(badge="", value="<span class=regular>$19.50</span>")
    assert read(item(example), {"price": "$19.50"}, item(other)) == [{"price": "$7.25"}]


def test_a_post_that_is_one_quotation_stands_for_whole_posts():
    words = "This is what was said at the meeting on the bridge, and nobody there disagreed."
    thread = "".join(
        f"<div class=post><b>user{n}</b><div class=text>{text}</div></div>"
        for n, text in enumerate(["First.", f"<blockquote>{words}</blockquote>", "Third."])
    )
    found = read(thread, {"text": words}, thread)
    assert [row["text"] for row in found] == ["First.", words, "Third."]


@pytest.mark.parametrize(
    ("other", "value", "same"),
    [
        ("1759.9", "R$ 1.759,90", True),
        ("1.759", "1,759", True),
        ("19", "19.99", False),
        ("746423", "Product code 746423", True),
        ("Acme", "Maker: Acme", True),
        ("Ada", "Ada Lovelace", False),
        ("2020", "2020-01-31", False),
    ],
)
def test_two_places_agree_on_the_whole_value_only(other, value, same):
    assert agree(other, value) == same


SAID = [
    f"At meeting {n} the council put the bridge off again, and nobody objected." for n in range(6)
]


def texts(post, *bodies):
    thread = "".join(post.format(body) for body in bodies)
    return [row["text"] for row in read(thread, {"text": SAID[0]}, thread)]


@pytest.mark.parametrize("block", ["p", "div"])
def test_a_post_of_one_paragraph_stands_for_posts_of_several(block):
    post = "<div class=post><h3>Ada wrote</h3>{}<a class=reply href=/r>Reply</a></div>"
    posts = SAID[:1], SAID[1:3], SAID[3:]
    bodies = ("".join(f"<{block}>{text}</{block}>" for text in each) for each in posts)
    assert texts(post, *bodies) == [" ".join(each) for each in posts]


def test_a_signature_that_the_example_lacks_is_left_out():
    post = "<div class=post><h3>Ada wrote</h3><div class=text>{}</div></div>"
    assert texts(post, SAID[0], f"{SAID[1]}<p class=signature>Bye</p>", SAID[2]) == SAID[:3]


def test_a_block_that_only_the_example_has_is_not_required():
    post = "<div class=post><h3>Ada wrote</h3>{}<a class=reply href=/r>Reply</a></div>"
    assert texts(post, f"<center>{SAID[0]}</center>", *SAID[1:]) == SAID


def test_the_example_is_the_post_and_not_a_later_quotation_of_it():
    post = "<div class=post><h3>Ada wrote</h3>{}<a class=reply href=/r>Reply</a></div>"
    quoting = f"<div class=quote>{SAID[0]}</div>{SAID[1]}"
    assert texts(post, SAID[0], quoting, SAID[2]) == [SAID[0], f"{SAID[0]} {SAID[1]}", SAID[2]]


def test_hidden_text_is_left_out_but_not_text_without_a_border():
    post = "<div class=post><h3>Ada wrote</h3><div class=text>{}</div></div>"
    hidden = f'{SAID[1]}<span style="display: none">42</span>'
    plain = f'<span style="border: none">{SAID[2]}</span>'
    assert texts(post, SAID[0], hidden, plain) == SAID[:3]
