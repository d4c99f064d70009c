"""Records to a file or to standard output, in flat memory, whole or not at all."""

import json
import os
import pickle
import shutil
import sqlite3
import sys
import tempfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import IO, Any

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.export import formats
from autoscrape.export.spool import Spool
from autoscrape.records.model import Values
from autoscrape.text.commands import install_command
from autoscrape.text.messages import printable, quoted
from autoscrape.text.words import words

FORMATS = ("json", "jsonl", "csv", "xlsx", "parquet", "sqlite")
_OTHER_ENDINGS = {"ndjson": "jsonl", "db": "sqlite", "sqlite3": "sqlite"}
_BINARY = ("xlsx", "parquet", "sqlite")
_ONE_FILE = {"xlsx": "sheet", "sqlite": "table"}  # formats that hold several tables
_LINES = 500  # of CSV at a time: few enough to stay in the processor's cache
_as_json = json.JSONEncoder(ensure_ascii=False, default=formats.iso_text).encode


def write(
    records: Iterable[Values],
    target: Path | None = None,
    format: str | None = None,
    columns: Sequence[str] = (),
    typed: bool = False,
) -> int:
    """Write the records and return their number. A table has `columns` first, even if empty.

    If they are `typed`, a column of numbers or of dates is declared as one.
    """
    format = choose_format(target, format)
    if format in ("json", "jsonl"):
        with text_output(target) as out:
            return _write_json(records, out, lines=format == "jsonl")
    with _writing(target), tempfile.TemporaryFile() as file:
        table = Spool(file, columns, typed)
        if target and format in _BINARY:
            deque(table.taking(records), 0)
            with replacing(target) as partial:
                _write_binary(format, {"": table}, partial)
        else:
            _write_csv(records, table, target)
        return table.length


def write_tables(
    records: Iterable[Values],
    target: Path | None,
    format: str | None,
    columns: Sequence[str],
    others: Callable[[], Mapping[str, Iterable[Values]]],
    typed: bool = False,
) -> dict[str, str]:
    """The main table, and then the `others` by name. Returns where each of those went."""
    format = choose_format(target, format)
    if target and format in _ONE_FILE:
        with _writing(target), ExitStack() as spools, replacing(target) as partial:

            def spooled(rows: Iterable[Values], first: Sequence[str] = ()) -> Spool:
                table = Spool(spools.enter_context(tempfile.TemporaryFile()), first, typed)
                deque(table.taking(rows), 0)
                return table

            tables = {"": spooled(records, columns)}
            names = _short_names(others())
            tables |= {names[name]: spooled(rows) for name, rows in others().items()}
            _write_binary(format, tables, partial)
        return {name: f'the {_ONE_FILE[format]} "{short}"' for name, short in names.items()}
    write(records, target, format, columns, typed)
    if not target or not target.is_file():
        return {}
    paths = {n: target.with_stem(f"{target.stem}.{s}") for n, s in _short_names(others()).items()}
    for name, rows in others().items():
        write(rows, paths[name], format, typed=typed)
    return {name: str(path) for name, path in paths.items()}


def _short_names(names: Iterable[str]) -> dict[str, str]:
    """Fit for a file, a sheet and an SQL table, whatever words the site had in its heading."""
    short = {"": formats.SQLITE_TABLE}
    for name in names:
        plain = "-".join(words(name))[:26].strip("-") or "list"
        numbered = (f"{plain}-{number}" if number > 1 else plain for number in count(1))
        short[name] = next(each for each in numbered if each not in short.values())
    del short[""]
    return short


def format_named(name: str) -> str | None:
    """The format that a name or a file's ending stands for."""
    name = name.lower().removeprefix(".")
    return name if name in FORMATS else _OTHER_ENDINGS.get(name)


def choose_format(target: Path | None, format: str | None = None) -> str:
    """The format asked for, else that of the file's ending. Call it early to fail early."""
    name = format_named(format or (target.suffix if target else "json"))
    if name is None:
        what = f'There is no format "{format}"' if format else f"{target} has no known ending"
        raise UsageError(f"{what}. The formats are {quoted(FORMATS)}.")
    if name in _BINARY and not target:
        raise UsageError(f"The {name} format needs a file. Add -o records.{name}.")
    if name == "parquet" and not find_spec("pyarrow"):
        raise UsageError(f"Parquet needs a further library: {install_command('pyarrow')}")
    if target and target.is_dir():
        raise UsageError(f"{target} is a folder. Name a file, such as {target / 'records.csv'}.")
    return name


def _write_json(records: Iterable[Values], out: IO[str], *, lines: bool) -> int:
    length = 0
    for length, record in enumerate(records, 1):
        text = _as_json(record)
        out.write(f"{text}\n" if lines else f"{'[' if length == 1 else ','}\n  {text}")
    if not lines:
        out.write("\n]\n" if length else "[]\n")
    return length


def _write_binary(format: str, tables: formats.Tables, path: Path) -> None:
    from autoscrape.export.workbook import write_xlsx

    writers = {"xlsx": write_xlsx, "parquet": formats.write_parquet, "sqlite": formats.write_sqlite}
    writers[format](tables, path)


def _write_csv(records: Iterable[Values], table: Spool, target: Path | None) -> None:
    """Lines are drafted while workers read on, and made again only if the columns then change."""
    with tempfile.TemporaryFile() as drafts:
        headers, is_ascii = [], True
        for batch in table.taking(records, _LINES):
            pickle.dump(text := formats.csv_text(batch), drafts)
            headers.append(table.columns)
            is_ascii &= text.isascii()
        drafts.seek(0)
        columns, again = table.columns, table.batches()
        # Without the mark, Excel reads UTF-8 as the local code page.
        encoding = "utf-8" if is_ascii and "".join(columns).isascii() else "utf-8-sig"
        with text_output(target, encoding) as out:
            out.write(formats.csv_text([[name] for name in columns]))
            outdated = max((n for n, each in enumerate(headers, 1) if each != columns), default=0)
            for number in range(len(headers)):
                draft = pickle.load(drafts)
                out.write(formats.csv_text(next(again)) if number < outdated else draft)


class _Terminal:
    """Standard output where a site's escape codes would be obeyed."""

    def write(self, text: str) -> None:
        sys.stdout.write(printable(text.replace("\r\n", "\n")))


@contextmanager
def text_output(target: Path | None, encoding: str = "utf-8") -> Iterator[Any]:
    """Something to `write` to: a file that appears once it is whole, or standard output."""
    with _writing(target):
        if target:
            with (
                replacing(target) as partial,
                partial.open("w", encoding=encoding, errors="replace", newline="") as out,
            ):
                yield out
        else:
            if hasattr(sys.stdout, "reconfigure"):
                sys.stdout.reconfigure(encoding="utf-8", errors="replace")
            yield _Terminal() if sys.stdout.isatty() else sys.stdout
            sys.stdout.flush()


@contextmanager
def _writing(target: Path | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AutoScrapeError(
            f"Cannot write {target or 'the records'}: {cause}. Close the file if it is open, make "
            "room, or choose another name."
        ) from None


@contextmanager
def replacing(target: Path, part_of: str = "") -> Iterator[Path]:
    """A new file that takes the target's place only once it is whole.

    One of many files names the file that it is `part_of`, which then clears up for them all.
    """
    if target.exists() and not target.is_file():  # a pipe or a device
        yield target
        return
    place = target.resolve()
    stem = f".partial-{zlib.crc32(os.fsencode(part_of or place.name)):08x}"
    partial = place.with_name(f"{stem}-{os.getpid()}-{os.urandom(6).hex()}")
    with _writing(target):
        place.parent.mkdir(parents=True, exist_ok=True)
        if not part_of:
            _clear_abandoned(place.parent, stem)
        try:
            partial.touch()
            if place.exists():
                shutil.copymode(place, partial)
            yield partial
            partial.replace(place)
        finally:
            partial.unlink(missing_ok=True)


def _clear_abandoned(folder: Path, stem: str) -> None:
    """A process that is killed leaves its partial file behind."""
    for partial in folder.glob(f"{stem}-*-*"):
        import psutil

        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(partial.name.split("-")[2])):
                partial.unlink()
