"""How relevant a link's page will be, learnt from the links followed so far."""

import numpy as np

# The weights before any page is fetched: of a link's own score, then of each of `Votes.signs`.
PRIOR = (1.0, 0.25, 1.0, 0.05, 0.0)
# How many pages it takes to move each. The last is a constant, which takes up the site's level.
STIFFNESS = (30.0, 30.0, 30.0, 30.0, 0.1)
_PULL = 4.0  # of the links that led to relevant pages, where the topic's own words have 1
_SCALE = 2.0  # a cosine between two links' vectors, in points of relevance


class Forecast:
    """Ridge regression on a link's vector and signs, brought up to date with each page.

    Its prior is the topic, moved towards the links that led to relevant pages (Rocchio's method).
    """

    def __init__(self, width: int) -> None:
        self._stiffness = np.array([1] * width + [*STIFFNESS], np.float32)
        self._inverse = np.diag(1 / self._stiffness)
        self._moment = np.zeros_like(self._stiffness)
        self._good = np.zeros(width, np.float32)
        self._goodness = 1.0
        self._usual = np.zeros(width + 1, np.float32)

    def notice(self, links: np.ndarray) -> None:
        """Links that were read, followed or not. A link is its vector, own score and signs."""
        self._usual += links[:, : len(self._usual)].sum(axis=0)

    def learn(self, link: np.ndarray, relevance: float) -> None:
        gain = self._inverse @ link  # Sherman and Morrison's update, so nothing is ever inverted
        self._inverse -= np.outer(gain, gain / (1 + link @ gain))
        self._moment += link * relevance
        self._good += link[: len(self._good)] * relevance**2
        self._goodness += relevance**2

    def weights(self) -> np.ndarray:
        """A link times these is the relevance to expect, less a constant that orders nothing."""
        usual, usual_score = self._usual[:-1], self._usual[-1]
        toward = self._good * (_PULL * _SCALE / self._goodness)
        # The site's average link must come to nothing, or broad pages such as "World" would lead.
        toward -= usual * (usual_score + usual @ toward) / (usual @ usual + 1e-9)
        share = 1 / np.hypot(1, np.linalg.norm(toward) / _SCALE)
        prior = np.concatenate([toward * share, [PRIOR[0] * share], PRIOR[1:]], dtype=np.float32)
        weights: np.ndarray = self._inverse @ (self._moment + self._stiffness * prior)
        weights[-1] = 0
        return weights
