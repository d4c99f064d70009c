"""A run's documents under readable names, with a table that ties each to its row."""

import shutil
import tempfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

from autoscrape.errors import UsageError
from autoscrape.export.files import replacing, write
from autoscrape.extract.api import AUTOMATIC, Source, records
from autoscrape.records.model import PROVENANCE, Values
from autoscrape.store.files import damage, file_hash, safe_name
from autoscrape.store.model import SavedPage
from autoscrape.store.run import Run
from autoscrape.text.messages import counted
from autoscrape.text.words import letters

INDEX = "documents.csv"
_COLUMNS = ("_document", "_document_url", "_document_sha256", "_document_fetched_at", "_row")
# Two parts of this many bytes leave room for the folder in the 260 characters of a Windows path.
_PART_BYTES = 60
_NAMING_CELLS = 2


@dataclass
class DocumentsReport:
    target: Path
    files: int = 0
    without_row: int = 0
    missing: list[str] = field(default_factory=list)  # a sentence for each loss

    @property
    def exit_code(self) -> int:
        return 3 if self.missing else 0

    def lines(self) -> Iterator[str]:
        yield f"{counted(self.files, 'document')} in {self.target}, listed in {INDEX}."
        if self.without_row:
            yield f"No row of the table leads to {self.without_row:,} of them."
        yield from self.missing


def documents(source: Source, target: Source) -> DocumentsReport:
    """Copy a run's documents into a folder or, if the target ends in .zip, into such a file."""
    report = DocumentsReport(Path(target).expanduser())
    with Run.open(source) as run:
        saved = _saved_in(run)
        if run.counts().missing:
            report.missing.append(
                f"The scrape itself is partial: `autoscrape status {run}` says what is missing."
            )
        source = str(run)  # the same run, even if another begins meanwhile
    if not saved:
        raise UsageError(
            f"{source} has no documents. A crawl saves those that it meets, and a search those "
            "that --result-page-links names."
        )
    if report.target.suffix.lower() == ".zip" and not report.target.is_dir():
        _to_zip(source, saved, report)
    else:
        _to_folder(source, saved, report)
    return report


Saved = dict[tuple[str, str], SavedPage]  # by file and address


def document_rows(source: str) -> Iterator[Values]:
    """The lines of the table that `documents` writes into a zip file."""
    with Run.open(source) as run:
        saved = _saved_in(run)
    return _listed(source, saved, _Names(), lambda *_: None, DocumentsReport(Path()))


def _saved_in(run: Run) -> Saved:
    return {(str(page.path), page.url): page for page in run.pages("document")}


def _to_folder(source: str, saved: Saved, report: DocumentsReport) -> None:
    folder = report.target
    if folder.is_file():
        raise UsageError(f"{folder} is a file. Name a folder, or a file that ends in .zip.")
    if (folder / INDEX).exists() and not _is_our_index(folder / INDEX):
        raise UsageError(f"{folder} has a {INDEX} of its own. Name another folder.")

    def copy(page: SavedPage, name: str) -> None:
        if not (folder / name).exists():
            with replacing(folder / name, part_of=INDEX) as partial:
                shutil.copyfile(page.path, partial)

    write(_listed(source, saved, _Names(folder), copy, report), folder / INDEX, columns=_COLUMNS)


def _to_zip(source: str, saved: Saved, report: DocumentsReport) -> None:
    with (
        replacing(report.target) as partial,
        zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive,
        tempfile.TemporaryDirectory() as scratch,
    ):
        rows = _listed(source, saved, _Names(), lambda p, name: archive.write(p.path, name), report)
        write(rows, Path(scratch, INDEX), columns=_COLUMNS)
        archive.write(Path(scratch, INDEX), INDEX, zipfile.ZIP_DEFLATED)


def _is_our_index(path: Path) -> bool:
    with path.open("rb") as file:
        return _COLUMNS[2].encode() in file.readline(1000)


def _listed(
    source: str,
    saved: Saved,
    names: "_Names",
    copy: Callable[[SavedPage, str], None],
    report: DocumentsReport,
) -> Iterator[Values]:
    """A line for each document and row. A document of several rows is named after the first."""
    given: dict[int, str] = {}  # by the page's id; empty if it is damaged
    for page, row in _with_rows(source, saved):
        if page.id not in given:
            if harm := damage(page):
                report.missing.append(harm)
            given[page.id] = name = "" if harm else names.give(page, row)
            if name:
                copy(page, name)
                report.files += 1
                report.without_row += not row
        about = given[page.id], page.url, page.sha256, page.fetched_at
        yield dict(zip(_COLUMNS, about, strict=False)) | row


def _with_rows(source: str, saved: Saved) -> Iterator[tuple[SavedPage, Values]]:
    left = dict(saved)
    with closing(records(AUTOMATIC, source, document_urls=True)) as extraction:
        for row in extraction.all_rows():
            row.pop("_documents", None)
            for file, url in row.pop("_document_urls", ()):
                left.pop((file, url), None)
                yield saved[file, url], row
    yield from ((page, {}) for page in left.values())


class _Names:
    """Distinct also on disks that ignore case, and never that of another file in the folder."""

    def __init__(self, folder: Path | None = None) -> None:
        there = folder.iterdir() if folder and folder.is_dir() else ()
        self._there = {_folded(path.name): path for path in there}
        self._taken = {INDEX}
        self._times = Counter[str]()

    def give(self, page: SavedPage, row: Values) -> str:
        own = PurePosixPath(page.name or "").stem
        cells = (value for name, value in row.items() if name not in PROVENANCE and _names(value))
        label = " ".join(c for c in islice(cells, _NAMING_CELLS) if letters(c) not in letters(own))
        stem = safe_name(f"{_cut(label)} {_cut(own)}")
        while True:
            self._times[_folded(stem)] += 1
            times = self._times[_folded(stem)]
            name = f"{stem}{f'_{times}' * (times > 1)}{page.path.suffix}"
            if _folded(name) in self._taken:
                continue
            other = self._there.get(_folded(name))
            if not other or (other.is_file() and file_hash(other) == page.sha256):
                self._taken.add(_folded(name))
                return other.name if other else name


def _names(value: object) -> bool:
    return isinstance(value, str) and bool(letters(value)) and not value.startswith("http")


def _cut(text: str) -> str:
    return text.encode(errors="replace")[:_PART_BYTES].decode(errors="ignore")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).upper().casefold()
