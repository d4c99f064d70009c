"""How relevant a link's page will be, learnt from the links followed so far."""

import numpy as np

from autoscrape.topic.scorers.scorer import unit

# The weights before any page is fetched: of a link's own score, then of each of `Votes.signs`.
PRIOR = (0.8, 0.25, 0.9, 0.05, 0.0)
# How many pages it takes to move each. The last is a constant, which takes up the site's level.
STIFFNESS = (30.0, 30.0, 30.0, 30.0, 0.1)
_PULL = 4.0  # towards the links that led to relevant pages
_PUSH = 0.6  # away from the site's average link, or broad pages such as "World" would lead


class Forecast:
    """Ridge regression on a link's vector and signs, brought up to date with each page.

    To that it adds a pull towards the links that led to relevant pages (Rocchio's method).
    """

    def __init__(self, width: int) -> None:
        self._stiffness = np.array([1] * width + [*STIFFNESS], np.float32)
        self._inverse = np.diag(1 / self._stiffness)
        self._moment = self._stiffness * np.array([0] * width + [*PRIOR], np.float32)
        self._good = np.zeros(width, np.float32)
        self._goodness = 1.0
        self._usual = np.zeros(width, np.float32)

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
        weights: np.ndarray = self._inverse @ self._moment
        usual, good = unit(self._usual), self._good / self._goodness
        weights[: len(good)] += _PULL * (good - usual * (good @ usual)) - _PUSH * usual
        weights[-1] = 0
        return weights
