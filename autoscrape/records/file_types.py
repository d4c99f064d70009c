"""The reader of each type of file that is not a web page. A new type is added here."""

from collections.abc import Callable
from pathlib import Path

from autoscrape.records.model import Batch
from autoscrape.records.sheets import sheet_batch

FileReader = Callable[[Path], Batch]  # it raises `Refused` if the file is damaged

_READERS: dict[str, FileReader] = {
    ".csv": sheet_batch,
    ".tsv": sheet_batch,
    ".xlsx": sheet_batch,
    ".xlsm": sheet_batch,
}


def file_reader(path: Path) -> FileReader | None:
    return _READERS.get(path.suffix.lower())
