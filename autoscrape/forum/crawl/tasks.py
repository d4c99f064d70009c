"""Boards and threads as tasks. A task's data is the row that listed it, and the boards above."""

from dataclasses import astuple, replace

from autoscrape.forum.reading.addresses import key_of
from autoscrape.forum.reading.rows import IndexRow
from autoscrape.store.model import Task


def task_for(kind: str, row: IndexRow, board: Task | None, *, stray: bool = False) -> Task:
    above = [*board.data["boards"], [board.data["url"], board.data["title"]]] if board else []
    data = {
        "url": row.url,
        "title": row.title,
        "counts": row.counts,
        "activity": row.activity,
        "latest": row.latest,
        "timed": row.timed,
        "more": {predicate: astuple(value) for predicate, value in row.more.items()},
        "board": board.key if board else "",
        "boards": above,
        "stray": stray,
    }
    # Threads go first, so one board is whole before the next is begun.
    priority = 1 if kind == "thread" else 0
    return Task(kind, f"{kind} {key_of(row.url)}", row.url, data, len(above), priority)


def again(task: Task) -> Task:
    """An earlier task, to be done anew."""
    return Task(task.kind, task.key, task.label, task.data, task.depth, task.priority)


def unchanged(task: Task) -> Task:
    """An earlier task, of which its board has shown that nothing was posted since."""
    return replace(again(task), data=task.data | {"timed": True})
