"""The cosine of sentence embeddings: the topic's meaning, whatever the words."""

from collections.abc import Callable, Sequence

import numpy as np

from autoscrape.topic.scorers.scorer import Scorer, unit
from autoscrape.topic.words import words

# Broad words lie near every topic. What they share is taken out of the topic's vector.
_BROAD = words(
    "page information article people place thing world history country name list time work city "
    "life group system"
)
_FULL_COSINE = 0.5  # scores 1


class EmbeddingScorer(Scorer):
    tokens_per_page = 64

    def __init__(self, topic: str, encode: Callable[[Sequence[str]], np.ndarray]) -> None:
        self._encode = encode
        meaning, broad = encode([topic])[0], unit(encode(_BROAD).mean(axis=0))
        self._topic = unit(meaning - broad * (meaning @ broad))

    def score(self, texts: Sequence[str]) -> np.ndarray:
        return self.read(texts)[0]

    def read(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        vectors = self._encode(texts)
        return vectors @ self._topic / _FULL_COSINE, vectors
