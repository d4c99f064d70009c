"""The saved pages of any source, each with what is known of its thread."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from autoscrape.extract.sources import pages_in
from autoscrape.forum.reading.configured import ForumXPaths
from autoscrape.forum.reading.post import Value
from autoscrape.store.model import Outcome, SavedPage, Task
from autoscrape.store.run import Run, is_run


@dataclass(frozen=True)
class Board:
    url: str
    title: str


@dataclass(frozen=True)
class Thread:
    url: str
    title: str
    boards: tuple[Board, ...] = ()  # the highest first
    more: dict[str, Value] = field(default_factory=dict)
    posts: int = 0  # how many the crawl counted
    verified: bool = False  # that is the number which the forum states


@dataclass(frozen=True)
class ThreadPage:
    path: Path
    url: str  # empty for a loose file
    fetched_at: datetime  # of a loose file, when it was last written
    thread: Thread | None = None
    rules: ForumXPaths | None = None


def thread_pages(source: str) -> Iterator[ThreadPage]:
    if is_run(source):
        with Run.open(source) as run:
            if run.note("forum"):
                yield from _crawled(run)
                return
    for page in pages_in(source):
        if page.saved:
            yield ThreadPage(
                page.path, page.saved.url, datetime.fromisoformat(page.saved.fetched_at)
            )
        else:
            yield ThreadPage(page.path, "", _written_at(page.path))


def _written_at(path: Path) -> datetime:
    try:
        return datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except OSError:
        return datetime.now(UTC)  # the export will name it as unreadable


def _crawled(run: Run) -> Iterator[ThreadPage]:
    stored = run.note("forum").get("rules")
    rules = ForumXPaths.from_dict(stored) if stored else None
    runs = {other.number: other for other in (run, *run.earlier())}
    for task in run.tasks_in_order("thread"):
        if task.progress.get("held"):
            thread = _thread(task)
            for page in _held_pages(task, runs):
                fetched_at = datetime.fromisoformat(page.fetched_at)
                yield ThreadPage(page.path, page.url, fetched_at, thread, rules)


def _thread(task: Task) -> Thread:
    data = task.data
    return Thread(
        data["url"],
        task.progress.get("title") or data["title"],
        tuple(Board(*board) for board in task.progress.get("boards") or data["boards"]),
        {predicate: Value(*value) for predicate, value in data.get("more", {}).items()},
        task.progress["posts"],
        task.verdict.stated is not None and task.verdict.outcome == Outcome.COMPLETE,
    )


def _held_pages(task: Task, runs: dict[int, Run]) -> list[SavedPage]:
    """A later run fetches only a thread's last pages, and names the runs that hold the rest."""
    pages = {
        page.position: page
        for number, owner in task.progress["held"]
        for page in runs[number].pages("crawl", owner=owner)
    }
    return [pages[place] for place in sorted(pages) if place <= task.progress["position"]]
