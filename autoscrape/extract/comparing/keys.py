"""Which column tells a table's records apart."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from autoscrape.records.model import PROVENANCE, Values, cell_text

_SAMPLE = 20_000  # records; a column that repeats nothing in so many is a key


def likely_key(records: Iterable[Values]) -> list[str]:
    """The first column that has another value in every record, and is no running number."""
    rows = list(islice(records, _SAMPLE))
    for name in (name for row in rows[:1] for name in row if name not in PROVENANCE):
        texts = Counter(cell_text(row.get(name)).strip(" .#") for row in rows)
        counts_rows = all(str(number) in texts for number in range(1, len(rows) + 1))
        if len(texts) == len(rows) and "" not in texts and not counts_rows:
            return [name]
    return []
