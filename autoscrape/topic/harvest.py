"""How well a topic crawl spent its pages, by its scorer's own estimate."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from autoscrape.store.model import SavedPage

RELEVANT = 0.5
_LISTED = 10


@dataclass(frozen=True)
class Harvest:
    relevant: int
    scored: int
    rate: float  # the mean relevance: of ten pages at 0.6, six are likely to be on the topic
    best: list[SavedPage]


def harvest(pages: Iterable[SavedPage]) -> Harvest | None:
    """None unless the pages are those of a topic crawl."""
    scored = [(page.relevance, page) for page in pages if page.relevance is not None]
    if not scored:
        return None
    best = [page for _, page in heapq.nlargest(_LISTED, scored, key=lambda pair: pair[0])]
    relevances = [relevance for relevance, _ in scored]
    relevant = sum(relevance >= RELEVANT for relevance in relevances)
    return Harvest(relevant, len(scored), fmean(relevances), best)
