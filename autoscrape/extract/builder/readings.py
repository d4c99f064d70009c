"""Which of the places where the typed values stand make up the record that was meant."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log2

from autoscrape.errors import NotOnPage
from autoscrape.extract.builder.labels import Labels
from autoscrape.extract.builder.marks import resembles
from autoscrape.extract.builder.records import shared_row
from autoscrape.extract.builder.spots import Pick, nearest, occurrences
from autoscrape.extract.builder.view import cells_of, lineage, numbered, spread
from autoscrape.page.furniture import is_furniture, name_of
from autoscrape.page.page import Element, Page, once
from autoscrape.page.records import listings
from autoscrape.page.repeats import kind
from autoscrape.page.text import quoted

# Given a column, its value and the places where that stands, says which place is meant.
Ask = Callable[[str, str, Sequence[str]], int]
Options = dict[str, list[Pick]]  # for each column, best first
_ANCHORS = 12
_OPTIONS = 6


@dataclass(frozen=True)
class Reading:
    page: Page
    options: Options


def read_example(pages: Sequence[Page], example: Mapping[str, str]) -> Reading:
    """The page that shows the example best, and the likely places of each value on it."""
    readings = []
    missing = set(example)
    for page in pages:
        found = {column: occurrences(page, value) for column, value in example.items()}
        missing -= {column for column, picks in found.items() if picks}
        if all(found.values()):
            readings.append(Reading(page, _tightest(page, found)))
            if all(picks[0].part is None for picks in readings[-1].options.values()):
                return readings[-1]
    if readings:
        return readings[0]
    for column in (column for column in example if column in missing):
        raise not_found(pages, example[column], column)
    raise NotOnPage(
        f"No one page shows all of {quoted(example.values())}. Take them from a single record."
    )


def not_found(pages: Sequence[Page], value: str, column: str) -> NotOnPage:
    where = "the page" if len(pages) == 1 else "these pages"
    near = nearest(pages, value)
    advice = f"The nearest text is {quoted(near)}." if len(near) == 1 else ""
    advice = advice or (f"The nearest texts are {quoted(near)}." if near else "")
    return NotOnPage(
        f'The {column} "{value[:200]}" is not on {where}. {advice} Type it as the page shows it.'.replace(
            ".  ", ". "
        )
    )


def _tightest(page: Page, found: Options) -> Options:
    """The values of one record stand close together, so start from the rarest."""
    rarest = min(found, key=lambda column: len(found[column]))
    anchors = _weighed(page, rarest, spread(found[rarest], 200))[:_ANCHORS]
    tried = [_around(page, found, rarest, anchor) for anchor in anchors]
    return min(tried, key=lambda options: sum(picks[0].cost for picks in options.values()))


def _around(page: Page, found: Options, rarest: str, anchor: Pick) -> Options:
    """Each column's places, costed by their distance from the anchor."""
    order, sizes = _order(page), _sizes(page)
    line = set(lineage(anchor.element))
    here = order[anchor.element]

    def distance(pick: Pick) -> float:
        row = shared_row(page, [anchor.element, pick.element])
        top = next(step for step in lineage(pick.element) if step in line)
        return 0.5 * log2(max(8, min(sizes(top), sizes(top if row is None else row))))

    options: Options = {}
    taken: set[tuple[Element, str | None, str | None]] = set()
    for column, picks in found.items():
        near = sorted(picks, key=lambda pick: abs(order[pick.element] - here))[:30]
        near.sort(key=lambda pick: order[pick.element])
        costed = [
            # Equal values go to different places, in the order in which they were given.
            replace(
                p, cost=p.cost + distance(p) + 0.7 * ((p.element, p.attribute, p.part) in taken)
            )
            for p in _weighed(page, column, near)
        ]
        if len(found) == 1:
            costed = _weighed(page, column, spread(picks, 200))
        options[column] = _distinct(page, sorted(costed, key=lambda pick: pick.cost))
        best = options[column][0]
        taken.add((best.element, best.attribute, best.part))
    return options


def _weighed(page: Page, column: str, picks: Sequence[Pick]) -> list[Pick]:
    """Likelier under a heading like the column's name, and less so in a menu."""

    def cost(pick: Pick) -> float:
        line = lineage(pick.element)
        named = resembles(column, heading(page, pick)) or resembles(column, name_of(line[0]))
        aside = any(step.tag in ("head", "option") or is_furniture(step) for step in line)
        return pick.cost - 1.5 * named + 1.5 * (aside and not pick.attribute)

    return sorted((replace(pick, cost=cost(pick)) for pick in picks), key=lambda pick: pick.cost)


def _distinct(page: Page, picks: list[Pick]) -> list[Pick]:
    """The same value in the same field of another record is no other reading."""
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
    return path, column, heading(page, pick), pick.attribute


def heading(page: Page, pick: Pick) -> str:
    """The column header or the label that a value stands under."""
    line = lineage(pick.element)
    for cell, row in zip(line, line[1:], strict=False):
        if row in _headers(page):
            return "".join(_headers(page)[row][_column_of(page, cell) :][:1])
    label = _labels(page).of(pick.element, (page.tree,), pick.prefixed)
    return label.text.strip(" :：\xa0") if label else ""


def describe(page: Page, pick: Pick) -> str:
    """A place, in words."""
    if title := heading(page, pick):
        return f'under "{title}"' + (f" (its {pick.attribute})" if pick.attribute else "")
    if pick.attribute:
        return f"in the {pick.attribute} of <{kind(pick.element)}>"
    own = page.text_of(pick.element)
    texts = (page.text_of(step) for step in lineage(pick.element)[:4])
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
def _labels(page: Page) -> Labels:
    return Labels([(page.tree,)], listed=False)


@once
def _order(page: Page) -> dict[Element, int]:
    return {element: number for number, element in enumerate(numbered(page)[1])}


def _sizes(page: Page) -> Callable[[Element], int]:
    order = _order(page)

    def size(element: Element) -> int:
        last = element
        while len(last):
            last = last[-1]
        return order.get(last, order[element]) - order[element] + 1

    return size
