"""One run of an output folder, for writing. A folder has one writer at a time."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from autoscrape.baton import baton
from autoscrape.errors import AutoScrapeError
from autoscrape.page.markup import declare_utf8
from autoscrape.page.page import Page
from autoscrape.plan.secrets import Secrets
from autoscrape.store import index
from autoscrape.store.files import Files
from autoscrape.store.model import (
    FOLDERS,
    MISSING,
    REPORTS,
    Advance,
    Capture,
    Outcome,
    Reason,
    SavedPage,
    Task,
    Verdict,
)
from autoscrape.store.run import LINK_INDEX, Run, task_from

_ADD_TASK = """INSERT OR IGNORE INTO tasks (run, kind, key, label, data, depth, priority, owner,
    position, count, outcome, reason, rows, code)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
_ADD_PAGE = """INSERT INTO pages (file, sha256, url, status, via, name, run, role, fetched_at, task,
    owner, position, row_number, row_text, relevance, facts)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
_JUDGE = """UPDATE tasks SET outcome = ?, reason = ?, stated = ?, rows = ?, capped = ?,
    overlapping = ?, code = ? WHERE id = ?"""
_LAST_RUN = """SELECT id, finished_at,
    EXISTS (SELECT 1 FROM tasks WHERE run = runs.id AND outcome = 'pending') AS has_pending
    FROM runs WHERE identity = ? ORDER BY id DESC LIMIT 1"""

_BETWEEN_FLUSHES = 0.05
_REMEMBERED_KEYS = 50_000


class RunWriter(Run):
    def __init__(
        self,
        folder: Path,
        plan: dict[str, Any],
        identity: str,
        *,
        number: int | None = None,
        secrets: Secrets | None = None,
        only_new: bool = False,
    ) -> None:
        """Take up run `number`, else the last one with this identity if unfinished, else begin.

        With `only_new`, a run that has only failures left is over: its rows may be weeks old.
        """
        self.files = Files(folder, keep_names=plan.get("keep_filename", False))
        self.secrets = Secrets() if secrets is None else secrets
        self._flush_at = 0.0
        self._failure: AutoScrapeError | None = None
        with _storing(folder), ExitStack() as opening:
            folder.mkdir(parents=True, exist_ok=True)
            opening.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
            self.files.sweep()
            db = opening.enter_context(closing(index.connect(folder, write=True)))
            db.keep_out(self.secrets)
            self._index = db
            if only_new:
                db.execute(LINK_INDEX)
            last = db.execute(_LAST_RUN, (identity,)).fetchone()
            if last and not last["finished_at"] and (last["has_pending"] or not only_new):
                number = number or last["id"]
            self.resumed = number is not None
            with db:
                number, begun_in = db.execute(
                    """INSERT INTO runs VALUES (?, ?, ?, ?, NULL, ?) ON CONFLICT DO UPDATE
                    SET finished_at = NULL RETURNING id, format""",
                    (number, json.dumps(plan), identity, now(), index.FORMAT),
                ).fetchone()
            super().__init__(folder, db, number)
            if begun_in < index.FORMAT:
                self._restart_half_done()
            self._opened = opening.pop_all()

    def close(self) -> None:
        with self._lock, self._opened:
            self.flush()

    def commit(self, task: Task | None, advance: Advance) -> None:
        """Files first, then the index in one transaction."""
        with _storing(self.folder):
            saved = [(self._save(capture), capture) for capture in advance.captures]
        dropped: list[str] = []
        with self._transaction() as db:
            if task:
                if saved and task.kind == "page" and task.progress:
                    dropped += self._drop_pages(task, "1")  # a retry has saved them all anew
                for about, capture in saved:
                    if capture.replaces:
                        dropped += self._drop_pages(
                            task, f"role = '{capture.role}'", last_only=True
                        )
                    db.execute(_ADD_PAGE, (*about, self.number, *self._origin(task, capture)))
                self._advance(task, advance)
            self._share(advance)
        if task and task.kind == "search" and advance.verdict:
            self.flush()
        if len(self._recent_keys) > _REMEMBERED_KEYS:
            self._recent_keys.clear()
        self._recent_keys.update(new.key for new in advance.tasks if new.kind == "page")
        self._remove_unused(dropped)

    def flush(self) -> None:
        """Make the advances so far durable. A kill loses whole ones only, and they are redone."""
        with self._writing():
            self._db.commit()
            self._flush_at = time.monotonic() + _BETWEEN_FLUSHES

    def next_task(self, taken: Iterable[int]) -> Task | None:
        sql = """SELECT * FROM tasks WHERE run = ? AND outcome = 'pending'
            AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY priority DESC, id LIMIT 1"""
        return next(map(task_from, self._query(sql, self.number, str(list(taken)))), None)

    def reopen_missing(self) -> None:
        """Queue again what was given up on, behind what was never tried."""
        with self._transaction() as db:
            db.execute(
                """UPDATE tasks SET outcome = 'pending', priority = priority - 1e7 WHERE run = ?
                AND outcome IN ('failed', 'blocked', 'incomplete') AND kind NOT IN (?, ?, ?)""",
                (self.number, *REPORTS),
            )

    def limit_pending(self, reason: str) -> None:
        with self._transaction() as db:
            db.execute(
                """UPDATE tasks SET outcome = 'limited', reason = ?, code = ?,
                rows = json_extract(progress, '$.rows'), stated = json_extract(progress, '$.stated')
                WHERE run = ? AND outcome = 'pending'""",
                (reason, Reason.USER_LIMIT, self.number),
            )

    def start_over(self, ids: Iterable[int]) -> None:
        """Forget what these tasks saved, and queue them again."""
        dropped: list[str] = []
        with self._transaction() as db:
            for task_id in ids:
                task = self.task_by_id(task_id)
                dropped += self._drop_pages(task, "1")
                # The keys of a search's details begin with its own.
                db.execute(
                    "DELETE FROM tasks WHERE run = ? AND key > ? AND key < ? AND kind = 'detail'",
                    (self.number, f"{task.key} |", f"{task.key} }}"),
                )
                db.execute("DELETE FROM records WHERE task = ?", (task.id,))
                db.execute("UPDATE tasks SET progress = NULL WHERE id = ?", (task.id,))
                self._judge(task.id, Verdict(Outcome.PENDING))
        self._remove_unused(dropped)

    def restate(self, plan: dict[str, Any]) -> None:
        with self._transaction() as db:
            db.execute("UPDATE runs SET plan = ? WHERE id = ?", (json.dumps(plan), self.number))

    def stop_unsealing(self) -> None:
        """From now on, addresses are read with stand-ins for their secrets, fit to be shown."""
        self._index.text_factory = str

    def finish(self) -> None:
        with self._transaction() as db:
            db.execute("UPDATE runs SET finished_at = ? WHERE id = ?", (now(), self.number))

    def _restart_half_done(self) -> None:
        """A search's progress names its list as an earlier reader saw it, so it cannot go on.

        This waits until its run is taken up again: until then, its pages are all that there is.
        """
        self.start_over([task.id for task in self.tasks(*MISSING, kind="search") if task.progress])
        with self._transaction() as db:
            db.execute("UPDATE runs SET format = ? WHERE id = ?", (index.FORMAT, self.number))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. Quick ones are written out together, which is most of their cost."""
        db = self._db
        with self._writing():
            if not db.in_transaction:
                db.execute("BEGIN")
            db.execute("SAVEPOINT advance")
            try:
                yield db
            except BaseException:
                if db.in_transaction:
                    db.execute("ROLLBACK TO advance")
                raise
            db.execute("RELEASE advance")
            if time.monotonic() >= self._flush_at:
                self.flush()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failed write may take earlier advances with it, so no later one may build on them."""
        with self._lock:
            if self._failure:
                raise self._failure
            try:
                with _storing(self.folder):
                    yield
            except AutoScrapeError as error:
                self._failure = error
                raise

    def _save(self, capture: Capture) -> tuple[str, str, str, int, str, str | None]:
        content, folder = capture.content, FOLDERS[capture.role]
        url = self.secrets.hide(content.url)
        if isinstance(content, SavedPage):
            return content.file, content.sha256, url, content.status, content.via, content.name
        if not isinstance(content, Page):
            content = self.secrets.hide_in_document(content)
            saved = self.files.save_document(folder, content, by_name=capture.role != "document")
            return (*saved, url, 200, content.via, content.name)
        html = declare_utf8(self.secrets.hide_in(content)).encode("utf-8", "replace")
        with baton.laid_down():
            file, digest = self.files.save_page(folder, url, html)
            if capture.styles is not None:
                self.files.save_styles(file, self.secrets.hide(capture.styles))
        if capture.screenshot:
            self.files.write(screenshot_of(file), capture.screenshot)
        return file, digest, url, content.status, content.via, None

    def _origin(self, task: Task, capture: Capture) -> tuple[object, ...]:
        row = (
            (capture.row.number, self.secrets.hide(capture.row.text))
            if capture.row
            else (None, None)
        )
        place = (task.id, task.owner or task.id, capture.position or task.position)
        facts = self.secrets.hide(json.dumps(capture.facts)) if capture.facts else None
        time = capture.content.fetched_at if isinstance(capture.content, SavedPage) else now()
        return (capture.role, time, *place, *row, capture.relevance, facts)

    def _advance(self, task: Task, advance: Advance) -> None:
        if advance.records:
            self._db.executemany(
                "INSERT OR IGNORE INTO records VALUES (?, ?, ?)",
                [(task.id, key, self.secrets.hide(text)) for key, text in advance.records.items()],
            )
        if advance.progress is not None:
            progress = self._kept(json.dumps(advance.progress))
            self._db.execute("UPDATE tasks SET progress = ? WHERE id = ?", (progress, task.id))
        if advance.verdict:
            self._judge(task.id, advance.verdict)

    def _share(self, advance: Advance) -> None:
        """The parts of an advance that concern other tasks, or the whole run."""
        if advance.tasks:
            self._db.executemany(_ADD_TASK, map(self._task_row, advance.tasks))
        for key, priority in advance.priorities.items():
            self._db.execute(
                "UPDATE tasks SET priority = ? WHERE run = ? AND key = ? AND +outcome = 'pending'",
                (priority, self.number, key),
            )
        for name, value in advance.notes.items():
            self._db.execute(
                "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)",
                (self.number, name, self._kept(json.dumps(value))),
            )
        for task_id, verdict in advance.verdicts.items():
            self._judge(task_id, verdict)

    def _task_row(self, task: Task) -> tuple[object, ...]:
        data = self._kept(json.dumps(task.data)) if task.data else "{}"
        what = (self.number, task.kind, task.key, self._kept(task.label), data)
        where = (task.depth, task.priority, task.owner, task.position, task.count)
        verdict = task.verdict
        return (
            *what,
            *where,
            verdict.outcome.value,
            self.secrets.hide(verdict.reason),
            verdict.rows,
            verdict.code,
        )

    def _kept(self, text: str) -> str:
        """Its addresses can be asked for again; any other mention of a secret is gone."""
        return self.secrets.hide(self.secrets.seal(text))

    def _judge(self, task_id: int, verdict: Verdict) -> None:
        reason = self.secrets.hide(verdict.reason)
        evidence = (verdict.stated, verdict.rows, verdict.capped, verdict.overlapping)
        self._db.execute(_JUDGE, (verdict.outcome.value, reason, *evidence, verdict.code, task_id))

    def _drop_pages(self, task: Task, which: str, *, last_only: bool = False) -> list[str]:
        rows = self._db.execute(
            f"""DELETE FROM pages WHERE id IN (SELECT id FROM pages
                WHERE run = ? AND owner = ? AND task = ? AND {which}
                ORDER BY position DESC LIMIT {1 if last_only else -1}) RETURNING file""",
            (self.number, task.owner or task.id, task.id),
        )
        return [row[0] for row in rows]

    def _remove_unused(self, files: list[str]) -> None:
        if files:
            self.flush()
        for file in files:
            if not self._query("SELECT 1 FROM pages WHERE file = ?", file):
                self.files.remove(file)


def screenshot_of(page_file: str) -> str:
    return f"screenshots/{Path(page_file).stem}.png"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def _storing(folder: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise AutoScrapeError(
            f"Another run is writing to {folder}. Wait for it, or choose another --output."
        ) from None
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AutoScrapeError(
            f"Cannot write to {folder}: {cause}. What was saved is safe. Make room or choose a "
            "folder that can be written, then run the same command to go on."
        ) from None
