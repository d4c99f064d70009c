"""How well a topic crawl spent its pages, by its scorer's own estimate."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

from autoscrape.store.model import SavedPage

RELEVANT = 0.5
_LISTED = 10


@dataclass(frozen=True)
class Harvest:
    relevant: int
    scored: int
    best: list[SavedPage]

    @property
    def rate(self) -> float:
        return self.relevant / self.scored


def harvest(pages: Iterable[SavedPage]) -> Harvest | None:
    """None unless the pages are those of a topic crawl."""
    scored = [(page.relevance, page) for page in pages if page.relevance is not None]
    if not scored:
        return None
    best = [page for _, page in heapq.nlargest(_LISTED, scored, key=lambda pair: pair[0])]
    return Harvest(sum(relevance >= RELEVANT for relevance, _ in scored), len(scored), best)
