"""Rows that were seen twice, and rows joined to what was opened from them."""

import csv
import random
from collections import Counter
from pathlib import Path

import pytest

from autoscrape.extract.api import export, records
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.store.model import Capture, Outcome
from tests.extract.saved import (
    TEMPLATE,
    column,
    detail,
    document,
    grouped,
    lines,
    people,
    result,
    run,
    save,
    search,
    table,
)

DETAILS = '<body>{<tr><th @text="Name" /><td @text:name /></tr>}{<p @text:note />}</body>'


def facts(name, note="none"):
    rows = f"<tr><th>Name</th><td>{name}</td></tr><tr><th>Born</th><td>1970</td></tr>"
    return f"<table>{rows}</table><p>{note}</p>"


def extracted(*searches, template=TEMPLATE, **options):
    return list(records(template, run("out", *searches), workers=1, **options))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_overlapping_searches_give_each_row_once_and_twins_twice(cli):
    run(
        "out",
        search("Name=Sm%", table(people(1, 2)), table(people(2, 3))),
        search("Name=Smi%", table(people(2, 2, 3, 4))),
    )
    command = ("extract", save("t.hext", TEMPLATE), "out", "--format", "jsonl")
    done = cli(*command)
    assert column(lines(done)) == ["L0001", "L0002", "L0002", "L0003", "L0004"]
    assert (done.code, "Left out 3 repeated rows" in done.err) == (0, True)
    assert len(lines(cli(*command, "--keep-repeats"))) == 8


def test_scroll_windows_give_the_list_that_was_scrolled():
    rng = random.Random(1)
    searches, expected = [], Counter()
    for number in range(10):
        rows = [100 * number + n for n in range(30) for _ in range(rng.choice([1, 1, 2]))]
        starts = range(0, len(rows), rng.randint(2, 6))
        windows = [table(people(*rows[start : start + 8])) for start in starts]
        searches.append(search(f"Name=Smith {number}", *windows, overlapping=True))
        expected.update(row[0] for row in people(*rows))
    assert Counter(column(extracted(*searches))) == expected


def test_rows_that_differ_only_outside_the_template_are_not_merged():
    searches = search("Name=S", table(people(1, 2))), search("Name=Sm", table(people(2, 3)))
    cities = extracted(*searches, template="<td:nth-child(3) @text:city />")
    assert column(cities, "city") == ["Salem"] * 3


def test_the_same_row_in_another_years_list_is_another_record():
    searches = (search(f"Year={year}", table(people(1, 2))) for year in (2019, 2020))
    assert column(extracted(*searches), "_search") == ["Year=2019"] * 2 + ["Year=2020"] * 2


def test_a_split_search_and_its_parts_are_merged():
    parts = {"2020-01-01": (1, 2), "2020-07-01": (3, 4)}
    whole = search("From=2020-01-01, To=2020-12-31", table(people(1, 3)), data={"asked": []})
    halves = (
        search(f"From={day}", table(people(*parts[day])), data={"asked": []}) for day in parts
    )
    assert sorted(column(extracted(whole, *halves))) == ["L0001", "L0002", "L0003", "L0004"]


def test_running_numbers_and_links_that_echo_the_search_do_not_hide_a_repeat():
    def page(words, *numbers):
        link = '<a href="/p?id={0}&q={1}">Smith {0}</a>'
        rows = [(place, link.format(n, words), "Salem") for place, n in enumerate(numbers, 1)]
        return search(f"Name={words}", table(rows, ["#", "Name", "City"]))

    template = TEMPLATE.replace("@text:name />", "@text:name><a href:link /></td>")
    found = extracted(page("Sm", 7, 8), page("ith", 8, 9), template=template)
    assert column(found, "name") == ["Smith 7", "Smith 8", "Smith 9"]


@pytest.mark.parametrize("template", [TEMPLATE, "auto"], ids=["template", "auto"])
@pytest.mark.parametrize(
    "name",
    ['<a href="/case?caseId={}">Lee v. Kim</a>', '<b onclick="show({})">Lee v. Kim</b>'],
    ids=["link", "script"],
)
def test_rows_that_read_the_same_are_told_apart_by_their_ids(template, name):
    def found(party, *numbers):
        rows = [("Civil", name.format(number), "Salem") for number in numbers]
        return search(f"Party={party}", table(rows + people(1)), data={"asked": []})

    assert (
        len(extracted(found("Lee", 4711, 4712), found("Kim", 4712, 5000), template=template)) == 4
    )


def test_a_session_in_the_links_does_not_hide_a_repeat():
    def found(words, session):
        name = f'<a href="/case;jsessionid={session}?id=7&searchId={session}&n={session}">Smith</a>'
        return search(f"Name={words}", table([("L7", name, "Salem"), *people(1)]))

    assert len(extracted(found("Sm", 1234), found("ith", 5678))) == 2


def test_a_detail_page_opened_by_two_searches_comes_once():
    one, two = people(1, 2)
    found = extracted(
        search("Name=S", table([one]), detail(facts("Ann"), 1, one)),
        search(
            "Name=Sm", table([two, one]), detail(facts("Ann"), 1, two), detail(facts("Ann"), 2, one)
        ),
        template=DETAILS,
    )
    assert column(found, "_search") == ["Name=S", "Name=Sm"]


def test_each_row_is_joined_to_its_own_detail_page_and_documents(cli):
    one, two, three = people(1, 2, 3)
    opened = [
        detail(facts("Ann Smith", "first"), 1, one),
        document("order", 1, one),
        document("appeal", 1, one),
        detail(facts("Twin A"), 1, three, position=2),
        detail(facts("Twin B"), 2, three, position=2),
    ]
    run("out", search("Name=Smith", table([one, two]), table([three, three]), *opened))
    command = ("extract", save("t.hext", TEMPLATE), "out", "--format", "jsonl")
    done = cli(*command, "--details", save("d.hext", DETAILS))
    joined = lines(done)
    assert done.code == 0
    assert column(joined, "detail_name") == ["Ann Smith", None, "Twin A", "Twin B"]
    assert (joined[0]["name"], joined[0]["note"]) == ("Smith 1", "first")
    assert [Path(file).read_text() for file in joined[0]["_documents"]] == ["order", "appeal"]
    named = lines(cli(*command, "--join"))[0]
    assert ("note" in named, named["_detail_url"]) == (False, "https://example.org/people/L0001")


def test_rows_of_a_list_that_grew_still_find_their_details():
    one, two = people(1, 2)
    opened = detail(facts("Ann"), 1, one), detail(facts("Bob"), 2, two, position=2)
    found = extracted(search("Name=S", result(table([one, two]), 2), *opened), details=DETAILS)
    assert column(found, "detail_name") == ["Ann", "Bob"]


def test_a_row_with_text_that_only_a_style_sheet_hides_finds_its_detail():
    one, two = people(1, 2)
    html = table([(*one[:2], 'Salem <span class="unseen">more</span>'), two])
    found = extracted(search("Name=S", html, detail(facts("Ann"), 1, one)), details=DETAILS)
    assert column(found, "detail_name") == ["Ann", None]


def test_a_detail_page_that_finds_no_row_or_gives_no_record_is_a_loss():
    one, two, nine = people(1, 2, 9)
    opened = (
        detail(facts("Ann"), 1, one),
        detail("<h1>Oops</h1>", 2, two),
        detail(facts("X"), 3, nine),
    )
    report = export(
        TEMPLATE, run("out", search("Name=S", table([one, two]), *opened)), "a.csv", details=DETAILS
    )
    assert (report.records, report.unjoined.count, report.details[0].missed.count) == (2, 1, 1)
    assert report.exit_code == 3


def test_with_no_template_rows_and_details_are_read_automatically():
    rows = people(1, 2, 3)
    opened = (detail(facts(f"Ann {n}"), n, row) for n, row in enumerate(rows, 1))
    nothing = search("Name=X", "<p>No records found.</p>", outcome=Outcome.EMPTY)
    report = export(None, run("out", nothing, search("Name=S", table(rows), *opened)), "a.csv")
    with Path("a.csv").open() as file:
        written = list(csv.reader(file))[1:]
    assert [tuple(row[:4]) for row in written] == [
        (*row, f"Ann {n}") for n, row in enumerate(rows, 1)
    ]
    assert not report.lost


def test_an_automatic_export_of_empty_searches_is_empty():
    nothing = search("Name=X", "<p>Sorry.</p>", outcome=Outcome.EMPTY)
    report = export(None, run("out", nothing), "a.json")
    assert (Path("a.json").read_text(), report.lost) == ("[]\n", False)


def test_a_list_template_takes_nothing_from_detail_pages_that_show_rows_again():
    rows = people(1, 2, 3)
    history = table([("2020", "Fined", "100"), ("2021", "Warned", "0")], ["Year", "Action", "Sum"])
    pages = [table(rows) + "<dialog open>Ann</dialog>", table(rows[1:2]), history]
    opened = (detail(html, n, rows[n - 1]) for n, html in enumerate(pages, 1))
    extraction = records(TEMPLATE, run("out", search("Name=S", table(rows), *opened, rows=3)))
    assert column(extraction) == ["L0001", "L0002", "L0003"]
    assert not extraction.report.lost
    assert "Nothing was taken from 3 detail pages" in str(extraction.report)


def test_a_crawled_page_under_two_addresses_is_read_once():
    pages = (
        Capture(Page(f"https://example.org/{name}", table(people(1))), "crawl") for name in "ab"
    )
    assert column(extracted(search("start", *pages, kind="page"))) == ["L0001"]


def test_details_that_a_split_search_opened_again_in_its_parts_are_no_loss():
    [row] = people(1)
    whole, part = (
        search(f"Name={name}", table([row]), detail(facts("Ann"), 1, row), outcome=outcome)
        for name, outcome in {"S": Outcome.SPLIT, "Sm": Outcome.COMPLETE}.items()
    )
    extraction = records(TEMPLATE, run("out", whole, part), details=DETAILS)
    assert column(extraction, "detail_name") == ["Ann"]
    assert not extraction.report.lost


def test_rows_keep_their_files_when_no_template_fits_the_details():
    rows = people(1, 2)
    opened = detail("<h2>File 1</h2>", 1, rows[0]), document("deed", 1, rows[0])
    first, second = extracted(search("Name=S", table(rows), *opened), template=None)
    assert "<h2>File 1</h2>" in Path(first["_detail_file"]).read_text()
    assert [Path(file).read_text() for file in first["_documents"]] == ["deed"]
    assert (second["Licence"], second["_documents"]) == ("L0002", [])


def test_a_running_number_with_a_full_stop_does_not_hide_a_repeat():
    def page(*numbers):
        rows = [(f"{place}.", f"Smith {n}", "Salem") for place, n in enumerate(numbers, 1)]
        return table(rows, ["#", "Name", "City"])

    found = extracted(search("Name=S", page(7, 8), page(8, 9), overlapping=True))
    assert column(found, "name") == ["Smith 7", "Smith 8", "Smith 9"]


@pytest.mark.parametrize(
    ("cell", "values", "times"),
    [
        ("2020-CV-113", ("fraud", "theft"), 1),
        ("Open", ("fraud", "theft"), 2),
        ("REC-00042", ("2019", "2021"), 2),
        ("11-Jul-2020", ("2020-01-01", "2020-06-01"), 1),
        ("Open", ("2020-01-01", "2020-06-01"), 2),
    ],
)
def test_an_identifier_or_a_date_shows_that_two_searches_found_one_record(cell, values, times):
    page = table([(cell, "Ada", "Waco"), (cell, "Bo", "Reno")])
    found = extracted(*(search(f"Find={value}", page) for value in values))
    assert column(found, "name") == ["Ada", "Bo"] * times


def test_an_automatic_template_reads_the_list_that_the_search_counted():
    results = table(people(1, 2))
    side = table([(f"Notice {n}", "Closed today", "Hall") for n in range(9)], ["A", "B", "C"])
    task, advance = search("Name=S", side + results)
    advance.progress = {"shape": main_listing(Page("", results)).shape}
    assert column(extracted((task, advance), template=None), "Licence") == ["L0001", "L0002"]


@pytest.mark.parametrize("behind", [True, False])
def test_a_detail_page_is_one_record_beside_its_history_or_the_list_behind_it(behind):
    rows = people(1, 2, 3, 4)
    history = table([(f"202{n}", "Renewed") for n in range(4)], ["Year", "Event"])
    shown = f"<h3>History</h3>{table(rows) if behind else history}"
    opened = (detail(facts(f"Ann {n}") + shown, n, row) for n, row in enumerate(rows, 1))
    task, advance = search("Name=S", table(rows), *opened)
    advance.progress = {"shape": main_listing(Page("", table(rows))).shape}
    found = extracted((task, advance), template=None)
    assert column(found, "detail_Name") == ["Ann 1", "Ann 2", "Ann 3", "Ann 4"]
    assert ("2023 Renewed" in found[0]["History"]) if not behind else "History" not in found[0]


def test_group_headings_and_the_text_in_a_box_get_columns():
    rows = [(f"L{n}", f"Smith {n}", f'<input readonly value="note {n}">') for n in range(4)]
    found = extracted(search("Name=S", grouped(rows)), template=None)
    assert column(found, "group") == ["North District"] * 3 + ["South District"]
    assert column(found, "City") == ["note 0", "note 1", "note 2", "note 3"]


def test_an_automatic_template_comes_from_the_first_source_that_has_records():
    nothing = run("a", search("Name=X", "<p>No records found.</p>", outcome=Outcome.EMPTY))
    found = records(None, nothing, run("b", search("Name=S", table(people(1, 2)))))
    assert column(found, "Licence") == ["L0001", "L0002"]


def test_an_automatic_template_reads_a_run_with_documents_beside_a_loose_page():
    rows = people(1, 2)
    run("out", search("Name=S", table(rows), document("deed", 1, rows[0])))
    found = records(None, "out", save("more.html", table(people(3))))
    assert column(found, "Licence") == ["L0001", "L0002", "L0003"]
