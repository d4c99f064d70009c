"""The formats that have columns. In each, a site's text stays text."""

import csv
import json
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from autoscrape.errors import UsageError
from autoscrape.records.model import cell_text

SQLITE_TABLE = "records"

_STARTS_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[-+][$€£]?\d[\d,.]*%?|[-+]?\.\d+|[-+]\d[\d.]*[eE][-+]?\d+|-+")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SHEET_ROWS = 2**20 - 1  # below the header
_CELL_LENGTH = 2**15 - 1


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    batches: Iterator[list[list[Any]]]  # of rows, with None where a record lacks the column
    length: int
    ascii: bool


Tables = Mapping[str, Grid]  # the main one has no name


def defused(value: Any) -> str:
    """A CSV cell that no spreadsheet will run. Numbers are left as they are."""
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
        cells = list(map(defused, row))
        joined = "".join(cells)
        (quoting_writer if ";" in joined or "\t" in joined else writer).writerow(cells)


def write_xlsx(tables: Tables, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def as_cell(value: Any) -> Any:
        if value is None or type(value) in (int, float):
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
            for row in chain([table.columns], islice(rows, _SHEET_ROWS)):
                sheet.append([as_cell(value) for value in row])
    book.save(path)


def write_parquet(tables: Tables, path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    (table,) = tables.values()
    schema = pyarrow.schema([(name, pyarrow.string()) for name in table.columns])
    with parquet.ParquetWriter(path, schema) as writer:
        for batch in table.batches:
            columns = [list(map(_exact_text, column)) for column in zip(*batch, strict=True)]
            writer.write_table(pyarrow.table(columns, schema=schema))


def write_sqlite(tables: Tables, path: Path) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = OFF")
        for name, table in tables.items():
            [title] = _sql_names([name or SQLITE_TABLE])
            names = _sql_names(table.columns or ["_file"])
            db.execute(f"CREATE TABLE {title} ({', '.join(f'{n} TEXT' for n in names)})")
            insert = f"INSERT INTO {title} VALUES ({', '.join('?' * len(names))})"
            for batch in table.batches:
                db.executemany(insert, (list(map(_exact_text, row)) for row in batch))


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
