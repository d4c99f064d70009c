"""What a crawl asks of a scorer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

Encode = Callable[[Sequence[str]], np.ndarray]  # a unit vector for each text
Curve = tuple[tuple[float, ...], tuple[float, ...]]  # rising scores, and what each stands for
# High scores are squeezed, not cut off, so that the best pages keep their order.
SQUEEZED: Curve = (0, 0.9, 2), (0, 0.9, 1)


class Scorer(ABC):
    tokens_per_page = 2000  # how much link text there is time to read for each page fetched
    calibration = SQUEEZED  # from a page's score to its relevance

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
