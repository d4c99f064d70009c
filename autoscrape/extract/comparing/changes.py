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

_SCHEMA = """CREATE TABLE old (content BLOB, key BLOB, record TEXT);
    CREATE TABLE new (key BLOB, record TEXT);"""
# Formats differ in how they spell what --types gives: 12.0 or 12, and T or a space before a time.
_TYPED = re.compile(r"(-?\d+)\.0|(\d{4}-\d\d-\d\d)[T ](?:00:00:00|(\d\d:\d\d:[\d.]+))")
_TAKE = "DELETE FROM old WHERE rowid = (SELECT min(rowid) FROM old WHERE {} = ?) RETURNING record"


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

    def content(record: Values) -> dict[str, str]:
        columns.update(dict.fromkeys(record))
        texts = ((name, _plain(value)) for name, value in record.items() if name not in ignore)
        return {n: text for n, text in texts if text and (n not in PROVENANCE or n in key)}

    def digests(record: Values) -> tuple[bytes, bytes | None]:
        values = content(record)
        parts = [values.get(name) for name in key]
        return digest(sorted(values.items())), digest(parts) if any(parts) else None

    with closing(scratch_database(_SCHEMA)) as db:
        rows = ((*digests(record), json.dumps(record, default=str)) for record in old)
        db.executemany("INSERT INTO old VALUES (?, ?, ?)", rows)
        db.execute("CREATE INDEX by_content ON old (content)")
        for record in _spelled_as(list(columns), new):
            same, named = digests(record)
            if not db.execute(_TAKE.format("content"), (same,)).fetchall():
                db.execute(
                    "INSERT INTO new VALUES (?, ?)", (named, json.dumps(record, default=str))
                )
        if columns and (unknown := [name for name in (*key, *ignore) if name not in columns]):
            raise UsageError(f"There is no column {quoted(unknown)}. Use one of {quoted(columns)}.")
        db.execute("CREATE INDEX by_key ON old (key)")
        for named, text in db.execute("SELECT key, record FROM new"):
            record = json.loads(text)
            if found := db.execute(_TAKE.format("key"), (named,)).fetchall():
                earlier = json.loads(found[0][0])
                before, now = content(earlier), content(record)
                names = (name for name in now | before if before.get(name) != now.get(name))
                yield Change("changed", record, {name: earlier.get(name) or "" for name in names})
            else:
                yield Change("added", record)
        for (text,) in db.execute("SELECT record FROM old ORDER BY rowid"):
            yield Change("removed", json.loads(text))


def _spelled_as(columns: list[str], records: Iterable[Values]) -> Iterator[Values]:
    """A header that was retyped in another case is the same column."""
    spellings = {fold(name): name for name in columns}

    @cache
    def respell(name: str) -> str:
        return name if name in columns else spellings.get(fold(name), name)

    return ({respell(name): value for name, value in record.items()} for record in records)


def _plain(value: object) -> str:
    """The same whichever format it went through, and whichever session a link was made for."""
    text = clean(cell_text(value)).replace("’", "'")
    if typed := _TYPED.fullmatch(text):
        return " ".join(filter(None, typed.groups()))
    return urls.canonical(text) if text.startswith(("http://", "https://")) else text
