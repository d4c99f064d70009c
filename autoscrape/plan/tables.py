"""The files of a sweep: a table with a search in each row, and a list of values."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autoscrape.errors import UsageError
from autoscrape.plan.dates import iso_dates
from autoscrape.plan.settings import Setting
from autoscrape.plan.sheets import Lines, read_sheet
from autoscrape.text.messages import quoted
from autoscrape.text.phrases import Phrases
from autoscrape.text.words import fold

_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d.*)""")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")

_MOST_TITLES = 4
# Words that head a column, and that its values do not end in. "County" alone is one.
_LABEL = Phrases(
    r"(?:[\w'/-]+ ){0,2}(?:(?:sur|nach|vor)?name|number|no\.?|id|code|date|keywords?|term)"
    r"|county|city|town|state|zip|company|business|vendor|address|owner|nom|nombre|apellidos?"
)


@dataclass(frozen=True)
class SearchTable:
    """The searches of --each-row. An empty cell leaves its field alone."""

    labels: tuple[str, ...]
    rows: list[tuple[str, ...]]  # each once

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> tuple[Setting, ...]:
        cells = zip(self.labels, self.rows[index], strict=True)
        return tuple(Setting(label, value) for label, value in cells if value)


def read_table(path: str) -> SearchTable:
    lines = _as_typed(read_sheet(path))
    top = header_line(lines)
    header = lines.get(top, [])
    body = {number: cells for number, cells in lines.items() if number > top and cells != header}
    if not body:
        raise UsageError(f"{path} has no rows. It needs a line of field labels, then the searches.")
    labels = {column: label for column, label in enumerate(header) if label}
    if twice := [label for label, n in Counter(map(fold, labels.values())).items() if n > 1]:
        raise UsageError(f"{path} has two columns headed {quoted(twice)}. Remove one.")
    for number, cells in body.items():
        if stray := [cell for column, cell in enumerate(cells) if cell and column not in labels]:
            raise UsageError(
                f"{path}, line {number}: {quoted(stray)} is under no heading. Give its column a "
                "field's label, or put a value that holds the separator in quotation marks."
            )
    columns = [_column(body, column, path) for column in labels]
    return SearchTable(tuple(labels.values()), list(dict.fromkeys(zip(*columns, strict=True))))


def read_list(path: str, label: str) -> list[str]:
    """A value to a line; or, of a table, the column headed `label`."""
    plain = Path(path).suffix.lower() != ".csv"
    lines = _as_typed(read_sheet(path, separators="\t") if plain else read_sheet(path))
    headings = (
        (number, column)
        for number, cells in list(lines.items())[:10]
        for column, cell in enumerate(cells)
        if fold(cell) == fold(label)
    )
    used = {column for cells in lines.values() for column, cell in enumerate(cells) if cell}
    top, column = next(headings, (0, min(used, default=0)))
    if not top and len(used) > 1:
        raise UsageError(
            f'{path} has several columns, and none is headed "{label}". Head the right one so, '
            "or save the values one to a line in a .txt file."
        )
    body = {number: cells for number, cells in lines.items() if number > top}
    if values := list(dict.fromkeys(filter(None, _column(body, column, path)))):
        return values
    raise UsageError(f"{path} has no values. Write one on each line.")


def header_line(lines: Lines) -> int:
    """Titles and notes above the table fill fewer cells than its header does."""
    filled = {number: sum(map(bool, cells)) for number, cells in list(lines.items())[:200]}
    widest = max(filled, key=filled.__getitem__, default=0)
    if filled.get(widest) == 1:
        return _above_one_column({number: "".join(lines[number]) for number in filled})
    above = lines.get(widest - 1, [""])
    # Right below a line of labels, a wider line is a row with a stray separator.
    if sum(map(bool, above)) < 2 or above[0].endswith(":"):
        return widest
    return next(number for number, width in filled.items() if width > 1)


def _above_one_column(cells: dict[int, str]) -> int:
    """Here a title fills as many cells as the header, so only their words tell them apart."""
    first, *below = list(cells)[: _MOST_TITLES + 1]
    for number in (first, *below):
        if _LABEL.are_all_of(fold(cells[number])):
            return number
    is_set_off = len(below) > 1 and below[0] > first + 1 and below[1] == below[0] + 1
    return below[0] if is_set_off and len(cells[first].split()) > 2 else first


def _column(body: Lines, column: int, path: str) -> list[str]:
    cells = {number: row[column] if column < len(row) else "" for number, row in body.items()}
    lines: dict[str, int] = {}
    meant: dict[str, str] = {}
    for number, cell in cells.items():
        if _ROUNDED.fullmatch(cell):
            raise UsageError(
                f'{path}, line {number}: "{cell}" is a long number that the spreadsheet has '
                "rounded. Format the column as text, enter it again and save."
            )
        if kept := _KEPT_AS_TEXT.fullmatch(cell):
            meant[cell] = kept[1] or kept[2] or ""
        elif cell:
            lines.setdefault(cell, number)
    meant |= iso_dates(lines, path)
    return [meant.get(cell, cell) for cell in cells.values()]


def _as_typed(lines: Lines) -> Lines:
    """Word processors curl the apostrophe of O'Neill, and then no register finds her."""
    return {n: [cell.replace("’", "'") for cell in cells] for n, cells in lines.items()}
