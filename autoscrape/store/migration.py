"""Bringing an index of an earlier format up to date."""

import sqlite3

from autoscrape.store.model import Reason

_ENDINGS = {
    "the last page was reached": Reason.LAST_PAGE,
    "the next page repeated an earlier one": Reason.REPEATED_PAGE,
    "3 pages brought no new record": Reason.NO_NEW_RECORDS,
    "the next page was empty": Reason.BLANK_PAGE,
}
_NO_NEXT = "no next page was found; if there is one, name it with --next-match"
# Format 1 kept only a sentence. These are its outcomes and sentences, as GLOB patterns, and the
# first that fits gives the code. They are frozen: today's messages may be worded otherwise.
_CODES = [
    ("*", "its total is over the cap", Reason.OVER_CAP),
    ("limited", "*", Reason.USER_LIMIT),
    ("empty", "*", Reason.NO_RESULTS),
    ("complete", "the other letters hold the rest", Reason.OTHER_LETTERS),
    ("split", "its parts hold all *", Reason.PARTS_ADD_UP),
    ("split", "its parts hold every record that it showed", Reason.PARTS_UNCHECKED),
    ("split", "it was split to rule out a cap*", Reason.PROBED),
    ("incomplete", "it was split, but *", Reason.PARTS_FALL_SHORT),
    ("incomplete", "*. To split it, add --between*", Reason.CANNOT_SPLIT),
    *(("complete", words, code) for words, code in _ENDINGS.items()),
    *(("unverified", f"{words}, and *", code) for words, code in _ENDINGS.items()),
    *(("*", words, Reason.SHORT_OF_TOTAL) for words in (_NO_NEXT, *_ENDINGS)),
    ("incomplete", f'the site says "*", and {_NO_NEXT}', Reason.SHORT_OF_TOTAL),
    ("*", "on page * of *", Reason.SHORT_OF_PAGES),
    ("*", "* more were repeats, which may hide other records", Reason.REPEATED_ROWS),
    ("*", "page * broke off before its end", Reason.CUT_OFF),
    ("*", "it ended at the cap of *", Reason.AT_CAP),
    ("*", "the site seems to stop at *", Reason.AT_CAP),
]


def migrate(db: sqlite3.Connection) -> None:
    """From format 1 to 2, all or nothing. No page, record or task is lost."""
    cases = " WHEN outcome GLOB ? AND reason GLOB ? THEN ?" * len(_CODES)
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("ALTER TABLE tasks ADD COLUMN code TEXT")
        db.execute("ALTER TABLE runs ADD COLUMN format INTEGER NOT NULL DEFAULT 1")
        db.execute(
            f"""UPDATE tasks SET code = CASE {cases}
            WHEN capped AND reason GLOB 'the site says "*"' THEN ? END WHERE reason != ''""",
            [*(value for rule in _CODES for value in rule), Reason.CAP_NOTICE],
        )
        db.execute("PRAGMA user_version = 2")
