"""The formats that have columns. In each, a site's text stays text."""

import csv
import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from autoscrape.errors import UsageError
from autoscrape.lazy import lazy_pattern
from autoscrape.records.model import cell_text

SQLITE_TABLE = "records"

_STARTS_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NEEDS_CARE = re.compile(r"[;\t]|\0[\s=+\-@＝＋－＠]")  # in a row whose cells each follow a NUL
_HARMLESS = re.compile(r"[-+][$€£]?\d[\d,.]*%?|[-+]?\.\d+|[-+]\d[\d.]*[eE][-+]?\d+|-+")
_NOT_IN_XML = lazy_pattern("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SHEET_ROWS = 2**20 - 1  # below the header
_CELL_LENGTH = 2**15 - 1
_FIRST_EXCEL_DAY = 693655  # 1 March 1900; spreadsheets disagree about earlier days, or have none
_DATE_WIDTHS = {date: 12, datetime: 20}  # Excel shows ##### for a date that does not fit
_SQL_TYPES = {int: "INTEGER", float: "REAL"}  # SQLite's own functions take a date as ISO text


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    batches: Iterator[list[list[Any]]]  # of rows, with None where a record lacks the column
    length: int
    ascii: bool
    types: list[type]  # of each column: str, int, float, date or datetime


Tables = Mapping[str, Grid]  # the main one has no name


def common_type(held: set[type]) -> type:
    """The type of a column whose values have these."""
    held = held - {type(None)}
    widest = (({int}, int), ({int, float}, float), ({date}, date), ({date, datetime}, datetime))
    return next((common for within, common in widest if held and held <= within), str)


def iso_text(value: Any) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)


def defused(value: Any) -> str:
    """A CSV cell that no spreadsheet will run. Numbers are left as they are."""
    if type(value) is float:
        return repr(value).removesuffix(".0")
    text = value if type(value) is str else cell_text(value)
    return f"'{text}" if _STARTS_FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def restored(cell: str) -> str:
    """The text that `defused` was given."""
    return cell[1:] if cell[:1] == "'" and defused(cell[1:]) == cell else cell


def write_csv(table: Grid, out: IO[str]) -> None:
    writer = csv.writer(out)
    # A spreadsheet that splits at semicolons or tabs would start a new cell inside a bare one.
    quoting_writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    header = [table.columns] if table.columns else []
    for row in chain(header, chain.from_iterable(table.batches)):
        try:
            if not _NEEDS_CARE.search("\0" + "\0".join(row)):
                writer.writerow(row)
                continue
        except TypeError:  # not all its cells are texts
            pass
        cells = list(map(defused, row))
        joined = "".join(cells)
        (quoting_writer if ";" in joined or "\t" in joined else writer).writerow(cells)


def write_xlsx(tables: Tables, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def as_cell(value: Any) -> Any:
        if value is None or type(value) in (int, float):
            return value
        if isinstance(value, date) and value.toordinal() >= _FIRST_EXCEL_DAY:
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

    book = Workbook(write_only=True)
    for name, table in tables.items():
        rows, title = chain.from_iterable(table.batches), name or "Records"
        for number, _ in enumerate(range(0, table.length or 1, _SHEET_ROWS), 1):
            sheet = book.create_sheet(title if number == 1 else f"{title} {number}")
            sheet.freeze_panes = "A2"
            for place, kind in enumerate(table.types, 1):
                if kind in _DATE_WIDTHS:
                    sheet.column_dimensions[get_column_letter(place)].width = _DATE_WIDTHS[kind]
            for row in chain([table.columns], islice(rows, _SHEET_ROWS)):
                sheet.append([as_cell(value) for value in row])
    book.save(path)


def write_parquet(tables: Tables, path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    (table,) = tables.values()
    known = {
        str: "string",
        int: "int64",
        float: "float64",
        date: "date32",
        datetime: "timestamp[us]",
    }
    types = (pyarrow.type_for_alias(known[kind]) for kind in table.types)
    schema = pyarrow.schema(list(zip(table.columns, types, strict=True)))
    with parquet.ParquetWriter(path, schema) as writer:
        for batch in table.batches:
            columns = _by_column(batch, table.types, {str: _exact_text, datetime: _moment})
            writer.write_table(pyarrow.table(columns, schema=schema))


def write_sqlite(tables: Tables, path: Path) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = OFF")
        for name, table in tables.items():
            [title] = _sql_names([name or SQLITE_TABLE])
            names = _sql_names(table.columns or ["_file"])
            declared = (_SQL_TYPES.get(kind, "TEXT") for kind in table.types or [str])
            columns = ", ".join(map("{} {}".format, names, declared))
            db.execute(f"CREATE TABLE {title} ({columns})")
            insert = f"INSERT INTO {title} VALUES ({', '.join('?' * len(names))})"
            for batch in table.batches:
                as_text = dict.fromkeys((str, date, datetime), _exact_text)
                db.executemany(insert, zip(*_by_column(batch, table.types, as_text), strict=True))


def _by_column(
    batch: list[list[Any]], types: list[type], changes: Mapping[Any, Callable[[Any], Any]]
) -> list[list[Any]]:
    """The columns of these rows, each put through the change for its type, if there is one."""
    columns = zip(types, zip(*batch, strict=True), strict=True)
    return [list(map(changes[kind], each) if kind in changes else each) for kind, each in columns]


def _moment(value: date | None) -> date | None:
    return datetime(value.year, value.month, value.day) if type(value) is date else value


def _exact_text(value: Any) -> str | None:
    """For formats that programs read: a list is a JSON array."""
    if value is None:
        return None
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    # The name of a file need not be valid UTF-8, which both formats demand.
    return text if text.isascii() else text.encode(errors="replace").decode()


def _sql_names(columns: list[str]) -> list[str]:
    """Quoted, and distinct although SQL ignores case."""
    taken: dict[str, str] = {}
    for column in columns:
        name = column.replace("\0", "")
        while name.lower() in taken:
            name += "_"
        taken[name.lower()] = '"' + name.replace('"', '""') + '"'
    return list(taken.values())
