"""Which of a page's lists is its point. `python -m bench.ranking` fits the weights."""

import re
from collections.abc import Iterable
from math import fsum, log

from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.lists.gathering import Stretch
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.page import Page
from autoscrape.sampling import spread

WEIGHTS = {
    "records": 0.34,
    "length": 0.89,
    "lines": 0.95,
    "headers": 0.9,
    "named": 0.65,
    "digits": 0.55,
    "only links": -1.35,
    "uneven": 0.24,
}

_RESULTS_NAME = re.compile(r"result|record|\bhits?\b")
_CLOSED = 0.3  # of two like lists, the one on show is the point
_SAMPLE = 16


def score(page: Page, stretch: Stretch) -> float:
    """`page` has its panels as they were found."""
    closed = _mean(not page.visible(row.elements[0]) for row in spread(stretch.table.rows, _SAMPLE))
    fitted = sum(WEIGHTS[name] * value for name, value in features(stretch).items())
    return fitted - _CLOSED * closed


def features(stretch: Stretch) -> dict[str, float]:
    rows = spread(stretch.table.rows, _SAMPLE)
    texts = [row.text for row in rows]
    linked = [
        sum(len("".join(map(str, a.itertext())).strip()) for e in row.elements for a in e.iter("a"))
        for row in rows
    ]
    return {
        "records": log(len(stretch.table.rows)),
        "length": _mean(log(min(len(text), 600)) for text in texts),
        "lines": _mean(log(min(len(row.lines) + 1, 6)) for row in rows),
        "headers": bool(stretch.table.headers),
        "named": any(_RESULTS_NAME.search(name_of(e)) for e in outwards(rows[0].elements[0], 3)),
        "digits": _mean(DIGIT.search(text) is not None for text in texts),
        "only links": _mean(n > 0.9 * len(text) for n, text in zip(linked, texts, strict=True)),
        "uneven": log(max(map(len, texts)) / sorted(map(len, texts))[(len(texts) - 1) // 2]),
    }


def _mean(values: Iterable[float]) -> float:
    """Importing `statistics` for this would slow every command's start."""
    return fsum(listed := list(values)) / len(listed)
