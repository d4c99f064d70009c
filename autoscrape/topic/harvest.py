"""How well a topic crawl spent its pages, by its scorer's own estimate."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

RELEVANT = 0.5


class Scored(Protocol):
    @property
    def relevance(self) -> float | None: ...


P = TypeVar("P", bound=Scored)


@dataclass(frozen=True)
class Harvest(Generic[P]):
    relevant: int
    scored: int
    best: list[P]

    @property
    def rate(self) -> float:
        return self.relevant / self.scored


def harvest(pages: Iterable[P], best: int = 10) -> Harvest[P] | None:
    """None unless the pages are those of a topic crawl."""
    scored = [(page.relevance, page) for page in pages if page.relevance is not None]
    if not scored:
        return None
    leaders = [page for _, page in heapq.nlargest(best, scored, key=lambda pair: pair[0])]
    return Harvest(sum(relevance >= RELEVANT for relevance, _ in scored), len(scored), leaders)
