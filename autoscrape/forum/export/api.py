"""`posts`: from saved pages to a table or a graph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.export import files
from autoscrape.extract.sources import check_source
from autoscrape.forum.export import rdf, sioc
from autoscrape.forum.export.collecting import CollectedPosts, PlacedPost
from autoscrape.forum.export.identifiers import with_full_addresses
from autoscrape.forum.export.keys import Keys
from autoscrape.forum.export.pseudonyms import Pseudonyms, is_nobody
from autoscrape.forum.export.threads import thread_pages
from autoscrape.forum.reading.configured import ForumXPaths
from autoscrape.store.run import Run, is_run, split_source
from autoscrape.text.messages import counted

COLUMNS = ("thread", "position", "author", "date", "text", "date_text", "url", "author_url")
_GRAPHS = {"nt": rdf.ntriples, "ntriples": rdf.ntriples, "n3": rdf.ntriples}
_GRAPHS |= {"ttl": rdf.turtle, "turtle": rdf.turtle}
_NAMED_BY_CONTENT = re.compile(r"[0-9a-f]{64}\.html")
_ORDERS = {"DMY": "day first", "MDY": "month first", "YMD": "year first"}


@dataclass(frozen=True)
class Export:
    """Where posts go, and in what form."""

    target: Path | None = None
    format: str | None = None
    real_names: bool = False
    keys: Path | None = None
    invalid_authors: Sequence[str] = ()
    date_order: str | None = None

    @property
    def graph(self) -> str | None:
        name = (self.format or (self.target.suffix[1:] if self.target else "")).lower()
        return name if name in _GRAPHS else None

    def check(self, folders: Iterable[Path]) -> Keys:
        """Fail before the work, not after it. `folders` hold the pages."""
        if self.target and self.target.is_dir():
            raise UsageError(f"{self.target} is a folder. Name a file, such as posts.csv.")
        if not self.graph:
            try:
                files.choose_format(self.target, self.format)
            except UsageError as error:
                raise UsageError(f'{error} For RDF, there are "nt" and "ttl".') from None
        return Keys(self.keys, () if self.real_names else folders)


@dataclass
class ExportNotes:
    lines: list[str] = field(default_factory=list)
    exit_code: int = 0

    def missing(self, line: str) -> None:
        self.lines.append(line)
        self.exit_code = 3


def export_posts(
    sources: Sequence[str], wanted: Export, rules: ForumXPaths | None = None, base_url: str = ""
) -> ExportNotes:
    """`rules` take the place of automatic reading. `base_url` is the address of loose pages."""
    for source in sources:
        check_source(source)
    folders = [split_source(source)[0] for source in sources]
    keys = wanted.check(
        f for f, s in zip(folders, sources, strict=True) if wanted.keys or is_run(s)
    )
    pages = [
        replace(page, rules=rules or page.rules, url=page.url or base_url)
        for source in sources
        for page in thread_pages(source)
    ]
    if not pages:
        raise AutoScrapeError(
            f"{sources[0]} holds no thread pages. Crawl first with: autoscrape forum URL"
        )
    with CollectedPosts(wanted.date_order) as collected:
        collected.read(pages)
        if not len(collected):
            advice = (
                "Check the XPaths" if rules else "If they are threads, give XPaths with --config"
            )
            problems = "".join(f"\nNot read: {line}" for line in collected.unreadable[:5])
            raise AutoScrapeError(
                f"No posts on {counted(collected.pages, 'page')}. {advice}.{problems}"
            )
        _write(collected, wanted, keys)
        return _report(collected, sources, wanted, keys)


def _write(collected: CollectedPosts, wanted: Export, keys: Keys) -> None:
    entries = collected.entries()
    if wanted.graph or not wanted.real_names:
        entries = with_full_addresses(_credited(entry, wanted) for entry in entries)
    pseudonyms = None
    if not wanted.real_names:
        people = [name for name in collected.people if not is_nobody(name, wanted.invalid_authors)]
        pseudonyms = Pseudonyms(keys.secret(), people, collected.profiles)
        entries = _hidden(entries, pseudonyms, keys)
    if not wanted.graph:
        files.write(map(_record, entries), wanted.target, wanted.format, COLUMNS)
        return
    lines = _GRAPHS[wanted.graph](sioc.graph(entries, real_names=wanted.real_names))
    with files.text_output(wanted.target) as output:
        for line in lines:
            output.write(line)


def _credited(entry: PlacedPost, wanted: Export) -> PlacedPost:
    if entry.post.author and is_nobody(entry.post.author, wanted.invalid_authors):
        return replace(entry, post=replace(entry.post, author=None, author_url=None))
    return entry


def _hidden(
    entries: Iterable[PlacedPost], pseudonyms: Pseudonyms, keys: Keys
) -> Iterator[PlacedPost]:
    """The posts under pseudonyms. Their keys are stored before the export file is finished."""
    accounts: dict[tuple[str, str], None] = {}
    for entry in entries:
        post, path = entry.post, entry.page.path
        if post.author and post.author_url:
            accounts[post.author_url, post.author] = None
        # A file may be named after its address or its author, and so may its folder.
        file = (
            path.name if _NAMED_BY_CONTENT.fullmatch(path.name) else pseudonyms.address(str(path))
        )
        yield replace(pseudonyms.entry(entry), page=replace(entry.page, path=Path(file)))
    keys.add(rdf.ntriples(sioc.key_graph(pseudonyms, accounts)))


def _record(entry: PlacedPost) -> dict[str, Any]:
    post, thread = entry.post, entry.thread
    more = {f"thread {name}": value for name, value in thread.more.items()} | post.more
    return {
        "thread": thread.title,
        "position": entry.position,
        "author": post.author,
        "date": entry.date,
        "text": post.text,
        "date_text": post.when.text if post.when else None,
        "url": post.url,
        "author_url": post.author_url,
        "thread_url": thread.url or None,
        "board": thread.boards[-1].title if thread.boards else None,
        **({"parent": entry.parent} if entry.parent else {}),
        **{name: value.text for name, value in more.items() if value.text},
        "_file": str(entry.page.path),
        **({"_fetched_at": entry.page.fetched_at.isoformat()} if entry.page.url else {}),
    }


def _report(
    collected: CollectedPosts, sources: Sequence[str], wanted: Export, keys: Keys
) -> ExportNotes:
    report = ExportNotes()
    for source in filter(is_run, sources):
        with Run.open(source) as run:
            report.lines.append(f"Read run {run.number} of {run.folder}.")
            if run.counts().missing:
                report.missing(f"That run is not complete. To see why: autoscrape status {run}")
    read = collected.pages - len(collected.without_posts)
    place = f", written to {wanted.target}" if wanted.target else ""
    report.lines.append(f"{counted(len(collected), 'post')} from {counted(read, 'page')}{place}.")
    if empty := collected.without_posts:
        report.lines.append(f"No posts on {counted(len(empty), 'page')}, such as {empty[0].path}.")
    for example, order in collected.guessed_orders.items():
        report.lines.append(
            f'Dates such as "{example}" could be read two ways, and were read {_ORDERS[order]}. '
            "If that is wrong, give --date-order."
        )
    for thread, count in collected.short_threads[:20]:
        report.missing(f"Only {count} of the {thread.posts} crawled posts were read: {thread.url}")
    if unlisted := collected.short_threads[20:]:
        report.missing(f"Posts are also missing from {counted(len(unlisted), 'more thread')}.")
    for page, count in collected.partly_read[:20]:
        report.missing(
            f"{counted(count, 'text')} with a date and an author went unread: {page.path}"
        )
    if others := collected.partly_read[20:]:
        report.missing(f"Such texts also went unread on {counted(len(others), 'more page')}.")
    if collected.partly_read:
        report.lines.append("If they are posts, give their XPaths with --config.")
    for line in collected.unreadable:
        report.missing(f"Not read: {line}")
    if not wanted.real_names:
        report.lines.append(
            f"Names and addresses are pseudonyms (--real-names keeps them). Keys: {keys.folder}"
        )
    return report
