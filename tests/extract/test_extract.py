import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from autoscrape import limits
from autoscrape.extract.api import dataframe, records
from autoscrape.page.page import Page
from autoscrape.store.model import Capture, Outcome
from tests.extract.saved import (
    TEMPLATE,
    URL,
    column,
    detail,
    lines,
    people,
    run,
    save,
    search,
    table,
)


@pytest.fixture
def extract(cli):
    def command(*arguments, template=TEMPLATE):
        return cli("extract", save("t.hext", template), *arguments, "--format", "jsonl")

    return command


def test_a_run_gives_its_results_in_order_with_provenance(extract):
    form = Capture(Page(URL, table(people(9))), "form")
    run("out", search("Name=Smith", form, table(people(2, 1)), table(people(3))))
    done = extract("out")
    assert (done.code, column(lines(done))) == (0, ["L0002", "L0001", "L0003"])
    first = lines(done)[0]
    assert list(first) == ["licence", "name", "city", "_file", "_url", "_fetched_at", "_search"]
    assert (first["_url"], first["_search"]) == (URL, "Name=Smith")
    assert "L0002" in Path(first["_file"]).read_text()


def test_the_latest_run_is_read_unless_another_is_named(extract):
    for number in (1, 2):
        run("out", search("Name=Smith", table(people(number))))
    latest, first = extract("out"), extract("out@1")
    assert column(lines(latest) + lines(first)) == ["L0002", "L0001"]
    assert "run 2 of out" in latest.err


def test_records_of_a_partial_run_do_not_look_like_success(extract):
    run("out", search("Name=Smith", table(people(1)), outcome=Outcome.INCOMPLETE))
    done = extract("out")
    assert (done.code, len(lines(done))) == (3, 1)
    assert "autoscrape status out@1" in done.err


def test_a_folder_of_version_1_6_gives_its_data_pages(extract):
    for number, name in enumerate(["a.aspx", "b.php", "c", "d.gov"]):
        save(f"old/data_pages/{name}", "\n" + table(people(number)))
        save(f"old/data_pages/{name}.css", "td { color: red }")
    save("old/search_pages/e.html", table(people(9)))
    save("old/downloads/f.pdf", "%PDF-1.4")
    done = extract("old")
    assert column(lines(done)) == ["L0000", "L0001", "L0002", "L0003"]
    assert done.err == "4 records from 4 pages.\n"


def test_pages_saved_by_a_browser_come_in_their_own_order(extract):
    for number in (10, 2):
        save(f"saved/Page {number}.HTM", table(people(number)))
    save("saved/Page 2_files/advert.html", table(people(9)))
    assert column(lines(extract("saved"))) == ["L0002", "L0010"]


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252", "utf-16"])
def test_pages_and_templates_are_read_in_any_encoding(extract, encoding):
    save("a.html", f'<meta charset="{encoding}"><p>Muñoz</p>'.encode(encoding))
    template = '# año\r\n<p @text:"año"\r\n/>\r\n'.encode(encoding.replace("utf-8", "utf-8-sig"))
    assert column(lines(extract("a.html", template=template)), "año") == ["Muñoz"]


def test_links_are_absolute_where_the_address_is_known(extract):
    html = '<a href="../p?id=1">A</a><a href="mailto:a@example.org">B</a>'
    run("out", search("Name=Smith", html))
    save("a.html", html)

    def links(*arguments):
        return column(lines(extract(*arguments, template="<a href:link />")), "link")

    absolute = ["https://example.org/p?id=1", "mailto:a@example.org"]
    assert links("out") == links("a.html", "--base-url", URL) == absolute
    assert links("a.html") == links("out", "--raw-links") == ["../p?id=1", absolute[1]]


def test_only_one_kind_of_page_is_read_on_request(extract):
    run("out", search("Name=Smith", "<p>list</p>", detail("<p>person</p>", 1, ["L1"])))
    for kind, text in {"results": "list", "details": "person"}.items():
        assert column(lines(extract("out", "--only", kind, template="<p @text:p/>")), "p") == [text]


def test_pages_below_the_relevance_are_left_out(extract):
    pages = [Capture(Page(URL, table(people(n))), "crawl", relevance=n / 10) for n in (2, 5, 8)]
    run("out", search(URL, *pages, kind="page"))
    done = extract("out", "--min-relevance", "0.5")
    assert (done.code, column(lines(done))) == (0, ["L0005", "L0008"])
    run("out", search("Name=Smith", table(people(1))))
    assert "no relevance" in extract("out", "--min-relevance", "0.5").err


def test_the_format_follows_the_ending_and_the_columns_the_template(cli):
    save("a.html", table(people(1)))
    save("t.hext", TEMPLATE)
    assert cli("extract", "t.hext", "a.html", "-o", "a.csv").out == ""
    assert Path("a.csv").read_text() == "licence,name,city,_file\nL0001,Smith 1,Salem,a.html\n"
    assert column(json.loads(cli("extract", "t.hext", "a.html").out)) == ["L0001"]


@pytest.mark.parametrize(
    ("template", "arguments", "words"),
    [
        ("<tr>\n  <td @txt:a />\n</tr>", ["a.html"], "line 2, char"),
        ("", ["a.html"], "captures nothing"),
        ("<a href:_url />", ["a.html"], "Rename it"),
        ("<p @text:“name” />", ["a.html"], "line 1"),
        (TEMPLATE, ["b.html"], "no file or folder b.html"),
        (TEMPLATE, ["empty"], "no saved pages"),
        (TEMPLATE, ["https://example.org"], "is an address"),
        (TEMPLATE, ["a.html", "--join"], "need an output folder"),
        (TEMPLATE, ["a.html", "-o", "t.hext"], "one of the inputs"),
        (TEMPLATE, ["a.html", "--base-url", "nonsense here"], "not a web address"),
    ],
)
def test_mistakes_are_explained_with_exit_2(extract, template, arguments, words):
    save("a.html", table(people(1)))
    Path("empty").mkdir()
    done = extract(*arguments, template=template)
    assert (done.code, done.out) == (2, "")
    assert words in done.err


def test_a_wrong_template_is_news_and_replaces_no_export(extract):
    save("a.html", table(people(1)))
    save("a.jsonl", "yesterday")
    done = extract("a.html", "-o", "a.jsonl", template="<h1 @text:title />")
    assert (done.code, Path("a.jsonl").read_text()) == (3, "yesterday")
    assert "t.hext matched 0 of 1 saved page; first page tried: a.html" in done.err


def test_pages_that_cannot_be_read_are_named_and_skipped(extract):
    save("pages/a.html", table(people(1)))
    Path("pages/gone.html").symlink_to("nowhere")
    with Path("pages/huge.html").open("wb") as file:
        file.truncate(limits.PAGE_BYTES + 1)
    done = extract("pages")
    assert (done.code, len(lines(done))) == (3, 1)
    assert "Skipped pages/gone.html" in done.err
    assert "over the limit of 50 MiB" in done.err


def test_without_hext_the_message_says_what_to_do(extract, monkeypatch):
    monkeypatch.setitem(sys.modules, "hext", None)
    done = extract(save("a.html", ""))
    assert done.code == 1
    assert "WSL" in done.err


def test_python_gets_an_iterator_with_a_report_or_a_frame_of_strings(tmp_path):
    page = save(tmp_path / "a.html", table([("00123", "NA", "1"), ("7", "short")]))
    extraction = records(TEMPLATE, page)
    assert column(extraction) == ["00123"]
    assert (extraction.report.missed.count, extraction.report.exit_code) == (1, 3)
    frame = dataframe(TEMPLATE, page)
    assert frame.iloc[0].tolist() == ["00123", "NA", "1", str(page)]
    assert frame.attrs["report"].lost


def test_a_folder_that_cannot_be_listed_is_named(extract, monkeypatch):
    save("pages/1.html", table(people(1)))
    save("pages/locked/2.html", table(people(2)))
    scandir = os.scandir

    def refusing(path):  # permissions do not stop root
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    done = extract("pages")
    assert (done.code, column(lines(done))) == (3, ["L0001"])
    assert "Skipped pages/locked" in done.err


def test_a_crawled_list_under_two_addresses_comes_once_though_its_page_has_a_clock(tmp_path):
    lists = [people(1, 2), people(1, 2), people(2, 3)]
    markups = (f"<meta name=at content={n}>{table(rows)}" for n, rows in enumerate(lists))
    pages = [Capture(Page(f"{URL}/{n}", html), "crawl") for n, html in enumerate(markups)]
    folder = run(tmp_path, search(URL, *pages, kind="page"))
    assert column(records("auto", folder), "Licence") == ["L0001", "L0002", "L0002", "L0003"]
    assert len(list(records("auto", folder, keep_repeats=True))) == 6


def test_the_automatic_table_loads_no_library_that_it_does_not_use(tmp_path):
    page = save(tmp_path / "page.html", table(people(1, 2, 3)))
    command = [sys.executable, "-Ximporttime", "-m", "autoscrape", "extract", "auto", page, "-o"]
    done = subprocess.run([*command, tmp_path / "a.csv"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert (done.returncode, "lxml" in loaded) == (0, True)
    assert not loaded & {"filetype", "hext", "pandas", "psutil", "rapidfuzz"}
