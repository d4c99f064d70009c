"""Telling a group of records under a title from a record that has a list of its own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import pairwise

from autoscrape.page.lists.kinds import pattern_of
from autoscrape.page.lists.labels import COLONS, bare, cue_of, is_wordy
from autoscrape.page.lists.rows import Row
from autoscrape.page.lists.tables.table import Table
from autoscrape.page.page import Element
from autoscrape.values.dates import has_date

_PROBED = 4  # the fullest rows show best what is inside them all
_SENTENCE = 80  # characters; a longer line above a list introduces it, and is no field
_MOST_SECTIONS = 6  # more like boxes than this are a list, whatever one of them holds
_PERIOD = re.compile(r"\b(?:19|20)\d\d\b|^\w$")  # a year, or a letter of an index
_IN_PAGER = re.compile(r"\d{1,3}|\W*(?:first|prev|previous|next|last)?\W*", re.IGNORECASE)
_COUNT = re.compile(r"\W*\d+(?: [^\W\d]+){0,2}\W*")


def are_groups(rows: Sequence[Row], inside: Callable[[Row], list[Table]]) -> bool:
    """`inside` finds the lists within a row."""
    fullest = nlargest(_PROBED, rows, key=lambda row: len(row.lines))
    if len(rows) < 2 or len(fullest[0].lines) < 3:
        return False
    probed: list[tuple[Row, Table]] = []
    for row in fullest:
        if lists := inside(row):
            probed.append((row, max(lists, key=lambda t: sum(len(r.text) for r in t.rows))))
        elif not probed:
            return False
    lists = [table for _, table in probed]
    if not (any(table.headers for table in lists) or _are_records(lists)):
        return False
    rests = [_rest(row, table) for row, table in probed]
    usual = Counter(line for row in fullest for line in set(row.lines))
    titles = [[line for line in rest if usual[line] < 2] for rest in rests]
    if not all(map(_is_title, titles)):
        return False
    if all(any(has_date(line) or _PERIOD.search(line) for line in own) for own in titles):
        return True
    # A name with a link, or one that may stand with nothing below it, is a record.
    is_linked = any(_links_beside(row, table) for row, table in probed)
    shortest = min(len(row.lines) for row in rows)
    return not is_linked and shortest > min(map(len, rests))


def are_sections(rows: Sequence[Row], headed: Sequence[Table]) -> bool:
    """Whether like boxes are the parts of one page, as a record's facts and its inspections are.

    Each has labels of its own; or one is just a titled table, among the `headed`, whose columns
    no other box has.
    """
    if not 1 < len(rows) <= _MOST_SECTIONS:
        return False
    labels = [own for row in rows if len(own := _labels(row)) > 1]
    if len(labels) >= max(2, len(rows) / 2) and len(set().union(*labels)) == sum(map(len, labels)):
        return True
    for table in headed:
        around = set(table.rows[0].elements[0].iterancestors())
        box = next((row for row in rows if not around.isdisjoint(row.elements)), None)
        if box and sum(not _is_pager(line) for line in _rest(box, table)) < 2:
            others = [row for row in rows if row is not box]
            shared = any(_has_columns(row, table) for row in others)
            # A name over "No charges" is a record like the one whose name is over a table.
            if not shared and all(len(row.lines) > 3 for row in others):
                return True
    return False


def _has_columns(row: Row, table: Table) -> bool:
    """As column names, side by side. The facts of one chosen record have a value after each."""
    names = list(filter(None, table.headers))
    together = {*pairwise(names)} & {*pairwise(row.lines)}
    return {*names} <= {*row.lines} and len(together) >= (len({*names}) - 1) / 2


def _is_pager(line: str) -> bool:
    return all(map(_IN_PAGER.fullmatch, line.split()))


def _labels(row: Row) -> set[str]:
    """Those of the facts in a box. A table's row is no box, and a name with a link no label."""
    found = (e for box in row.elements if not row.cells for e in box.iter("th", "dt", "label"))
    before_values = (e for e in found if e.tag != "th" or cue_of(e))
    texts = {bare("".join(map(str, e.itertext()))) for e in before_values if is_wordy(e)}
    return texts | {bare(line) for line in row.lines if not row.cells and line.endswith(COLONS)}


def _are_records(lists: list[Table]) -> bool:
    """Not the fields of a record, which come in the same number or under the same names in each."""
    members = [row for table in lists for row in table.rows[:20]]
    if sum(len(row.lines) > 1 or _is_entry(row) for row in members) < 0.7 * len(members):
        return False
    if len({row.text for row in members}) < 0.7 * len(members):
        return False
    names = [{row.lines[0].partition(":")[0] for row in table.rows} for table in lists]
    if len(names) > 1 and len(names[0] & names[1]) > len(names[0]) / 2:
        return False
    forms = [[tuple(map(pattern_of, row.lines[:3])) for row in t.rows[:20]] for t in lists]
    is_fixed = len({len(table.rows) for table in lists}) == 1
    return not is_fixed or all(len(set(own)) <= (len(own) + 1) // 2 for own in forms)


def _is_entry(row: Row) -> bool:
    return len(row.text.split()) > 2 and any(_links(e) for e in row.elements)


def _rest(row: Row, table: Table) -> list[str]:
    """The row's lines that are no part of the list in it."""
    taken = {line for member in table.rows for line in member.lines} | {*table.headers}
    pieces = [member.text for member in table.rows[:50] if member.is_loose]
    return [x for x in row.lines if x not in taken and not any(x in text for text in pieces)]


def _is_title(lines: list[str]) -> bool:
    """One line, perhaps with a count or a sentence. A name and a date are a record's fields."""
    fields = [line for line in lines if len(line) < _SENTENCE and not _COUNT.fullmatch(line)]
    return len(lines) < 4 and len(set(fields)) < 2


def _links_beside(row: Row, table: Table) -> bool:
    held = {link for member in table.rows for e in member.elements for link in _links(e)}
    return any(link not in held for element in row.elements for link in _links(element))


def _links(element: Element) -> list[Element]:
    return [a for a in element.iter("a") if not a.get("href", "#").startswith(("#", "javascript:"))]
