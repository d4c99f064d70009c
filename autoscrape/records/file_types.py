"""The reader of each type of file that is not a web page. A new type is added here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from autoscrape.records.json.parsing import decode, opens_as_json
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
_SHEET_TYPES = ("csv", "separated-values", "excel", "spreadsheetml")  # in a Content-Type


def file_reader(path: Path, like: str | None = None) -> FileReader | None:
    """JSON may hold several lists, and `like` is the shape or the name of the one to take."""
    reader = _READERS.get(path.suffix.lower())
    return partial(json_batch, like=like) if like and reader is json_batch else reader


def ending_by_content(path: Path) -> str | None:
    """The ending to read a download by: sites call CSV ".xls", ".txt" or nothing at all."""
    if ending := _ending_by_signature(path):
        return ending
    with path.open("rb") as file:
        head = file.read(400)
    # A workbook with its parts in an unusual order has only the signature of a zip file.
    if head.startswith(b"PK\3\4"):
        return ".xlsx"
    start = decode(head).lstrip()
    if start.startswith(("<", "%PDF")) or "\0" in start:
        return None
    return ".json" if opens_as_json(start) else ".csv"


def is_sheet(path: Path, name: str, content_type: str) -> bool:
    """Whether a download is a table, by the site's name or type for it, or by its signature."""
    endings = (".xls", *(ending for ending, read in _READERS.items() if read is not json_batch))
    is_typed = any(word in content_type for word in _SHEET_TYPES)
    return is_typed or name.lower().endswith(endings) or bool(_ending_by_signature(path))


def _ending_by_signature(path: Path) -> str | None:
    import filetype

    ending = f".{filetype.guess_extension(path)}"
    return ending if ending in _READERS else None
