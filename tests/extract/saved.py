"""Saved pages and output folders, made without a site."""

import json
from contextlib import closing
from pathlib import Path

from autoscrape.page.markup import as_dom
from autoscrape.page.page import Document, Page
from autoscrape.store.model import Advance, Capture, Origin, Outcome, Task, Verdict
from autoscrape.store.writer import RunWriter

HEADERS = ("Licence", "Name", "City")
TEMPLATE = """<tr>
  <td:nth-child(1) @text:licence />
  <td:nth-child(2) @text:name />
  <td:nth-child(3) @text:city />
</tr>"""
URL = "https://example.org/people/search"


def people(*numbers):
    return [(f"L{number:04}", f"Smith {number}", "Salem") for number in numbers]


def table(rows, headers=HEADERS):
    """A row is its cells, or markup."""
    head = "".join(f"<th>{name}</th>" for name in headers)
    body = "".join(
        row if isinstance(row, str) else f"<tr>{''.join(f'<td>{c}</td>' for c in row)}</tr>"
        for row in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def grouped(rows, headers=HEADERS):
    """The last row stands under a heading of its own."""
    band = "<tr><td colspan=3><b>{} District</b>"
    return table([band.format("North"), *rows[:-1], band.format("South"), rows[-1]], headers)


def save(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def result(html, position=1, **options):
    return Capture(Page(URL, as_dom(html), via="http"), "result", position, **options)


def detail(html, number, cells, position=1):
    page = Page(f"https://example.org/people/{cells[0]}", as_dom(html))
    return Capture(page, "detail", position, Origin(number, " ".join(cells)))


def document(content, number, cells, position=1):
    download = Document(f"{URL}/file", "file.txt", save(f"download-{content}", content), "http")
    return Capture(download, "document", position, Origin(number, " ".join(cells)))


def search(label, *captures, outcome=Outcome.UNVERIFIED, data=None, kind="search", **verdict):
    """A capture may be a page's markup, for the next page of results."""
    pages = [result(c, n) if isinstance(c, str) else c for n, c in enumerate(captures, 1)]
    task = Task(kind, label, label, data or {})
    return task, Advance(pages, verdict=Verdict(outcome, **verdict))


def run(folder, *searches, job="job"):
    with closing(RunWriter(Path(folder), {"urls": [URL]}, job)) as writer:
        for task, advance in searches:
            writer.commit(None, Advance(tasks=[task]))
            writer.commit(writer.task(task.key), advance)
        writer.finish()
    return folder


def lines(result):
    return [json.loads(line) for line in result.out.splitlines()]


def column(records, name="licence"):
    return [record.get(name) for record in records]
