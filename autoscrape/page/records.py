"""The repeated records of a page: the rows, items or cards that a search brought."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice

from autoscrape.page.furniture import is_furniture, name_of
from autoscrape.page.page import Element, Page, once
from autoscrape.page.phrases import Phrases
from autoscrape.page.repeats import is_form, kind, repeats, rows_of, span_from, unwrap
from autoscrape.page.tables import GRID_ROLES, Row, read_table

_COUNTER_HEADER = Phrases(
    r"\W*(?:|no|nr|n°|nº|row|line|rank|s\W*no|sl\W*no|sr\W*no|lp|lfd\W*nr)\W*"
)
_COUNTER = re.compile(r"#?(\d{1,7})(?:[.)]?$|[.)] )")
_RESULTS_NAME = re.compile(r"result|record|\bhits?\b")
_ROOMY = 25  # lines in a record that may really be a section with a list of its own


@dataclass(frozen=True, slots=True)
class Record:
    elements: tuple[Element, ...]
    text: str
    key: int  # the same for the same visible text, on any page and in any run


@dataclass(frozen=True, eq=False)
class Listing:
    container: Element
    records: list[Record]
    shape: str  # the same for every page of one list
    headers: list[str]


@once
def listings(page: Page) -> list[Listing]:
    """Every visible list of records, the likeliest to be the page's point first."""
    found = sorted(_candidates(page), key=lambda candidate: -_weight(*candidate))
    return [_listing(*candidate) for candidate in found]


def main_listing(page: Page, like: str | None = None) -> Listing | None:
    """The page's own list; or, given the `shape` of an earlier page's, that list on this page."""
    if like is None:
        return next(iter(listings(page)), None)
    same = (listing for listing in listings(page) if listing.shape == like)
    return next(same, None) or _short_listing(page, like) or _moved_listing(page, like)


@once
def record_elements(page: Page) -> frozenset[Element]:
    """The elements of all sure records, whose words are data and not the site's own."""
    found = listings(page)
    sure = found[:1] + [other for other in found[1:] if other.headers or len(other.records) > 2]
    return frozenset(e for listing in sure for record in listing.records for e in record.elements)


def shows_results(page: Page) -> bool:
    """Whether the main listing is too plain a case to be a few tips or boxes."""
    listing = main_listing(page)
    return listing is not None and (bool(listing.headers) or len(listing.records) > 4)


def _candidates(page: Page) -> Iterator[tuple[list[Row], list[str]]]:
    tables: dict[tuple[str, ...], list[Row]] = {}
    waiting = [page.tree]
    while waiting:
        element = waiting.pop()
        if is_furniture(element):
            continue
        if _is_table(element):
            table = read_table(page, element)
            headers, rows = table.headers, table.rows
            if len(set(headers)) > 1 and rows:
                # A list grouped under headings repeats its table, header and all.
                tables.setdefault(tuple(headers), []).extend(rows)
                waiting += (e for row in rows if len(row.lines) > _ROOMY for e in row.cells)
                continue
            runs = [_plain_rows(page, rows)] if _is_plain_list(rows, headers) else []
            inside = [cell for row in element.iterfind("tr") for cell in row]
            inside += (cell for row in element.iterfind("*/tr") for cell in row)
        else:
            headers = []
            inside = [child for child in element if page.visible(child)]
            runs = list(repeats(page, inside)) if len(inside) > 1 else []
        read: set[Element] = set()
        for rows in runs:
            yield rows, headers
            if len(rows) > 3:
                small = (row for row in rows if len(row.lines) <= _ROOMY)
                read.update(e for row in small for e in (*row.elements, *row.cells))
        waiting += (e for e in reversed(inside) if len(e) and not _is_read(e, read))
    for titles, rows in tables.items():
        yield rows, list(titles)


def _is_read(element: Element, read: set[Element]) -> bool:
    return element in read or element[-1] in read


def _is_table(element: Element) -> bool:
    return element.tag == "table" or (
        element.get("role") in GRID_ROLES and element.find(".//table") is None
    )


def _is_plain_list(rows: list[Row], headers: list[str]) -> bool:
    """Whether a table without column headers lists things, instead of laying the page out."""
    if len(rows) < 2 - bool(headers) or is_form(rows):
        return False
    sizes = sorted(len(row.lines) for row in rows)
    return sizes[-1] <= 3 * sizes[-2 if len(rows) > 1 else 0] and (
        len(rows) > 3 or bool(headers) or (sizes[0] > 1 and sizes[-1] <= 2 * sizes[0])
    )


def _plain_rows(page: Page, rows: list[Row]) -> list[Row]:
    """Each cell may be a card of its own."""
    elements = [row.elements[0] for row in rows]
    cards = unwrap(page, elements)
    return rows if cards is elements else rows_of(page, [[card] for card in cards])


def _weight(rows: list[Row], headers: list[str]) -> float:
    """Many records with several fields each outweigh a few long ones."""
    sizes = sorted(
        min(sum(map(len, row.lines)), 600) ** 0.5 * min(len(row.lines) + 1, 6) for row in rows
    )
    first = rows[0].elements[0]
    named = any(
        _RESULTS_NAME.search(name_of(e)) for e in (first, *islice(first.iterancestors(), 3))
    )
    weight = 4 * sum(sizes) + 100 if headers else sum(sizes) - sizes[-1] / 2
    return weight * (3 if named else 1)


def _listing(rows: list[Row], headers: list[str]) -> Listing:
    texts = [" ".join(row.lines) for row in rows]
    lasting = _without_counter(rows, headers) or texts
    records = [
        Record(tuple(row.elements), text, _key(keyed))
        for row, text, keyed in zip(rows, texts, lasting, strict=True)
    ]
    return Listing(_container(rows), records, _shape(rows, headers), headers)


def _key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _without_counter(rows: list[Row], headers: list[str]) -> list[str]:
    """The texts less a running number, which changes when a site reorders its rows."""
    if headers and not _COUNTER_HEADER.are_all_of(headers[0]):
        return []
    starts, texts = set(), []
    for place, row in enumerate(rows):
        counter = _COUNTER.match(row.lines[0])
        if not counter:
            return []
        starts.add(int(counter[1]) - place)
        texts.append(" ".join(row.lines)[counter.end() :].strip())
    return texts if len(starts) == 1 and all(texts) and len(set(texts)) == len(texts) else []


def _container(rows: list[Row]) -> Element:
    around_last = set(rows[-1].elements[0].iterancestors())
    return next(e for e in rows[0].elements[0].iterancestors() if e in around_last)


def _shape(rows: list[Row], headers: list[str]) -> str:
    """A table is known by its headers, less sort arrows; other lists by where their records are."""
    if headers:
        return "columns " + "|".join(" ".join(re.findall(r"[^\W\d]+", name)) for name in headers)
    usual = rows[len(rows) // 2].elements
    followers = sorted({kind(e) for row in rows for e in row.elements[1:] if e.tag != "tr"})
    return " ".join([_path(usual[0]), *followers])


def _path(element: Element) -> str:
    """Stripes can have any name, so only a record's tag counts; so can the body's classes."""
    around = [kind(e) for e in element.iterancestors() if e.tag not in ("html", "body", "tbody")]
    own = element.tag if element.tag in ("tr", "li") else kind(element)
    return "/".join([*reversed(around), own])


def _short_listing(page: Page, shape: str) -> Listing | None:
    """Records too few to be noticed as a repeat, found where an earlier page had its own."""
    path, *followers = shape.split(" ")
    if path == "columns":
        return None
    tag = path.rpartition("/")[2].partition(".")[0]
    places = [e for e in page.tree.iter() if e.tag == tag and page.visible(e) and _path(e) == path]
    spans = [span_from([e, *islice(e.itersiblings(), 20)], set(followers)) for e in places]
    taken = {e for found in listings(page) for record in found.records for e in record.elements}
    rows = [] if taken.issuperset(places) and len(places) > 3 else rows_of(page, spans)
    return _reshaped(_listing(rows, []), shape) if rows else None


def _moved_listing(page: Page, shape: str) -> Listing | None:
    """The main listing, if it differs only by a wrapper, a stripe or a column."""
    listing = main_listing(page)
    if listing is None:
        return None
    if shape.startswith("columns "):
        before, now = (set(s.removeprefix("columns ").split("|")) for s in (shape, listing.shape))
        same = len(before & now) > len(before) / 2
    else:
        old, new = (s.split(" ")[0].split("/") for s in (shape, listing.shape))
        same = (old[-2:] == new[-2:] and "." in "".join(old[-2:])) or (
            [step.partition(".")[0] for step in old] == [step.partition(".")[0] for step in new]
            and sum(a != b for a, b in zip(old, new, strict=True)) < 2
            and old[-2:-1] == new[-2:-1]
        )
    return _reshaped(listing, shape) if same else None


def _reshaped(listing: Listing, shape: str) -> Listing:
    return Listing(listing.container, listing.records, shape, listing.headers)
