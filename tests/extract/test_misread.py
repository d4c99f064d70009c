import random
import re

import pytest
from lxml.etree import tostring

from autoscrape.errors import NotOnPage
from autoscrape.extract.api import records
from autoscrape.page.page import Page
from autoscrape.templates.builder import auto_template, build_template
from autoscrape.templates.reading import read_page
from tests.extract.saved import save, table
from tests.support.layouts import LAYOUTS, known_records, page_of

CARDS = '<div class="card">{ <h3 @text:name /> } { <?span class="fee" @text:fee /> }</div>'
BARE = ["bare lines before the link", "bare lines between rules", "text in pre"]
NAMES = ["Ely Mills v. Rye", "In re Ash Farm", "Oak Hall v. Dune, Inc.", "Elm Row v. Fern"]
LINES = "<ul>" + "".join(f"<li>{n}, No. 14-{i} (June {i}, 2015)" for i, n in enumerate(NAMES, 1))


def card(number, fee='<span class="fee">${}.00</span>'):
    return f'<div class="card"><h3>Smith {number}</h3><p>Salem</p>{fee.format(number)}</div>'


def report_of(folder, template, *markups, **options):
    for number, markup in enumerate(markups):
        save(folder / f"{number}.html", markup)
    extraction = records(template, folder, workers=1, **options)
    list(extraction)
    return extraction.report


def test_a_value_in_other_markup_is_reported_and_one_that_is_absent_is_not(tmp_path):
    cards = [card(1), card(2), card(3, ""), card(4, '<b class="fee">${}.00</b>'), card(5)]
    report = report_of(tmp_path, CARDS, "".join(cards))
    assert (report.exit_code, report.misread.count) == (3, 1)
    assert '"fee" is blank, but the record shows "$4.00"' in str(report)
    assert report_of(tmp_path, CARDS, subset=True).exit_code == 0


def test_a_column_that_is_blank_on_a_whole_page_is_judged_by_the_other_pages(tmp_path):
    renamed = "".join(card(n, '<b class="fee">${}.00</b>') for n in (4, 5))
    pages = "".join(map(card, (1, 2, 3))), renamed, card(6, "") + card(7, "")
    assert report_of(tmp_path, CARDS, *pages).misread.count == 2


def test_a_cell_without_its_link_is_reported_but_not_an_empty_one():
    linked = [(f"L{n}", f"<a href=/{n}>Smith {n}</a>", "Ely") for n in range(3)]
    html = table([*linked, ("L8", "Smith 8", "Ely"), ("L9", "—", "Ely")])
    template = "<tr>{ <td:nth-child(1) @text:no /> } { <?a @text:name href:link /> }</tr>"
    assert read_page(template, html).misread == ['"name" is blank, but the record shows "Smith 8"']


@pytest.mark.parametrize(
    ("pattern", "wrong"),
    [
        (r"^(.*?), ", ["Oak Hall v. Dune"]),
        (r"^(\S+ \S+ \S+ [^ ,]+)", ["Oak Hall v. Dune"]),
        (r"^(.*?), No\.", []),
        (r"^(\S+)", []),
        (r"\((.*)\)", []),
    ],
)
def test_a_value_that_is_cut_short_is_reported(pattern, wrong):
    found = read_page(f"<li @text:filter(/{pattern}/):part />", LINES).misread
    assert [re.search('is "(.*?)"', each)[1] for each in found] == wrong


def test_a_code_that_loses_its_letters_is_reported():
    html = "".join(f"<p>Case #{code}</p>" for code in ("1197", "SC-7627", "1204", "1188"))
    assert read_page(r"<p @text:filter(/(\d+)/):case />", html).misread == [
        '"case" is "7627", of "Case #SC-7627"'
    ]


def licence(number, *, ends=True):
    status = ["Expired", "Active", "Revoked"][number % 3]
    return (
        f"<h1>Licence L{number}</h1><dl><dt>Name</dt><dd>Smith {number}</dd>"
        f"<dt>Status</dt><dd><span class='label'>{status}</span> <span>{number + 1} May 2020</span>"
        + f"</dd><dt>Ends</dt><dd>{f'{number + 1} June 2031' * ends}</dd></dl><p>Ring us.</p>"
    )


def test_a_labelled_fact_that_the_template_misses_is_reported(tmp_path):
    template = r"<body>{ <h1 @text:title /> } { <?dd @text=~/^[12] June/ @text:ends /> }</body>"
    report = report_of(tmp_path, template, *map(licence, range(3)), licence(3, ends=False))
    assert report.misread.count == 1
    assert '"ends" is blank, but the record shows "3 June 2031"' in str(report)


def test_a_status_before_a_value_is_not_taken_for_its_label():
    pages = [Page("", licence(number)) for number in range(6)]
    template = build_template(pages, [{"name": "Smith 0", "since": "1 May 2020"}])
    assert [template.rows(page)[0].get("since") for page in pages] == [
        f"{number + 1} May 2020" for number in range(6)
    ]
    automatic = auto_template(pages, details=True)
    assert "Expired" not in automatic.text
    assert all(f"{n + 1} May 2020" in str(automatic.rows(p)) for n, p in enumerate(pages))


def test_a_further_example_in_other_markup_adds_an_alternative():
    odd = '<strong class="offer">${}.00</strong>'
    page = Page("", "".join(card(n, odd) if n % 4 == 0 else card(n) for n in range(1, 10)))
    examples = [{"name": f"Smith {n}", "fee": f"${n}.00"} for n in (1, 4)]
    template = build_template([page], examples)
    assert template.rows(page) == [{"name": f"Smith {n}", "fee": f"${n}.00"} for n in range(1, 10)]
    assert (template.columns, template.notes) == (["name", "fee"], [])
    assert all(set(match.cells) == {"name", "fee"} for match in template.matches(page))


@pytest.mark.parametrize("example", range(len(NAMES)))
def test_any_example_gives_a_cut_that_fits_the_other_records(example):
    page = Page("", LINES)
    template = build_template([page], [{"name": NAMES[example]}])
    assert [row["name"] for row in template.rows(page)] == NAMES


def test_a_link_is_known_by_its_caption_where_its_place_varies():
    kinds = [("Agenda", "Minutes"), ("Agenda", "Map", "Minutes"), ("Map", "Agenda"), ("Minutes",)]
    html = "".join(
        f"<div class=meeting><h3>Meeting {n}</h3>"
        + "".join(f"<p><a href='/{kind}{n}.pdf'>{kind} (PDF)</a></p>" for kind in own)
        + "</div>"
        for n, own in enumerate(kinds * 2)
    )
    page = Page("", html)
    template = build_template([page], [{"name": "Meeting 0", "minutes": "/Minutes0.pdf"}])
    assert [row.get("minutes") for row in template.rows(page)] == [
        f"/Minutes{n}.pdf" if "Minutes" in own else None for n, own in enumerate(kinds * 2)
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layout", BARE)
def test_an_example_from_bare_lines_gives_them_all_or_is_refused(layout, seed):
    chance = random.Random(f"{layout} {seed}")
    known = known_records(chance)
    page = Page("", page_of(layout, known, chance))
    wanted = [{field: r[field] for field in ("number", "name", "ruling")} for r in known]
    try:
        assert build_template([page], [wanted[1]]).rows(page) == wanted
    except NotOnPage as refusal:
        assert "`autoscrape extract auto` reads them" in str(refusal)


# In a calendar, a record that is alone in its day has no fellows beside it to be known by.
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layout", sorted(LAYOUTS.keys() - {*BARE, "a month"}))
def test_a_cell_or_row_that_is_hidden_from_the_template_is_read_or_reported(layout, seed):
    chance = random.Random(f"{layout} {seed}")
    known = known_records(chance)
    html = page_of(layout, known, chance)
    example = {field: known[1][field] for field in ("number", "name", "ruling")}
    text = build_template([Page("", html)], [example]).text
    whole = read_page(text, html)
    assert [r.values for r in whole.records] == [{f: r[f] for f in example} for r in known]
    assert not (whole.missed or whole.misread or whole.shifted)

    # The element that holds one value is given another tag, and loses its class or not.
    value = chance.choice(known[2:])[chance.choice(["number", "name"])]
    page = Page("", html)
    holder = [e for e in page.tree.iter() if value in "".join(e.itertext())][-1]
    if holder.tag == "td":
        holder.tag = "th"
    else:
        holder.tag = "span" if holder.tag != "span" else "em"
        if chance.random() < 0.5:
            holder.attrib.pop("class", None)
    changed = read_page(text, tostring(page.tree, method="html", encoding="unicode"))
    is_whole = [r.values for r in changed.records] == [r.values for r in whole.records]
    assert is_whole or changed.missed or changed.misread or changed.shifted


@pytest.mark.parametrize(
    ("fact", "lost"),
    [
        ("<dt>Valid until</dt><dd>9 June 2031</dd>", 1),
        ("<dt>Reason</dt><dd>Unpaid fees</dd>", 0),
        ("<dt>Heard</dt><dd>9 June 2031</dd><dt>By</dt><dd>The board</dd>", 0),
        ("", 0),
    ],
)
def test_a_value_under_a_reworded_label_is_reported(tmp_path, fact, lost):
    template = (
        '<body>{ <h1 @text:title /> } { <?dl><dt @text=="Ends" /><dd @text:ends /></dl> }</body>'
    )
    other = re.sub("<dt>Ends.*</dd>", fact, licence(3))
    report = report_of(tmp_path, template, *map(licence, range(3)), other)
    assert (report.misread.count, report.exit_code) == (lost, 3 * lost)
    assert ('shows "valid until: 9 June 2031"' in str(report)) == lost
