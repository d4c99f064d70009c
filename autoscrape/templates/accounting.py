"""What a template left behind on a page: rows like those it matched, and cells out of place."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from autoscrape.page.furniture import is_furniture, is_notice, name_of
from autoscrape.page.lists.around import neighbours, resemblance
from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.pairs import are_pairs
from autoscrape.page.lists.tables.table import Row, Table, read_table
from autoscrape.page.page import Element, Page, select
from autoscrape.records.html.gaps import between_records
from autoscrape.sampling import spread
from autoscrape.templates.matching import Matches
from autoscrape.templates.syntax import Outline, compared

_WORD = re.compile(r"\w")
_SAMPLE = 20  # records, enough to know what one looks like
_ENDS = 4  # rows at either end of a table, among which are its headers, totals and pagers
_ALIKE = 0.75


@dataclass
class Account:
    missed: list[str] = field(default_factory=list)  # the text of each
    shifted: list[str] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)  # of the table with the most matches


def account_for(matches: Matches) -> Account:
    """The records that were missed or shifted. Call it last: it cuts rows out of `matches.page`."""
    template = matches.template
    if not _reads_a_list(template, matches):
        return Account()
    records = [elements for elements in matches.elements if elements]
    taken = {element for elements in records for element in elements}
    holders = _holders(records)
    rows = [row for elements in records if (row := _table_row(elements[0], holders)) is not None]
    if len(rows) > len(records) / 2:
        return _account_for_tables(template, matches.page, rows, holders)
    spans = len(taken) > len(records)
    missed: dict[Element, None] = {}
    for seeds, whole in _seeds(matches, holders):
        missed |= dict.fromkeys(_left_out(matches.page, seeds, holders, whole=whole, spans=spans))
    outermost = (e for e in missed if not any(a in missed or a in taken for a in e.iterancestors()))
    texts = [matches.page.text_of(element) for element in outermost]
    is_record = len(template.rules) > 1  # one rule alone takes things that not every row has
    return Account(texts or (between_records(matches.page, records, holders) if is_record else []))


def counts_cells(template: Outline) -> bool:
    """Whether it tells a row's cells apart by their places from the left, and by nothing else."""
    cells = [rule for rule in template.rules if rule.tag in ("td", "th") or "nth-" in rule.traits]
    named = any(compared(rule, negated=False) for rule in cells)
    aware = any("last-" in rule.traits or "child-count" in rule.traits for rule in template.rules)
    return bool(cells) and not named and not aware


def _reads_a_list(template: Outline, matches: Matches) -> bool:
    """Whether the template is meant to take every record of a list, so that it can miss some."""
    tests = [source for rule in template.rules for source in compared(rule)]
    if not matches.records:
        return False
    if len(template.rules) == 1:
        # With no test, one rule takes every element of its tag.
        rule = template.rules[0]
        return len(matches.records) > 1 and bool(tests or rule.traits or rule.tag == "tr")
    # A lone record that was found by its label, or as a whole page, has no fellows to miss.
    by_label = any(source[0] == "@" for source in tests)
    whole_page = all(rule.tag in ("html", "head", "body") for rule in template.roots)
    return len(matches.records) > 1 or not (by_label or whole_page)


def _holders(records: list[list[Element]]) -> dict[Element, int]:
    """Each element that is or contains part of a record: which record, or -1 for several."""
    holders: dict[Element, int] = {}
    for number, elements in enumerate(records):
        for element in elements:
            above: Element | None = element
            while above is not None and holders.get(above) not in (number, -1):
                holders[above] = -1 if above in holders else number
                above = above.getparent()
    return holders


def _table_row(element: Element, holders: dict[Element, int]) -> Element | None:
    """The table row that this record has to itself."""
    row = element if element.tag == "tr" else element.getparent()
    if row is None or row.tag != "tr":
        return None
    return row if row is element or holders[row] != -1 else None


def _account_for_tables(
    template: Outline, page: Page, rows: list[Element], holders: dict[Element, int]
) -> Account:
    used = Counter(table for row in rows for table in islice(row.iterancestors("table"), 1))
    matched = set(rows)
    for element in used:
        _shorten(element, matched)
    tables = {table: read_table(page, table) for table in used}
    headers = next((tables[table].headers for table, _ in used.most_common(1)), [])
    for element in page.tree.iter("table") if headers else ():
        if element not in tables and (other := read_table(page, element)).headers == headers:
            tables[element] = other
    account = Account(headers=headers)
    for table in tables.values():
        left = [row for row in _own_rows(table) if row not in holders]
        account.missed += (page.text_of(row) for row in left if not _is_toolbar(page, row))
        if counts_cells(template):
            shifted = (row for row in _out_of_line(page, table) if row.elements[0] in matched)
            account.shifted += (page.text_of(row.elements[0]) for row in shifted)
    return account


def _is_toolbar(page: Page, row: Element) -> bool:
    """A row with no words but those of links within the page, such as "Back to top"."""
    links = select(row, ".//a[@href = '#' or @href = '#top']")
    words = page.text_of(row)
    return words == " ".join(map(page.text_of, links)) and not any(map(str.isdigit, words))


def _shorten(table: Element, matched: set[Element]) -> None:
    """Drop the middle of a table if its rows are all matched and equally wide, to save time."""
    for body in table.iterchildren("tbody"):
        middle = body[_ENDS:-_ENDS]
        even = len({len(row) for row in middle}) == 1 and matched.issuperset(middle)
        if even and not select(body, "tr/*[@rowspan or (@colspan and ../*[2])]"):
            del body[2 * _ENDS : -_ENDS]


def _own_rows(table: Table) -> Iterator[Element]:
    """The rows that should each give a record, including short ones that start with a value."""
    for record in table.rows:
        yield record.elements[0]
        for row in record.elements[1:]:
            if (
                len(row)
                and row[0].get("colspan", "1") == "1"
                and "".join(row[0].itertext()).strip()
            ):
                yield row


def _out_of_line(page: Page, table: Table) -> Iterator[Row]:
    """Rows in which counting cells does not lead to the column that a person sees."""
    widths = Counter(len(row.cells) for row in table.rows)
    if not widths or set(widths) == {len(table.headers) or max(widths)}:
        return
    width = max(len(table.headers), widths.most_common(1)[0][0])
    for row in table.rows:
        pushed = any(own is not seen for own, seen in zip(row.cells, row.columns, strict=False))
        if pushed or any(map(page.text_of, row.cells[width:])):
            yield row


def _seeds(matches: Matches, holders: dict[Element, int]) -> Iterator[tuple[list[Element], bool]]:
    """The matched elements, then the listed records around them; and whether they are whole."""
    firsts = [elements[0] for elements in matches.elements if elements]
    tags = Counter(element.tag for element in firsts)
    own = [element for element in firsts if tags[element.tag] > len(firsts) / 2]
    outer = []
    # One rule alone describes things, such as links or prices, that not every row need have.
    if len(matches.template.rules) > 1 and _are_wrapped(own, holders) and matches.listing:
        rows = (row.elements for row in matches.listing.records)
        outer = [first for first, *rest in rows if not rest and holders.get(first, -1) >= 0]
    listed = len(outer) > len(firsts) / 2 and not set(outer) <= set(own)
    if own:
        yield own, len(own) > 1 and not listed
    if listed:
        yield outer, True


def _left_out(
    page: Page, matched: list[Element], holders: dict[Element, int], *, whole: bool, spans: bool
) -> Iterator[Element]:
    """Unmatched records like these. Among `whole` records, classes may have been renamed."""
    sample = spread(matched, _SAMPLE)
    kinds = {name for element in sample if "." in (name := kind(element))}
    others = [element for element in neighbours(page, matched) if element not in holders]
    if not others or not (spans or _are_records(page, sample, others)):
        return
    if _are_wrapped(sample, holders):
        # Other things in a record's wrapper, such as a signature, are parts of that record.
        others = [e for e in others if kind(e) in kinds or _owner(e, holders) < 0]
    measure = resemblance(sample, by_class=not whole)
    for element in others:
        text = page.text_of(element)
        if not text or is_notice(text) or _frames_list(element, kinds):
            continue
        likeness = measure(element)
        named_alike = len(matched) > 1 and kind(element) in kinds and (spans or likeness > 0)
        if named_alike or (likeness >= _ALIKE and (spans or _has_fields(element))):
            yield element


def _are_wrapped(matched: list[Element], holders: dict[Element, int]) -> bool:
    """Whether there are several, and most have a parent to themselves."""
    return sum(_owner(element, holders) >= 0 for element in matched) > max(1, len(matched) / 2)


def _owner(element: Element, holders: dict[Element, int]) -> int:
    """The one record that the element's parent holds, or -1 if it holds none or several."""
    return holders.get(next(element.iterancestors(), element), -1)


def _are_records(page: Page, sample: list[Element], others: list[Element]) -> bool:
    """Not bare words or links, not a menu, and not the labelled facts of a single thing."""
    if sum(map(_has_fields, sample)) <= len(sample) / 2:
        return False
    if any(map(is_furniture, sample[0].iterancestors("nav", "header", "footer", "ul", "ol"))):
        return False
    parts = [list(element) for element in (*sample, *others[:_SAMPLE])]
    return not (all(len(part) == 2 for part in parts) and are_pairs(page, parts))


def _has_fields(element: Element) -> bool:
    return len(list(islice(filter(_WORD.search, element.itertext()), 2))) == 2


def _frames_list(element: Element, kinds: set[str]) -> bool:
    """A heading, or a pager or menu, perhaps inside a wrapper like those of the records."""
    if "head" in name_of(element) or (kind(element) not in kinds and is_furniture(element)):
        return True
    while len(element) == 1:
        element = element[0]
        if is_furniture(element):
            return True
    return False
