"""A template without an example: for the pages' main list, or for their labels and values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

from autoscrape.errors import NotOnPage
from autoscrape.page.furniture import is_furniture
from autoscrape.page.lists.listing import Listing, listings, main_listing, record_elements
from autoscrape.page.lists.pairs import pairs
from autoscrape.page.lists.rows import SAMPLE, Row, are_menu
from autoscrape.page.markup import tag
from autoscrape.page.page import Element, Page, once
from autoscrape.templates.builder import fields
from autoscrape.templates.builder.draft import Draft
from autoscrape.templates.builder.fields import Field
from autoscrape.templates.builder.finish import finish
from autoscrape.templates.builder.labels import pieces_of
from autoscrape.templates.builder.records import Records, of_listing, whole_pages
from autoscrape.templates.builder.spots import Pick
from autoscrape.templates.builder.template import Template
from autoscrape.templates.builder.unread import unread
from autoscrape.templates.builder.view import as_seen, lineage, spread, text_of
from autoscrape.templates.groups import headings
from autoscrape.text.messages import printable
from autoscrape.text.words import clean

_LONG_LIST = 50
PAGES = 30  # more tell nothing new


def auto_template(
    pages: Sequence[Page], like: str | None = None, details: bool = False
) -> Template:
    """`like` is the shape of the list that a scrape counted, and `details` were opened from it."""
    seen = [as_seen(page) for page in spread(pages, PAGES)]
    known = _detail_records(seen, like) if details else _counted_records(seen, like)
    records = known or _main_records(seen)
    draft = Draft(records)
    found: Iterator[Field]
    if not records.listed:
        found = chain(_facts(draft), _lists(draft, like if details else None))
    else:
        found = _cells(draft) if records.tabular and records.headers else _card_fields(draft)
    _add_all(draft, found)
    if not draft.columns:
        raise _nothing_found()
    template = finish(draft)
    return _with_groups(records, _with_all_text(draft, template)) if records.listed else template


def _with_groups(records: Records, template: Template) -> Template:
    """Headings between a table's rows, such as "Alton District", belong to the rows below."""
    rows = {row for scope in records.scopes for row in scope if len(scope) == 1 and row.tag == "tr"}
    own = ({row for row in rows if records.page_of(row) is page} for page in records.pages)
    found = [headings(page, each) for page, each in zip(records.pages, own, strict=True)]
    if all(len(set(each.values())) < 2 for each in found):
        return template
    return template.grouped(unused_name("group", template.columns))


def _with_all_text(draft: Draft, template: Template) -> Template:
    """Where the columns leave some of a record's text out, a further one holds all of it."""
    if left := unread(draft, template):
        home = next(iter(left))
        read = {column.found.get(home) for column in draft.columns}
        whole = (root for root in draft.scopes[home] if len(root) or root not in read)
        whole = (root for root in whole if text_of(root).strip())
        _add_all(draft, (Field("all text", home, Pick(root)) for root in whole))
        template = finish(draft)
        left = unread(draft, template)
    notes = [f'No column holds text such as "{text[:70]}".' for text in list(left.values())[:1]]
    return replace(template, notes=template.notes + notes, unread=list(left.values()))


def _nothing_found() -> NotOnPage:
    return NotOnPage(
        "Found no list of records, and no labels with values. "
        'Give the values of one record to `autoscrape template`: --field "name=Ada Lovelace".'
    )


def _counted_records(pages: Sequence[Page], like: str | None) -> Records | None:
    listed = [(page, found) for page in pages if like and (found := main_listing(page, like))]
    if not listed:
        return None
    page, listing = max(listed, key=lambda pair: len(pair[1].records))
    others = (other for other in pages if other is not page)
    return of_listing([page, *others], listing) if len(listing.records) > 1 else None


def _detail_records(pages: Sequence[Page], behind: str | None) -> Records | None:
    """A detail page with facts of its own is one record, whatever lists it shows beside them."""
    facts = [_labelled(page) for page in pages]
    described = [page for page, known in zip(pages, facts, strict=True) if len(known) > 1]
    if described and (len(pages) == 1 or any(known != facts[0] for known in facts)):
        return Records(pages, whole_pages(described).scopes, listed=False)
    shown = (_main_list(page) for page in pages)
    if any(listing and listing.shape == behind and len(listing.records) > 1 for listing in shown):
        raise _nothing_found()
    return None


def _main_records(pages: Sequence[Page]) -> Records:
    listed = [(page, listing) for page in pages if (listing := _main_list(page))]
    shapes = Counter(listing.shape for _, listing in listed for _ in listing.records)
    if listed:
        main = shapes.most_common(1)[0][0]
        page, listing = max(
            (pair for pair in listed if pair[1].shape == main), key=lambda p: len(p[1].records)
        )
        if len(listing.records) == 1 and _own_lists(pages):
            return Records(pages, whole_pages([p for p, _ in listed]).scopes, listed=False)
        if not _is_aside(listing, page, pages):
            return of_listing([page, *(other for other in pages if other is not page)], listing)
    facts = [_labelled(page) for page in pages]
    described = [page for page, known in zip(pages, facts, strict=True) if len(known) > 1]
    if not described:
        raise _nothing_found()
    usual = Counter(label for known in facts for label in known).most_common(3)
    alike = [page for page in described if any(label in _labelled(page) for label, _ in usual)]
    return Records(pages, whole_pages(alike).scopes, listed=False)


def _main_list(page: Page) -> Listing | None:
    """Old pages lay their menu out as a table, which then passes for a list."""
    main = main_listing(page)
    if main is None or main.headers or main.records[0].elements[0].tag != "tr":
        return main
    if not are_menu(page, [Row(list(r.elements), [r.text]) for r in main.records[:SAMPLE]]):
        return main
    return next((other for other in listings(page)[1:] if len(other.records) > 3), None)


def _own_lists(pages: Sequence[Page]) -> list[tuple[Page, Listing]]:
    """One of each list that is part of a page's record: it has headers, or differs by the page."""
    by_shape = defaultdict(list)
    for page in pages:
        for listing in listings(page):
            if len(listing.records) > 1 and len(listing.records[0].elements) == 1:
                by_shape[listing.shape].append((page, listing))
    return [
        found[0]
        for found in by_shape.values()
        if found[0][1].headers
        or len({listing.records[-1].key for _, listing in found}) >= min(2, len(pages))
    ]


def _is_aside(listing: Listing, page: Page, pages: Sequence[Page]) -> bool:
    """The page of one record may hold a short list, but a list may also repeat its search."""
    if len(listing.records) > _LONG_LIST:
        return False
    values = Counter(label for label, _ in {fact for p in pages for fact in _labelled(p).items()})
    own = [label for label in _labelled(page) if len(pages) == 1 or values[label] > 1]
    return (
        len(own) > 2
        and len(listing.records) <= len(own) * min(len(pages), 3)
        and (len(own) > 3 or len(listing.records) < 10)
    )


@once
def _labelled(page: Page) -> dict[str, str]:
    """The facts that stand outside the page's list."""
    listed = record_elements(page)
    outside = (pair for pair in pairs(page) if listed.isdisjoint(lineage(pair[0])))
    found = {page.text_of(label).strip(" :"): page.text_of(value) for label, value in outside}
    for element in _labelled_lines(page, listed):
        found |= {str(k): v for k, v in pieces_of(element).items() if isinstance(k, str)}
    return found


def _labelled_lines(page: Page, skipped: frozenset[Element] = frozenset()) -> Iterator[Element]:
    """The elements whose own text holds labels and values, as in "Status: Active"."""
    waiting = [page.tree]
    while waiting:
        element = waiting.pop()
        if element in skipped or not page.visible(element) or is_furniture(element):
            continue
        if fields.has_own_text(element) and len(element) < 100:
            pieces = pieces_of(element)
            if any(isinstance(k, str) and v and len(k.split()) < 5 for k, v in pieces.items()):
                yield element
        waiting += reversed(element)


def _cells(draft: Draft) -> Iterator[Field]:
    """A column for each of the table's, and one for whatever follows a row as part of it."""
    records = draft.records
    rows = {number: records.cells(scope[0]) for number, scope in draft.scopes.items()}
    widest = max(rows.values(), key=len)
    shown = [n for n, cell in enumerate(widest) if _takes_room(draft, cell)]
    titles = dict(zip(shown, records.headers, strict=False))
    for index in range(len(widest)):
        cells = {n: row[index] for n, row in rows.items() if index < len(row)}
        title = titles.get(index) or f"column {index + 1}"
        filled = [n for n, cell in cells.items() if text_of(cell).strip()]
        icons = [(n, pick) for n, cell in cells.items() for pick in _in_place_of_text(cell)]
        captions = {text_of(cell) for cell in cells.values()}
        linked = all(any(True for _ in fields.links_in(draft, cell)) for cell in cells.values())
        if not titles.get(index) and len(captions) == 1 and filled and linked:
            # "Details" in every row is a header, not a value.
            title = " ".join(dict.fromkeys(captions.pop().split()))
        elif icons and not filled:
            yield Field(title, *icons[0])
        elif filled or titles.get(index):
            home = max(filled or cells, key=lambda n: len(rows[n]))
            yield Field(title, home, Pick(cells[home]))
        for number, cell in cells.items():
            for link in fields.links_in(draft, cell):
                yield Field(f"{_tidy(title)} URL", number, Pick(link, "href"))
    yield from _card_fields(draft, start=1)


def _in_place_of_text(cell: Element) -> Iterator[Pick]:
    for inner in cell.iter("img", "input"):
        name = "alt" if inner.tag == "img" else "value"
        if inner.get("type") == "checkbox" and {"checked", "disabled"} <= set(inner.attrib):
            yield Pick(inner, "checked")
        elif inner.get(name) and (inner.tag == "img" or inner.get("type", "text") == "text"):
            yield Pick(inner, name)


def _takes_room(draft: Draft, cell: Element) -> bool:
    return cell.getparent() is None or draft.records.page_of(cell).visible(cell)


def _card_fields(draft: Draft, start: int = 0) -> Iterator[Field]:
    """The fullest record is the seed, and each other adds the fields that it alone has."""
    walk = fields.Walk()
    sizes = {n: sum(1 for root in scope for _ in root.iter()) for n, scope in draft.scopes.items()}
    for home in sorted(sizes, key=lambda number: -sizes[number]):
        for root in draft.scopes[home][start:]:
            yield from fields.fields_in(draft, root, home, walk)
            yield from _links(draft, root, home)
            if not draft.reads_after(root):
                yield from fields.text_after(draft, root, home)


def _links(draft: Draft, root: Element, home: int) -> Iterator[Field]:
    for link in fields.links_in(draft, root):
        around = lineage(link, draft.scopes[home])[:3]
        owners = (c.name for step in around for c in draft.columns if c.found.get(home) is step)
        yield Field(f"{next(owners, 'link').removesuffix(' URL')} URL", home, Pick(link, "href"))


def _facts(draft: Draft) -> Iterator[Field]:
    done: set[Element] = set()
    yield from _title(draft)
    yield from _lone_row(draft)
    for home, (root,) in draft.scopes.items():
        page = draft.records.page_of(root)
        values = {value: label for label, value in pairs(page) if label.getparent() is not value}
        lines = {e for e in _labelled_lines(page) if values.keys().isdisjoint(lineage(e))}
        for element in root.iterdescendants():
            if element in done or (element not in values and element not in lines):
                continue
            own = fields.own_label(draft, element, home) if element in lines else ""
            peers = draft.counterparts(element, home, own)
            done.update(peers.values())
            if element in lines:
                yield from fields.split(draft, peers, home)
                continue
            title = page.text_of(values[element])
            yield Field(title, home, Pick(element))
            for number, peer in peers.items():
                for link in fields.links_in(draft, peer):
                    yield Field(f"{_tidy(title)} URL", number, Pick(link, "href"))


def _lone_row(draft: Draft) -> Iterator[Field]:
    """A table with one row is a record's facts, with their labels above them."""
    for listing in listings(draft.records.page_of(draft.scopes[0][0])):
        if len(listing.records) == 1:
            for title, cell in zip(listing.headers, listing.records[0].elements[0], strict=False):
                yield Field(title, 0, Pick(cell))


def _lists(draft: Draft, behind: str | None) -> Iterator[Field]:
    pages = [draft.records.page_of(root) for (root,) in draft.scopes.values()]
    for page, listing in (own for own in _own_lists(pages) if own[1].shape != behind):
        item = listing.records[0].elements[0]
        container = lineage(item)[1]
        title = container.xpath("preceding::*[self::h1 or self::h2 or self::h3 or self::h4][1]")
        name = page.text_of(title[0]) if title else "items"
        constant = all(name in other.lines for other in pages)
        home = list(draft.scopes)[pages.index(page)]
        yield Field(name if constant else "items", home, Pick(container), items=tag(item))


def _title(draft: Draft) -> Iterator[Field]:
    """The first heading that differs from page to page names the record."""
    (root,) = draft.scopes[0]
    for heading in list(root.iter("h1", "h2", "h3"))[:4]:
        texts = [text_of(peer) for peer in draft.counterparts(heading, 0).values()]
        if len(set(texts)) > 1 or (len(draft.scopes) == 1 and heading.tag == "h1"):
            yield Field("title", 0, Pick(heading))
            return


def _add_all(draft: Draft, found: Iterator[Field]) -> None:
    addresses: set[tuple[int, str | None]] = set()
    for field in found:
        link = field.pick.attribute == "href"
        if link and (field.home, field.pick.element.get("href")) in addresses:
            continue
        name = unused_name(_tidy(field.name), [column.name for column in draft.columns])
        if field.items:
            draft.add_list(name, field.home, field.pick.element, field.items)
            continue
        try:
            added = draft.add(name, field.home, field.pick, field.also)
        except NotOnPage:  # no rule cuts this piece out, so keep it with the text around it
            added = draft.add(name, field.home, replace(field.pick, part=None))
        if link:
            addresses.update((number, e.get("href")) for number, e in added.items())


def _tidy(title: str) -> str:
    """A header or label as a column's name: without its colon, sort arrow or quotation marks."""
    plain = re.sub(r'["\\\ufffd]', "", printable(clean(title)))
    return re.sub(r"^[\s_▲▼△▽↑↓⇅↕]+|[\s:：*▲▼△▽↑↓⇅↕]+$", "", plain) or "text"


def unused_name(name: str, taken: Sequence[str]) -> str:
    numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if each not in taken)
