"""An xlsx workbook, in which a site's text stays text."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from autoscrape.errors import UsageError
from autoscrape.export.spool import Spool
from autoscrape.records.model import cell_text

_SHEET_ROWS = 2**20 - 1  # below the header
_SHEET_COLUMNS = 2**14
_CELL_LENGTH = 2**15 - 1
_FIRST_DAY = 693655  # 1 March 1900; spreadsheets disagree about earlier days, or have none
_DATE_WIDTHS = {date: 12, datetime: 20}  # Excel shows ##### for a date that does not fit
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_xlsx(tables: Mapping[str, Spool], path: Path) -> None:
    """A table that is too long for one sheet goes on in the next."""
    book = Workbook(write_only=True)
    for name, table in tables.items():
        if len(table.columns) > _SHEET_COLUMNS:
            raise UsageError(f"Excel keeps only {_SHEET_COLUMNS:,} columns. Use CSV or JSON.")
        rows = chain.from_iterable(zip(*batch, strict=True) for batch in table.batches())
        for number, _ in enumerate(range(0, table.length or 1, _SHEET_ROWS), 1):
            sheet = book.create_sheet((name or "Records") + f" {number}" * (number > 1))
            sheet.freeze_panes = "A2"
            for place, kind in enumerate(table.types, 1):
                if kind in _DATE_WIDTHS:
                    sheet.column_dimensions[get_column_letter(place)].width = _DATE_WIDTHS[kind]
            for row in chain([table.columns], islice(rows, _SHEET_ROWS)):
                sheet.append([_cell(value, sheet) for value in row])
    book.save(path)


def _cell(value: Any, sheet: Any) -> Any:
    if value is None or type(value) in (int, float):
        return value
    if isinstance(value, date) and value.toordinal() >= _FIRST_DAY:
        return value
    text = _NOT_IN_XML.sub("\ufffd", cell_text(value))
    if len(text) > _CELL_LENGTH:
        sheet.close()
        raise UsageError(
            f'A value that begins "{text[:40]}" is longer than the {_CELL_LENGTH:,} '
            "characters that Excel keeps in a cell. Use CSV, JSON or SQLite."
        )
    if not text.startswith(("=", "#")):
        return text
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # or it is stored as a formula or an error
    return cell
