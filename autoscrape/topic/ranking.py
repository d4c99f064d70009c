"""The order of a crawl's links: by their words, their surroundings and all who link to them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autoscrape.topic.forecast import PRIOR, Forecast
from autoscrape.topic.reading import Mention
from autoscrape.topic.scorers.scorer import SQUEEZED, Scorer
from autoscrape.topic.scorers.tfidf import TfIdfScorer
from autoscrape.topic.shortlist import Shortlist

SHORTLIST = 4000  # links that are ranked anew after each page; others wait for their next vote
TUNNEL = 0.25  # a page passes on this share of its best vote, however irrelevant it is
HEAD_START = 12  # pages' worth of reading time in hand: on the first pages every link is new
_TITLE = 100  # characters


class Votes(NamedTuple):
    """What the pages that link to one page have said for it."""

    voters: int = 0
    total: float = 0
    best: float = 0
    nearness: float = 0  # to the topic, of the words around each link, summed

    def plus(self, vote: float, nearness: float) -> "Votes":
        best = max(self.best, vote)
        return Votes(self.voters + 1, self.total + vote, best, self.nearness + nearness)

    def signs(self) -> tuple[float, ...]:
        voices = self.voters + 1  # a mean of few votes is pulled towards none
        return self.nearness / voices, self.total / voices, math.log1p(self.total), 1


class Ranking:
    """Call `take`, `add` and `priorities` for each page. None slows down as links pile up."""

    def __init__(self, topic: str, scorer: Scorer) -> None:
        self._scorer = scorer
        self._words = TfIdfScorer(topic)
        self._width = scorer.read([topic])[1].shape[1]
        self._forecast = Forecast(self._width)
        self._shortlist = Shortlist(SHORTLIST, self._width + len(PRIOR))
        self._votes: dict[str, Votes] = {}
        self._taken: set[str] = set()
        self._followed: dict[str, np.ndarray] = {}
        self._passed_over: dict[str, float] = {}
        self._allowance = HEAD_START * scorer.tokens_per_page

    def take(self, key: str) -> None:
        """This page is being fetched, so links to it need no more ranking."""
        self._taken.add(key)
        if (row := self._shortlist.rows.get(key)) is not None:
            self._read([row] if row in self._shortlist.unread else [])
            self._followed[key] = self._shortlist.links[row].copy()
            self._shortlist.remove(key)

    def add(self, key: str, text: str, mentions: Sequence[Mention], known: float | None) -> float:
        """Learn from a page, and return its relevance from 0 to 1, which may be `known` already."""
        self._words.notice(text)
        self._scorer.notice(text)
        scores, relevances = self._scorer.calibration
        if (relevance := known) is None:
            relevance = float(np.interp(self._scorer.score([text])[0], scores, relevances))
        # Links learn from the score, which sets good and bad pages further apart than odds do.
        worth = float(np.interp(np.interp(relevance, relevances, scores), *SQUEEZED))
        link = self._followed.pop(key) if key in self._followed else self._title_as_link(text)
        self._forecast.learn(link, worth)
        vote = max(worth**2, TUNNEL * self._votes.pop(key, Votes()).best)
        self._count([mention for mention in mentions if mention.key not in self._taken], vote)
        self._allowance += self._scorer.tokens_per_page
        return relevance

    def priorities(self) -> dict[str, float]:
        """Those of new links, and those that must change for the best link to come next."""
        weights = self._forecast.weights()
        rows = []
        for row in self._shortlist.best_unread(weights):
            if self._allowance <= 0:
                break
            self._allowance -= _rough_tokens(self._shortlist.unread[row])
            rows.append(row)
        self._read(rows)
        self._allowance = min(self._allowance, HEAD_START * self._scorer.tokens_per_page)
        passed_over, self._passed_over = self._passed_over, {}
        return passed_over | self._shortlist.changes(self._forecast.weights())

    def _title_as_link(self, text: str) -> np.ndarray:
        """No link led to a start page, and yet it is the user's best example."""
        scores, vectors = self._scorer.read([text.partition("\n")[0][:_TITLE]])
        return np.concatenate([vectors[0], scores, Votes().signs()], dtype=np.float32)

    def _count(self, mentions: Sequence[Mention], vote: float) -> None:
        shortlist, newcomers = self._shortlist, {}
        nearnesses = self._words.cosines([mention.surroundings for mention in mentions])
        for mention, nearness in zip(mentions, nearnesses.tolist(), strict=True):
            earlier = self._votes.get(mention.key, Votes())
            # A menu is on every page, and says nothing of the page that it happens to be on.
            votes = earlier if mention.in_menu else earlier.plus(vote, nearness)
            self._votes[mention.key] = votes
            if (row := shortlist.rows.get(mention.key)) is None:
                newcomers[mention.key] = mention.text
            else:
                shortlist.links[row, self._width + 1 :] = votes.signs()
        links = np.zeros((len(newcomers), self._width + len(PRIOR)), np.float32)
        if newcomers:
            # Until the scorer has read a link, the words that it shares with the topic stand in.
            links[:, self._width] = self._words.cosines(list(newcomers.values()))
            links[:, self._width + 1 :] = [self._votes[key].signs() for key in newcomers]
        self._passed_over |= shortlist.offer(newcomers, links, self._forecast.weights())

    def _read(self, rows: list[int]) -> None:
        if rows:
            scores, vectors = self._scorer.read([self._shortlist.unread.pop(row) for row in rows])
            self._shortlist.links[rows, : self._width + 1] = np.column_stack([vectors, scores])
            self._forecast.notice(self._shortlist.links[rows])


def _rough_tokens(text: str) -> int:
    return 2 + len(text.encode()) // 3
