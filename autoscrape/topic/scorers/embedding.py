"""The cosine of sentence embeddings: the topic's meaning, whatever the words."""

from collections.abc import Sequence

import numpy as np

from autoscrape.topic.scorers.scorer import Encode, Scorer, unit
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
# A crawl is after things of a kind: a kestrel is nearer to "a well-known bird" than to "bird".
_WORDINGS = ("a well-known {}", "It is one of the {}.")
_KINDRED = 0.4  # a subject with this cosine to the topic is no rival of it
_PASSING = 0.1  # a text with this cosine to a rival only touches on it
_RIVALRY = 0.9
_FULL_COSINE = 0.35  # scores 1


class EmbeddingScorer(Scorer):
    tokens_per_page = 100
    # The share of pages with each score that were on the topic, in bench.topics' tuning crawls.
    calibration = (0, 0.4, 0.6, 0.8, 1.2, 2), (0, 0.3, 0.5, 0.65, 0.8, 0.9)

    def __init__(self, topic: str, encode: Encode) -> None:
        self._encode = encode
        meanings, broad = self._kinds([topic, *_SUBJECTS]), unit(self._kinds(_BROAD).mean(axis=0))
        meanings = unit(meanings - np.outer(meanings @ broad, broad))
        self._topic = meanings[0]
        self._rivals = meanings[meanings @ self._topic < _KINDRED]

    def score(self, texts: Sequence[str]) -> np.ndarray:
        return self.read(texts)[0]

    def read(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        vectors = self._encode(texts)
        elsewhere = (vectors @ self._rivals.T - _PASSING).max(axis=1, initial=0)
        return (vectors @ self._topic - _RIVALRY * elsewhere) / _FULL_COSINE, vectors

    def _kinds(self, names: Sequence[str]) -> np.ndarray:
        worded = [self._encode([wording.format(name) for name in names]) for wording in _WORDINGS]
        return unit(np.sum(worded, axis=0))
