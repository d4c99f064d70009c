import random

import numpy as np
import pytest

from autoscrape.topic import ranking, shortlist
from autoscrape.topic.forecast import PRIOR, STIFFNESS, Forecast
from autoscrape.topic.ranking import Ranking
from autoscrape.topic.reading import Mention
from autoscrape.topic.scorers.scorer import Scorer
from autoscrape.topic.scorers.tfidf import TfIdfScorer
from autoscrape.topic.shortlist import Shortlist


class Crawl:
    """Keeps the queue as the store would. Pages are given with their relevance."""

    def __init__(self, scorer=None):
        self.ranking = Ranking("water", scorer or TfIdfScorer("water"))
        self.queue = {}

    def fetch(self, key, relevance, *links):
        self.ranking.take(key)
        offered = [Mention(link, link, "") if isinstance(link, str) else link for link in links]
        self.ranking.add(key, "", offered, relevance)
        self.queue |= self.ranking.priorities()
        self.queue.pop(key, None)

    def order(self):
        return sorted(self.queue, key=self.queue.get, reverse=True)


class Initials(Scorer):
    """Knows nothing of the topic, but texts with one initial mean the same."""

    tokens_per_page = 20

    def __init__(self):
        self.texts = []

    def score(self, texts):
        return np.zeros(len(texts))

    def read(self, texts):
        self.texts += texts
        return self.score(texts), np.eye(26, dtype="f")[
            [ord((text or "z")[0]) - 97 for text in texts]
        ]


def test_a_links_own_words_count_most_and_then_its_surroundings():
    crawl = Crawl()
    crawl.fetch("home", 0, "sport", Mention("near", "notes", "on the water"), "water")
    assert crawl.order() == ["water", "near", "sport"]


def test_every_page_that_links_to_a_page_has_a_vote():
    crawl = Crawl()
    crawl.fetch("good", 1, "once", "twice", "mixed")
    crawl.fetch("also good", 1, "twice")
    crawl.fetch("bad", 0, "mixed", "never")
    assert crawl.order() == ["twice", "once", "mixed", "never"]


def test_a_menu_gets_no_votes():
    crawl = Crawl()
    crawl.fetch("good", 1, Mention("contact", "contact", "", in_menu=True), "story")
    assert crawl.order() == ["story", "contact"]


def test_relevance_fades_through_irrelevant_pages():
    crawl = Crawl()
    crawl.fetch("far away", 0, "cold")
    crawl.fetch("good", 1, "tunnel", "first")
    crawl.fetch("tunnel", 0, "deeper", "second")
    crawl.fetch("deeper", 0, "third")
    assert crawl.order() == ["first", "second", "third", "cold"]


def test_links_like_those_that_paid_off_move_up():
    crawl = Crawl(Initials())
    crawl.fetch("home", 0, "bat", "ball", "cup", "aquifer", "arsenic")
    crawl.fetch("aquifer", 1)
    crawl.fetch("bat", 0)
    assert crawl.order()[0] == "arsenic"


def test_links_like_a_start_pages_title_move_up():
    ranked = Ranking("water", Initials())
    ranked.add("home", "aquifers\nand more", [Mention(n, n, "") for n in ("bat", "arsenic")], 1)
    priorities = ranked.priorities()
    assert priorities["arsenic"] > priorities["bat"]


def test_a_page_of_many_links_is_read_a_little_at_a_time_and_the_likeliest_first():
    crawl = Crawl(scorer := Initials())
    crawl.fetch("index", 0, *(f"page {n}" for n in range(1000)), "tap water")
    assert len(crawl.queue) == 1001
    assert "tap water" in scorer.texts
    at_first = len(scorer.texts)
    crawl.fetch("other", 0)
    assert at_first < len(scorer.texts) < 150


def test_a_link_that_fell_off_the_shortlist_comes_back_with_its_votes(monkeypatch):
    monkeypatch.setattr(ranking, "SHORTLIST", 3)
    crawl = Crawl()
    crawl.fetch("fair", 0.6, "old")
    crawl.fetch("good", 0.8, "a", "b", "c", "d")
    assert crawl.order()[-1] == "old"
    crawl.fetch("also good", 0.8, "old")
    assert crawl.order()[0] == "old"
    assert len(crawl.queue) == 5


@pytest.mark.parametrize("seed", range(5))
def test_the_queues_best_link_is_the_shortlists_however_the_weights_move(seed, monkeypatch):
    monkeypatch.setattr(shortlist, "LEADERS", 3)
    rng, listed, queue = np.random.default_rng(seed), Shortlist(500, 4), {}
    for step in range(40):
        weights, keys = rng.normal(size=4), [f"{step}.{n}" for n in range(rng.integers(1, 9))]
        listed.offer(dict.fromkeys(keys, ""), rng.normal(size=(len(keys), 4)), weights)
        queue |= listed.changes(weights)
        best = max(listed.rows, key=lambda key: listed.links[listed.rows[key]] @ weights)
        assert queue.keys() == listed.rows.keys()
        assert max(queue, key=queue.get) == best
        listed.remove(best)
        del queue[best]


def test_learning_page_by_page_equals_ridge_regression_on_all_of_them():
    rng, forecast = random.Random(0), Forecast(0)
    links = np.array([[rng.random() for _ in PRIOR] for _ in range(200)], "f")
    relevances = links[:, 2] * 0.9
    for link, relevance in zip(links, relevances, strict=True):
        forecast.learn(link, relevance)
    ridge = np.diag(STIFFNESS)
    exact = np.linalg.solve(links.T @ links + ridge, links.T @ relevances + ridge @ PRIOR)
    assert forecast.weights()[:-1] == pytest.approx(exact[:-1], abs=1e-3)
