"""Which records of a reply a page shows."""

import html
import re
from collections import Counter
from collections.abc import Sequence

from autoscrape.records.model import Record, cell_text
from autoscrape.text.words import letters, words

_TAG = re.compile(r"<[^<>]*>")
_SAMPLE = 20


def paired(rows: Sequence[str], records: Sequence[Record]) -> dict[int, Record]:
    """By the index of a row, the record that its text was made from."""
    vocabularies = [set(words(_shown(record.text))) for record in records]
    times = Counter(word for vocabulary in vocabularies for word in vocabulary)
    owners = {w: n for n, own in enumerate(vocabularies) for w in own if times[w] == 1}
    row_words = [set(words(row)) for row in rows]
    # The words of every row are its labels and buttons, unless the records have them too.
    labels = set.intersection(*row_words) - times.keys() if len(rows) > 1 else set()

    def share(index: int, number: int) -> float:
        own = row_words[index] - labels
        return len(own & vocabularies[number]) / max(1, len(own))

    pairs: dict[int, Record] = {}
    taken: set[int] = set()
    for index, own in enumerate(row_words):
        candidates = {owners[word] for word in own if word in owners}
        candidates |= {index} if len(rows) == len(records) else set()
        ranked = sorted(candidates - taken, key=lambda n: (-share(index, n), n != index))
        if ranked and share(index, ranked[0]) >= 0.5:
            pairs[index] = records[ranked[0]]
            taken.add(ranked[0])
    return pairs


def painted_fields(
    texts: frozenset[str], records: Sequence[Record], *, everywhere: bool = False
) -> list[str]:
    """The fields that have values among these texts: in the first records, or `everywhere`."""
    sample = records if everywhere else records[:_SAMPLE]
    found = {
        (name, text)
        for record in sample
        for name, value in record.values.items()
        if len(text := cell_text(value).strip()) > 1 and text in texts
    }
    enough = min(2, len(sample))
    counts = Counter(name for name, _ in found)
    return [
        name
        for name in dict.fromkeys(n for r in sample for n in r.values)
        if counts[name] >= enough
    ]


def stand_in(text: str, records: Sequence[Record]) -> bool:
    """Whether a text has what tells the first records apart, not only a town that they share."""
    sample = records[:5]
    columns = ([cell_text(r.values.get(name)) for r in sample] for name in sample[0].values)
    telling = (cells for cells in columns if len(set(cells)) == len(cells))
    found = sum(all(len(cell) > 3 and cell in text for cell in cells) for cells in telling)
    return found >= (1 if len(sample) > 2 else 2)


def under_headers(
    headers: Sequence[str], painted: frozenset[str], records: Sequence[Record]
) -> dict[str, str] | None:
    """The header of each field that a canvas paints. None unless every header has its field."""
    fields = list(dict.fromkeys(name for record in records for name in record.values))
    drawn = painted_fields(painted, records)
    shown: dict[str, str] = {}
    for header in headers:
        alike = [f for f in fields if set(words(header)) <= set(words(f)) and f not in shown]
        alike = [f for f in fields if letters(f) == letters(header)] or alike
        for field in sorted(alike, key=lambda field: field not in drawn)[:1]:
            shown[field] = header
    if len(shown) < len(headers):
        # Which of the other headers a painted field stands under cannot be known.
        shown |= {field: field for field in drawn if field not in shown}
    return shown if len(shown) >= len(headers) > 1 else None


def _shown(text: str) -> str:
    """Some servers send each cell as HTML."""
    return html.unescape(_TAG.sub(" ", text))
