"""The cells of a file that a spreadsheet saved: CSV with any separator, or xlsx."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from autoscrape.errors import UsageError
from autoscrape.plan.typed import read_text
from autoscrape.text.messages import cause_of
from autoscrape.text.words import clean

Lines = dict[int, list[str]]  # the cells of each line that has any, by its number
MOST_BYTES = 200 * 2**20
_WORKBOOKS = (".xlsx", ".xlsm")


def read_sheet(path: str, *, separators: str = "\t;,|") -> Lines:
    file = Path(path).expanduser()
    if file.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise UsageError(f"{path} is in a format that is not read. Save it as .xlsx or .csv.")
    workbook = file.suffix.lower() in _WORKBOOKS
    rows = _workbook_rows(file) if workbook else _text_rows(path, separators)
    tidy = ((number, list(map(clean, cells))) for number, cells in rows)
    return {number: cells for number, cells in tidy if any(cells)}


def _text_rows(path: str, separators: str) -> Iterator[tuple[int, list[str]]]:
    text = read_text(path).rstrip("\x1a")
    if "\0" in text:
        raise UsageError(f"{path} is not a text file. Save it as .csv (UTF-8) or .xlsx.")
    if stated := re.match(r'"?sep=(.)"?.*', text, re.IGNORECASE):
        separators, text = stated[1], text[stated.end() :]
    reader = None
    try:
        reader = _reader(text, _separator(text, separators), strict=True)
        for cells in reader:
            yield reader.line_num, cells
    except (csv.Error, ValueError) as error:
        raise UsageError(
            f"{path}, line {reader.line_num if reader else 1}: {error}. Close the quotation mark "
            'on or above that line, or write a cell that starts with one as """Big"" Joe".'
        ) from None


def _separator(text: str, separators: str) -> str:
    """The one that cuts most lines into the same number of cells; in a single column, a tab."""
    best, most = "\t", 0
    for separator in separators:
        rows = list(islice(filter(any, _reader(text, separator)), 200))
        cut = [cells for cells in rows if len(cells) > 1]
        # Under a heading with no comma, "Lee, Ann" is one name.
        names = cut and len(rows[0]) == 1 and all(f"{separator} " in line for line in _cut(text))
        agreeing = max(Counter(map(len, cut)).values(), default=0)
        if agreeing > most and len(cut) * 3 > len(rows) and not (separator == "," and names):
            best, most = separator, agreeing
    return best


def _cut(text: str) -> list[str]:
    return [line for line in text.split("\n", 200)[:200] if "," in line]


def _reader(text: str, separator: str, *, strict: bool = False) -> Any:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _workbook_rows(file: Path) -> list[tuple[int, list[str]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it unpacks to more than {MOST_BYTES >> 20} MiB")
        # openpyxl warns of every feature that it does not read, and only the cells matter here.
        with file.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            sheet: Any = openpyxl.load_workbook(stream, read_only=True, data_only=True).active
            sheet.reset_dimensions()
            return [(n, list(map(_shown, row))) for n, row in enumerate(sheet.iter_rows(), 1)]
    except Exception as error:  # a damaged workbook can raise anything
        raise UsageError(
            f"Cannot read {file}: {cause_of(error)}. "
            "Check the name, or save it again as .xlsx or .csv."
        ) from None


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return _in_mask(str(int(value)), cell.number_format)
    return "" if value is None else str(value)


def _in_mask(digits: str, number_format: str) -> str:
    """Formats such as 00000 and 000-00-0000 show zeros that the number itself does not have."""
    mask = number_format.replace("\\", "")
    if not re.fullmatch("0[-0 ]*", mask) or len(digits) > mask.count("0"):
        return digits
    return mask.replace("0", "{}").format(*digits.zfill(mask.count("0")))
