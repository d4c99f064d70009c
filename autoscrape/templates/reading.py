"""All that is done with one page. It runs in a worker, and answers with plain data."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from autoscrape.errors import Refused
from autoscrape.page import urls
from autoscrape.page.lists.hidden_rows import without_rows
from autoscrape.page.lists.listing import key_of, main_listing
from autoscrape.page.markup import refuse_deep_nesting
from autoscrape.page.page import Page
from autoscrape.records.html.ids import hidden_ids, linked_ids, may_hide_ids
from autoscrape.records.model import Batch, Record, Values
from autoscrape.templates.accounting import account_for
from autoscrape.templates.fallbacks import fill_in
from autoscrape.templates.groups import add_headings
from autoscrape.templates.matching import Matches, find_matches
from autoscrape.templates.misreading import left_blank, misread
from autoscrape.templates.preparing import as_requested
from autoscrape.templates.syntax import Outline, outline
from autoscrape.text.phrases import NOTHING_FOUND


def read_page(
    template: str, source: Path | str, url: str = "", rows: bool = False, hidden: Sequence[str] = ()
) -> Batch:
    """`source` is a file, or markup. Links are made absolute if the page's `url` is given."""
    rules, page = outline(template), _load(source, url)
    matches = _match(rules, Page(url, without_rows(page.html, hidden)) if hidden else page)
    records, borrowed = records_of(matches)
    wrong_cells = misread(matches)
    for name in rules.link_columns if url else ():
        for record in records:
            if name in record:
                record[name] = _absolute(matches.page.base, record[name])
    found = _with_rows(records, matches) if rows and records else list(map(Record, records))
    account = account_for(matches)
    return Batch(
        found,
        account.headers,
        missed=account.missed,
        shifted=account.shifted,
        misread=wrong_cells,
        borrowed=borrowed,
    )


def records_of(matches: Matches) -> tuple[list[Values], Counter[str]]:
    """The matches in the template's columns, and how often each column took its fallback."""
    columns = matches.template.columns
    add_headings(matches)
    borrowed = fill_in(matches.records, columns)
    return [{name: v[name] for name in columns if name in v} for v in matches.records], borrowed


def blanks_on(template: str, source: Path, models: Sequence[Path]) -> list[str]:
    """The values that a page shows of columns that the template found only on the `models`."""
    return left_blank(_filled(template, source), [_model(template, path) for path in models])


def _filled(template: str, source: Path) -> Matches:
    matches = _match(outline(template), _load(source))
    records_of(matches)
    return matches


def _model(template: str, source: Path) -> Matches:
    return _remembered(template, source, source.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _remembered(template: str, source: Path, _changed_at: int) -> Matches:
    return _filled(template, source)


def matched_shape(template: str, source: Path) -> str | None:
    """The shape of the list that the template reads on this page."""
    listing = _match(outline(template), _load(source)).listing
    return listing.shape if listing else None


def rows_shaped(shape: str, source: Path) -> list[str]:
    """The rows of such a list, on a page where the template matched nothing."""
    listing = main_listing(_load(source), like=shape)
    return [record.text for record in listing.records] if listing else []


def says_nothing_found(source: Path) -> bool:
    page = _load(source)
    return any(map(NOTHING_FOUND.are_in, page.lines))


def _load(source: Path | str, url: str = "") -> Page:
    try:
        page = Page(url, source) if isinstance(source, str) else Page.from_file(source, url)
    except OSError as error:
        raise Refused(f"It cannot be read: {error.strerror}.") from None
    refuse_deep_nesting(page.html.encode("utf-8", "replace"))
    return page


def _match(template: Outline, page: Page) -> Matches:
    matches = find_matches(template, as_requested(template.text, page.html), page.url)
    if template.headers:
        _drop_blank_rows(matches)
    return matches


def _drop_blank_rows(matches: Matches) -> None:
    """Drop spacer rows and rows of filter boxes, which have as many cells as a record."""

    def is_blank(number: int) -> bool:
        if any(matches.records[number].values()) or not matches.marks[number]:
            return False
        row = matches.elements[number][0]
        return not matches.page.text_of(row) or any(True for _ in row.iterancestors("thead"))

    kept = [number for number in range(len(matches.records)) if not is_blank(number)]
    if len(kept) < len(matches.records):
        matches.keep(kept)


def _absolute(base: str, link: str | list[str]) -> str | list[str]:
    if isinstance(link, list):
        return [str(_absolute(base, each)) for each in link]
    return (link and urls.resolve(base, link)) or link


def _with_rows(values: list[Values], matches: Matches) -> list[Record]:
    """The records, each with the text and key of its row, by which detail pages are joined."""
    listing = matches.listing
    numbers = matches.places_in(listing) if listing else (None for _ in values)
    records, hides_ids = list(map(Record, values)), may_hide_ids(matches.page)
    for record, number, elements in zip(records, numbers, matches.elements, strict=True):
        if listing and number is not None:
            row = listing.records[number]
            record.number, record.counter, parts = number + 1, row.counter, row.elements
            record.text, record.key = row.text, row.key
        elif elements and elements[0].tag not in ("html", "body"):
            outer = next(elements[0].iterancestors("tr", "li"), None)
            parts = elements if outer is None or elements[0].tag in ("tr", "li") else [outer]
            record.text = " ".join(filter(None, map(matches.page.text_of, parts)))
            record.key = key_of(record.text)
        else:
            continue
        record.linked = any(part.find(".//a[@href]") is not None for part in parts)
        record.ids = linked_ids(parts) + (hidden_ids(parts) if hides_ids else ())
    return records
