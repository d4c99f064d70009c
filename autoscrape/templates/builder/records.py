"""Which records an example stands for: the others of its list, or one on each page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from autoscrape.lazy import lazy
from autoscrape.page.furniture import common_ancestor
from autoscrape.page.lists.around import akin, fellows, same_place, spans
from autoscrape.page.lists.kinds import classes, kind, varied
from autoscrape.page.lists.labels import bare, is_value
from autoscrape.page.lists.listing import Listing, listings, main_listing
from autoscrape.page.lists.pairs import are_pairs
from autoscrape.page.lists.tables.table import read_table
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, HIDDEN, Element, Page, select
from autoscrape.sampling import spread
from autoscrape.templates.builder.align import Aligner
from autoscrape.templates.builder.labels import Labels
from autoscrape.templates.builder.marks import NAME, is_named, names
from autoscrape.templates.builder.spots import PASSAGE, Pick
from autoscrape.templates.builder.view import Scope, cells_of, lineage, start_of, text_of

_SAMPLE = 60


@dataclass(eq=False)
class Records:
    """The records of some pages. They are known by their places in `scopes`."""

    pages: Sequence[Page]
    scopes: list[Scope]
    listed: bool  # else each is a whole page
    headers: list[str] = field(default_factory=list)

    @classmethod
    def of_rows(cls, pages: Sequence[Page], found: Sequence[Listing]) -> "Records":
        scopes = [tuple(row.elements) for listing in found for row in listing.records]
        inner = [_unwrapped(scope) for scope in scopes]
        alike = len({scope[0].tag for scope in inner}) == 1
        return cls(pages, inner if alike else scopes, True, found[0].headers)

    @property
    def tabular(self) -> bool:
        return self.scopes[0][0].tag == "tr"

    def cells(self, row: Element) -> list[Element]:
        return cells_of(self.page_of(row), row)

    def page_of(self, element: Element) -> Page:
        root = element.getroottree().getroot()
        return next(page for page in self.pages if page.tree is root)

    def holding(self, element: Element) -> int | None:
        return next((self._numbers[e] for e in lineage(element) if e in self._numbers), None)

    def sample(self) -> list[int]:
        """Few enough to compare in detail, with every build of record among them."""
        return varied(self.scopes, _SAMPLE)

    @lazy
    def _numbers(self) -> dict[Element, int]:
        return {root: number for number, scope in enumerate(self.scopes) for root in scope}


def written_headers(records: Records) -> list[str]:
    """The headers as extraction will see them, which knows of no style sheet and opens no panel."""
    row = records.scopes[0][0]
    table = next(row.iterancestors("table"), None) if records.headers else None
    if table is None or not select(table, f"(. | *)/tr[position() < 5]/*[@{HIDDEN}]"):
        return records.headers
    page = records.page_of(row)
    plain = Page(page.url, page.html, page.markup, via="http")
    twins = dict(zip(page.tree.iter("table"), plain.tree.iter("table"), strict=True))
    return read_table(plain, twins[table]).headers


def records_like(pages: Sequence[Page], picks: Sequence[Pick], others: Sequence[Pick]) -> Records:
    """`picks` are one record of the first page; `others` were picked in other records."""
    page = pages[0]
    alone = whole_pages(
        pages, in_body=all(p.element.xpath("ancestor-or-self::body") for p in picks)
    )
    if not others and all(is_fact(page, pick) for pick in picks):
        return alone
    row = shared_row(page, [pick.element for pick in picks])
    own = [pick for pick in picks if row is None or row in lineage(pick.element)]
    above = set(lineage(own[0].element))
    for listing in sorted(listings(page), key=lambda found: -len(lineage(found.container))):
        if not any(
            record.elements[0] in above or len(record.elements) > 1 for record in listing.records
        ):
            continue
        records = of_listing(pages, listing)
        home = next((scope for scope in records.scopes if _holds(scope, own)), None)
        if home and (listing.headers or _recur(own, home, records.scopes, listed=True)):
            return _fitted(records, home, own, others)
    for home, scopes in _possible_lists(pages, own):
        shown = any(_holds(scope, [pick]) for pick in others for scope in scopes if scope != home)
        if shown or _recur(own, home, scopes, listed=False):
            alike = _with_fields(own, home, scopes, share=0.01)
            return _fitted(Records(pages, [home, *alike], True), home, own, others)
    for root in filter(classes, lineage(common_ancestor([pick.element for pick in own]))[:3]):
        apart = _widened(Records(pages, [(root,)], True), (root,), own) if len(own) > 1 else None
        if apart and sum(apart.page_of(scope[0]) is page for scope in apart.scopes) > 1:
            return apart
    if len(picks) == 1 and (passages := _passages(pages, picks[0])):
        return passages
    return alone


def is_fact(page: Page, pick: Pick) -> bool:
    """Whether it is short and has a label of its own, unlike the look-alikes beside it."""
    label = Labels([], listed=False).of(pick.element, (page.tree,), pick.label)
    if not (label and label.firm) or len(pick.part or text_of(pick.element)) > PASSAGE:
        return False
    if label.element is not None and _heads_records(page, label.element, pick.element):
        return False
    words = bare(label.text)
    if label.element is not None and label.element.tag == "tr":
        return all(bare(start_of(row)) != words for row in label.element.itersiblings())
    if label.element is not None and label.element.tag in ("td", "th") and not label.has_colon:
        rows = [list(row) for row in lineage(label.element)[2] if len(row) > 1]
        headed = any(row[1].tag == "th" for row in rows)
        paired = is_value(lineage(pick.element)[label.level]) and len(rows[0]) == 2
        if not paired and (headed or len(rows) < 3 or not are_pairs(page, rows)):
            return False  # it may be the first cell of a record
    return sum(bare(line).startswith(words) for line in page.lines) == 1


def _heads_records(page: Page, label: Element, value: Element) -> bool:
    """Whether the label stands above a group of a list whose records go on elsewhere."""
    listing = main_listing(page)
    rows = [row.elements[0] for row in listing.records] if listing and not listing.headers else []
    own = set(lineage(value)).intersection(rows)
    is_grouped = len(rows) > 2 and rows[0].getparent() is not rows[-1].getparent()
    return is_grouped and bool(own) and own.isdisjoint(lineage(label))


def _passages(pages: Sequence[Page], pick: Pick) -> Records | None:
    """The passages with the same class as the picked one. Posts are not always siblings."""
    top = pick.element
    found = _widened(Records(pages, [(top,)], True), (top,), [pick])
    long = [
        e for (e,) in found.scopes if found.page_of(e) is pages[0] and len(text_of(e)) > PASSAGE
    ]
    if not classes(top) or len(long) < 2 or not all(_same_name(top, e) for e in long):
        return None
    return _wrapped(found) if _has_namesakes(found) else found


def of_listing(pages: Sequence[Page], listing: Listing) -> Records:
    """A list on the first page, with the same list on the others."""
    found = [listing, *(main_listing(page, like=listing.shape) for page in pages[1:])]
    return Records.of_rows(
        pages, [e for e in found if e and len(e.headers) == len(listing.headers)]
    )


def _unwrapped(scope: Scope) -> Scope:
    """The record inside a nameless wrapper, which only some of a list's records may have."""
    inner = scope[0]
    while len(scope) == 1 == len(inner) and inner.tag in ("div", "span", "font", "center"):
        if classes(inner) or text_of(inner) != text_of(inner[0]):
            break
        inner = inner[0]
    return (inner, *scope[1:])


def whole_pages(pages: Sequence[Page], in_body: bool = True) -> Records:
    roots = (page.tree.find("body") if in_body else page.tree for page in pages)
    return Records(pages, [(root,) for root in roots if root is not None], listed=False)


def shared_row(page: Page, elements: Sequence[Element]) -> Element | None:
    """The table row in which a person sees them all, though some may hang down from above."""
    lines = [lineage(element) for element in elements]
    for row in (step for line in lines for step in [e for e in line if e.tag == "tr"][:1]):
        cells = {row, *cells_of(page, row)}
        if not any(map(cells.isdisjoint, lines)):
            return row
    return None


def _holds(scope: Scope, picks: Sequence[Pick]) -> bool:
    return all(lineage(pick.element, scope)[-1] in scope for pick in picks)


def _recur(picks: Sequence[Pick], home: Scope, scopes: Sequence[Scope], listed: bool) -> bool:
    """Whether the picked fields come again in enough of these to call them a list."""
    others = [scope for scope in scopes if scope != home]
    others = list(dict.fromkeys([*others[:8], *spread(others, 8)]))
    alike = _with_fields(picks, home, others, share=0.6 if len(picks) < 3 else 0.5, listed=listed)
    return len(alike) >= min(2, max(1, len(others) / 4))


def _with_fields(
    picks: Sequence[Pick], home: Scope, scopes: Sequence[Scope], share: float, listed: bool = True
) -> list[Scope]:
    """The scopes with elements that look just like that share of the picked ones."""
    if all(pick.element is home[0] for pick in picks) and classes(home[0]):
        return [scope for scope in scopes if scope != home and _same_name(home[0], scope[0])]
    if any(pick.part and pick.element is home[0] for pick in picks):
        # Any element has some text, but a record of several lines is known by its line breaks.
        scopes = [s for s in scopes if home[0].find("br") is None or s[0].find("br") is not None]
    everything = [home, *(scope for scope in scopes if scope != home)]
    aligner = Aligner(dict(enumerate(everything)), Labels(everything[:_SAMPLE], listed))
    return [
        scope
        for number, scope in enumerate(everything)
        if number
        and sum(aligner.same(p.element, 0, number, p.label) for p in picks) >= share * len(picks)
    ]


def _same_name(one: Element, other: Element) -> bool:
    """Whether they share a class that says what they are, or else have the very same classes."""
    shared = (mark.holds(other) for mark in names(one) if mark.cost < NAME)
    return any(shared) if is_named(one) else classes(one) == classes(other)


def _possible_lists(
    pages: Sequence[Page], picks: Sequence[Pick]
) -> Iterator[tuple[Scope, list[Scope]]]:
    """From the inside out: what might be the example's record, and the list that it is in."""
    top = common_ancestor([pick.element for pick in picks])
    if top.tag != "tr" and all(pick.element is not top for pick in picks):
        places = [top.index(lineage(pick.element, (top,))[-2]) for pick in picks]
        for scopes in spans(top, min(places), max(places)):
            yield from ((scope, scopes) for scope in scopes if top[min(places)] in scope)
    for root, parent in pairwise(lineage(top)[:-1]):
        listable = classes(root) or root.tag == "li" or (picks[0].part and root.tag in BLOCKS)
        paragraph = len(picks) == 1 and root is picks[0].element and not listable
        if paragraph or root.tag in ("td", "th"):
            continue
        parents = [parent, *(e for page in pages[1:] for e in same_place(page, parent)[:1])]
        scopes = [(e,) for each in parents for e in akin(each, root)]
        if len(scopes) > len(parents):
            yield (root,), scopes


def _widened(records: Records, home: Scope, picks: Sequence[Pick]) -> Records:
    """With the records that stand apart from the list: in another group, or in a wrapper."""
    if len(home) > 1 or records.headers:
        return records
    root, known = home[0], {e for scope in records.scopes for e in scope}
    known |= {above for e in known for above in islice(e.iterancestors(), 3)}
    found = [(e,) for page in records.pages for e in fellows(page, root) if e not in known]
    if all(pick.element is root for pick in picks):
        # With nothing inside to compare, it takes the same names in the same wrapper.
        shared = frozenset.intersection(*(classes(scope[0]) for scope in records.scopes))
        wrappers = {kind(lineage(scope[0])[1]) for scope in records.scopes}
        found = [(e,) for (e,) in found if shared <= classes(e) and kind(lineage(e)[1]) in wrappers]
    scopes = [*records.scopes, *_with_fields(picks, home, found, share=0.6)]
    return Records(records.pages, scopes, True)


def _fitted(
    records: Records, home: Scope, picks: Sequence[Pick], others: Sequence[Pick]
) -> Records:
    """As tight as can be without leaving out a further example, which may be in other markup."""
    wide = _widened(records, home, picks)
    tight = _tightened(wide, picks)
    held = [pick.element for pick in others if wide.holding(pick.element) is not None]
    return wide if any(tight.holding(element) is None for element in held) else tight


def _tightened(records: Records, picks: Sequence[Pick]) -> Records:
    """The records cut down to their innermost named element that holds all the picks.

    A rule cannot test its element's parent, so that element needs a name of its own.
    """
    top = common_ancestor([pick.element for pick in picks])
    number = records.holding(top)
    if number is None or records.headers:
        return records
    home = records.scopes[number]
    for inner in lineage(top, home)[: -1 if len(home) == 1 else None]:
        for mark in (mark for mark in names(inner) if mark.cost < NAME):
            found = [
                [e for root in scope for e in root.iter(tag(inner)) if mark.holds(e)]
                for scope in records.scopes
            ]
            single = sum(len(each) == 1 for each in found)
            # Replies nest, so a field taken alone may come several times in some records.
            if single == len(found) or (len(picks) == 1 and single and _same_part(found)):
                tight = Records(records.pages, [(e,) for each in found for e in each], True)
                if not _has_namesakes(tight := _widened(tight, (inner,), picks)):
                    return tight
    if len(home) > 1 and len(picks) == 1 and lineage(top, home)[-1] is home[0]:
        return Records(records.pages, [scope[:1] for scope in records.scopes], True)
    return records if len(home) > 1 or home[0].tag == "tr" or names(home[0]) else _wrapped(records)


def _has_namesakes(records: Records) -> bool:
    """Whether other elements bear all the names that the records share."""
    roots = [scope[0] for scope in records.scopes]
    shared = [mark for mark in names(roots[0]) if all(map(mark.holds, roots))]
    others = {e for page in records.pages for e in page.tree.iter(tag(roots[0]))} - set(roots)
    return any(all(mark.holds(e) for mark in shared) and text_of(e) for e in others)


def _wrapped(records: Records) -> Records:
    """The records' wrappers, if each has one to itself and they share a name."""
    parents = [lineage(scope[0])[1] for scope in records.scopes]
    named = any(all(map(mark.holds, parents)) for mark in names(parents[0]))
    if named and len(set(parents)) == len(parents):
        return Records(records.pages, [(parent,) for parent in parents], True)
    return records


def _same_part(found: Sequence[Sequence[Element]]) -> bool:
    """Whether an element that comes several times in a record is one field of nested replies."""
    for elements in (elements for elements in found if len(elements) > 1):
        parents = [lineage(element)[1] for element in elements]
        if (
            len(set(parents)) < len(parents)
            or len({(kind(e), kind(p)) for e, p in zip(elements, parents, strict=True)}) > 1
        ):
            return False
    return min(filter(None, map(len, found))) == 1
