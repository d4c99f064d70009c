"""The pages that a command was pointed at: a run, a plain folder or a file."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path

from autoscrape.errors import Refused, UsageError
from autoscrape.page.page import Page
from autoscrape.records.file_types import file_reader
from autoscrape.sampling import spread
from autoscrape.store.data_files import SHOWN, SOURCE, FileSource
from autoscrape.store.model import HIDDEN_ROWS, Outcome, SavedPage
from autoscrape.store.run import Run, is_run, split_source
from autoscrape.store.tabs import TAB

_SAMPLE = 30
_FEWEST = 8  # pages of one tab, to tell its labels from its values
_MOST_TABS = 12
_SAMPLE_BYTES = 6_000_000  # a page in memory is many times its size
_PAGE_ENDINGS = frozenset(
    {".html", ".htm", ".xhtml", ".shtml", ".asp", ".aspx", ".php", ".jsp", ".cfm", ".cgi", ".do"}
)
_OTHER_ENDINGS = frozenset({".css", ".js", ".svg", ".xml", ".hext", ".md"})
_STARTS_AS_MARKUP = re.compile(rb"\W*<[!?a-z]", re.IGNORECASE)
_NUMBER = re.compile(r"(\d+)")


@dataclass(frozen=True)
class SourcePage:
    path: Path
    saved: SavedPage | None = field(default=None, hash=False)  # its origin, if a store knows
    shape: str | None = None  # of the list that its search counted
    is_single_hit: bool = False  # its search found one record, and showed it in no list

    def load(self, url: str = "") -> Page:
        return self.saved.load() if self.saved else Page.from_file(self.path, url)

    @property
    def is_detail(self) -> bool:
        return self.saved is not None and self.saved.role == "detail"

    @property
    def tab(self) -> str | None:
        return self.saved.facts.get(TAB) if self.saved else None

    @property
    def file_source(self) -> FileSource | None:
        """Where a run got it from, if it is a data file."""
        return (
            FileSource(self.saved.facts[SOURCE]) if self.saved and not self.saved.is_page else None
        )

    @property
    def shown(self) -> dict[str, str] | None:
        return self.saved.facts.get(SHOWN) if self.saved else None

    @property
    def hidden_rows(self) -> list[str]:
        return list(self.saved.facts.get(HIDDEN_ROWS, ())) if self.saved else []

    @property
    def provenance(self) -> dict[str, str]:
        known = {"_file": str(self.path)}
        if self.saved:
            known |= {"_url": self.saved.url, "_fetched_at": self.saved.fetched_at}
            known |= {"_search": self.saved.search} if self.saved.search else {}
        return known


def pages_in(source: str | Path, *, or_files: bool = False) -> Iterator[SourcePage]:
    """The pages of any source that hold data, in order."""
    if is_run(source):
        with Run.open(source) as run:
            yield from pages_of(run, run.data_pages(or_files=or_files))
    else:
        yield from map(SourcePage, files_in(Path(source)))


def pages_of(run: Run, saved: Iterable[SavedPage]) -> Iterator[SourcePage]:
    for owner, pages in groupby(saved, lambda page: page.owner):
        task = run.task_by_id(owner)
        shape = task.progress.get("shape") if task else None
        is_single = bool(task and task.verdict.rows == 1 and not shape)
        for page in pages:
            yield SourcePage(page.path, page, shape, is_single and page.role == "result")


def model_pages(
    source: str | Path, *, details: bool, or_files: bool = False
) -> Iterator[SourcePage]:
    """The detail pages, or else the others, to build a template on. Empty searches give none.

    With `or_files`, nor do lists that are read from data files.
    """
    empty: set[int] = set()
    if is_run(source):
        with Run.open(source) as run:
            empty = {task.id for task in run.tasks(Outcome.EMPTY)}
    for page in pages_in(source, or_files=or_files):
        is_empty = page.saved and page.saved.owner in empty
        if page.is_detail == details and not is_empty and not file_reader(page.path):
            yield page


def sample_of(source: str | Path, *, details: bool) -> dict[SourcePage, Page]:
    """A few of the model pages, from all over the source."""
    chosen, sample = _spread(model_pages(source, details=details, or_files=True)), {}
    with suppress(OSError):
        size = max((page.path.stat().st_size for page in chosen), default=0)
        chosen = spread(chosen, max(2, _SAMPLE_BYTES // (size + 1)))
    for page in chosen:
        with suppress(Refused, OSError):  # the extraction will name it
            loaded = page.load()
            loaded.tree  # noqa: B018 (parsing refuses a page that is nested too deeply)
            sample[page] = loaded
    return sample


def _spread(pages: Iterable[SourcePage]) -> list[SourcePage]:
    """For each tab of a record, its first page and others at even steps, without holding all."""
    chosen: dict[str | None, list[SourcePage]] = defaultdict(list)
    seen, steps = Counter[str | None](), Counter[str | None]()
    for page in pages:
        tab = page.tab if page.tab in chosen or len(chosen) < _MOST_TABS else None
        if seen[tab] % 2 ** steps[tab] == 0:
            chosen[tab].append(page)
        if len(chosen[tab]) > max(_SAMPLE // len(chosen), _FEWEST):
            chosen[tab], steps[tab] = chosen[tab][::2], steps[tab] + 1
        seen[tab] += 1
    return list(chain.from_iterable(chosen.values()))


def counted_shape(source: str | Path) -> str | None:
    """The shape of the list whose rows a run's searches counted."""
    if not is_run(source):
        return None
    with Run.open(source) as run:
        shapes = Counter(task.progress.get("shape") for task in run.tasks(kind="search"))
    return next((shape for shape, _ in shapes.most_common() if shape), None)


def has_details(source: str | Path) -> bool:
    """Whether it is a run that opened pages or documents from its rows."""
    if not is_run(source):
        return False
    with Run.open(source) as run:
        return any(page.row for page in run.pages("detail", "document"))


def check_source(source: str | Path) -> None:
    if is_run(source):
        Run.open(source).close()
    elif str(source).startswith(("http:", "https:")):
        raise UsageError(f"{source} is an address. Save its pages first: autoscrape {source}")
    elif not split_source(source)[0].exists():
        raise UsageError(f"There is no file or folder {source}. Check the name.")
    elif not Path(source).exists():
        raise UsageError(f"{source} names a run, but that folder has no index. Leave out the @.")
    elif next(files_in(Path(source)), None) is None:
        raise UsageError(f"There are no saved pages in {source}. Name a folder of HTML files.")


def files_in(path: Path) -> Iterator[Path]:
    """A file itself, or the pages in and below a folder, with page2 before page10.

    Sheets count only in a folder with no pages: beside pages, they are likely to be exports.
    """
    if not path.is_dir():
        return iter([path])
    pages = _walk(path, _is_page)
    if first := next(pages, None):
        return chain([first], pages)
    return _walk(path, lambda _, name: name[0] not in ".~" and bool(file_reader(Path(name))))


def _walk(path: Path, is_wanted: Callable[[str, str], bool]) -> Iterator[Path]:
    unlisted: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=unlisted.append):
        pages = [name for name in names if is_wanted(folder, name)]
        yield from (Path(folder, name) for name in sorted(pages, key=_natural))
        folders[:] = sorted(_with_data(folders, pages), key=_natural)
    yield from (Path(error.filename) for error in unlisted)  # to be named as unreadable


def _with_data(folders: list[str], pages: list[str]) -> list[str]:
    # AutoScrape 1.6 kept no index, but its folders' names say which pages are results.
    if "data_pages" in folders:
        return ["data_pages"]
    if "crawl_pages" in folders:
        return ["crawl_pages"]
    # A browser's "Save page" puts frames and adverts in a folder beside the page.
    beside = {f"{name.rpartition('.')[0]}_files" for name in pages}
    return [name for name in folders if name not in beside and not name.startswith(".")]


def _is_page(folder: str, name: str) -> bool:
    """1.6 named a page after its address, which can end in anything."""
    ending = name[name.rfind(".") :].lower()
    if name.startswith(".") or ending in _OTHER_ENDINGS:
        return False
    if ending in _PAGE_ENDINGS:
        return True
    if file_reader(Path(name)):
        return False
    path = Path(folder, name)
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _STARTS_AS_MARKUP.match(file.read(512)) is not None
    except OSError:
        return True  # to be named as unreadable, not passed over


def _natural(name: str) -> list[str | int]:
    return [int(part) if n % 2 else part for n, part in enumerate(_NUMBER.split(name))]
