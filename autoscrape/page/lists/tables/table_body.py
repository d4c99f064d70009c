"""Which rows below a table's headers are records, and which title, continue or sum them."""

import re
from collections import Counter
from itertools import pairwise

from autoscrape.page.furniture import name_of
from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.lists.rows import HEADINGS, Row, frames_list
from autoscrape.page.lists.tables.grid import size_of
from autoscrape.page.page import Element, Page
from autoscrape.text.phrases import Phrases
from autoscrape.values.dates import is_date

_TOTAL = Phrases(
    r"(?:(?:grand|sub|page)[ -]?)?(?:totals?|totale|totaal|totalt|sum|summe|gesamt|gesamtsumme"
    r"|insgesamt|razem|celkem|итого|всего)(?: general| ?\(.*\)| ?:.*| for .*| \d+ \w+)?"
)
_GROUP_NAME = re.compile(r"\b(?:group\w*|section|category|subhead\w*|head(?:er|ing))\b")
_LONGEST_TOTAL = 120  # characters; how a longer line begins says enough
_MOST_ROWS = 12  # in one record


def records_in(page: Page, body: list[Row], columns: int) -> list[Row]:
    """A row that spans the table heads a group, or else continues the record above."""
    if not body:
        return []
    widths = Counter(() if columns else (len(row.cells) for row in body))
    width = columns or max(widths, key=lambda cells: cells * widths[cells])
    usual = max(body[:20], key=lambda row: len(row.lines))
    full = [1 < len(row.lines) >= len(row.cells) == len(row.columns) >= width for row in body]
    wide = [
        not is_full and (_is_wide(row, width) or _is_bare_title(row, usual))
        for row, is_full in zip(body, full, strict=True)
    ]
    own = [row for row, is_wide in zip(body, wide, strict=True) if is_wide and not _frames(row)]
    if all(wide):
        # Each record may be laid out by itself, in one wide cell.
        return [row for row in own if len(row.lines) > 2 and len(row.cells) == 1]
    may_title = len(own) < len(body) / 2.1 or any(row is body[0] for row in own)
    titles = {_look(row) for row in own if row is body[0] or (may_title and _is_title(row))}
    records: list[Row] = []
    bands: dict[object, str] = {}  # by look, from the outermost group in
    band, is_continued = "", False
    for place, row in enumerate(body):
        if full[place] and place < len(body) - 2:  # as most are: nothing below can apply to it
            row.band = band
            records.append(row)
            continue
        if not wide[place]:
            if not _is_summary(row, at_end=place >= len(body) - 2, alone=len(body) == 1):
                if tall := _from_above(row):
                    row.lines = [line for cell in tall for line in page.lines_of(cell)] + row.lines
                row.band = band
                records.append(row)
            continue
        look, is_last = _look(row), place == len(body) - 1
        # A title that its like follows at once has no records, and so is none.
        is_empty = is_last or (wide[place + 1] and _look(body[place + 1]) == look)
        if _frames(row):
            continue
        if not records or (look in titles and (_is_title(row) or not is_empty)):
            outer = list(bands)[: list(bands).index(look)] if look in bands else list(bands)
            bands = {level: bands[level] for level in outer} | {look: row.text}
            band = "\n".join(bands.values())
        elif is_continued or not is_last or place == 1:
            is_continued = True
            records[-1].elements += row.elements
            records[-1].lines += row.lines
    return records


def in_turns(body: list[Row]) -> list[Row]:
    """The records of a table without headers whose rows of unlike builds each make one."""
    if len(set(map(_form, body))) < 2:
        return []
    body = [row for row in body if len(row.cells) > 1 or not frames_list(row)]
    forms = list(map(_form, body))
    counts = Counter(forms)
    leader = next((form for form in forms[:3] if counts[form] > 2), None)
    starts = [place for place, form in enumerate(forms) if form == leader]
    spans = list(pairwise([*starts, len(body)]))
    if not spans or not all(1 < after - start <= _MOST_ROWS for start, after in spans):
        return []
    # Under a group's title one form comes any number of times; in a record, a fixed number.
    for form in counts:
        times = Counter(forms[start:after].count(form) for start, after in spans)
        if max(times) > 1 and len(times) > 1 and (form[0] > 2 or max(times) > 3):
            return []
        if min(times) > 1 and form[0] > 2:
            return []
    rows = [body[start:after] for start, after in spans]
    return [
        Row([e for row in own for e in row.elements], [x for row in own for x in row.lines])
        for own in rows
    ]


def _form(row: Row) -> tuple[int, object]:
    """Its number of cells, and the tag that the first begins with."""
    return len(row.cells), row.cells[0][0].tag if row.cells and len(row.cells[0]) else None


def _frames(row: Row) -> bool:
    return frames_list(row) or _TOTAL.are_all_of(row.lines[0][:_LONGEST_TOTAL])


def _look(row: Row) -> object:
    cell = row.cells[0] if row.cells else row.elements[0]
    return kind(row.elements[0]), kind(cell), tuple(kind(inner) for inner in cell[:1])


def _is_title(row: Row) -> bool:
    element = row.elements[0]
    is_marked = next(element.iter("th", *HEADINGS), None) is not None
    is_named = any(_GROUP_NAME.search(name_of(e)) for e in (element, *row.cells[:1]))
    return len(row.lines) < 3 and (is_marked or is_named or is_date(row.text))


def _is_bare_title(row: Row, usual: Row) -> bool:
    """One filled cell in a full row, set in a bold that the records lack."""
    if (
        len(row.lines) > 1
        or len(usual.lines) < 3
        or row.elements[0].find(".//a[@href]") is not None
    ):
        return False
    bold = [next(r.elements[0].iter("b", "strong", "th", *HEADINGS), None) for r in (row, usual)]
    return bold[0] is not None and bold[1] is None


def _from_above(row: Row) -> list[Element]:
    """The cells of earlier rows that reach down into this one."""
    seen = dict.fromkeys(row.columns if len(row.columns) > len(row.cells) else ())
    return [cell for cell in seen if cell is not None and cell not in row.cells]


def _is_wide(row: Row, width: int) -> bool:
    if len(row.cells) >= width:
        return False
    if any(size_of(cell)[0] > 1 for cell in row.cells):
        # A sealed case may have only its number and one wide cell.
        numbered = size_of(row.cells[0])[0] == 1 and DIGIT.search(row.lines[0])
        return len(row.lines) == 1 or (len(row.cells) <= width / 2 and not numbered)
    return len(row.cells) <= 1 and not _from_above(row)


def _is_summary(row: Row, at_end: bool, alone: bool) -> bool:
    if len(row.lines) == 1 and (alone or (at_end and len(row.cells) == 1)):
        return frames_list(row)
    return (at_end or len(row.lines) < len(row.cells)) and _TOTAL.are_all_of(row.lines[0])
