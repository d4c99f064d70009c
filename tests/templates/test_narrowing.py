"""Hext on a page that was cut down must give what it gives on the whole page."""

import json
import random

import hext
import pytest

from autoscrape.templates import matching
from autoscrape.templates.matching import find_matches
from autoscrape.templates.syntax import outline

TAGS = ["div", "div", "div", "p", "span", "a", "ul", "li", "b", "h2", "pre", "form", "noscript"]
ATTRIBUTES = [
    *("", "", ' class="a"', ' class="a b"', ' class="b"', ' CLASS="A"', ' id="x1"', " hidden"),
    *(' href="/x?a=1&amp;b"', ' title="é &quot;<>"', ' class=""', ' class="a\tb"'),
]
LEAVES = [
    *("x", "y z", " ", "\n", "\n\nw", "Müller", "&lt;b&gt;", "&nbsp;", "<br>", "<!-- c -->"),
    *("<img class=a href=i>", "<script>a<b</script>", "<template><p>t</p></template>"),
    *(
        "&#13;",
        "&#1;",
        "&#x1fffe;",
        "&#x92;",
        "\x92",
        "<textarea>\n<p></textarea>",
        "<input type=hidden>",
    ),
    '<svg viewBox="0 1"><a xlink:href="#s" class="a"><title>s</title></a></svg>',
    "<select><option class=a>1<option>2</select>",
]
TRAITS = [
    *[""] * 12,
    *(":first-child", ":last-child", ":nth-child(2)", ":nth-last-child(2n)", ":only-child"),
    *(":nth-of-type(2)", ":last-of-type", ":empty", ":child-count(2)", ":attribute-count(1)"),
    *(":not(:first-child)", ":not(:empty)", ":type-matches(/^(p|li)$/)"),
]
TESTS = [
    *[""] * 8,
    *(' class="a"', ' class="b a"', ' class=="a b"', ' class="a"!', ' class^="a"', ' id$="1"'),
    *(" class=~/a/i", " href", " hidden", ' @text*="x"', ' title*="é"', ' @text="y"!', " viewBox"),
]
CAPTURES = ["", " @text:{}", " @text:{}", " @strip-tags:{}", " class:{}", " href:{}?", " title:{}?"]


def some_markup(rng, depth, sloppy):
    parts = []
    for _ in range(rng.randint(0, 4)):
        if not depth or rng.random() < 0.3:
            parts.append(rng.choice(LEAVES))
        elif rng.random() < 0.12:
            cells = (f"<td>{some_markup(rng, depth - 1, sloppy)}" for _ in range(3))
            rows = (f"<tr{rng.choice(ATTRIBUTES)}>{cell * rng.randint(1, 3)}" for cell in cells)
            parts.append(f"<table>{rng.choice(LEAVES) * sloppy}{''.join(rows)}</table>")
        else:
            tag, inner = rng.choice(TAGS), some_markup(rng, depth - 1, sloppy)
            end = "" if sloppy and rng.random() < 0.15 else f"</{tag}>"
            parts.append(f"<{tag}{rng.choice(ATTRIBUTES)}>{inner}{end}")
    return "".join(parts)


def some_rules(rng, depth):
    rules = []
    for _ in range(rng.choice([1, 1, 1, 2])):
        tag = rng.choice([*TAGS[:9], "*", "*", "tr", "td", "body"])
        start = f"<{rng.choice(['', '', '', '?', '+', '?+'])}{tag}{rng.choice(TRAITS)}"
        capture = " @inner-html:{}" if rng.random() < 0.02 else rng.choice(CAPTURES)
        start += rng.choice(TESTS) + capture.format(rng.choice("klm"))
        inner = some_rules(rng, depth - 1) if depth and rng.random() < 0.4 else ""
        inner += f"{{ {some_rules(rng, depth - 1)} }}" if depth and rng.random() < 0.25 else ""
        rules.append(f"{start}>{inner}</{tag}>" if inner else f"{start} />")
    return " ".join(rules)


def unordered(records):
    return sorted(json.dumps(record, sort_keys=True) for record in records)


def compare_with_plain_hext(seed):
    """Returns how many of the templates matched something."""
    rng = random.Random(seed)
    html = rng.choice(["", "<!doctype html>"]) + some_markup(rng, 4, sloppy=seed % 2)
    whole, fruitful = hext.Html(html), 0
    for _ in range(20):
        template = some_rules(rng, 2)
        expected = hext.Rule(template).extract(whole)
        found = find_matches(outline(template), html).records
        assert unordered(found) == unordered(expected), (seed, template, html)
        fruitful += bool(expected)
    return fruitful


def test_any_template_gives_plain_hexts_records_on_any_page():
    assert sum(map(compare_with_plain_hext, range(200))) > 400


def test_a_star_still_matches_text_and_comments():
    template, html = "<p><+* @strip-tags:part /></p>", "<p>one<!-- two --></p><p>1<b>2</b></p>"
    expected = hext.Rule(template).extract(hext.Html(html))
    assert len(expected) == 2
    assert find_matches(outline(template), html).records == expected


def test_hext_is_shown_only_what_the_template_can_touch(monkeypatch):
    shown, run_hext = [], matching.run_hext
    monkeypatch.setattr(
        matching, "run_hext", lambda t, html: shown.append(html) or run_hext(t, html)
    )
    html = "<p>filler</p>" * 1000 + "<div style='color: red'><h1>Title</h1></div>"
    assert find_matches(outline("<body>{<h1 @text:t/>}</body>"), html).records == [{"t": "Title"}]
    assert len("".join(shown)) < 100


@pytest.mark.parametrize("capture", ["@text", "@inner-html"])
def test_records_come_in_document_order_whatever_their_depth(capture):
    html = "<div><div><p>1</p></div><p>2</p></div><p>3</p>"
    records = find_matches(outline(f"<p {capture}:n />"), html).records
    assert records == [{"n": "1"}, {"n": "2"}, {"n": "3"}]


def test_columns_are_read_past_comments_strings_and_regular_expressions():
    rules = outline(r"""# <a href:commented />
        <div:not(:type-matches(/\)>/)) title="a > b:c" id=~/\/>:x/i!>
          <a @text:replace(/[(:]/, ")"):trim:"full name" href:link? /> # href:other
          { <?+img src:prepend("/"):picture /> }
        </div>""")
    assert rules.columns == ["full name", "link", "picture"]
    assert rules.link_columns == ["link"]
