"""Which records of a reply a page shows."""

import html
import re
from collections import Counter
from collections.abc import Sequence

from autoscrape.records.model import Record, cell_text
from autoscrape.text.words import words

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


def fields_among(
    texts: frozenset[str], records: Sequence[Record], *, everywhere: bool = False
) -> int:
    """How many fields have values among these texts: in the first records, or `everywhere`."""
    sample = records if everywhere else records[:_SAMPLE]
    found = {
        (name, text)
        for record in sample
        for name, value in record.values.items()
        if len(text := cell_text(value).strip()) > 1 and text in texts
    }
    enough = min(2, len(sample))
    return sum(count >= enough for count in Counter(name for name, _ in found).values())


def _shown(text: str) -> str:
    """Some servers send each cell as HTML."""
    return html.unescape(_TAG.sub(" ", text))
