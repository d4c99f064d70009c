"""The formats that have columns. In each, a site's text stays text."""

import csv
import io
import json
import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

from autoscrape.export.spool import Cells, Spool
from autoscrape.records.model import cell_text

SQLITE_TABLE = "records"

_STARTS_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_MAY_START_FORMULA = re.compile(r"\0[\s=+\-@＝＋－＠]")  # among texts that each follow a NUL
_HARMLESS = re.compile(r"[-+][$€£]?\d[\d,.]*%?|[-+]?\.\d+|[-+]\d[\d.]*[eE][-+]?\d+|-+")
_SQL_TYPES = {int: "INTEGER", float: "REAL"}  # SQLite's own functions take a date as ISO text


Tables = Mapping[str, Spool]  # the main one has no name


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


def csv_text(batch: list[Cells]) -> str:
    """The lines for some rows, which come column by column."""
    columns = list(map(_all_defused, batch))
    rows, out = zip(*columns, strict=True), io.StringIO()
    writer = csv.writer(out)
    if any(map(_would_split, columns)):
        quoting_writer = csv.writer(out, quoting=csv.QUOTE_ALL)
        for row in rows:
            (quoting_writer if _would_split(row) else writer).writerow(row)
    else:
        writer.writerows(rows)
    return out.getvalue()


def _all_defused(cells: Cells) -> list[str]:
    with suppress(TypeError):  # not all are texts
        if not _MAY_START_FORMULA.search("\0" + "\0".join(cells)):
            return cells
    return list(map(defused, cells))


def _would_split(cells: Sequence[str]) -> bool:
    """A spreadsheet that splits at semicolons or tabs would start a new cell inside a bare one."""
    joined = "".join(cells)
    return ";" in joined or "\t" in joined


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
        for batch in table.batches():
            columns = _changed(batch, table.types, {str: _exact_text, datetime: _moment})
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
            for batch in table.batches():
                as_text = dict.fromkeys((str, date, datetime), _exact_text)
                db.executemany(insert, zip(*_changed(batch, table.types, as_text), strict=True))


def _changed(
    batch: list[Cells], types: list[type], changes: Mapping[Any, Callable[[Any], Any]]
) -> list[Cells]:
    """Each column put through the change for its type, if there is one."""
    columns = zip(types, batch, strict=True)
    return [list(map(changes[kind], each) if kind in changes else each) for kind, each in columns]


def _moment(value: date | None) -> date | None:
    return datetime(value.year, value.month, value.day) if type(value) is date else value


def _exact_text(value: Any) -> str | None:
    """For formats that programs read: a list is a JSON array."""
    if value is None or (type(value) is str and value.isascii()):
        return value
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
