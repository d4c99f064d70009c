"""Answers with a good status that are no good: cut off, empty, or an error in disguise.

Some flaws are certain. Others may be a site's own way, such as leaving out end tags, and those are
believed once the site has sent them twice.
"""

import re
import zipfile
from dataclasses import dataclass
from urllib.parse import urlsplit

from autoscrape.drivers.faults import cut_off, empty_answer, site_failed
from autoscrape.drivers.response import response_behind
from autoscrape.errors import TryAgain
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.notices.ending import Ending, ending_of, stops_among_records
from autoscrape.page.notices.failures import (
    LONGEST_ERROR,
    crash_below_rows,
    error_in,
    failure_on,
    has_little_else,
    is_outage,
)
from autoscrape.page.notices.statements import statements
from autoscrape.page.page import Document, Page
from autoscrape.text.words import clean

_NUMBER = re.compile(r"\d+")
_MOST_MODELS = 20
_PDF_TAIL = 2048  # readers look for the end mark within the last 1024 bytes
_MAY_BE_EMPTY = ("text/plain", "text/csv")
_NOT_TEXT = ("a", "img", "script", "input", "iframe", "frame", "embed", "object", "svg", "video")


@dataclass(frozen=True)
class Flaw:
    error: TryAgain
    quirk: object = None  # what it is known by, if it may be the site's own way


class Flaws:
    """What one visitor has learnt of how sites answer."""

    def __init__(self) -> None:
        self._tidy: set[object] = set()  # hosts that close their pages, or their PDFs
        self._models: dict[object, Page] = {}  # by kind of address, the last page that was closed
        self._last_sound: Page | None = None
        self._suspects: set[object] = set()
        self._quirks: set[object] = set()

    def of(self, page: Page, *, opened: bool) -> Flaw | None:
        """A page that was not `opened` answers a form or button, and its job reads its message."""
        if page.status != 200:
            return None
        flaws = [self._in_document(document, page) for document in page.documents]
        if not page.documents:
            flaws = [self._in_markup(page), _without_content(page)]
            flaws += [self._failed(page) if opened else None, self._crashed(page)]
        for flaw in filter(None, flaws):
            if flaw.quirk is None:
                return flaw
            if (page.url, flaw.quirk) in self._suspects:
                self._quirks.add(flaw.quirk)
            if flaw.quirk not in self._quirks:
                self._suspects.add((page.url, flaw.quirk))
                return flaw
        self._last_sound = self._last_sound if page.documents else page
        return None

    def _failed(self, page: Page) -> Flaw | None:
        words = failure_on(page)
        if not words:
            return None
        is_certain = has_little_else(page, words, self._last_sound)
        return Flaw(site_failed(page.url, words), None if is_certain else words)

    def _crashed(self, page: Page) -> Flaw | None:
        """It is certain where the list's page before had no such words, and no total can tell."""
        words = crash_below_rows(page)
        if not words:
            return None
        earlier, listing = self._last_sound, main_listing(page)
        before = earlier and not crash_below_rows(earlier) and main_listing(earlier)
        is_new = before and listing and before.shape == listing.shape
        is_certain = is_new and statements(page).total is None
        return Flaw(site_failed(page.url, words), None if is_certain else words)

    def _in_markup(self, page: Page) -> Flaw | None:
        response = response_behind(page)
        if not response:
            return None
        ending = ending_of(response.body.data)
        _, host, path, *_ = urlsplit(page.url)
        kind = (host, _NUMBER.sub("", path))
        if ending.closed:
            self._tidy.add(host)
            self._models.pop(kind, None)
            self._models[kind] = page
            if len(self._models) > _MOST_MODELS:
                del self._models[next(iter(self._models))]
        # A server's script often stops dead after "No records found".
        if ending.is_clean or statements(page).empty:
            return None
        model = self._models.get(kind)
        if ending.torn or (model and _should_end_like(model, page, ending)):
            return Flaw(cut_off(page.url))
        is_unchecked = ending.inside and statements(page).total is None
        if is_unchecked and stops_among_records(response.text()):
            return Flaw(cut_off(page.url))
        if host in self._tidy:
            is_certain = ending.in_text and ending.inside
            return Flaw(cut_off(page.url), None if is_certain else (kind, ending))
        is_all_there = "content-length" in page.headers and not ending.inside
        return None if is_all_there else Flaw(cut_off(page.url), (host, ending))

    def _in_document(self, document: Document, page: Page) -> Flaw | None:
        url, size = document.url, document.path.stat().st_size
        with document.path.open("rb") as file:
            head = file.read(LONGEST_ERROR)
            file.seek(max(0, size - _PDF_TAIL))
            tail = file.read()
        kind = page.headers.get("content-type", "")
        if not head.strip():
            return Flaw(empty_answer(url), None if document.name.lower().endswith(".pdf") else url)
        if head.startswith(b"%PDF"):
            pdfs = (urlsplit(url).netloc, "pdf")
            if b"%%EOF" in tail:
                self._tidy.add(pdfs)
                return None
            is_certain = pdfs in self._tidy or b"endobj" in head
            # Some servers pad a PDF, or print a web page after it.
            is_padded = tail.endswith(b"\0" * 64) or b"</html>" in tail.lower()
            return Flaw(cut_off(url), None if is_certain and not is_padded else pdfs)
        if head.startswith(b"PK\3\4") and not zipfile.is_zipfile(document.path):
            return Flaw(cut_off(url), None if size > LONGEST_ERROR else url)
        if "json" in kind and head.lstrip()[:1] in b"[{" and tail.rstrip()[-1:] not in b"]}":
            return Flaw(cut_off(url))
        is_text = size < LONGEST_ERROR and b"\0" not in head
        if is_text and (words := error_in(head.decode(errors="replace"))):
            is_certain = is_outage(words) or not url.endswith((".json", ".txt"))
            return Flaw(site_failed(url, words), None if is_certain else url)
        if is_text and "application/pdf" in kind and b"%PDF" not in head:
            # A script that has announced a PDF prints its error under that type, in any words.
            return Flaw(site_failed(url, clean(head.decode(errors="replace"))[:200]))
        return None


def _without_content(page: Page) -> Flaw | None:
    response = response_behind(page)
    if not response or len(response.body.data) > LONGEST_ERROR:
        return None
    if page.text.startswith("{") and (words := error_in(page.text)):
        return Flaw(site_failed(page.url, words))
    if page.text or next(page.tree.iter(*_NOT_TEXT), None) is not None:
        return None
    may_be_empty = page.headers.get("content-type", "").startswith(_MAY_BE_EMPTY)
    return Flaw(empty_answer(page.url), page.url if may_be_empty or page.title else None)


def _should_end_like(model: Page, page: Page, ending: Ending) -> bool:
    """Whether it is of one make with a closed page. A form's page says nothing of results."""
    if main_listing(model):
        return bool(ending.inside or main_listing(page))
    return bool(ending.inside) and not main_listing(page)
