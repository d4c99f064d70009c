"""A Siamese network that `autoscrape train` fitted to the user's scored pairs."""

from collections.abc import Sequence

import numpy as np

from autoscrape.errors import UsageError
from autoscrape.topic.scorers.scorer import Scorer
from autoscrape.topic.siamese import Network


class PairedScorer(Scorer):
    tokens_per_page = 500

    def __init__(self, topic: str, network: Network) -> None:
        if not network.words.rows(topic):
            raise UsageError(
                f'The model has a vector for no word of "{topic}". Word the topic otherwise, '
                "or train with vectors that hold its words."
            )
        self._network = network
        self._topic = network.represent([topic])

    def score(self, texts: Sequence[str]) -> np.ndarray:
        """A text with no word that the model knows scores 0."""
        known = [bool(self._network.words.rows(text)) for text in texts]
        similarities = self._network.similarity(self._topic, self._network.represent(texts))
        return np.where(known, similarities, 0)
