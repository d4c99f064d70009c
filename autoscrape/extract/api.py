"""Saved pages to records, from Python. Options are those of `autoscrape extract`."""

import atexit
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autoscrape.errors import UsageError
from autoscrape.export.files import choose_format, write_tables
from autoscrape.export.report import Report
from autoscrape.extract.extraction import Extraction
from autoscrape.extract.options import Options
from autoscrape.extract.readers import AutomaticReader, Reader, TemplateReader
from autoscrape.extract.side_tables import MAIN
from autoscrape.extract.sources import has_details
from autoscrape.extract.workers import Workers
from autoscrape.page.page import Page
from autoscrape.plan.typed import read_text
from autoscrape.records.model import PROVENANCE, Batch, Values
from autoscrape.store import index
from autoscrape.store.run import is_run
from autoscrape.templates import syntax

if TYPE_CHECKING:
    from pandas import DataFrame

Source = str | Path
AUTOMATIC = "auto"

_LOOKS_LIKE_HEXT = re.compile(r"^\s*<", re.MULTILINE)


def records(
    template: Source | None, *sources: Source, details: Source | None = None, **options: Any
) -> Extraction:
    """An iterator of records, whose `report` says afterwards what was missed.

    A template is a file, Hext text, or None or "auto" for the automatic table.
    """
    if not sources:
        raise UsageError("Name an output folder, a folder of pages or a page to extract from.")
    if details is None and is_automatic(template) and not options.get("only") and can_join(sources):
        details = AUTOMATIC
    of_details = reader_for(details, sources, details=True, joined=True) if details else None
    only_details = options.get("only") == "details"
    reader = reader_for(template, sources, details=only_details, name=options.get("list", ""))
    return Extraction(reader, of_details, sources, Options(**options))


def dataframe(template: Source | None, *sources: Source, **options: Any) -> "DataFrame":
    """The records as they are, so "00123" and "NA" stay text. The report is `attrs["report"]`.

    With `types`, a column of whole numbers is Int64, which allows for blanks.
    """
    extraction = records(template, *sources, **options)
    rows = list(extraction)
    import pandas  # only now: its threads would keep the workers from being forked

    columns = dict.fromkeys(chain(extraction.arranged, *rows))
    frame = pandas.DataFrame(rows, columns=list(columns))
    for name, found in extraction.typed.tables[MAIN].types.items() if extraction.typed else ():
        if name in options.get("leave_out", ()):
            continue
        name = options.get("columns", {}).get(name, name)
        dtype = "float64" if found.has_fractions else "Int64"
        values = [row.get(name) for row in rows]
        frame[name] = pandas.Series(values, dtype="M8[us]" if found.kind == "date" else dtype)
    frame.attrs["report"] = extraction.report
    return frame


def export(
    template: Source | None,
    source: Source | list[Source],
    target: Source | None,
    format: str | None = None,
    **options: Any,
) -> Report:
    """Write the records to a file, or to standard output if there is no target."""
    sources = source if isinstance(source, list) else [source]
    path = Path(target).expanduser() if target else None
    choose_format(path, format)
    if path:
        refuse_to_overwrite(path, [template, options.get("details"), *sources])
    with closing(records(template, *sources, **options)) as extraction:
        first = list(islice(extraction, 1))
        if not first and extraction.report.lost and path and path.is_file():
            extraction.report.kept_file = str(path)
        else:
            write_all(chain(first, extraction), extraction, path, format)
    return extraction.report


def write_all(
    rows: Iterable[Values], extraction: Extraction, path: Path | None, format: str | None = None
) -> None:
    """The main table, and the others beside it. The report says where each went."""
    tables = extraction.tables

    def others() -> dict[str, Iterator[Values]]:
        return {name: extraction.table(name) for name in extraction.report.tables}

    places = write_tables(rows, path, format, extraction.arranged, others, bool(extraction.typed))
    for name, place in places.items():
        extraction.report.tables[name] = tables.lengths[name], place


def try_template(text: str, page: Page) -> Batch:
    """One page's records and the rows that were missed. Refused if Hext hangs or crashes on it."""
    from autoscrape.templates.reading import read_page

    syntax.check(text)
    return _shared_workers().call(read_page, text, page.html, page.url)


def load_template(template: Source) -> syntax.Outline:
    """Read and check a template, as before a long scrape."""
    is_text = isinstance(template, str) and _LOOKS_LIKE_HEXT.search(template)
    if not is_text and Path(template).suffix.lower() in (".html", ".htm"):
        raise UsageError(f"{template} is a page. Name the template first, and the pages after it.")
    text = str(template) if is_text else read_text(template)
    name = "The template" if is_text else str(template)
    syntax.check(text, name)
    rules = syntax.outline(text)
    if not rules.columns:
        raise UsageError(f"{name} captures nothing. Name a value, as in <td @text:name />.")
    if taken := next((column for column in rules.columns if column in PROVENANCE), None):
        raise UsageError(
            f'{name} captures "{taken}", which says where a record is from. Rename it.'
        )
    return rules


def refuse_to_overwrite(target: Path, inputs: list[Source | None]) -> None:
    files = (Path(name) for name in inputs if name and not _LOOKS_LIKE_HEXT.search(str(name)))
    if target.exists() and (
        target.name == index.NAME or any(f.exists() and f.samefile(target) for f in files)
    ):
        raise UsageError(f"{target} is one of the inputs. Choose another name for the output.")


def reader_for(
    template: Source | None,
    sources: Sequence[Source],
    *,
    details: bool = False,
    joined: bool = False,
    name: str = "",
) -> Reader:
    if template is not None and not is_automatic(template):
        rules = load_template(template)
        return TemplateReader(rules, "The template" if rules.text == template else str(template))
    if details:
        return AutomaticReader.of_details(sources, joined=joined)
    return AutomaticReader.of_lists(sources, name)


def can_join(sources: Sequence[Source]) -> bool:
    return all(map(is_run, sources)) and any(map(has_details, sources))


def is_automatic(template: Source | None) -> bool:
    return template is None or (template == AUTOMATIC and not Path(AUTOMATIC).is_file())


@cache
def _shared_workers() -> Workers:
    workers = Workers(seconds=20)
    atexit.register(workers.close)
    return workers
