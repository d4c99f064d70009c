"""Which of the places where the typed values stand make up the record that was meant."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log2

from autoscrape.errors import NotOnPage
from autoscrape.page.furniture import common_ancestor, is_dormant, is_furniture, name_of
from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.labels import bare
from autoscrape.page.lists.listing import listings, record_elements
from autoscrape.page.page import Element, Page, once
from autoscrape.sampling import spread
from autoscrape.templates.builder.labels import Labels
from autoscrape.templates.builder.marks import names, resembles
from autoscrape.templates.builder.records import Records, is_fact, shared_row
from autoscrape.templates.builder.spots import Pick, nearest, occurrences
from autoscrape.templates.builder.view import Scope, cells_of, lineage, numbered, start_of
from autoscrape.text.messages import quoted
from autoscrape.text.words import clean

# Given a column, its value and the places where that stands, says which place is meant.
Ask = Callable[[str, str, Sequence[str]], int]
Options = dict[str, list[Pick]]  # for each column, best first
_ANCHORS = 12
_OPTIONS = 6


@dataclass(frozen=True)
class Sighting:
    """An example on one page: the places where each of its values may stand."""

    page: Page
    options: Options


def read_example(pages: Sequence[Page], example: Mapping[str, str]) -> Sighting:
    """The page that shows the example best, and the likely places of each value on it."""
    sightings = []
    missing = set(example)
    for page in pages:
        found = {column: occurrences(page, value) for column, value in example.items()}
        missing -= {column for column, picks in found.items() if picks}
        if all(found.values()):
            sightings.append(Sighting(page, _tightest(page, found)))
            if all(picks[0].part is None for picks in sightings[-1].options.values()):
                return sightings[-1]
    if sightings:
        return sightings[0]
    if absent := [column for column in example if column in missing]:
        raise _not_found(pages, example[absent[0]], absent[0])
    raise NotOnPage(
        f"No one page shows all of {quoted(example.values())}. Take them from a single record."
    )


def as_own_facts(page: Page, example: Mapping[str, str], records: Records) -> Sighting | None:
    """The example as the page's own facts, where a list of similar items shows it too."""

    def stands_out(pick: Pick) -> bool:
        aside = any(_is_aside(page, step) for step in lineage(pick.element))
        plain = pick.attribute == "content" or not (pick.attribute or aside)
        return plain and pick.cost < 4 and records.holding(pick.element) is None

    def is_own(column: str, pick: Pick) -> bool:
        holders = (pick, *map(Pick, lineage(pick.element)[1:3]))
        return any(_is_named(page, column, p) for p in holders) and remoteness(page, pick) < 2

    found = {c: list(filter(stands_out, occurrences(page, v))) for c, v in example.items()}
    if page.tree.find(".//h1") is None or not all(found.values()):
        return None
    options = _tightest(page, found)
    own = {c: [pick for pick in picks if is_own(c, pick)] for c, picks in options.items()}
    return Sighting(page, {c: own[c] or options[c] for c in own}) if any(own.values()) else None


def _not_found(pages: Sequence[Page], value: str, column: str) -> NotOnPage:
    where = "the page" if len(pages) == 1 else "these pages"
    near = nearest(pages, value)
    which = "text is" if len(near) == 1 else "texts are"
    hint = f"The nearest {which} {quoted(near)}. " if near else ""
    return NotOnPage(
        f'The {column} "{value[:200]}" is not on {where}. {hint}Type it as the page shows it.'
    )


def _tightest(page: Page, found: Options) -> Options:
    """The places that put the values closest together, searched from the rarest value."""
    rarest = min(found, key=lambda column: (_hangs_down(found[column][0]), len(found[column])))
    anchors = _weighed(page, rarest, spread(found[rarest], 200))
    if len(found) == 1:
        return {rarest: _distinct(page, anchors)}
    tried = [_around(page, found, anchor) for anchor in anchors[:_ANCHORS]]
    return min(tried, key=lambda options: sum(picks[0].cost for picks in options.values()))


def _hangs_down(pick: Pick) -> bool:
    """Whether it is in a cell that spans rows, and so cannot say which record is meant."""
    return any(step.get("rowspan", "1") != "1" for step in lineage(pick.element)[:3])


def _around(page: Page, found: Options, anchor: Pick) -> Options:
    """Each column's places, costed by their distance from the anchor."""
    order = _order(page)
    here = order[anchor.element]
    record = next((_listed(page)[e] for e in lineage(anchor.element) if e in _listed(page)), ())

    def distance(column: str, pick: Pick) -> float:
        """By the size of the smallest part of the page that holds both."""
        if pick.element.tag == "meta" and _is_named(page, column, pick):
            return 1.5  # what a page declares about itself belongs to all of it
        row = shared_row(page, [anchor.element, pick.element])
        holders: list[Scope] = [
            (common_ancestor([anchor.element, pick.element]),),
            () if row is None else (row,),
        ]
        holders.append(record if lineage(pick.element, record)[-1] in record else ())
        size = min(sum(_size(page, e) for e in holder) for holder in holders if holder)
        apart = min(abs(order[pick.element] - here), 99) if size > 40 else 0
        return 0.5 * log2(max(8, size)) + 0.001 * apart

    options: Options = {}
    taken: set[Pick] = set()
    for column, picks in found.items():
        near = sorted(picks, key=lambda pick: abs(order[pick.element] - here))[:30]
        # A value that the page mentions everywhere may stand alone only far from the others.
        clear = sorted(picks, key=lambda pick: pick.cost)[:10]
        some = sorted(dict.fromkeys(near + clear), key=lambda pick: order[pick.element])
        costed = [
            # Equal values go to different places, in the order in which they were given.
            replace(p, cost=p.cost + distance(column, p) + 0.7 * (replace(p, cost=0) in taken))
            for p in _weighed(page, column, some)
        ]
        options[column] = _distinct(page, sorted(costed, key=lambda pick: pick.cost))
        taken.add(replace(options[column][0], cost=0))
    return options


def _weighed(page: Page, column: str, picks: Sequence[Pick]) -> list[Pick]:
    """Likelier under a heading like the column's name, and less so in a menu or a quotation."""

    def cost(pick: Pick) -> float:
        line = lineage(pick.element) if pick.element.tag != "meta" else []
        aside = any(_is_aside(page, step) for step in line)
        rows = (step for step in line[:4] if step.tag == "tr" and len(step) > 2)
        in_results = any(row in record_elements(page) for row in rows)
        held = any(resembles(column, name_of(step)) for step in line[1:3])
        named = 2.5 if _is_named(page, column, pick) else held
        copies = sum(step.tag == "blockquote" or "quote" in name_of(step).split() for step in line)
        return pick.cost - named + 5 * copies + 2 * aside - 0.2 * in_results

    return sorted((replace(pick, cost=cost(pick)) for pick in picks), key=lambda pick: pick.cost)


def _is_aside(page: Page, element: Element) -> bool:
    floats = element.get("role") in ("dialog", "combobox") or element.get("aria-hidden") == "true"
    return floats or element.tag == "head" or is_furniture(element) or is_dormant(page, element)


def remoteness(page: Page, pick: Pick) -> float:
    """A cost that grows as the pick lies far from the page's title, or in a list of others."""
    if pick.attribute:
        return 1.5 if pick.attribute == "content" else 3  # a title or an alt is often left out
    listed = record_elements(page)
    titles = [title for title in page.tree.iter("h1") if page.visible(title)][:5]
    shared = [common_ancestor([pick.element, title]) for title in titles]
    size = min((_size(page, element) for element in shared), default=0)
    among_others = any(step in listed for step in lineage(pick.element)[1:] if step not in shared)
    return min(2, 0.5 * log2(max(size, 64) / 64)) + 2 * (among_others and not is_fact(page, pick))


def _is_named(page: Page, column: str, pick: Pick) -> bool:
    given = (mark.test.partition("=")[2] for mark in names(pick.element))
    return any(
        resembles(column, name) for name in (heading(page, pick), pick.attribute or "", *given)
    )


def _distinct(page: Page, picks: list[Pick]) -> list[Pick]:
    """One pick for each place. The same field of another record counts as the same place."""
    by_place: dict[object, Pick] = {}
    for pick in picks:
        by_place.setdefault(place(page, pick), pick)
    return list(by_place.values())[:_OPTIONS]


def place(page: Page, pick: Pick) -> object:
    """The same for the same field of any record."""
    line = lineage(pick.element)
    cell = next((step for step in line if step.tag in ("td", "th")), None)
    column = None if cell is None else _column_of(page, cell)
    path = tuple(step.tag if step.tag in ("tr", "li", "body") else kind(step) for step in line)
    return path, column, heading(page, pick), pick.attribute, pick.part is None


def heading(page: Page, pick: Pick) -> str:
    """The column header or the label that a value stands under."""
    line = lineage(pick.element)
    for cell, row in pairwise(line):
        if row in _headers(page):
            return "".join(_headers(page)[row][_column_of(page, cell) :][:1])
    label = _labels(page).of(pick.element, (page.tree,), pick.label)
    return bare(label.text) if label else ""


def describe(page: Page, pick: Pick) -> str:
    """A place, in words."""
    if title := heading(page, pick):
        return f'under "{title}"' + (f" (its {pick.attribute})" if pick.attribute else "")
    if pick.attribute:
        return f"in the {pick.attribute} of <{kind(pick.element)}>"
    own = page.text_of(pick.element)
    texts = (clean(start_of(step)) for step in lineage(pick.element)[:4])
    around = own if pick.part else next((text for text in texts if text != own), own)
    start = max(around.find(pick.part or own) - 25, 0)
    return f'in <{kind(pick.element)}>, amid "{around[start : start + 70]}"'


def _column_of(page: Page, cell: Element) -> int:
    row = lineage(cell)[1]
    cells = cells_of(page, row)
    return cells.index(cell) if cell in cells else 0


@once
def _headers(page: Page) -> dict[Element, list[str]]:
    headed = (listing for listing in listings(page) if listing.headers)
    return {row.elements[0]: listing.headers for listing in headed for row in listing.records}


@once
def _listed(page: Page) -> dict[Element, tuple[Element, ...]]:
    """The records that are made of several siblings, by each of those."""
    spans = (tuple(record.elements) for listing in listings(page) for record in listing.records)
    return {element: span for span in spans if len(span) > 1 for element in span}


@once
def _labels(page: Page) -> Labels:
    return Labels([(page.tree,)], listed=False)


@once
def _order(page: Page) -> dict[Element, int]:
    return {element: number for number, element in enumerate(numbered(page)[1])}


def _size(page: Page, element: Element) -> int:
    """How many elements it holds, itself included."""
    order, last = _order(page), element
    while len(last):
        last = last[-1]
    return order.get(last, order[element]) - order[element] + 1
