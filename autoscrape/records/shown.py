"""A site may send more than it shows, and that can be private. Its page says what is exported."""

from collections.abc import Mapping
from dataclasses import replace

from autoscrape.page.lists.listing import key_of
from autoscrape.records.model import Batch, Record, cell_text, unused_name


def export_table(batch: Batch, rows: int, shown: Mapping[str, str] | None) -> Batch:
    """An export without its footnotes. Each record gets the key that its row has on a page."""

    def keyed(record: Record) -> Record:
        text = " ".join(filter(None, (cell_text(record.values.get(name)) for name in shown or ())))
        return replace(record, text=text, key=key_of(text)) if shown else record

    return replace(batch, records=list(map(keyed, batch.records[:rows])))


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
