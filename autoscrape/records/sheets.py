"""The records of a CSV file or a workbook."""

import re
from itertools import zip_longest
from pathlib import Path

from autoscrape.errors import Refused, UsageError
from autoscrape.page.lists.listing import key_of
from autoscrape.plan.sheets import read_sheet
from autoscrape.records.model import Batch, Record, unused_name

# Sites write ="00123" so that a spreadsheet keeps the zeros. It shows only the text.
_TEXT_FORMULA = re.compile(r'^="([^"]*)"$')


def sheet_batch(path: Path) -> Batch:
    try:
        lines = list(read_sheet(str(path)).values())
    except UsageError as error:
        raise Refused(str(error)) from None
    lines = [[_TEXT_FORMULA.sub(r"\1", cell) for cell in cells] for cells in lines]
    header = _header(lines[:10])
    body = lines[lines.index(header) + 1 :] if header else []
    names: dict[str, int] = {}
    for place, name in zip_longest(range(max(map(len, lines), default=0)), header):
        if name or any(any(cells[place : place + 1]) for cells in body):
            names[unused_name(name or f"column {place + 1}", names)] = place
    records = []
    for number, cells in enumerate(body, 1):
        values = {name: cells[place] if place < len(cells) else "" for name, place in names.items()}
        text = " ".join(filter(None, cells))
        records.append(Record(values, number, text, key_of(text)))
    return Batch(records, list(names))


def _header(lines: list[list[str]]) -> list[str]:
    """A title that someone put above the table fills fewer cells. A header may leave one blank."""
    filled = [sum(map(bool, cells)) for cells in lines]
    most = max(filled, default=0)
    enough = max(min(2, most), most * 2 / 3)
    return next((cells for cells, n in zip(lines, filled, strict=True) if n >= enough), [])
