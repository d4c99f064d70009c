import csv
import hashlib
import zipfile
from pathlib import Path

import pytest

import autoscrape
from autoscrape.errors import UsageError
from autoscrape.page.markup import as_dom
from autoscrape.page.page import Document, Page
from autoscrape.store.model import Capture, Origin
from tests.extract.saved import URL, people, run, save, search, table


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def document(name, content, url, row=None):
    path = save(f"download-{hashlib.sha256(f'{url}{content}'.encode()).hexdigest()}", content)
    return Capture(Document(url, name, path, "http"), "document", 1, row)


def searched(rows, *files):
    """Each file is a row's number, a name and a content."""
    saved = [
        document(name, content, f"{URL}/{n}", Origin(row, " ".join(rows[row - 1])))
        for n, (row, name, content) in enumerate(files)
    ]
    return run("out", search("s", table(rows), *saved))


def listed(folder="files"):
    with Path(folder, "documents.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_document_is_named_after_its_row_and_tied_to_it():
    searched(people(1, 2, 3), (1, "order.txt", "one"), (1, "ORDER.txt", "two"), (3, "o.txt", "one"))
    assert autoscrape.documents("out", "files").exit_code == 0
    ids = [row["_row"] for row in autoscrape.records("auto", "out")]
    assert [(r["_document"], r["_row"], r["_document_url"][-1]) for r in listed()] == [
        ("L0001_Smith_1_order.txt", ids[0], "0"),
        ("L0001_Smith_1_ORDER_2.txt", ids[0], "1"),
        ("L0003_Smith_3_o.txt", ids[2], "2"),
    ]
    for row in listed():
        content = Path("files", row["_document"]).read_bytes()
        assert hashlib.sha256(content).hexdigest() == row["_document_sha256"]
    autoscrape.documents("out", "files.zip")
    assert sorted(zipfile.ZipFile("files.zip").namelist()) == sorted(
        path.name for path in Path("files").iterdir()
    )


def test_names_are_safe_whatever_the_site_calls_things():
    rows = [("../..", "C:\\x|?*", "a"), ("CON", "-", "-"), ("é" * 300, "\u202etxt.exe", "c")]
    searched(rows, (1, "../../up.txt", "1"), (2, "con.txt", "2"), (3, "ü" * 300 + ".txt", "3"))
    autoscrape.documents("out", "files")
    names = [row["_document"] for row in listed()]
    assert names[:2] == ["C_x_a_up.txt", "_con.txt"]
    assert names[2].startswith("éé") and names[2].endswith(".txt") and len(names[2].encode()) < 130


def test_a_second_copy_adds_nothing_and_overwrites_nothing():
    searched(people(1, 2), (1, "a.txt", "one"), (2, "b.txt", "two"))
    save("files/l0001_smith_1_a.txt", "my notes")
    for _ in range(2):
        autoscrape.documents("out", "files")
        assert len(list(Path("files").iterdir())) == 4
    assert Path("files/l0001_smith_1_a.txt").read_text() == "my notes"
    save("mine/documents.csv", "my,own")
    with pytest.raises(UsageError, match="of its own"):
        autoscrape.documents("out", "mine")


def test_a_damaged_document_is_named():
    searched(people(1, 2), (1, "a.txt", "one"))
    next(Path("out/downloads").iterdir()).write_text("other")
    report = autoscrape.documents("out", "files")
    assert (report.exit_code, report.files) == (3, 0)
    assert "has been changed" in report.missing[0]


def test_a_crawls_rows_name_the_documents_that_they_link_to():
    rows = [(f"L{n}", f"Smith {n}", f'<a href="/get?id={n}">Order</a>') for n in (1, 2, 3)]
    page = Capture(Page(URL, as_dom(table(rows))), "crawl")
    links = [f"https://example.org/get?id={n}" for n in (1, 3, 9)]
    fetched = (search(u, document("o.txt", u, f"{u}&moved"), kind="page") for u in links)
    run("out", search(URL, page, kind="page"), *fetched)
    found = [row["_documents"] for row in autoscrape.records("auto", "out")]
    assert [[Path(f).read_text() for f in files] for files in found] == [links[:1], [], links[1:2]]
    assert autoscrape.documents("out", "files").without_row == 1
    assert [row["Licence"] for row in listed()] == ["L1", "L3", ""]


def test_a_crawled_page_that_is_a_record_has_its_own_documents_and_not_the_sites():
    def crawled(n):
        facts = f"<dl><dt>Case<dd>C{n}<dt>Judge<dd>Lee {n}<dt>Town<dd>Bend {n}</dl>"
        task, advance = search(
            f"{URL}/{n}", Capture(Page(URL, as_dom(facts)), "crawl"), kind="page"
        )
        advance.progress = {"links": [f"{URL}/{n}.txt", f"{URL}/terms.txt"]}
        return task, advance

    links = [f"{URL}/{name}.txt" for name in (1, 2, 3, "terms")]
    fetched = (search(url, document("o.txt", url, url), kind="page") for url in links)
    run("out", *map(crawled, (1, 2, 3)), *fetched)
    found = [row["_documents"] for row in autoscrape.records("auto", "out")]
    assert [[Path(f).read_text() for f in files] for files in found] == [[u] for u in links[:3]]
