"""Reading one board: its pages, for as long as they may list something new."""

from collections.abc import Iterator
from dataclasses import replace

from autoscrape.forum.crawl.earlier import Earlier
from autoscrape.forum.crawl.tasks import again, task_for, unchanged
from autoscrape.forum.crawl.turning import PageTurner, insist_on_entry
from autoscrape.forum.reading.posts import thread_title
from autoscrape.page.page import Page
from autoscrape.store.model import Advance, Outcome, Task, Verdict

_ENTERED = Verdict(Outcome.COMPLETE)
_NOTHING = "no board or thread is listed there; check the patterns or XPaths"


def read_board(task: Task, turner: PageTurner, earlier: Earlier) -> Iterator[Advance]:
    known = earlier.within(task.key)
    # The posts that its total has gained, and that no thread seen so far accounts for.
    unexplained = earlier.growth(task)
    if earlier.is_unchanged(task) and all(child.kind == "thread" for child in known):
        yield _ending(list(map(unchanged, known)), len(known))
        return
    seen: dict[str, Task] = {}
    threads = 0
    is_undated = False
    for leaf in turner.leaves(task, task.data["url"], 1):
        new = [child for child in _children(task, turner, leaf.page) if child.key not in seen]
        if not new and leaf.number > 1:
            break
        if not new:
            insist_on_entry(leaf.page)
        captures = [turner.visitor.capture(leaf.page, "crawl", position=leaf.number)]
        boards = [child for child in new if child.kind == "board"]
        if not task.depth and not task.data.get("second visit") and 0 < len(boards) < len(new):
            # An entry page's threads are mostly those of its boards, which claim them first.
            yield Advance(captures, boards, progress={"deferred": True}, verdict=_ENTERED)
            return
        if leaf.number == 1 and known and unexplained is None:
            is_undated = _lack_latest_post(new, task)
        if is_undated:
            new = [child if child in boards else _undated(child) for child in new]
        seen.update((child.key, child) for child in new)
        threads += len(new) - len(boards)
        yield Advance(captures, new, progress={"threads": threads})
        if unexplained is not None:
            unexplained -= sum(earlier.share_of(child) for child in new if child.kind == "thread")
            if unexplained == 0 and _ends_the_news(new, earlier):
                rest = [unchanged(child) for child in known if child.key not in seen]
                yield _ending(rest, threads + sum(child.kind == "thread" for child in rest))
                return
    if task.depth:
        yield _ending([], threads)
    else:  # nothing states how much an entry page should list
        yield Advance(verdict=_ENTERED if seen else Verdict(Outcome.FAILED, _NOTHING))


def second_visit(entry: Task) -> Task:
    """For the threads that an entry page lists and no board does."""
    data = entry.data | {"second visit": True}
    return replace(again(entry), key=f"{entry.key} again", data=data)


def _lack_latest_post(rows: list[Task], board: Task) -> bool:
    """Whether the board has a newer post than any row shows, as where rows date the first post."""
    latest = board.data.get("latest", "")
    return all(latest[: len(row.data["latest"])] > row.data["latest"] for row in rows)


def _undated(thread: Task) -> Task:
    return replace(thread, data=thread.data | {"latest": "", "timed": False})


def _ends_the_news(listed: list[Task], earlier: Earlier) -> bool:
    """Whether later pages have no new post. A deletion there could hide one from the total."""
    threads = [child for child in listed if child.kind == "thread"]
    # Pinned threads stand first, whatever their date.
    dates = [thread.data["latest"] for thread in threads[len(threads) // 2 :]]
    newest_first = len(dates) > 1 and all(dates) and dates == sorted(dates, reverse=True)
    return newest_first and earlier.is_unchanged(threads[-1])


def _children(board: Task, turner: PageTurner, page: Page) -> list[Task]:
    if not board.data["title"]:  # no row names an entry page
        board = replace(board, data=board.data | {"title": thread_title(page)})
    listed = turner.guide.listed(page)
    return [
        *(task_for("board", row, board) for row in listed.boards),
        *(task_for("thread", row, board) for row in listed.threads),
        *(task_for("thread", row, board, stray=True) for row in listed.strays),
    ]


def _ending(tasks: list[Task], threads: int) -> Advance:
    verdict = Verdict(Outcome.UNVERIFIED, rows=threads)
    return Advance(tasks=tasks, progress={"threads": threads}, verdict=verdict)
