"""The cosine of TF-IDF vectors: the topic's own words, the rarer the weightier."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from autoscrape.topic.scorers.scorer import Scorer
from autoscrape.topic.words import stems

_EVEN_COSINE = 0.035  # scores 0.5: a long page is never close to a topic of a few words


class TfIdfScorer(Scorer):
    def __init__(self, topic: str) -> None:
        self._topic = topic
        # Counted by line: in a good crawl the topic is on every page, just as "the" is.
        self._lines = 0
        self._lines_with: Counter[str] = Counter()

    def notice(self, text: str) -> None:
        for line in text.split("\n"):
            self._lines += 1
            self._lines_with.update(set(stems(line)))

    def score(self, texts: Sequence[str]) -> np.ndarray:
        cosines = self.cosines(texts)
        return cosines / (cosines + _EVEN_COSINE)

    def cosines(self, texts: Sequence[str]) -> np.ndarray:
        topic = self._vector(stems(self._topic))
        found = np.zeros(len(texts))
        for place, terms in enumerate(map(stems, texts)):
            if not topic.keys().isdisjoint(terms):
                vector = self._vector(terms)
                found[place] = sum(weight * vector.get(term, 0) for term, weight in topic.items())
        return found

    def _vector(self, terms: list[str]) -> dict[str, float]:
        weights = {
            term: count * math.log((self._lines + 2) / (self._lines_with[term] + 1))
            for term, count in Counter(terms).items()
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
