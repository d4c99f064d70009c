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
# The desks of a newspaper. A text that is near the topic but nearer to one of these is about that.
_SUBJECTS = words(
    "arts culture entertainment media conflict war crime law disaster economy business finance "
    "education environment health labour lifestyle politics religion science technology society "
    "sport weather"
)
_KINDRED = 0.3  # a subject with this cosine to the topic is no rival of it
_PASSING = 0.2  # a text with this cosine to a rival only touches on it
_RIVALRY = 0.7
_FULL_COSINE = 0.5  # scores 1


class EmbeddingScorer(Scorer):
    tokens_per_page = 64

    def __init__(self, topic: str, encode: Callable[[Sequence[str]], np.ndarray]) -> None:
        self._encode = encode
        meanings, broad = encode([topic, *_SUBJECTS]), unit(encode(_BROAD).mean(axis=0))
        meanings = unit(meanings - np.outer(meanings @ broad, broad))
        self._topic = meanings[0]
        self._rivals = meanings[meanings @ self._topic < _KINDRED]

    def score(self, texts: Sequence[str]) -> np.ndarray:
        return self.read(texts)[0]

    def read(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        vectors = self._encode(texts)
        elsewhere = (vectors @ self._rivals.T - _PASSING).max(axis=1, initial=0)
        return (vectors @ self._topic - _RIVALRY * elsewhere) / _FULL_COSINE, vectors
