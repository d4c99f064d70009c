"""One run of an output folder, for reading. Safe while the run is still going."""

import json
import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from autoscrape.errors import UsageError
from autoscrape.store import index
from autoscrape.store.model import (
    FILE_ROLES,
    LINK,
    MISSING,
    NO_FORM,
    Origin,
    Outcome,
    Reason,
    Role,
    SavedPage,
    Task,
    Verdict,
)

_PAGES = """SELECT pages.*, owners.kind AS owner_kind, owners.label, owners.overlapping
    FROM pages JOIN tasks AS owners ON owners.id = pages.owner WHERE pages.run = ?"""
_IN_ORDER = " ORDER BY pages.owner, pages.position, pages.task, pages.id"
_BY_OTHER_INDEX = _PAGES.replace("pages.run", "+pages.run")  # "+" keeps SQLite off the run's index
_LINK_OF = f"json_extract(facts, '$.{LINK}')"
_IS_OPENED = "role IN ('detail', 'document')"
LINK_INDEX = (
    f"CREATE INDEX IF NOT EXISTS pages_by_link ON pages (run, {_LINK_OF}) WHERE {_IS_OPENED}"
)
_AMONG = "task IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Counts:
    tasks: dict[tuple[str, Outcome], int]  # by kind and outcome
    pages: dict[tuple[Role, str], int]  # by role and how they were got
    rows: int

    @property
    def searches(self) -> Counter[Outcome]:
        """A sweep stands for its searches only until it has unrolled them."""
        found = Counter[Outcome]()
        for (kind, outcome), count in self.tasks.items():
            if kind == "search" or (kind == "sweep" and outcome in (*MISSING, Outcome.LIMITED)):
                found[outcome] += count
        return found

    @property
    def missing(self) -> int:
        return sum(count for (_, outcome), count in self.tasks.items() if outcome in MISSING)


class Run:
    def __init__(self, folder: Path, db: sqlite3.Connection, number: int) -> None:
        self.folder = folder
        self.number = number
        self._db = db
        self._lock = threading.RLock()
        self._recent_keys: set[str] = set()

    @classmethod
    def open(cls, source: str | Path) -> "Run":
        """`DIR` is the folder's latest run, and `DIR@N` another."""
        folder, number = split_source(source)
        if not (folder / index.NAME).is_file():
            raise UsageError(f"{folder} is not an output folder: it has no {index.NAME}.")
        db = index.connect(folder, write=False)
        latest = db.execute("SELECT max(id) FROM runs").fetchone()[0] or 0
        if not 1 <= (latest if number is None else number) <= latest:
            db.close()
            there = f"Its runs are 1 to {latest}." if latest else "Run the scrape first."
            raise UsageError(f"{folder} has no run {1 if number is None else number}. {there}")
        return cls(folder, db, number or latest)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def __str__(self) -> str:
        return f"{self.folder}@{self.number}"

    def earlier(self) -> list["Run"]:
        """The folder's earlier runs, latest first. They stay open as long as this one."""
        return [self._sibling(number) for number in range(self.number - 1, 0, -1)]

    def previous(self) -> "Run | None":
        """The latest earlier run of the same job. It stays open as long as this one."""
        sql = "SELECT max(id) FROM runs WHERE id < ? AND identity = ?"
        number = self._query(sql, self.number, self._about("identity"))[0][0]
        return self._sibling(number) if number else None

    @property
    def plan(self) -> dict[str, Any]:
        """The options that differ from their defaults, with secrets left out."""
        plan: dict[str, Any] = json.loads(self._about("plan"))
        return plan

    @property
    def identity(self) -> str:
        """The same for runs of the same job."""
        return str(self._about("identity"))

    @property
    def started_at(self) -> str:
        return str(self._about("started_at"))

    @property
    def finished(self) -> bool:
        return self._about("finished_at") is not None

    def counts(self) -> Counts:
        tasks = self._query("SELECT * FROM task_counts WHERE run = ? AND count > 0", self.number)
        pages = self._query("SELECT * FROM page_counts WHERE run = ? AND count > 0", self.number)
        return Counts(
            {(row["kind"], Outcome(row["outcome"])): row["count"] for row in tasks},
            {(row["role"], row["via"]): row["count"] for row in pages},
            sum(
                row["rows"]
                for row in tasks
                if row["kind"] == "search" and row["outcome"] != Outcome.SPLIT
            ),
        )

    def count_pages_with(self, fact: str) -> Counter[str]:
        """By how they were got."""
        sql = "SELECT via, count(*) FROM pages WHERE run = ? AND json_extract(facts, ?) GROUP BY 1"
        return Counter(dict(map(tuple, self._query(sql, self.number, f'$."{fact}"'))))

    def opened_by(self, link: int) -> list[SavedPage]:
        """The detail pages and documents that one link of a row brought, list by list."""
        sql = f"{_PAGES} AND {_IS_OPENED} AND {_LINK_OF} = ? ORDER BY +pages.owner, pages.id"
        return list(map(self._page, self._query(sql, self.number, link)))

    def pages(self, *roles: Role, owner: int | None = None) -> Iterator[SavedPage]:
        """Saved pages and documents, in the order of their search or crawl."""
        where = f" AND role IN ({_marks(roles)})" if roles else ""
        where += "" if owner is None else f" AND pages.owner = {owner:d}"
        return map(self._page, self._stream(_PAGES + where + _IN_ORDER, self.number, *roles))

    def data_pages(self, *, or_files: bool = False) -> Iterator[SavedPage]:
        """The pages that hold data: not those seen on the way to a form.

        With `or_files`, a list's data files stand in the place of its pages.
        """
        searched = any(kind in ("search", "sweep") for kind, _ in self.counts().tasks)
        # The rows of a search that was split are all in its parts.
        lists = "role = 'result' AND owners.outcome != 'split'" if searched else "role = 'crawl'"
        if searched and self.note(NO_FORM):
            lists = f"({lists} OR role = 'crawl')"  # of the start pages that were no lists
        if or_files:
            lists += f""" AND pages.owner NOT IN
                (SELECT owner FROM pages WHERE run = {self.number:d} AND role = 'data')
                OR role = 'data' AND owners.outcome != 'split'"""
        wanted = f" AND ({lists}" + " OR role = 'detail'" * searched + ")"
        return map(self._page, self._stream(_PAGES + wanted + _IN_ORDER, self.number))

    def latest_page(self) -> SavedPage | None:
        sql = f"{_BY_OTHER_INDEX} AND role NOT IN {FILE_ROLES} ORDER BY pages.id DESC LIMIT 1"
        return next(map(self._page, self._query(sql, self.number)), None)

    def page_after(self, page_id: int) -> SavedPage | None:
        """The next page or document in the order of saving."""
        sql = f"{_BY_OTHER_INDEX} AND pages.id > ? ORDER BY pages.id LIMIT 1"
        return next(map(self._page, self._query(sql, self.number, page_id)), None)

    def tasks(self, *outcomes: Outcome, kind: str | None = None) -> Iterator[Task]:
        where = f" AND outcome IN ({_marks(outcomes)})" if outcomes else ""
        where += " AND kind = ?" if kind else ""
        sql = f"SELECT * FROM tasks INDEXED BY tasks_by_outcome WHERE run = ?{where}"
        return map(task_from, self._stream(sql, self.number, *outcomes, *filter(None, [kind])))

    def tasks_in_order(self, kind: str) -> Iterator[Task]:
        """As they were added."""
        sql = "SELECT * FROM tasks WHERE +run = ? AND kind = ? ORDER BY id"
        return map(task_from, self._stream(sql, self.number, kind))

    def unchecked_splits(self) -> list[Task]:
        """Latest first. A split search stays `capped` until its parts have been checked."""
        sql = """SELECT * FROM tasks INDEXED BY tasks_by_outcome
            WHERE run = ? AND outcome = 'split' AND capped ORDER BY id DESC"""
        return list(map(task_from, self._query(sql, self.number)))

    def longest_searches(self, most: int) -> list[Task]:
        """Those with the most rows first, and none with fewer than ten."""
        sql = """SELECT * FROM tasks INDEXED BY tasks_by_rows
            WHERE run = ? AND rows >= 10 AND kind = 'search' ORDER BY rows DESC LIMIT ?"""
        return list(map(task_from, self._query(sql, self.number, most)))

    def rows_by_outcome(self, kind: str) -> list[tuple[Outcome, int, int]]:
        """Of the tasks that have rows: how many ended in each way, and their rows in all."""
        sql = """SELECT outcome, count(*), sum(rows) FROM tasks
            WHERE run = ? AND kind = ? AND rows > 0 GROUP BY outcome"""
        return [(Outcome(o), tasks, rows) for o, tasks, rows in self._query(sql, self.number, kind)]

    def task(self, key: str) -> Task | None:
        found = self._query("SELECT * FROM tasks WHERE run = ? AND key = ?", self.number, key)
        return task_from(found[0]) if found else None

    def task_by_id(self, task_id: int) -> Task:
        """For an id that the index gave out, such as a saved page's `task` or `owner`."""
        return task_from(self._query("SELECT * FROM tasks WHERE id = ?", task_id)[0])

    def has_overlaps(self) -> bool:
        """Whether the pages of any list repeat each other's rows."""
        sql = "SELECT 1 FROM tasks WHERE run = ? AND overlapping LIMIT 1"
        return bool(self._query(sql, self.number))

    def is_scored(self) -> bool:
        """Whether any page has a relevance, as those of a topic crawl do."""
        sql = "SELECT 1 FROM pages WHERE run = ? AND relevance IS NOT NULL LIMIT 1"
        return bool(self._query(sql, self.number))

    def surely_has(self, key: str) -> bool:
        """A quick test, good for recently added tasks only: most links of a page are not new."""
        return key in self._recent_keys

    def records(self, task: int) -> dict[int, str]:
        """The distinct records that a search has seen, by key."""
        return dict(map(tuple, self._query("SELECT key, text FROM records WHERE task = ?", task)))

    def repeats_among(self, tasks: Sequence[Task]) -> int:
        """How often one of these tasks has a record that another of them has already."""
        sql = f"SELECT count(*) - count(DISTINCT key) FROM records WHERE {_AMONG}"
        return int(self._query(sql, _ids(tasks))[0][0])

    def records_only_in(self, task: Task, others: Sequence[Task]) -> list[str]:
        """The text of each record that this task has seen, and none of the others."""
        sql = f"""SELECT text FROM records WHERE task = ?
            AND key NOT IN (SELECT key FROM records WHERE {_AMONG})"""
        return [text for (text,) in self._query(sql, task.id, _ids(others))]

    def note(self, name: str, default: Any = None) -> Any:
        found = self._query("SELECT value FROM notes WHERE run = ? AND name = ?", self.number, name)
        return json.loads(found[0][0]) if found else default

    def _query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._db.execute(sql, values).fetchall()

    def _stream(self, sql: str, *values: object) -> Iterator[sqlite3.Row]:
        with self._lock:
            cursor = self._db.execute(sql, values)
        while True:
            with self._lock:
                rows = cursor.fetchmany(500)
            if not rows:
                return
            yield from rows

    def _sibling(self, number: int) -> "Run":
        run = Run(self.folder, self._db, number)
        run._lock = self._lock
        return run

    def _about(self, column: str) -> Any:
        return self._query(f"SELECT {column} FROM runs WHERE id = ?", self.number)[0][0]

    def _page(self, row: sqlite3.Row) -> SavedPage:
        plain = ("id", "file", "role", "url", "fetched_at", "status", "sha256", "via", "task")
        return SavedPage(
            **{name: row[name] for name in (*plain, "owner", "position", "name", "relevance")},
            path=self.folder / row["file"],
            search=row["label"] if row["owner_kind"] == "search" else None,
            overlapping=bool(row["overlapping"]),
            row=Origin(row["row_number"], row["row_text"]) if row["row_number"] else None,
            facts=json.loads(row["facts"]) if row["facts"] else {},
        )


def split_source(source: str | Path) -> tuple[Path, int | None]:
    named = re.fullmatch(r"(.+)@(\d+)", str(source))
    if named and not Path(source).exists():
        return Path(named[1]), int(named[2])
    return Path(source), None


def is_run(source: str | Path) -> bool:
    return (split_source(source)[0] / index.NAME).is_file()


def task_from(row: sqlite3.Row) -> Task:
    return Task(
        row["kind"],
        row["key"],
        row["label"],
        json.loads(row["data"]),
        row["depth"],
        row["priority"],
        row["owner"],
        row["position"],
        row["count"],
        row["id"],
        json.loads(row["progress"]) if row["progress"] else {},
        Verdict(
            Outcome(row["outcome"]),
            row["reason"] or "",
            row["stated"],
            row["rows"],
            bool(row["capped"]),
            bool(row["overlapping"]),
            Reason(row["code"]) if row["code"] else None,
        ),
    )


def _ids(tasks: Sequence[Task]) -> str:
    return json.dumps([task.id for task in tasks])


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
