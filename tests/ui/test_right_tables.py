"""Slips and odd pages in a real browser, judged by the file that is downloaded."""

import io
import sqlite3
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import openpyxl
import pytest
from selenium.webdriver import Keys

from tests.support import pages
from tests.support.forum_styles import LISTS
from tests.support.forums import Forum
from tests.support.records import records, tokens
from tests.ui import sites

pytestmark = pytest.mark.xdist_group("workbench")
ROWS = records(24)
LIST = {"extras": {"maxdepth": 0}}
DETAILS = {"extras": {"result_page_links": "Details|PDF"}}


def at(tab, bench, step, run):
    tab.driver.get("about:blank")
    tab.driver.get(f"{bench.address}#{step}?run={run}")


def test_a_header_picked_by_mistake_is_flagged_and_can_be_removed(tab, bench, site):
    run = bench.scraped(sites.listed(site, ROWS), **LIST)
    at(tab, bench, "pick", run)
    for text in (ROWS[1].token, str(ROWS[1].filed), "Licence register"):
        tab.pick(text)
    tab.sees("Only 1 of this page's 10 records")
    tab.click("See all the rows")
    tab.sees("This table has 3 of the run's 24 rows")
    assert "Downloads have every row" not in tab.texts("main")[0]
    tab.click("Fix the columns")
    tab.click("Remove, column 3")
    tab.sees("10 records on this page")
    tab.click("See all the rows")
    tab.sees("The run counted 24. Downloads have every row")
    assert [(r["Licence"], r["Filed"]) for r in tab.csv()] == [
        (r.token, str(r.filed)) for r in ROWS
    ]


def test_a_fix_fills_both_kinds_of_card_and_escape_cancels_it(tab, bench, site):
    at(tab, bench, "pick", bench.scraped(site.add("/", pages.page(sites.cards(ROWS))), **LIST))
    tab.double_click_value(ROWS[0].token)
    tab.until(tab.columns)
    tab.sees("24 records on this page")
    tab.pick("Holder 1")
    _, holder = tab.columns()
    tab.sees("8 blank", ".records th")
    tab.click("Fix, column 1")
    tab.press(Keys.ESCAPE)
    tab.sees("Click the values of one record")
    tab.click("Fix, column 2")
    tab.pick("Holder 3")
    tab.click("See all the rows")
    assert [row[holder] for row in tab.csv()] == [f"Holder {row.number}" for row in ROWS]


def test_a_picked_item_gives_the_whole_list_of_each_detail_page(tab, bench, site):
    at(tab, bench, "pick", bench.scraped(sites.with_details(site, ROWS[:6]), **DETAILS))
    tab.click("Detail pages")
    tab.pick(ROWS[0].detail_token)
    tab.pick(sites.history(ROWS[0])[1])
    tab.click("See all the rows")
    assert [row["History"].split("; ") for row in tab.csv()] == list(map(sites.history, ROWS[:6]))


def test_a_run_goes_to_the_address_in_the_box(tab, bench, site, make_site):
    other = pages.portal(make_site(), records(3, start=50))
    tab.open(bench, pages.portal(site, ROWS))
    tab.field("Last name").send_keys("Smith")
    tab.field("Address of the page").clear()
    tab.field("Address of the page").send_keys(other)
    tab.click("Start the run")
    tab.sees("Complete", "#standing")
    tab.click("See the table")
    assert [row["Licence"] for row in tab.csv()] == tokens(records(3, start=50))
    assert not site.requests("/results")


def test_her_columns_outlive_an_older_tab_automatic_and_a_reload(tab, bench, site):
    run = bench.scraped(sites.listed(site, ROWS), **LIST)
    at(tab, bench, "pick", run)
    tab.sees("The columns are automatic")
    bench.ask("pick", {"text": "<tr><td:nth-child(1) @text:Mine /></tr>"}, run=run)  # a newer tab
    tab.click("Next ›")
    tab.until(lambda: tab.columns() == ["Mine"])
    tab.click("Automatic")
    tab.until(lambda: tab.columns() == ["Mine", "Name", "City", "Filed"])
    at(tab, bench, "pick", run)
    tab.click("Undo")
    tab.until(lambda: tab.columns() == ["Mine"])
    tab.click("See all the rows")
    assert [(row["Mine"], "City" in row) for row in tab.csv()] == [(t, False) for t in tokens(ROWS)]


def test_see_page_shows_that_very_record_and_each_pages_own_time(tab, bench, site):
    rows = [replace(row, city="Ashby") for row in ROWS[:6]]
    run = bench.scraped(sites.with_details(site, rows), **DETAILS)
    with closing(sqlite3.connect(f"{run.partition('@')[0]}/index.sqlite")) as db, db:
        db.execute("UPDATE pages SET fetched_at = '2011-05-05T12:00:00Z' WHERE role = 'detail'")
    bench.ask("pick", {"text": "<tr><td:nth-child(3) @text:City /></tr>"}, run=run)
    at(tab, bench, "take", run)
    tab.click("See page of row 5")
    assert rows[4].token in tab.until(lambda: tab.marked("source"))[0]
    assert "2011" not in tab.texts("dialog time")[0]
    tab.click("Detail page")
    tab.sees("2011", "dialog time")


def test_without_hext_a_list_gives_its_table_in_one_step(tab, bench, site, monkeypatch):
    monkeypatch.setitem(sys.modules, "hext", None)
    rows = [*ROWS, replace(records(1, "Müller", 99)[0], first="Ivo")]
    tab.driver.get(bench.address)
    tab.field("Address of the page").send_keys(sites.listed(site, rows))
    tab.click("Get its table")
    tab.sees("25 rows", "#count")
    assert [row["Licence"] for row in tab.csv()] == tokens(rows)
    tab.field("Find in the rows").send_keys("ivo muller")
    tab.until(lambda: tab.texts(".records td:nth-child(3)") == ["Müller, Ivo"])
    tab.click("Pick other columns")
    tab.sees("Picking needs Hext")


def test_columns_are_arranged_and_child_tables_and_documents_downloaded(tab, bench, site):
    rows = ROWS[:6]
    at(tab, bench, "take", bench.scraped(sites.with_details(site, rows), **DETAILS))
    tab.click("Arrange the columns")
    tab.click("Move Name up")
    tab.choose("Type of Filed", "Date")
    tab.field("Keep City").click()
    tab.find("#details").click()
    tab.find("#sources").click()
    tab.field("Name of Licence").send_keys(" no.")
    tab.click("Done")
    tab.until(lambda: not tab.texts("dialog"))
    book = openpyxl.load_workbook(io.BytesIO(tab.download("Excel")[1]))
    header, first, *_ = book["Records"].values
    assert header[:3] == ("Name", "Licence no.", "Filed")
    assert not {"City", "File", "History", "_url"} & set(header)
    assert first[2] == datetime.combine(rows[0].filed, datetime.min.time())
    events = [event for row in rows for event in sites.history(row)]
    tab.click(f"History ({len(events)})")
    tab.sees("beside the main one")
    assert [next(iter(row.values())) for row in tab.csv()] == events
    tab.click("Documents")
    tab.sees("6 documents", "#count")
    listed = tab.texts(".records td:nth-child(2)")
    with zipfile.ZipFile(io.BytesIO(tab.download("Download all as zip")[1])) as archive:
        assert list(map(archive.read, listed)) == [row.pdf for row in rows]
    assert all(row.token in name for row, name in zip(rows, listed, strict=True))


def test_running_again_keeps_the_columns_and_tells_what_changed(tab, bench, site):
    rows = ROWS[:5]
    run = bench.scraped(sites.listed(site, rows), **LIST)
    template = "<tr><td:nth-child(1) @text:No /><td:nth-child(3) @text:Town /></tr>"
    bench.ask("pick", {"text": template}, run=run)
    rows[:2] = [replace(rows[1], city="Zell"), ROWS[9]]
    at(tab, bench, "take", run)
    tab.click("Run again")
    tab.sees("1 new, 1 changed, 1 gone")
    assert [(r["What happened"], r["No"], r["Values before"]) for r in tab.csv()] == [
        ("changed", ROWS[1].token, f"Town: {ROWS[1].city}"),
        ("new", ROWS[9].token, ""),
        ("gone", ROWS[0].token, ""),
    ]


def test_a_forum_gives_a_row_for_each_post_under_pseudonyms(
    tab, bench, site, monkeypatch, tmp_path
):
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))
    forum = Forum(LISTS, site, boards={"Parks": [4, 3, 5], "Roads": [3, 4, 3]})
    posts = [post for thread in forum.threads for post in thread.posts]
    tab.open(bench, forum.url())
    tab.sees("autoscrape forum", ".writing")
    tab.click("Start the run")
    tab.sees("Complete", "#standing")
    tab.click("See the table")
    tab.sees(f"The run counted {len(posts)}. Names are pseudonyms")
    authors = [row["author"] for row in tab.csv()]
    assert len(authors) == len(posts)
    assert {post.author for post in posts}.isdisjoint(authors)
    tab.click("Arrange the columns")
    tab.find("#real_names").click()
    tab.click("Done")
    tab.sees("With real names")
    assert sorted(row["author"] for row in tab.csv()) == sorted(post.author for post in posts)


def test_a_topic_crawl_lists_the_best_pages_first(tab, bench, site, monkeypatch):
    monkeypatch.setattr("autoscrape.topic.choose._installed", lambda extra: False)
    site.add("/fair", pages.page("<p>Stalls and music on the green.</p>", "Summer fair"))
    site.add("/water", pages.page("<p>Lead was found in drinking water.</p>", "Drinking water"))
    tab.open(bench, site.add("/", pages.page(pages.links("/fair", "/water"))))
    tab.choose("What to do here", "Find the site's pages on a topic")
    tab.field("Topic").send_keys("drinking water")
    tab.click("Start the run")
    tab.sees("Finished", "#standing")
    tab.click("See the table")
    assert tab.csv()[0]["url"] == f"{site.url}/water"
