"""Two streams of records compared, in flat memory."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache

from autoscrape.errors import UsageError
from autoscrape.page import urls
from autoscrape.records.model import PROVENANCE, Values, cell_text
from autoscrape.records.scratch import digest, scratch_database
from autoscrape.text.messages import quoted
from autoscrape.text.words import clean, fold

# `unmatched` has the old records that no new one has been found for.
_SCHEMA = """CREATE TABLE old (id INTEGER PRIMARY KEY, content BLOB, key BLOB, record TEXT);
    CREATE TABLE unmatched (content BLOB, id INTEGER, PRIMARY KEY (content, id)) WITHOUT ROWID;
    CREATE TABLE gone (id INTEGER PRIMARY KEY, key BLOB, record TEXT);
    CREATE TABLE new (key BLOB, record TEXT);"""
_CANCEL = """DELETE FROM unmatched
    WHERE content = ?1 AND id = (SELECT min(id) FROM unmatched WHERE content = ?1)"""
_GONE = (
    """INSERT INTO gone SELECT id, key, record FROM old WHERE id IN (SELECT id FROM unmatched)"""
)
# Formats differ in how they spell what --types gives: 12.0 or 12, and T or a space before a time.
_TYPED = re.compile(r"(-?\d+)\.0|(\d{4}-\d\d-\d\d)[T ](?:00:00:00|(\d\d:\d\d:[\d.]+))")
_TAKE = "DELETE FROM gone WHERE id = (SELECT min(id) FROM gone WHERE key = ?) RETURNING record"
_as_json = json.JSONEncoder(default=str, check_circular=False).encode


@dataclass(frozen=True)
class Change:
    kind: str  # "added", "changed", "removed", or "unseen" where a removal cannot be known
    record: Values  # as it is now, or as it last was
    was: Values = field(default_factory=dict)  # the old value of each column that changed

    def as_record(self) -> Values:
        was = {f"_was_{name}": value for name, value in self.was.items()}
        return {"_change": self.kind} | self.record | was


def changes(
    old: Iterable[Values], new: Iterable[Values], key: Sequence[str], ignore: Sequence[str]
) -> Iterator[Change]:
    """Equal records cancel out one for one; of the rest, those that share a key have changed."""
    columns: dict[str, None] = {}

    left_out = {*ignore, *(name for name in PROVENANCE if name not in key)}

    def content(record: Values) -> dict[str, str]:
        if not record.keys() <= columns.keys():
            columns.update(dict.fromkeys(record))
        return {n: text for n, v in record.items() if n not in left_out and (text := _plain(v))}

    def digests(record: Values) -> tuple[bytes, bytes | None]:
        values = content(record)
        parts = [*map(values.get, key)]
        # A plain text holds no line break.
        whole = "\n".join(map("\n".join, sorted(values.items())))
        return digest(whole), digest(parts) if any(parts) else None

    with closing(scratch_database(_SCHEMA)) as db:
        rows = ((*digests(record), _as_json(record)) for record in old)
        db.executemany("INSERT INTO old VALUES (NULL, ?, ?, ?)", rows)
        db.execute("INSERT INTO unmatched SELECT content, id FROM old ORDER BY content, id")
        for record in _spelled_as(list(columns), new):
            same, named = digests(record)
            if not db.execute(_CANCEL, (same,)).rowcount:
                db.execute("INSERT INTO new VALUES (?, ?)", (named, _as_json(record)))
        if columns and (unknown := [name for name in (*key, *ignore) if name not in columns]):
            raise UsageError(f"There is no column {quoted(unknown)}. Use one of {quoted(columns)}.")
        db.execute(_GONE)
        db.execute("CREATE INDEX by_key ON gone (key)")
        for named, text in db.execute("SELECT key, record FROM new"):
            record = json.loads(text)
            if found := db.execute(_TAKE, (named,)).fetchall():
                earlier = json.loads(found[0][0])
                before, now = content(earlier), content(record)
                names = (name for name in now | before if before.get(name) != now.get(name))
                yield Change("changed", record, {name: earlier.get(name) or "" for name in names})
            else:
                yield Change("added", record)
        for (text,) in db.execute("SELECT record FROM gone ORDER BY id"):
            yield Change("removed", json.loads(text))


def _spelled_as(columns: list[str], records: Iterable[Values]) -> Iterator[Values]:
    """A header that was retyped in another case is the same column."""
    spellings = {fold(name): name for name in columns}

    @cache
    def respell(name: str) -> str:
        return name if name in columns else spellings.get(fold(name), name)

    known = set(columns)
    for record in records:
        yield record if record.keys() <= known else {respell(n): v for n, v in record.items()}


def _plain(value: object) -> str:
    """The same whichever format it went through, and whichever session a link was made for."""
    text = clean(value if type(value) is str else cell_text(value)).replace("’", "'")
    if (text.endswith(".0") or text[13:14] == ":") and (typed := _TYPED.fullmatch(text)):
        return " ".join(filter(None, typed.groups()))
    return urls.canonical(text) if text.startswith(("http://", "https://")) else text
