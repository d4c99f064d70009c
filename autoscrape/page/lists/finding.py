"""The walk over a page that finds its stretches of records, each among one element's children."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from autoscrape.page.furniture import is_furniture, name_of, outwards
from autoscrape.page.lists.gathering import Stretch, merged, with_strays
from autoscrape.page.lists.groups import are_groups, are_sections
from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.lists.rows import Row, are_fields, are_records, frames_list
from autoscrape.page.lists.siblings import are_cards, children_of, repeats, rows_of
from autoscrape.page.lists.tables.calendars import events_of
from autoscrape.page.lists.tables.div_tables import with_titles
from autoscrape.page.lists.tables.table import Table, is_table, read_table
from autoscrape.page.lists.tables.text_tables import is_code, read_text_table
from autoscrape.page.page import Element, Page, select
from autoscrape.page.recurring import recurring_parts

_LIST_NAME = re.compile(r"results|records|\blist\b|\bcards\b")
_RECORD_NAME = re.compile(r"^(?:li|article)\b|(?:card|item|result|record|hit|entry)$", re.I)
_ROOMY = 25  # lines in a record that may really be a section with a list of its own
_SURE = 4  # so many records leave no doubt that what repeats inside each is its own
_MOST_FORKS = 48  # each branching level reads the text below it again; real pages have far fewer
_GROUP_LEVELS = 3  # as in year, month and day


def find_lists(page: Page) -> list[Stretch]:
    """Every list on the page, whole, though its records stand in several places."""
    stretches = merged(_Walk(page).stretches([page.tree], 0))
    headed = [
        stretch.table for stretch in stretches if stretch.table.headers and stretch.table.rows
    ]
    kept = [
        stretch
        for stretch in stretches
        if stretch.table.headers or not are_sections(stretch.table.rows, headed)
    ]
    return with_strays(page, kept)


@dataclass
class _Walk:
    page: Page
    # Telling groups from records looks ahead, and the walk then passes the same elements again.
    _seen: dict[Element, tuple[list[Table], list[Element]]] = field(default_factory=dict)

    def stretches(self, roots: Sequence[Element], level: int) -> Iterator[Stretch]:
        waiting: list[tuple[Element, Element | None, int]] = [(e, None, 0) for e in roots[::-1]]
        while waiting:
            element, owner, forks = waiting.pop()
            if forks > _MOST_FORKS or is_furniture(element):
                continue
            is_inner = not level and element is not roots[0]
            if is_inner and (known := self._as_on_earlier_pages(element)) is not None:
                yield from (Stretch(r.table, owner if r.owner is None else r.owner) for r in known)
                continue
            if element not in self._seen:
                self._seen[element] = _read(self.page, element)
            tables, inside = self._seen[element]
            tables = [each for table in tables for each in self._ungrouped(table, inside, level)]
            yield from (Stretch(table, owner) for table in tables)
            if inside:
                forks += len(inside) > 1 or is_table(element)
                waiting += ((e, record, forks) for e, record in _unread(inside, tables, owner))

    def _as_on_earlier_pages(self, part: Element) -> list[Stretch] | None:
        """The stretches in a recurring part. Its notes have them with a number for each element."""
        notes = recurring_parts(self.page).get(part)
        if notes is None:
            return None
        if find_lists not in notes:
            stretches = list(self.stretches([part], 0))
            numbers = {element: number for number, element in enumerate(part.iter())}
            is_its_own = all(_is_self_contained(stretch.table) for stretch in stretches)
            notes[find_lists] = (
                [_moved(stretch, numbers) for stretch in stretches] if is_its_own else None
            )
            return stretches
        if not (noted := notes[find_lists]):
            return None if noted is None else []
        elements = dict(enumerate(part.iter()))
        return [_moved(stretch, elements) for stretch in noted]

    def _ungrouped(self, table: Table, siblings: list[Element], level: int) -> list[Table]:
        """The table itself; or, if its rows are groups, the records among their `siblings`."""

        def inside(row: Row) -> list[Table]:
            below = merged(self.stretches(row.cells or row.elements, level + 1))
            beside = self._among(row.elements[1:], level + 1)
            return beside + [stretch.table for stretch in below if stretch.owner is None]

        if table.headers or level >= _GROUP_LEVELS or not are_groups(table.rows, inside):
            return [table]
        leaders = {row.elements[0] for row in table.rows if len(row.elements) > 1}
        return self._among([e for e in siblings if e not in leaders], level + 1) if leaders else []

    def _among(self, siblings: list[Element], level: int) -> list[Table]:
        stretches = repeats(self.page, siblings) if siblings[1:] else ()
        return [
            t for rows in stretches for t in self._ungrouped(Table([], [], rows), siblings, level)
        ]


def _is_self_contained(table: Table) -> bool:
    """Headers and bands may be read from beside a list, and a text table's elements are made up."""
    return not (table.headers or any(row.band or row.cut_from is not None for row in table.rows))


def _moved(stretch: Stretch, to: dict[Any, Any]) -> Stretch:
    """A copy, with its elements replaced."""

    def moved(elements: Iterable[Element | None]) -> list[Any]:
        return list(map(to.get, elements))

    rows = [
        Row(moved(r.elements), r.lines[:], moved(r.cells), moved(r.columns), r.band, r.lead)
        for r in stretch.table.rows
    ]
    return Stretch(Table([], stretch.table.titles, rows), to.get(stretch.owner))


def _read(page: Page, element: Element) -> tuple[list[Table], list[Element]]:
    """The stretches among an element's children or rows, and the elements to look into next."""
    if not is_table(element):
        if element.tag == "pre" and is_code(element):
            return [], []
        if element.tag == "pre" and (table := read_text_table(element)).rows:
            return [table], []
        inside = children_of(page, element)
        stretches = list(repeats(page, inside)) if len(inside) > 1 else []
        return [
            with_titles(page, rows) for rows in stretches or _lone_result(page, element, inside)
        ], inside
    table = read_table(page, element)
    if events := events_of(page, element, table):
        return [Table([], [], events)], []
    if table.headers and table.rows:
        return [table], [c for row in table.rows if len(row.lines) > _ROOMY for c in row.cells]
    stretches = _cards_in_cells(page, element) or (
        [table.rows] if _is_plain_list(table.rows) else []
    )
    inside = list(filter(page.visible, select(element, "tr/* | */tr/* | form | div")))
    return [Table([], [], rows) for rows in stretches], inside


def _unread(
    inside: list[Element], tables: list[Table], owner: Element | None
) -> Iterator[tuple[Element, Element | None]]:
    """Where else a list may be, and in which record: not in the small records of a sure stretch."""
    sure = (row for t in tables if len(t.rows) >= _SURE for row in t.rows)
    rows = {element: row for row in sure for element in (*row.elements, *row.cells)}
    for element in reversed(inside):
        if element.tag == "pre" or (len(element) and element[-1] not in rows):
            row = rows.get(element)
            if row is None or len(row.lines) > _ROOMY:
                yield element, row.elements[0] if row else owner


def _lone_result(page: Page, parent: Element, children: list[Element]) -> list[list[Row]]:
    """One card repeats nothing, but its name and its container's can say what it is."""
    if not _LIST_NAME.search(name_of(parent)):
        return []
    cards = [child for child in children if len(child) and _RECORD_NAME.search(kind(child))]
    rows = rows_of(page, [cards]) if len(cards) == 1 else []
    fewest = 1 if "results" in name_of(parent) else 3
    sized = rows and fewest <= len(rows[0].lines) <= _ROOMY
    return [rows] if sized and not (frames_list(rows[0]) or are_fields(rows)) else []


def _is_plain_list(rows: list[Row]) -> bool:
    """Whether a table without column headers lists things, instead of laying the page out."""
    if not rows or are_fields(rows):
        return False
    if len(rows) == 1:
        alone = rows[0]
        named = any(_LIST_NAME.search(name_of(e)) for e in outwards(alone.elements[0], 3))
        # Words alone may be the column names of an empty grid.
        filled = 2 < len(alone.lines) <= len(alone.cells) and DIGIT.search(alone.text) is not None
        return named and filled and not frames_list(alone)
    sizes = sorted(len(row.lines) for row in rows)
    if len(rows) > 3:
        return sizes[-1] <= 3 * sizes[-2] or sizes[-1] < sum(sizes) / 2
    return sizes[0] > 1 and sizes[-1] <= 2 * sizes[0]


def _cards_in_cells(page: Page, table: Element) -> list[list[Row]]:
    """Cards set side by side, a few to a row."""
    cells = select(table, "(tr | tbody/tr)[position() < 3]/td[*]")
    if len(cells) < 3 or not are_cards(cells[:4]):
        return []
    cells = list(filter(page.visible, select(table, "(tr | tbody/tr)/td[*]")))
    rows = rows_of(page, [[cell] for cell in cells])
    return [rows] if are_records(page, rows) else []
