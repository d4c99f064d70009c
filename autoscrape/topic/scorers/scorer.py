"""What a crawl asks of a scorer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np


class Scorer(ABC):
    tokens_per_page = 2000  # how much link text there is time to read for each page fetched

    @abstractmethod
    def score(self, texts: Sequence[str]) -> np.ndarray:
        """For each text, about 0 if it is unrelated and about 1 if it is all on the topic."""

    def read(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The scores and, if the scorer knows meanings, a unit vector for each text."""
        return self.score(texts), np.zeros((len(texts), 0), np.float32)

    def notice(self, text: str) -> None:  # noqa: B027 (most scorers learn nothing from a crawl)
        """Told the text of each page before it is scored, and again when a run is resumed."""


def unit(vectors: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled
