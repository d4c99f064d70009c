"""index.sqlite: its tables and its format version."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from autoscrape.errors import AutoScrapeError
from autoscrape.store.connection import Index
from autoscrape.store.disks import is_on_network, sqlite_address
from autoscrape.store.migration import migrate

NAME = "index.sqlite"
FORMAT = 2

_SCHEMA = f"""
BEGIN;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, plan TEXT NOT NULL, identity TEXT NOT NULL,
    started_at TEXT NOT NULL, finished_at TEXT,
    format INTEGER NOT NULL DEFAULT 1 -- in which the run was last worked on
);
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,
    label TEXT NOT NULL, data TEXT NOT NULL, depth INTEGER NOT NULL, priority REAL NOT NULL,
    owner INTEGER, position INTEGER NOT NULL, count INTEGER NOT NULL, progress TEXT,
    outcome TEXT NOT NULL, reason TEXT, stated INTEGER, rows INTEGER,
    capped INTEGER, overlapping INTEGER, code TEXT
);
CREATE UNIQUE INDEX tasks_by_key ON tasks (run, key);
CREATE INDEX tasks_by_outcome ON tasks (run, outcome, priority DESC);
CREATE INDEX tasks_by_rows ON tasks (run, rows) WHERE rows >= 10;
-- A dropped page's id is never given again, because delivery goes on from the last id it sent.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL, file TEXT NOT NULL, role TEXT NOT NULL,
    url TEXT NOT NULL, fetched_at TEXT NOT NULL, status INTEGER NOT NULL, sha256 TEXT NOT NULL,
    via TEXT NOT NULL, task INTEGER NOT NULL, owner INTEGER NOT NULL, position INTEGER NOT NULL,
    row_number INTEGER, row_text TEXT, name TEXT, relevance REAL, facts TEXT
);
CREATE INDEX pages_in_order ON pages (run, owner, position, task);
CREATE INDEX pages_by_file ON pages (file);
CREATE TABLE records (
    task INTEGER NOT NULL, key INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (task, key)
) WITHOUT ROWID;
CREATE TABLE notes (
    run INTEGER NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (run, name)
) WITHOUT ROWID;

-- Counts are kept as the rows change, so that `status` need not read a million of them.
CREATE TABLE task_counts (
    run INTEGER, kind TEXT, outcome TEXT, count INTEGER, rows INTEGER,
    PRIMARY KEY (run, kind, outcome)
) WITHOUT ROWID;
CREATE TRIGGER task_added AFTER INSERT ON tasks BEGIN
    INSERT INTO task_counts VALUES (new.run, new.kind, new.outcome, new.count, ifnull(new.rows, 0))
    ON CONFLICT DO UPDATE SET count = count + excluded.count, rows = rows + excluded.rows;
END;
CREATE TRIGGER task_judged AFTER UPDATE OF outcome ON tasks BEGIN
    UPDATE task_counts SET count = count - old.count, rows = rows - ifnull(old.rows, 0)
    WHERE run = old.run AND kind = old.kind AND outcome = old.outcome;
    INSERT INTO task_counts VALUES (new.run, new.kind, new.outcome, new.count, ifnull(new.rows, 0))
    ON CONFLICT DO UPDATE SET count = count + excluded.count, rows = rows + excluded.rows;
END;
CREATE TRIGGER task_dropped AFTER DELETE ON tasks BEGIN
    UPDATE task_counts SET count = count - old.count, rows = rows - ifnull(old.rows, 0)
    WHERE run = old.run AND kind = old.kind AND outcome = old.outcome;
END;
CREATE TABLE page_counts (
    run INTEGER, role TEXT, via TEXT, count INTEGER, PRIMARY KEY (run, role, via)
) WITHOUT ROWID;
CREATE TRIGGER page_added AFTER INSERT ON pages BEGIN
    INSERT INTO page_counts VALUES (new.run, new.role, new.via, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER page_dropped AFTER DELETE ON pages BEGIN
    UPDATE page_counts SET count = count - 1
    WHERE run = old.run AND role = old.role AND via = old.via;
END;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def connect(folder: Path, *, write: bool) -> Index:
    """Open a folder's index in today's format; for writing, create it if need be."""
    path = folder / NAME
    try:
        if write:
            db = _open(path, "mode=rwc")
        else:
            # In a network folder, a reader may have to undo what a killed run left half done.
            how = "mode=rw" if is_on_network(folder) else "mode=ro"
            db = _open(path, how) if _is_readable_in_place(path) else _private_copy(path)
        db.row_factory = sqlite3.Row
        version = _version(db)
        if version > FORMAT:
            raise AutoScrapeError(
                f"{path} has format {version}, and this AutoScrape reads up to {FORMAT}. "
                "Upgrade AutoScrape."
            )
        if write:
            # WAL needs memory that all readers share, which a network folder cannot give.
            journal = "DELETE" if is_on_network(folder) else "WAL; PRAGMA synchronous = NORMAL"
            db.executescript(f"PRAGMA journal_mode = {journal}; PRAGMA temp_store = MEMORY")
        elif version == 0:
            raise AutoScrapeError(f"{folder} holds no run yet. Run the scrape first.")
        if version == 0:
            db.executescript(_SCHEMA)
        elif version < FORMAT:
            migrate(db)
        if write and version < FORMAT:
            db.execute("PRAGMA wal_checkpoint(FULL)")  # readers look for the format in the file
    except (sqlite3.Error, OSError) as error:
        raise AutoScrapeError(
            f"{path} cannot be opened ({error}). Check the disk, or use another folder."
        ) from None
    return db


def _is_readable_in_place(path: Path) -> bool:
    """Even a read-only connection writes the -shm and -wal files beside an index in WAL mode.

    That must not happen to a folder of an earlier format, and cannot in a read-only one.
    """
    # An immutable connection ignores those files, and may fail while a writer is at work.
    with suppress(sqlite3.DatabaseError), closing(_open(path, "immutable=1")) as db:
        if _version(db) < FORMAT:
            return False
    return os.access(path.parent, os.W_OK) or Path(f"{path}-shm").exists()


def _private_copy(path: Path) -> Index:
    """A temporary database, with the transactions that a killed run left in the -wal file."""
    db = sqlite3.connect("", check_same_thread=False, factory=Index)
    with tempfile.TemporaryDirectory() as scratch:
        copy, copied = Path(scratch, NAME), None
        # A run that is still going may move its log into the index between the two copies.
        while copied != (changed := path.stat().st_mtime_ns):
            copied = changed
            shutil.copyfile(path, copy)
            for log in ("wal", "journal"):
                Path(f"{copy}-{log}").unlink(missing_ok=True)
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{path}-{log}", f"{copy}-{log}")
        with closing(_open(copy, "mode=rw")) as source:
            source.backup(db)
    return db


def _open(path: Path, how: str) -> Index:
    address = f"{sqlite_address(path.resolve())}?{how}"
    return sqlite3.connect(address, uri=True, check_same_thread=False, timeout=30, factory=Index)


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
