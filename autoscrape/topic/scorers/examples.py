"""Classifiers that learn from the user's example pages as a crawl starts."""

import warnings
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from autoscrape.topic.scorers.scorer import Scorer
from autoscrape.topic.words import stems


class SvmScorer(Scorer):
    """A linear support vector machine over TF-IDF vectors."""

    def __init__(self, topic: str, relevant: Sequence[str], irrelevant: Sequence[str]) -> None:
        texts, labels = _labelled(topic, relevant, irrelevant)
        self._tfidf = TfidfVectorizer(analyzer=stems, sublinear_tf=True)
        self._svm = LinearSVC(class_weight="balanced", random_state=0)
        self._svm.fit(self._tfidf.fit_transform(texts), labels)

    def score(self, texts: Sequence[str]) -> np.ndarray:
        margins: np.ndarray = self._svm.decision_function(self._tfidf.transform(texts))
        return (margins + 1) / 2


class TermsScorer(Scorer):
    """A network with one hidden layer, over how often a text has each of the related terms."""

    def __init__(
        self, topic: str, terms: Sequence[str], relevant: Sequence[str], irrelevant: Sequence[str]
    ) -> None:
        self._terms = list(dict.fromkeys(tuple(stems(term)) for term in terms))
        texts, labels = _labelled(topic, relevant, irrelevant)
        self._network = MLPClassifier((16,), solver="lbfgs", alpha=1, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._network.fit(self._counts(texts), labels)

    def score(self, texts: Sequence[str]) -> np.ndarray:
        chances: np.ndarray = self._network.predict_proba(self._counts(texts))
        return chances[:, 1]

    def _counts(self, texts: Sequence[str]) -> np.ndarray:
        """Each term's count, and their total: that carries over to terms that no example has."""
        lengths = {len(term) for term in self._terms}
        counts = np.zeros((len(texts), len(self._terms)))
        for row, text in zip(counts, map(stems, texts), strict=True):
            found = Counter(
                tuple(text[n : n + k]) for k in lengths for n in range(len(text) - k + 1)
            )
            row[:] = [found.get(term, 0) for term in self._terms]
        return np.log1p(np.column_stack([counts, counts.sum(axis=1)]))


def _labelled(
    topic: str, relevant: Sequence[str], irrelevant: Sequence[str]
) -> tuple[list[str], list[int]]:
    """Links are short, so the topic is an example too, and so is a text that says nothing."""
    on, off = [topic, *relevant], ["", *irrelevant]
    return on + off, [1] * len(on) + [0] * len(off)
