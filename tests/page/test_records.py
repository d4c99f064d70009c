# ruff: noqa: UP031
import random

import pytest

from autoscrape.page.lists.listing import listings, main_listing
from autoscrape.page.lists.pairs import pairs
from autoscrape.page.page import Page

NAMES = ["Ada Byron", "Ben Okri", "Cy Young", "Di Patel", "Eve Moss", "Flo Kim", "Gus Roy"]
HEAD = "<tr><th>Permit<th>Holder<th>Town</tr>"
MENU = "".join(f"<li><a href='/{w}'>{w}</a></li>" for w in ["Home", "About us", "Contact", "News"])
FURNITURE = {
    "menu": f"<ul>{MENU}</ul>",
    "links": "<div><a href=/>Home</a> | <a href=/a>About</a> | <a href=/c>Contact</a></div>",
    "pager": "<ul>" + "".join(f"<li><a href=?p={n}>{n}</a>" for n in range(1, 9)) + "</ul>",
    "facets": "<ul>" + "".join(f"<li><a href=?w={n}>{n}</a> (12)" for n in NAMES) + "</ul>",
    "boxes": "<div>"
    + "".join(f"<div><label><input type=checkbox> {n}</label></div>" for n in NAMES)
    + "</div>",
    "fields": "<form>"
    + "".join(f"<div class=f><label>{n}</label><input><small>Optional</small></div>" for n in NAMES)
    + "</form>",
    "form table": "<table>" + "".join(f"<tr><td>{n}<td><input>" for n in NAMES) + "</table>",
    "options": "<select>" + "".join(f"<option>{n}" for n in NAMES) + "</select>",
    "footer": "<footer><ul>" + "".join(f"<li><b>{n}</b> 555-01" for n in NAMES) + "</ul></footer>",
    "calendar": "<table><tr><th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa<th>Su"
    + "".join("<tr>" + "".join(f"<td>{7 * w + d}" for d in range(1, 8)) for w in range(4))
    + "</table>",
    "prose": "<div><p>We keep the register.</p><p>It is free to use.</p><p>Ask us.</p></div>",
    "tips": "<ul><li>Check your spelling.</li><li>Try fewer words.</li><li>Ask us.</li></ul>",
}


def row(n):
    return f"<tr><td>P-{n}<td>{NAMES[n % 7]}<td>Ashgrove</tr>"


def card(n):
    return f"<div class=card><h3><a href=/p/{n}>P-{n}</a></h3><p>{NAMES[n % 7]}</p></div>"


def each(template):
    return lambda ns: "".join(
        template.format(n=n, name=NAMES[n % 7], stripe=("light", "dark")[n % 2]) for n in ns
    )


def rows(ns):
    return "".join(map(row, ns))


def in_threes(ns, wrap, inner):
    return "".join(wrap % "".join(map(inner, ns[i : i + 3])) for i in range(0, len(ns), 3))


def around(outer, inner):
    return lambda ns: outer % inner(ns)


LAYOUTS = {
    "table": around(f"<table><thead>{HEAD}</thead><tbody>%s</tbody></table>", rows),
    "in a landmark": around(f"<div role=complementary><table>{HEAD}%s</table></div>", rows),
    "no header": around("<table>%s</table>", rows),
    "bold header": around("<table><tr><td><b>No</b><td><b>Who</b><td><b>At</b>%s</table>", rows),
    "plain header": around("<table><tr><td>Permit<td>Holder<td>Town%s</table>", rows),
    "title row": around(f"<table><tr><th colspan=3>Permits of 2020{HEAD}%s</table>", rows),
    "row headers": around(f"<table>{HEAD}%s</table>", each("<tr><th>P-{n}<td>{name}<td>x")),
    "pager rows": lambda ns: "<table>{0}{1}{2}{0}</table>".format(
        "<tr><td colspan=3><table><tr><td><span>1</span><td><a href=#>2</a></table>", HEAD, rows(ns)
    ),
    "load more": around(f"<table>{HEAD}%s<tr><td colspan=3><button>Load more</table>", rows),
    "total": around(f"<table>{HEAD}%s<tr><td>Total<td>7<td>9</table>", rows),
    "repeated header": around(f"<table>{HEAD}%s{HEAD}</table>", rows),
    "filters": around(
        f"<table>{HEAD}<tr><td><input><td><input><td><select><option>All</select>%s</table>", rows
    ),
    "spacers": around(
        f"<table>{HEAD}%s</table>", each("<tr><td>P-{n}<td>{name}<td>x<tr><td>&nbsp;")
    ),
    "groups": lambda ns: (
        f"<table>{HEAD}" + in_threes(ns, "<tbody><tr><td colspan=3>Ward</tr>%s</tbody>", row)
    ),
    "a table a group": lambda ns: in_threes(ns, f"<h2>Ward</h2><table>{HEAD}%s</table>", row),
    "two rows each": around(
        f"<table>{HEAD}%s</table>", each("<tr><td>P-{n}<td>{name}<td>x<tr><td colspan=3>Note {n}")
    ),
    "two full rows each": around(
        "<table><tr><th>Permit<th>Holder<tr><th>Filed<th>Town%s</table>",
        each("<tr><td>P-{n}<td>{name}<tr><td>2020-01-02<td>Ashgrove"),
    ),
    "header apart": around(f"<div><table>{HEAD}</table></div><div><table>%s</table></div>", rows),
    "layout table": around(
        f"<table><tr><td colspan=2>County<tr><td><ul>{MENU}</ul><td><table>{HEAD}%s</table>"
        "<tr><td colspan=2>Open 9 to 5</table>",
        rows,
    ),
    "a table each": around(
        "<div>%s</div>",
        each("<table><tr><td>Permit:<td>P-{n}<tr><td>Holder:<td>{name}</table><hr>"),
    ),
    "a table in each row": around(
        "<table>%s</table>",
        each("<tr><td><table><tr><th>Permit<td>P-{n}<tr><th>Holder<td>{name}</table>"),
    ),
    "cards in cells": lambda ns: (
        "<table>%s</table>" % in_threes(ns, "<tr>%s</tr>", lambda n: f"<td>{card(n)}</td>")
    ),
    "list": around("<ul>%s</ul>", each("<li class={stripe}>P-{n}, {name}</li>")),
    "list of links": around("<ol>%s</ol>", each("<li><a href=/p/{n}>P-{n}</a></li>")),
    "list with more": around("<ul>%s<li><button>Show more</button></ul>", each("<li>P-{n} {name}")),
    "cards": around("<div>%s</div>", lambda ns: "".join(map(card, ns))),
    "cards with a quantity": around(
        "<div>%s</div>",
        each("<div class=i><a href=/{n}>P-{n}</a><p>{name}</p><input value=1></div>"),
    ),
    "cards to tick": around(
        "<div>%s</div>", each("<div class=i><input type=checkbox><h4>P-{n}</h4><p>{name}</p></div>")
    ),
    "striped cards": around(
        "<div>%s</div>", each("<div class={stripe}><b>P-{n}</b><p>{name}</p></div>")
    ),
    "cards in a grid": lambda ns: (
        "<div>%s</div>"
        % in_threes(ns, "<div class=row>%s</div>", lambda n: f"<div class=col>{card(n)}</div>")
    ),
    "cards under headings": lambda ns: (
        "<div>%s</div>" % in_threes(ns, "<section><h2>Ward</h2>%s</section>", card)
    ),
    "labelled fields": around(
        "<div>%s</div>",
        each(
            "<div class=r><div class=f><b>Permit</b> <i>P-{n}</i></div>"
            "<div class=f><b>Holder</b> <i>{name}</i></div></div>"
        ),
    ),
    "rows of divs": around(
        "<div><div class='row header'><div>Permit</div><div>Holder</div></div>%s</div>",
        each("<div class=row><div>P-{n}</div><div>{name}</div></div>"),
    ),
    "paragraphs": around("<div>%s</div>", each("<p><b>P-{n}</b><br>{name}</p>")),
    "lines": around("<div>%s</div>", each("<a href=/p/{n}>P-{n}</a> {name}<br>")),
    "terms": around("<dl>%s</dl>", each("<dt>P-{n}</dt><dd>{name}</dd><dd>Ashgrove</dd>")),
    "a dl each": around("<div>%s</div>", each("<dl><dt>No<dd>P-{n}<dt>Holder<dd>{name}</dl>")),
    "headings": around("<div><h1>Found</h1>%s</div>", each("<h3>P-{n}</h3><p>{name}</p>")),
    "alternating": around(
        "<div>%s</div>", each("<div class=t>P-{n}</div><div class=m>{name}</div>")
    ),
    "custom elements": around("<div>%s</div>", each("<x-hit><b>P-{n}</b> {name}</x-hit>")),
    "aria grid": around(
        "<div role=grid><div role=row><div role=columnheader>Permit</div>"
        "<div role=columnheader>Holder</div></div><div role=rowgroup>%s</div></div>",
        each("<div role=row><div role=gridcell>P-{n}</div><div role=gridcell>{name}</div></div>"),
    ),
    "frozen columns": lambda ns: (
        "<div role=treegrid><b role=columnheader>Permit</b><b role=columnheader>Holder</b>"
        "<div>%s</div><div>%s</div></div>"
        % tuple(
            each("<div role=row aria-rowindex={n}><div role=gridcell>%s</div></div>" % cell)(ns)
            for cell in ("P-{n}", "{name}")
        )
    ),
}


def page_with(content):
    return Page("http://x.test/", f"<body>{''.join(FURNITURE.values())}<main>{content}</main>")


def permits(listing):
    """The permits that each record mentions."""
    return [
        [word.strip(",") for word in record.text.split() if word.startswith("P-")]
        for record in listing.records
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_finds_each_record_once_and_nothing_else(layout):
    listing = main_listing(page_with(LAYOUTS[layout](range(11, 18))))
    assert permits(listing) == [[f"P-{n}"] for n in range(11, 18)]


@pytest.mark.parametrize("count", [1, 2, 4, 30])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_later_page_is_read_like_the_first_and_keys_do_not_depend_on_the_page(layout, count):
    first = main_listing(page_with(LAYOUTS[layout](range(11, 18))))
    later = main_listing(page_with(LAYOUTS[layout](range(17, 17 + count))), like=first.shape)
    assert permits(later) == [[f"P-{n}"] for n in range(17, 17 + count)]
    assert later.records[0].key == first.records[-1].key


@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_list_does_not_stand_in_for_one_that_is_gone(layout):
    shape = main_listing(page_with(LAYOUTS[layout](range(11, 18)))).shape
    news = "<section><ul class=news>%s</ul></section>" % each("<li>Day {n}: {name}")(range(7))
    assert main_listing(page_with(news), like=shape) is None


@pytest.mark.parametrize("name", FURNITURE)
def test_furniture_is_no_listing(name):
    assert listings(Page("http://x.test/", FURNITURE[name])) == []


@pytest.mark.parametrize(
    "content",
    [
        f"<table>{HEAD}{row(1)}</table>",
        f"<div id=results>{card(1)}</div>",
        f"<div class=search-results><p>1 result</p>{card(1)}</div>",
        f"<div><table>{HEAD}</table></div><div hidden></div><div><table>{row(1)}</table></div>",
        f"<div class=grid-records><table>{row(1)}</table></div>",
        "<ul class=list><li><h3>P-1</h3><p>Ada</p><p>Ashgrove</p></li></ul>",
        "<ul class=results><li><a href=/1>P-1</a> Ada</li></ul>",
    ],
)
def test_a_single_result_is_a_listing_of_one(content):
    assert permits(main_listing(page_with(content))) == [["P-1"]]


@pytest.mark.parametrize(
    "content",
    [
        f"<table>{HEAD}</table>",
        f"<table>{HEAD}<tr><td colspan=3>No data available in table</table>",
        f"<table>{HEAD}<tr><td colspan=3>Nada por aquí</table>",
        f"<table>{HEAD}<tr><td>Loading…</table>",
        f"<table hidden>{HEAD}{rows(range(4))}</table>",
        "<div class=grid-records><table><tr><td>Permit<td>Holder<td>Town</table></div>",
        "<ul class=results><li>No results found</li></ul>",
        "<div id=results><div class=alert><h4>Sorry</h4><p>Your session expired.</p></div></div>",
    ],
)
def test_an_empty_list_is_no_listing(content):
    assert main_listing(page_with(content)) is None


def test_headers_name_each_column():
    head = "<tr><th rowspan=2>Permit<th colspan=2>Holder<tr><th>Name<th>Town"
    listing = main_listing(page_with(f"<table>{head}{rows(range(3))}</table>"))
    assert listing.headers == ["Permit", "Name", "Town"]
    assert main_listing(page_with(LAYOUTS["header apart"](range(3)))).headers[1] == "Holder"


def test_a_title_row_and_a_text_row_in_turn_make_one_record():
    body = each("<tr><td><b>P-{n}</b><tr><td><p>{name}</p>")(range(11, 15))
    listing = main_listing(page_with(f"<table>{body}</table>"))
    assert [len(record.elements) for record in listing.records] == [2, 2, 2, 2]


def test_a_cell_that_spans_rows_belongs_to_each():
    body = "".join(f"<tr><td rowspan=2>{town}<td>Ada<td>1<tr><td>Ben<td>2" for town in "XY")
    listing = main_listing(page_with(f"<table>{HEAD}{body}</table>"))
    assert [r.text for r in listing.records] == ["X Ada 1", "X Ben 2", "Y Ada 1", "Y Ben 2"]


def test_rows_with_gaps_or_words_like_a_notice_are_records():
    body = (
        "<tr><td>P-1<td colspan=2>No records found<tr><td>P-2<td><td><tr><td>Total Wine<td>x<td>y"
    )
    assert len(main_listing(page_with(f"<table>{HEAD}{body}</table>")).records) == 3


def test_a_row_with_only_its_number_and_one_wide_cell_is_a_record():
    body = "<tr><td>P-1<td>a<td>b<td>c<tr><td>P-2<td colspan=3>Sealed<tr><td>P-3<td>a<td>b<td>c"
    assert len(main_listing(page_with(f"<table>{HEAD[:-5]}<th>Fee{body}</table>")).records) == 3


@pytest.mark.parametrize(
    "item", ["<li>{name}: approved", "<li><a href='/show?who={name}'>{name}</a>"]
)
def test_names_without_numbers_are_records(item):
    assert len(main_listing(page_with(f"<ul>{each(item)(range(7))}</ul>")).records) == 7


def test_a_wrapper_of_the_whole_page_is_no_furniture_whatever_its_name():
    page = Page("http://x.test/", f"<div class=menu-open>{LAYOUTS['cards'](range(9))}</div>")
    assert len(main_listing(page).records) == 9


def keys(header, names, href=""):
    body = "".join(f"<tr><td>{n}<td><a href='{href}'>{x}</a>" for n, x in enumerate(names, 1))
    listing = main_listing(page_with(f"<table><tr><th>{header}<th>Name{body}</table>"))
    return [record.key for record in listing.records]


def test_keys_ignore_a_running_number_and_links_but_not_an_id():
    assert keys("#", NAMES, "?token=1") == keys("#", NAMES[::-1], "?token=2")[::-1]
    assert not set(keys("Id", NAMES[:2])) & set(keys("Id", NAMES[1::-1]))
    assert all(-(2**63) <= key < 2**63 for key in keys("#", NAMES))


DETAILS = {
    "th": "<table>%s</table>|<tr><th>{}<td>{}",
    "td": "<table>%s</table>|<tr><td>{}<td>{}",
    "titled": "<table><tr><th colspan=2>Details%s</table>|<tr><td>{}:<td>{}",
    "headed": "<table><tr><th>Field<th>Value%s</table>|<tr><td>{}<td>{}",
    "dl": "<dl>%s</dl>|<dt>{}<dd>{}",
    "divs": "<div>%s</div>|<div class=row><div class=label>{}</div><div>{}</div></div>",
    "plain divs": "<div>%s</div>|<div class=row><div>{}</div><div>{}</div></div>",
    "bold": "<ul>%s</ul>|<li><b>{}:</b> {}",
}
FACTS = {"Permit": "P-1", "Holder": "Ada", "Filed": "2020-01-02", "Town": "Ash", "Fee": "12"}


@pytest.mark.parametrize("layout", DETAILS)
def test_the_facts_of_one_record_are_pairs_and_no_listing(layout):
    outer, inner = DETAILS[layout].split("|")
    page = Page("http://x.test/", outer % "".join(inner.format(*fact) for fact in FACTS.items()))
    assert listings(page) == []
    found = {
        page.text_of(label).strip(":"): page.text_of(value).split()[-1]
        for label, value in pairs(page)
    }
    assert found == FACTS


@pytest.mark.parametrize("layout", ["table", "row headers", "no header"])
def test_a_table_of_records_holds_no_pairs(layout):
    assert pairs(Page("http://x.test/", LAYOUTS[layout](range(5)))) == []


@pytest.mark.parametrize("seed", range(40))
def test_wrappers_and_missing_fields_lose_no_record(seed):
    chance = random.Random(seed)
    tag, name = chance.choice(["div", "li", "article"]), chance.choice(["", "x7f", "hit"])
    optional = ["<p>Ada Byron</p>", "<span class=a>Open</span>", "<time>2020</time>", "<img>"]
    count = chance.randint(5, 40)
    content = "".join(
        f"<{tag} class='{name}'><h3><a href=/{n}>P-{n}</a></h3>"
        + "".join(part for part in optional if chance.random() < 0.7)
        + f"</{tag}>"
        for n in range(count)
    )
    for _ in range(chance.randint(1, 6)):
        content = f"<div class=w{chance.random()}>{content}</div>"
    assert permits(main_listing(page_with(content))) == [[f"P-{n}"] for n in range(count)]


def test_deep_nesting_is_read_without_recursion():
    page = Page("http://x.test/", "<div>" * 980 + LAYOUTS["cards"](range(3)))
    assert len(main_listing(page).records) == 3


@pytest.mark.parametrize(
    "layout",
    [
        around(f"<table>{HEAD}%s</table>", each("<tr><td><font>P-{n}<td><font>{name}<td><font>x")),
        around(f"<table>{HEAD}%s</table>", each("<font size=2><tr><td>P-{n}<td>{name}<td>x</tr>")),
        around(
            f"<table>{HEAD}%s</table>",
            each("<tr><form><td>P-{n}</td><td>{name}</td><td>x</td></form></tr>"),
        ),
        around(f"<table><thead>{HEAD}</thead><tbody><form>%s</form></tbody></table>", rows),
        around(f"<table><thead>{HEAD}%s</table>", rows),
    ],
    ids=["open fonts", "fonts between rows", "a form in each row", "rows in a form", "open thead"],
)
def test_a_badly_nested_table_has_the_rows_that_a_browser_shows(layout):
    listing = main_listing(Page("http://x.test/", layout(range(5)), via="http"))
    assert permits(listing) == [[f"P-{n}"] for n in range(5)]
    assert listing.headers == ["Permit", "Holder", "Town"]


def test_sections_that_each_hold_a_table_are_not_the_records():
    rows = "".join(f"<tr><td>Entry {n}<td>Clerk {n}" for n in range(10))
    section = "<section><h2>{0}</h2><table><tr><th>{0}<th>By{1}</table><p>Updated</p></section>"

    listing = main_listing(Page("", "".join(section.format(n, rows) for n in ("Docket", "Fees"))))

    assert (listing.headers, len(listing.records)) == (["Docket", "By"], 10)
