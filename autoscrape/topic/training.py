"""Fit a Siamese network to scored pairs: mean squared error, Adam and batch normalisation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import autograd
import autograd.numpy as xp
import numpy as np
import pandas as pd
from autograd.misc.optimizers import adam

from autoscrape.errors import UsageError
from autoscrape.topic import siamese
from autoscrape.topic.pairs import Pair
from autoscrape.topic.siamese import Network, Variant, Weights
from autoscrape.topic.words import WordVectors
from autoscrape.topic.words import words as split

UNITS = 100
BATCH = 64
STEP_SIZE = 0.003
DROPOUT = 0.1
FEWEST_PAIRS = 20


@dataclass(frozen=True)
class Fit:
    """How well predictions agree with scores."""

    pearson: float
    spearman: float
    mse: float

    def __str__(self) -> str:
        return f"Pearson {self.pearson:.3f}, Spearman {self.spearman:.3f}, MSE {self.mse:.3f}"


def fit_of(predicted: np.ndarray, scores: np.ndarray) -> Fit:
    both = pd.DataFrame({"predicted": predicted, "scores": scores})
    pearson, spearman = both.corr().to_numpy()[0, 1], both.corr("spearman").to_numpy()[0, 1]
    return Fit(float(pearson), float(spearman), float(np.mean((predicted - scores) ** 2)))


def evaluate(network: Network, pairs: Sequence[Pair], scale: tuple[float, float]) -> Fit:
    """`scale` is the lowest and the highest score that the network was trained on."""
    topics, texts, scores = zip(*pairs, strict=True)
    similarity = network.similarity(network.represent(topics), network.represent(texts))
    return fit_of(np.interp(similarity, (0, 1), scale), np.array(scores))


def scale_of(pairs: Sequence[Pair]) -> tuple[float, float]:
    return min(pair.score for pair in pairs), max(pair.score for pair in pairs)


def hold_out(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Nine tenths to learn from, and a tenth, spread over all the scores, to check on."""
    if len(pairs) < FEWEST_PAIRS:
        raise UsageError(f"There are {len(pairs)} pairs. Training takes at least {FEWEST_PAIRS}.")
    ordered = sorted(pairs, key=lambda pair: pair.score)
    return [pair for n, pair in enumerate(ordered) if n % 10 != 5], ordered[5::10]


def vectors_for(pairs: Sequence[Pair], path: Path) -> WordVectors:
    needed = {word for pair in pairs for word in split(f"{pair.topic} {pair.text}")}
    words = WordVectors.read(path, needed)
    readable = sum(bool(words.rows(pair.topic) and words.rows(pair.text)) for pair in pairs)
    if readable < len(pairs) / 2:
        raise UsageError(
            f"{path} has no words for most of the pairs. Use vectors of their language."
        )
    return words


def train(
    pairs: Sequence[Pair],
    checks: Sequence[Pair],
    words: WordVectors,
    *,
    variant: Variant,
    epochs: int,
    report: Callable[[int, Fit], None],
) -> tuple[Network, Fit]:
    """The network as it was after the epoch in which it did best on `checks`."""
    rng = np.random.default_rng(0)
    words = words.standardised()
    texts = [[words.rows(pair.topic), words.rows(pair.text)] for pair in pairs]
    scale = scale_of([*pairs, *checks])
    targets = np.interp([pair.score for pair in pairs], scale, (0, 1)).astype(np.float32)
    steps = max(1, len(pairs) // BATCH, min(20, len(pairs) // 8))  # few pairs, small batches
    batches = _batches(len(pairs), steps, rng)
    best: list[tuple[Network, Fit]] = []

    def loss(weights: Weights, _step: int) -> Any:
        weights = {name: value.astype(np.float32) for name, value in weights.items()}  # for speed
        batch = next(batches)
        inputs, mask = siamese.pad(words.vectors, [texts[n][s] for s in (0, 1) for n in batch])
        kept = rng.random((len(batch), inputs.shape[2]), np.float32) >= DROPOUT
        inputs *= np.tile(kept, (2, 1)) / np.float32(1 - DROPOUT)  # the same for both of a pair
        both = siamese.represent(xp, variant, weights, inputs, mask)
        topics, pages = both[: len(batch)], both[len(batch) :]
        predicted = siamese.similarity(xp, weights, xp.var(both, axis=0), topics, pages)
        return xp.mean((predicted - targets[batch]) ** 2)

    def check(weights: Weights, step: int, _gradient: Weights) -> None:
        if step == 0 or step % steps:
            return
        sample = [text for pair in texts[:: len(texts) // 500 + 1] for text in pair]
        variance = siamese.represent_rows(variant, weights, words.vectors, sample).var(axis=0)
        network = Network(variant, weights, variance, words)
        fit = evaluate(network, checks, scale)
        report(step // steps, fit)
        if not best or fit.mse < best[0][1].mse:
            best[:] = [(network, fit)]

    start = siamese.initial_weights(variant, words.vectors.shape[1], UNITS, rng)
    with np.errstate(over="ignore"):  # far out, tanh's slope is rightly 1 / infinity
        adam(autograd.grad(loss), start, check, num_iters=epochs * steps + 1, step_size=STEP_SIZE)
    return best[0]


def _batches(count: int, steps: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from np.array_split(rng.permutation(count), steps)
