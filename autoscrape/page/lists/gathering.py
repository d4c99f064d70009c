"""Bringing together the parts of one list: its groups, its later tables, and its lone records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice

from autoscrape.page.furniture import is_furniture
from autoscrape.page.lists.kinds import Build, build_of, kind, likeness, pattern_of
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.lists.rows import SAMPLE, Row, are_fields, are_menu, frames_list
from autoscrape.page.lists.siblings import rows_of
from autoscrape.page.lists.spans import span_from
from autoscrape.page.lists.tables.table import Table, read_table
from autoscrape.page.markup import tag
from autoscrape.page.page import Element, Page
from autoscrape.sampling import spread

_ALIKE = 0.5
_MOST_LISTS = 12  # of one page, the longest, are searched for records that stand apart


@dataclass
class Stretch:
    table: Table
    owner: Element | None  # the record of another list that it is part of


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Stretches are one list if they share their headers, or have like records on one tag path."""
    lists: dict[object, list[tuple[Stretch, _Model | None]]] = {}
    for stretch in stretches:
        table = stretch.table
        place = tuple(table.headers) or _path(table.rows[0].elements[0])
        known = lists.setdefault((stretch.owner, place), [])
        for whole, model in known[-3:]:
            if model is None or model.fits_most(table.rows):
                whole.table.rows.extend(table.rows)
                break
        else:
            model = None if table.headers else _Model(table.rows)
            known.append((Stretch(replace(table, rows=table.rows[:]), stretch.owner), model))
    return [stretch for known in lists.values() for stretch, _ in known]


def with_strays(page: Page, stretches: list[Stretch]) -> list[Stretch]:
    """A group of one repeats nothing, and a table that only goes on has no headers."""
    longest = sorted(
        stretches, key=lambda stretch: (not stretch.table.headers, -len(stretch.table.rows))
    )
    absorbed: set[Element] = set()
    for stretch in islice((stretch for stretch in longest if stretch.owner is None), _MOST_LISTS):
        rows = stretch.table.rows
        if rows[0].elements[0] not in absorbed and (strays := _strays(page, stretch.table)):
            absorbed.update(row.elements[0] for row in strays)
            order = {
                e: n for n, e in enumerate(page.tree.iter(*{tag(r.elements[0]) for r in rows}))
            }
            rows[:] = sorted(rows + strays, key=lambda row: order.get(row.elements[0], 0))
            absorbed.difference_update(stretch.table.rows[0].elements[:1])
    return [stretch for stretch in stretches if not _is_absorbed(stretch, stretches, absorbed)]


def _is_absorbed(stretch: Stretch, stretches: list[Stretch], absorbed: set[Element]) -> bool:
    last = stretch.table.rows[-1].elements[0]
    if last not in absorbed:
        return False
    longer = (
        other.table.rows for other in stretches if len(other.table.rows) > len(stretch.table.rows)
    )
    return any(row.elements[0] is last for rows in longer for row in rows)


class _Model:
    """What the records of a list look like."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = spread(rows, SAMPLE)
        self._builds: set[Build] = set()
        self._starts: set[object] = set()

    def fits_most(self, rows: list[Row]) -> bool:
        sample = spread(rows, SAMPLE)
        return sum(map(self.fits, sample)) >= _ALIKE * len(sample)

    def fits(self, row: Row) -> bool:
        if not self._builds:
            self._builds = set(map(_build, self._rows))
            self._starts = set(map(_start, self._rows))
        if row.cells and len(row.columns) not in {len(known.columns) for known in self._rows}:
            return False
        build = _build(row)
        alike = max(likeness(build, known) for known in self._builds)
        # Markup with no names to it fits anything, so there the text must be of a kind too.
        is_named = alike > 0.8 and sum("." in name for name in build) > 1
        return alike >= _ALIKE and (is_named or _start(row) in self._starts)

    def fits_columns(self, page: Page, row: Row) -> bool:
        """Whether each cell holds the kind of text that its column does."""
        known = [other.columns for other in self._rows if len(other.columns) == len(row.columns)]
        agree = Counter[bool]()
        for own, *above in zip(row.columns, *known, strict=True) if known else ():
            texts = [page.text_of(cell) for cell in above if cell is not None]
            if own is not None and (text := page.text_of(own)):
                agree[pattern_of(text) in set(map(pattern_of, texts))] += 1
        return agree[True] > max(1, 2 * agree[False])


def _build(row: Row) -> Build:
    own = {kind(element) for element in row.elements if element.tag not in ("tr", "li", "br")}
    return frozenset(own).union(*map(build_of, row.elements[:4])) - {"font", "br", "span"}


def _start(row: Row) -> object:
    return pattern_of(row.lines[0].partition(" ")[0]), DIGIT.search(row.text) is None


def _strays(page: Page, table: Table) -> list[Row]:
    rows, first = table.rows, table.rows[0].elements[0]
    model = _Model(rows)
    if first.tag == "tr" and rows[0].cells:
        return list(_from_other_tables(page, table, model))
    if table.headers:
        return []
    own = {element for row in rows for element in row.elements}
    parents = {row.elements[0].getparent() for row in rows}
    followers = {kind(element) for row in rows[:SAMPLE] for element in row.elements[1:]}
    apart = (e for e in _on_path(page, first) if e not in own and e.getparent() not in parents)
    spans = [span_from([e, *islice(e.itersiblings(), 20)], followers - {kind(e)}) for e in apart]
    found: list[Row] = []
    for _, together in groupby(spans, lambda span: span[0].getparent()):
        beside = rows_of(page, list(together))
        found += beside if len(beside) < 3 or not are_menu(page, beside[:SAMPLE]) else ()
    return [row for row in found if model.fits(row) and not frames_list(row)]


def _from_other_tables(page: Page, table: Table, model: _Model) -> Iterator[Row]:
    first = next(table.rows[0].elements[0].iterancestors("table"), None)
    others = _on_path(page, first) if first is not None else []
    others = [other for other in others if other is not first]
    own = (element for row in table.rows for element in row.elements) if others else ()
    holders = {outer for row in own for outer in islice(row.iterancestors("table"), 1)}
    for element in (other for other in others if other not in holders):
        other = read_table(page, element)
        if other.headers or not other.rows or are_fields(other.rows):
            continue
        sample = spread(other.rows, SAMPLE)
        if sum(model.fits_columns(page, row) for row in sample) >= _ALIKE * len(sample):
            yield from other.rows


def _path(element: Element) -> tuple[str, ...]:
    return tuple(_step(e) for e in (element, *element.iterancestors()))[::-1]


def _step(element: Element) -> str:
    """A stripe can have any name, and the cells of a layout table are different places."""
    if element.tag == "td":
        return f"td {sum(1 for _ in element.itersiblings('td', preceding=True))}"
    return str(element.tag) if element.tag in ("tr", "li", "table") else kind(element)


def _on_path(page: Page, element: Element) -> list[Element]:
    """The visible elements on the same tag path."""
    level = [page.tree]
    for step in [element, *element.iterancestors()][-2::-1]:
        wanted = _step(step)
        below = (child for parent in level for child in parent.iterchildren(str(step.tag)))
        level = [e for e in below if _step(e) == wanted and page.visible(e)]
        level = [e for e in level if e is step or not is_furniture(e)]
    return level
