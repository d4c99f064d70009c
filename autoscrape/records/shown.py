"""A site may send more than it shows, and that can be private. Its page says what is exported."""

from collections.abc import Mapping
from dataclasses import replace

from autoscrape.records.model import Batch, Record, unused_name


def as_shown(batch: Batch, shown: Mapping[str, str], *, all_fields: bool = False) -> Batch:
    """A data file's records under the page's columns. `shown` has each field's column, in order."""
    fields = dict.fromkeys(
        n for record in batch.records for n in (*record.values, *record.children)
    )
    others = [name for name in fields if name not in shown]
    names = dict(shown)
    for name in others if all_fields else ():
        names[name] = unused_name(name, names.values())

    def renamed(record: Record) -> Record:
        values = {new: record.values[old] for old, new in names.items() if old in record.values}
        children = {names[old]: rows for old, rows in record.children.items() if old in names}
        return replace(record, values=values, children=children)

    return replace(
        batch,
        records=list(map(renamed, batch.records)),
        headers=list(names.values()),
        further=batch.further if all_fields else {},
        withheld=[] if all_fields else [*others, *batch.further],
    )
