"""Where on its saved page a row stands, and when that page was saved."""

from typing import Any

from autoscrape.errors import UsageError
from autoscrape.page.lists.listing import listings
from autoscrape.page.page import Element, Page
from autoscrape.store.run import Run
from autoscrape.templates.builder import as_seen
from autoscrape.templates.builder.view import numbered
from autoscrape.text.words import key
from autoscrape.ui.description import Message
from autoscrape.ui.showing import reading_as


class SourceRequest(Message):
    file: str
    url: str | None = None  # pages with the same content share a file
    place: tuple[int, str] = (0, "")  # the row's number in its list, and its text


def source_of(run: Run, asked: SourceRequest) -> dict[str, Any]:
    pages = (page for each in (run, *run.earlier()) for page in each.pages())
    same = (p for p in pages if str(p.path) == asked.file and asked.url in (None, p.url))
    if not (saved := next(same, None)):
        raise UsageError("That page is not among the run's saved pages.")
    answer = {"url": saved.url, "saved": saved.fetched_at, "page": saved.is_page, "elements": []}
    if saved.is_page and asked.place[1]:
        page = as_seen(saved.load())
        numbers = {element: number for number, element in enumerate(numbered(page)[1])}
        answer["elements"] = [numbers[e] for e in _row(page, *asked.place) if e in numbers]
    return answer


def _row(page: Page, number: int, text: str) -> list[Element]:
    """Its number tells it from its twins."""
    rows = (row for listing in listings(page) for row in listing.records[number - 1 : number])
    own = (list(row.elements) for row in rows if key(row.text) == key(text))
    return next(own, None) or reading_as([text], page)[:1]
