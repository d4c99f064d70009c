"""The repeated records of a page: the rows, items or cards that a search brought."""

import re
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import islice, repeat

from autoscrape.page.furniture import common_ancestor
from autoscrape.page.lists.finding import find_lists
from autoscrape.page.lists.kinds import kind, path_of
from autoscrape.page.lists.panels import opened
from autoscrape.page.lists.ranking import score
from autoscrape.page.lists.rows import Row, frames_list
from autoscrape.page.lists.siblings import rows_of
from autoscrape.page.lists.spans import span_from
from autoscrape.page.lists.tables.div_tables import lone_rows
from autoscrape.page.lists.tables.table import Table, read_table
from autoscrape.page.page import Element, Page, once
from autoscrape.text.phrases import Phrases

_COUNTER_HEADER = Phrases(r"\W*(?:|n[or°º]|row|line|rank|s[lr]?\W*no|lp|lfd\W*nr)\W*")
COUNTER = re.compile(r"#?(\d{1,7})(?:[.)]?$|[.)] )")
_MOST_SECTIONS = 4
_COLUMNS = "columns "


@dataclass(frozen=True, eq=False)
class Listing:
    container: Element
    records: list[Row]
    shape: str  # the same for every page of one list
    headers: list[str]  # the lowest header of each column
    titles: list[str]  # the same, with the headers above it

    @property
    def keys(self) -> tuple[int, ...]:
        return tuple(record.key for record in self.records)

    @property
    def place(self) -> Element:
        """Where it stands on the page. A text table's container is not in the page's tree."""
        pre = self.records[0].cut_from
        return self.container if pre is None else pre


@once
def listings(page: Page) -> list[Listing]:
    """Every list of records, closed panels included, the likeliest to be the page's point first."""
    if page.closed:
        return listings(page.closed)
    found = find_lists(opened(page))
    if len(found) > 1:
        found.sort(key=lambda run: -score(page, run))
    ranked = [_listing(run.table) for run in found]
    return sorted(ranked, key=lambda listing: _is_layout(listing, ranked))


def _is_layout(listing: Listing, others: list[Listing]) -> bool:
    """A few like boxes, of which one holds a whole table of records, are the page's sections."""
    if len(listing.records) > _MOST_SECTIONS:
        return False
    boxes = {element for row in listing.records for element in row.elements}
    tables = (other for other in others if other.headers and len(other.records) > _MOST_SECTIONS)
    return any(not boxes.isdisjoint((t.container, *t.container.iterancestors())) for t in tables)


def main_listing(page: Page, like: str | None = None) -> Listing | None:
    """The page's own list; or, given the `shape` of an earlier page's, that list on this page."""
    if like is None:
        return next(iter(listings(page)), None)
    same = (listing for listing in listings(page) if listing.shape == like)
    return next(same, None) or _moved_listing(page, like) or _short_listing(opened(page), like)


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


def _listing(table: Table) -> Listing:
    rows, headers = table.rows, table.headers
    for row, counter in zip(rows, _counters(rows, headers) or repeat(""), strict=False):
        row.counter, row.key = counter.strip(), key_of(row.text[len(counter) :].strip())
    ends = [next(row.elements[0].iterancestors()) for row in (rows[0], rows[-1])]
    # The rows of a text table are made for the purpose, in a tree of their own for each `<pre>`.
    container = ends[0] if ends[0].getparent() is None else common_ancestor(ends)
    return Listing(container, rows, _shape(rows, headers), headers, table.titles)


def key_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _counters(rows: list[Row], headers: list[str]) -> list[str]:
    """The running number that each row starts with. It changes when a site reorders its rows."""
    if headers and not _COUNTER_HEADER.are_all_of(headers[0]):
        return []
    starts, counters = set(), []
    for place, row in enumerate(rows):
        counter = COUNTER.match(row.lines[0])
        if not counter:
            return []
        starts.add(int(counter[1]) - place)
        counters.append(counter[0])
    rest = {row.text[len(counter) :].strip() for row, counter in zip(rows, counters, strict=True)}
    return counters if len(starts) == 1 and all(rest) and len(rest) == len(rows) else []


def _shape(rows: list[Row], headers: list[str]) -> str:
    """A table is known by its headers, less sort arrows; other lists by where their records are."""
    if headers:
        return _COLUMNS + "|".join(" ".join(re.findall(r"[^\W\d]+", name)) for name in headers)
    first, usual = rows[0].elements[0], rows[len(rows) // 2].elements[0]
    if first.getparent() in list(usual.iterancestors())[1:]:
        usual = first  # later batches are nested ever deeper
    followers = sorted({kind(e) for row in rows for e in row.elements[1:] if e.tag != "tr"})
    return " ".join([path_of(usual), *followers])


def _moved_listing(page: Page, shape: str) -> Listing | None:
    """The main listing, if it differs only by a column, a wrapper or one class."""
    listing = main_listing(page)
    if listing is None or shape.startswith(_COLUMNS) != bool(listing.headers):
        return None
    if listing.headers:
        before, now = (set(s.removeprefix(_COLUMNS).split("|")) for s in (shape, listing.shape))
        same = len(before & now) > len(before) / 2
    else:
        old, new = (s.split(" ")[0].split("/") for s in (shape, listing.shape))
        rewrapped = old[-2:] == new[-2:] and "." in "".join(old[-2:])
        renamed = _tags(old) == _tags(new) and len(set(enumerate(old)) - set(enumerate(new))) < 2
        same = rewrapped or (renamed and old[-2:-1] == new[-2:-1])
    return replace(listing, shape=shape) if same else None


def _tags(steps: list[str]) -> list[str]:
    return [step.partition(".")[0] for step in steps]


def _headless_listing(page: Page, shape: str) -> Listing | None:
    """A table of as many columns, where only the first page has their headers."""
    headers = shape.removeprefix(_COLUMNS).split("|")
    for element in filter(page.visible, page.tree.iter("table")) if len(headers) > 2 else ():
        table = read_table(page, element)
        fits = all(len(row.cells) == len(headers) == len(row.lines) for row in table.rows[:1])
        if table.rows and fits and not table.headers and not frames_list(table.rows[0]):
            return replace(_listing(Table(headers, headers, table.rows)), shape=shape)
    return None


def _short_listing(page: Page, shape: str) -> Listing | None:
    """Records too few to be noticed as a repeat, found where an earlier page had its own."""
    if shape.startswith(_COLUMNS):
        lone = (t for t in lone_rows(page) if t.headers and _shape(t.rows, t.headers) == shape)
        return next(map(_listing, lone), None) or _headless_listing(page, shape)
    path, *followers = shape.split(" ")
    around, _, step = path.rpartition("/")
    tagged = [e for e in page.tree.iter() if [e.tag] == _tags([step]) and page.visible(e)]
    parents = {parent for e in tagged if (parent := e.getparent()) is not None}
    homes = {parent for parent in parents if path_of(parent) == around}
    housed = [e for e in tagged if e.getparent() in homes]
    places = [e for e in housed if e.tag in ("tr", "li") or kind(e) == step]
    # The only record of a striped list may wear the other stripe.
    places = places or [e for e in housed if len(housed) == 1 and len(e) > 1]
    spans = [span_from([e, *islice(e.itersiblings(), 20)], set(followers)) for e in places]
    rows = rows_of(page, spans)
    return replace(_listing(Table([], [], rows)), shape=shape) if rows else None
