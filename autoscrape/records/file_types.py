"""The reader of each type of file that is not a web page. A new type is added here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from autoscrape.records.json.reader import json_batch
from autoscrape.records.model import Batch
from autoscrape.records.sheets import sheet_batch

FileReader = Callable[[Path], Batch]  # it raises `Refused` if the file is damaged

_READERS: dict[str, FileReader] = {
    ".csv": sheet_batch,
    ".tsv": sheet_batch,
    ".xlsx": sheet_batch,
    ".xlsm": sheet_batch,
    ".json": json_batch,
    ".jsonl": json_batch,
    ".ndjson": json_batch,
    ".geojson": json_batch,
}


def file_reader(path: Path, like: str | None = None) -> FileReader | None:
    """JSON may hold several lists, and `like` is the shape or the name of the one to take."""
    reader = _READERS.get(path.suffix.lower())
    return partial(json_batch, like=like) if like and reader is json_batch else reader
