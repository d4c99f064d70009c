"""Records read back from a file that `extract` wrote, perhaps saved again by a spreadsheet."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from autoscrape.errors import Refused, UsageError
from autoscrape.export.files import choose_format
from autoscrape.export.formats import SQLITE_TABLE, restored
from autoscrape.plan.typed import read_text
from autoscrape.records.model import Values
from autoscrape.records.sheets import sheet_batch
from autoscrape.store.disks import sqlite_address


def read_records(path: Path) -> Iterator[Values]:
    format = choose_format(path)
    try:
        for record in _READERS[format](path):
            if not isinstance(record, dict):
                raise ValueError(f"{str(record)[:40]} is not a record")
            yield record
    except Refused as error:
        raise UsageError(str(error)) from None
    except (ValueError, OSError, RecursionError, sqlite3.Error) as error:
        raise UsageError(
            f"Cannot read {path} as {format}: {error}. Name a file that `extract` wrote."
        ) from None


def _json(path: Path) -> list[Any]:
    value = json.loads(read_text(path))
    return value if isinstance(value, list) else [value]


def _jsonl(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8-sig") as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def _sheet(path: Path) -> Iterator[Values]:
    for record in sheet_batch(path).records:
        yield {restored(name): restored(cell) for name, cell in record.values.items()}


def _sqlite(path: Path) -> Iterator[Values]:
    with closing(sqlite3.connect(f"{sqlite_address(path.resolve())}?mode=ro", uri=True)) as db:
        db.row_factory = sqlite3.Row
        yield from (_with_lists(dict(row)) for row in db.execute(f"SELECT * FROM {SQLITE_TABLE}"))


def _parquet(path: Path) -> Iterator[Values]:
    from pyarrow import parquet

    for batch in parquet.ParquetFile(path).iter_batches(5000):
        yield from map(_with_lists, batch.to_pylist())


def _with_lists(record: Values) -> Values:
    for name, value in record.items():
        if isinstance(value, str) and value.startswith('["'):
            with suppress(ValueError):
                record[name] = json.loads(value)
    return record


_READERS = {
    "json": _json,
    "jsonl": _jsonl,
    "csv": _sheet,
    "xlsx": _sheet,
    "sqlite": _sqlite,
    "parquet": _parquet,
}
