import random

import pytest

from autoscrape.extract.api import records
from autoscrape.store.model import Outcome
from autoscrape.templates.reading import read_page
from tests.extract.saved import TEMPLATE, detail, people, run, save, search, table

UNPINNED = "<tr><td @text:licence /><td @text:name /><td @text:city /></tr>"
OPTIONAL = TEMPLATE.replace("<td:nth-child(3)", "<?td:nth-child(3)")
CARDS = '<div class="card"><h3 @text:name /><p class="city" @text:city /></div>'
FACTS = "<table><tr><th>Name</th><td>Ann</td><tr><th>City</th><td>Salem</td></table>"
NOTHING = table(['<tr><td colspan="3">No records found.</td></tr>'])


def card(number, name="card", city="city"):
    return f'<div class="{name}"><h3>Smith {number}</h3><p class="{city}">Salem</p></div>'


def report_of(source, template=TEMPLATE, **options):
    extraction = records(template, source, workers=1, **options)
    list(extraction)
    return extraction.report


def pages(folder, *markups):
    for number, markup in enumerate(markups):
        save(folder / f"{number}.html", markup)
    return folder


def test_a_column_that_some_records_lack_is_counted_but_is_no_loss(tmp_path):
    report = report_of(pages(tmp_path, table([*people(1, 2), ("L9", "Short")])), OPTIONAL)
    assert (report.exit_code, report.absent) == (0, {"city": 1})
    assert 'of the 3 matches: "city" in 1.' in str(report)


def test_a_row_of_links_back_to_the_top_is_no_loss():
    toolbar = '<tr><td><a href="#top">Back to top</a><td><a href=/mail><img src=mail.gif></a>'
    assert (
        read_page(
            TEMPLATE, table([row for person in people(1, 2, 3) for row in (person, toolbar)])
        ).missed
        == []
    )


@pytest.mark.parametrize("length", [4, 60])
@pytest.mark.parametrize(
    "row",
    [
        "<tr><td>L9</td><td>Short</td></tr>",
        "<tr><th>L9</th><td>Short</td><td>Salem</td></tr>",
        '<tr><td>L9</td><td colspan="2">Short</td></tr>',
    ],
)
def test_a_dropped_row_is_counted_wherever_it_stands(row, length):
    for place in (0, length // 2, length):
        rows = people(*range(length))
        rows.insert(place, row)
        [missed] = read_page(TEMPLATE, table(rows)).missed
        assert missed.startswith("L9 Short")


@pytest.mark.parametrize(
    "odd",
    [
        card(9, name="tile"),
        card(9, name="tile", city="town"),
        card(9).replace("<h3>", "<div><h3>").replace("</p>", "</p></div>"),
        '<div class="card"><h3>Smith 9</h3></div>',
    ],
)
@pytest.mark.parametrize("wrapper", ["{}", "<li>{}</li>"])
def test_a_card_with_renamed_classes_a_wrapper_or_a_gap_is_counted(odd, wrapper):
    html = "".join(map(wrapper.format, [card(1), odd, card(2), card(3)]))
    [missed] = read_page(CARDS, f"<main>{html}</main>").missed
    assert missed.startswith("Smith 9")


def test_a_whole_group_of_the_same_list_is_counted():
    html = table(people(1, 2)).replace("<tr><td", '<tr class="a"><td') + table(people(3, 4))
    assert len(read_page(TEMPLATE.replace("<tr>", '<tr class="a">'), html).missed) == 2
    html = f'<div class="row">{card(1)}{card(2)}</div><div class="row">{card(3, city="x")}</div>'
    assert read_page(CARDS, html).missed == ["Smith 3 Salem"]


def test_a_signature_beside_a_post_is_no_missed_post():
    post = '<div><div class="body">Hello<br>{}</div><div class="sig">Regards<br>Ann</div></div>'
    batch = read_page('<div class="body" @text:text />', "".join(map(post.format, range(3))))
    assert (len(batch.records), batch.missed) == (3, [])


def test_a_record_of_several_siblings_is_counted():
    html = "<dl><dt>A</dt><dd>1</dd><dt>B</dt><dt>C</dt><dd>3</dd><dt>D</dt><dd>4</dd></dl>"
    assert len(read_page("<dt @text:term /><dd @text:number />", html).missed) == 1


@pytest.mark.parametrize(
    ("template", "html"),
    [
        (
            TEMPLATE,
            table([*people(1, 2), '<tr><td colspan="3"><a href="?2">2</a> 3 Next</td></tr>']),
        ),
        (TEMPLATE, table([*people(1, 2), '<tr><td colspan="2">Total</td><td>2</td></tr>'])),
        (TEMPLATE, table(['<tr><td colspan="3">Marion County</td></tr>', *people(1, 2)])),
        (TEMPLATE, table([*people(1), "<tr><th>Licence<th>Name<th>City</tr>", *people(2)])),
        (TEMPLATE, table([*people(1, 2), "<tr hidden><td>{id}</td><td>{name}</td></tr>"])),
        (TEMPLATE, table(people(1, 2)) + FACTS),
        ('<tr><th @text="Name" /><td @text:name /></tr>', FACTS),
        ("<tr:nth-child(2)><th /><td @text:city /></tr>", FACTS),
        (CARDS, f'{card(1)}{card(2)}<div class="pager"><p>1</p><p><a href="?2">Next</a></p></div>'),
        (CARDS, f"<div><h3>Results</h3></div>{card(1)}{card(2)}<div>Updated daily</div>"),
        ("<li><a href:link /></li>", "<ul><li><a href=a>A</a><li><a href=b>B</a><li>C</ul>"),
        ('<a href$=".pdf" href:link />', "<a href=a.pdf>A</a><a href=b.pdf>B</a><a href=c>C</a>"),
    ],
)
def test_what_only_frames_the_records_raises_no_alarm(template, html):
    reading = read_page(template, html)
    assert reading.records
    assert (reading.missed, reading.shifted) == ([], [])


def test_cells_out_of_their_columns_are_reported_unless_the_template_repeats_them():
    tall = '<tr><td rowspan="2">L1</td><td>Ann</td><td>Salem</td></tr>'
    html = table([tall, ("Bob", "Bend"), *people(2, 3)])
    assert read_page(OPTIONAL, html).shifted == ["Bob Bend"]
    repeated = read_page(f"# merged cells: repeat\n{OPTIONAL}", html)
    assert repeated.records[1].values == {"licence": "L1", "name": "Bob", "city": "Bend"}
    assert not repeated.shifted + repeated.missed


@pytest.mark.parametrize("template", [TEMPLATE, UNPINNED, OPTIONAL])
def test_no_row_of_any_table_is_lost_or_shifted_in_silence(template):
    quirks = [
        "<tr><td>{0}</td><td>{1}</td></tr>",
        "<tr><th>{0}</th><td>{1}</td><td>{2}</td></tr>",
        "<tr><td>{0}</td><td>new</td><td>{1}</td><td>{2}</td></tr>",
        '<tr><td colspan="2">{0}</td><td>{2}</td></tr>',
        '<tr><td rowspan="2">{0}x</td><td>A</td><td>B</td></tr><tr><td>{1}</td><td>{2}</td></tr>',
        "<tr><td>{0}</td><td></td><td>{2}</td></tr>",
    ]
    for seed in range(60):
        rng = random.Random(seed)
        rows = people(*range(rng.randint(3, 30)))
        odd = {place: rng.choice(quirks) for place in rng.sample(range(len(rows)), 2)}
        html = table([odd[n].format(*row) if n in odd else row for n, row in enumerate(rows)])
        reading = read_page(template, html)
        right = [
            record
            for record in (record.values for record in reading.records)
            if isinstance(record["licence"], str) and record["licence"].startswith("L")
            if record["name"] not in ("new", "Salem")
        ]
        told = len(reading.missed) + len(reading.shifted)
        assert len(right) + told == html.count("<tr>") - 1, (seed, html)


def test_a_column_added_in_the_middle_is_a_loss_and_a_new_name_is_a_remark(tmp_path):
    wider = table([("L2", "1970", "Bob", "Bend")], ["Licence", "Born", "Name", "City"])
    sorted_by_name = table(people(3), ["Licence", "NAME ▲", "City"])
    renamed = table(people(4), ["Licence", "Name", "Town"])
    report = report_of(pages(tmp_path, table(people(1)), wider, sorted_by_name, renamed))
    assert (report.moved.count, report.reworded.count, report.exit_code) == (1, 1, 3)
    assert '"Licence | Born | Name | City" instead of "Licence | Name | City"' in str(report)
    assert report_of(tmp_path / "1.html", f"# headers: Licence | Name | City\n{TEMPLATE}").lost
    assert not report_of(tmp_path / "3.html", f"# headers: Licence | Name | City\n{TEMPLATE}").lost


def test_a_page_with_no_match_is_a_loss_only_if_it_holds_the_same_list(tmp_path):
    template = TEMPLATE.replace("<tr>", '<tr class="row">')
    good = table(people(1, 2)).replace("<tr><td", '<tr class="row"><td')
    report = report_of(pages(tmp_path, FACTS, NOTHING, good), template)
    assert (report.unmatched.count, report.lost) == (2, False)
    report = report_of(pages(tmp_path, table(people(3, 4, 5))), template)
    assert (report.missed.count, report.lost) == (3, True)


def test_pages_that_all_say_nothing_was_found_are_no_loss(tmp_path):
    assert not report_of(pages(tmp_path, NOTHING)).lost


def test_a_search_that_found_more_than_the_template_is_named(tmp_path):
    run(
        tmp_path,
        search("Name=Smith", table(people(1, 2)), detail(FACTS, 1, people(1)[0]), rows=2),
        search("Name=Nobody", NOTHING, outcome=Outcome.EMPTY, rows=0),
        search("Name=Ann", FACTS, outcome=Outcome.COMPLETE, rows=1),
    )
    assert report_of(tmp_path).missed.examples == ["Name=Ann: the search found 1, the template 0"]


def test_a_detail_page_that_gives_no_record_is_a_loss(tmp_path):
    opened = [detail(html, 1, ["L1"]) for html in (FACTS, FACTS.replace("Name", "Firm"))]
    run(tmp_path, search("Name=Smith", table(people(1, 2)), *opened, rows=2))
    assert report_of(tmp_path, '<tr><th @text="Name" /><td @text:name /></tr>').missed.count == 1


def test_lost_rows_exit_3_unless_a_subset_is_meant(cli):
    save("a.html", table([*people(1, 2), ("L9", "Bob", "Bend")]))
    save("t.hext", TEMPLATE.replace("@text:city", '@text="Salem"'))
    done = cli("extract", "t.hext", "a.html")
    assert done.code == 3
    assert "Missed 1 record" in done.err
    assert 'a.html: "L9 Bob Bend"' in done.err
    assert cli("extract", "t.hext", "a.html", "--subset").code == 0
