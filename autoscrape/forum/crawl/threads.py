"""Reading one thread: all of it, the rest of it, or nothing that an earlier run already holds."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace

from autoscrape.forum.crawl.earlier import Earlier
from autoscrape.forum.crawl.tasks import again
from autoscrape.forum.crawl.turning import Gone, PageTurner, insist_on_entry
from autoscrape.forum.reading.post import identities
from autoscrape.forum.reading.posts import thread_title
from autoscrape.store.model import Advance, Outcome, Task, Verdict
from autoscrape.store.run import Run


@dataclass
class Bookmark:
    """A thread's progress. Reading goes on from its last page that has an address."""

    url: str
    number: int = 1
    before: int = 0  # posts on the pages before that one
    opener: str = ""  # the first new post on it; another post there means the pages have shifted
    posts: int = 0
    position: int = 0  # pages held
    first: str = ""  # the opening post
    blank: str = ""  # the address of a page on which no post could be made out
    partial: str = ""  # and of one with a dated, authored text that is in no post
    title: str = ""
    boards: list[list[str]] = field(default_factory=list)
    held: list[list[int]] = field(default_factory=list)  # the runs and tasks that saved its pages


def read_thread(task: Task, turner: PageTurner, run: Run, earlier: Earlier) -> Iterator[Advance]:
    old, growth = earlier.task(task.key), earlier.growth(task)
    expected = 0
    if task.progress:  # this run was interrupted
        mark = Bookmark(**task.progress)
    elif old and growth is not None:
        mark = Bookmark(**old.progress)
        expected = mark.posts + growth
    elif old and not earlier.has_count(task):
        mark = Bookmark(**old.progress)
    else:
        mark = Bookmark(task.data["url"])
    if task.progress or not earlier.is_unchanged(task):
        from_start = mark.number == 1
        try:
            yield from _read_on(task, mark, turner, run)
        except Gone:
            if from_start or mark.posts > mark.before:
                raise
            mark.opener = ""  # with fewer posts, the thread no longer has the bookmarked page
        if not from_start and (not mark.opener or mark.posts < expected):
            mark = Bookmark(task.data["url"])
            yield from _read_on(task, mark, turner, run)
    yield _conclusion(task, mark, run)


def _read_on(task: Task, mark: Bookmark, turner: PageTurner, run: Run) -> Iterator[Advance]:
    """Read on from the bookmark, and move it. Its `opener` is emptied if the pages have shifted."""
    start, mark.posts, mark.blank = mark.number, mark.before, ""
    # Some forums repeat the opening post at the top of every page.
    seen = {mark.first} if start > 1 else set()
    for leaf in turner.leaves(task, mark.url, start):
        found = turner.guide.posts(leaf.page)
        posts = identities(found.posts)
        new = [post for post in posts if post not in seen]
        if leaf.number == start > 1 and new[:1] != [mark.opener]:
            mark.opener = ""
            return
        if not posts and not task.data["stray"]:
            insist_on_entry(leaf.page)
            mark.blank = leaf.page.url
            yield Advance([turner.visitor.capture(leaf.page, "crawl", position=leaf.number)])
        if new and leaf.number == 1:
            mark.first, mark.title = new[0], _fuller(task.data["title"], thread_title(leaf.page))
            # An entry page is no board, but the crumbs may name one.
            mark.boards = turner.guide.boards_above(leaf.page) if task.depth == 1 else []
        if not new or (leaf.number == 1 and _twin(task, mark, run)):
            return
        if leaf.url:
            mark.url, mark.number, mark.before = leaf.url, leaf.number, mark.posts
            mark.opener = new[0]
        seen.update(new)
        mark.partial = leaf.page.url if found.missed else mark.partial
        mark.posts, mark.position = mark.posts + len(new), leaf.number
        if [run.number, task.id] not in mark.held:
            mark.held.append([run.number, task.id])
        capture = turner.visitor.capture(leaf.page, "crawl", position=leaf.number)
        yield Advance([capture], progress=asdict(mark))


def _fuller(listed: str, heading: str) -> str:
    """The title as the board lists it or, where that is cut short, the thread's own heading."""
    stem = listed.rstrip(". …")
    return heading if not listed or (stem != listed and heading.startswith(stem)) else listed


def _opening(mark: Bookmark) -> str:
    return f"opening post {mark.first}"


def _twin(task: Task, mark: Bookmark, run: Run) -> str | None:
    """The other address of a pinned or moved thread, if one with this opening post was read."""
    claim = run.task(_opening(mark))
    return claim.label if claim and claim.label != task.label else None


def _conclusion(task: Task, mark: Bookmark, run: Run) -> Advance:
    if twin := mark.first and _twin(task, mark, run):
        verdict = Verdict(Outcome.COMPLETE, f"the same thread as {twin}")
        return Advance(progress=asdict(replace(mark, held=[], posts=0)), verdict=verdict)
    if mark.posts:
        claim = Task("redirect", _opening(mark), task.label, verdict=Verdict(Outcome.COMPLETE))
        verdict = Verdict(Outcome.UNVERIFIED, rows=mark.posts)
        return Advance(tasks=[claim], progress=asdict(mark), verdict=verdict)
    if task.data["stray"]:
        board = replace(again(task), kind="board", key=task.key.replace("thread", "board", 1))
        return Advance(tasks=[board], verdict=Verdict(Outcome.EMPTY, "it is no thread"))
    return Advance(verdict=Verdict(Outcome.INCOMPLETE, "no posts could be made out", rows=0))
