"""The attention-enhanced Siamese LSTM (AE-SLSTM), and the three simpler networks it grew from.

Functions take `xp`, which is NumPy in a crawl and its differentiable twin in training.
"""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np

from autoscrape.errors import UsageError
from autoscrape.plan.typed import unreadable
from autoscrape.topic.words import WORDS, WordVectors

Weights: TypeAlias = dict[str, Any]


class Variant(StrEnum):
    PLAIN = "plain"
    BIDIRECTIONAL = "bidirectional"
    ATTENTIVE = "attentive"
    AE_SLSTM = "ae-slstm"  # attentive, with peepholes


def initial_weights(variant: Variant, width: int, units: int, rng: np.random.Generator) -> Weights:
    directions = ("ahead", "back") if variant is Variant.BIDIRECTIONAL else ("ahead",)
    outputs = units * len(directions)
    weights: Weights = {"scale": np.ones(outputs)}
    for direction in directions:
        weights[f"{direction}.input"] = rng.normal(0, 0.5 * width**-0.5, (width, 4 * units))
        weights[f"{direction}.state"] = rng.normal(0, 0.5 * units**-0.5, (units, 4 * units))
        weights[f"{direction}.bias"] = np.repeat([0, 2, 0, 0], units)  # remember, at first
        if variant is Variant.AE_SLSTM:
            weights[f"{direction}.peepholes"] = np.zeros((3, units))
    return {name: value.astype(np.float32) for name, value in weights.items()}


def pad(vectors: np.ndarray, texts: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Word vectors as (step, text, width), and a mask that is 1 where a text has a word."""
    steps = min(WORDS, max(1, *map(len, texts)))
    inputs = np.zeros((steps, len(texts), vectors.shape[1]), np.float32)
    mask = np.zeros((steps, len(texts), 1), np.float32)
    for column, rows in enumerate(texts):
        inputs[: len(rows), column] = vectors[rows[:steps]]
        mask[: len(rows), column] = 1
    return inputs, mask


def represent(xp: Any, variant: Variant, weights: Weights, inputs: Any, mask: Any) -> Any:
    """One vector for each text. Topic and page go through twin LSTMs, which share their weights."""
    states = lstm(xp, weights, "ahead", inputs, mask)
    if variant is Variant.PLAIN:
        return states[-1]
    if variant is Variant.BIDIRECTIONAL:
        back = lstm(xp, weights, "back", inputs[::-1], mask[::-1])
        return xp.concatenate([states[-1], back[-1]], axis=1)
    return attend(xp, xp.array(states), mask)


def lstm(xp: Any, weights: Weights, direction: str, inputs: Any, mask: Any) -> list[Any]:
    """The hidden state after each word. Padding leaves a text's state as it was."""
    recurrent = weights[f"{direction}.state"]
    peepholes = weights.get(f"{direction}.peepholes")
    peep_in, peep_forget, peep_out = (0, 0, 0) if peepholes is None else peepholes
    units = recurrent.shape[0]
    hidden = cell = np.zeros((inputs.shape[1], units), np.float32)
    states = []
    for word, present in zip(inputs, mask, strict=True):
        drive = xp.dot(word, weights[f"{direction}.input"]) + xp.dot(hidden, recurrent)
        drive = drive + weights[f"{direction}.bias"]
        let_in, keep, candidate, let_out = (drive[:, n * units : (n + 1) * units] for n in range(4))
        new_cell = _sigmoid(xp, keep + peep_forget * cell) * cell
        new_cell = new_cell + _sigmoid(xp, let_in + peep_in * cell) * xp.tanh(candidate)
        new_hidden = _sigmoid(xp, let_out + peep_out * new_cell) * xp.tanh(new_cell)
        cell = present * new_cell + (1 - present) * cell
        hidden = present * new_hidden + (1 - present) * hidden
        states.append(hidden)
    return states


def attend(xp: Any, states: Any, mask: Any) -> Any:
    """The states, weighted by the softmax of their tanh over the words."""
    attention = xp.exp(xp.tanh(states)) * mask
    return xp.sum(states * attention, axis=0) / (xp.sum(attention, axis=0) + 1e-9)


def similarity(xp: Any, weights: Weights, variance: Any, topics: Any, pages: Any) -> Any:
    """exp(-L1) after batch normalisation, whose mean and shift cancel between the twins."""
    apart = weights["scale"] * (topics - pages) / xp.sqrt(variance + 1e-6)
    # A sum over all the units would start so far out that exp() had no slope to learn by.
    return xp.exp(-xp.mean(xp.abs(apart), axis=-1))


def _sigmoid(xp: Any, x: Any) -> Any:
    return 0.5 * xp.tanh(0.5 * x) + 0.5  # cannot overflow


@dataclass(frozen=True)
class Network:
    """A trained network with its word vectors: all that a crawl needs, in one file."""

    variant: Variant
    weights: Weights
    variance: np.ndarray  # of the training texts' vectors, in place of a batch's
    words: WordVectors

    def represent(self, texts: Sequence[str]) -> np.ndarray:
        rows = [self.words.rows(text) for text in texts]
        return represent_rows(self.variant, self.weights, self.words.vectors, rows)

    def similarity(self, topics: np.ndarray, pages: np.ndarray) -> np.ndarray:
        """From 0 to 1, for vectors from `represent`."""
        found: np.ndarray = similarity(np, self.weights, self.variance, topics, pages)
        return found

    def save(self, file: IO[bytes]) -> None:
        np.savez(
            file,
            variant=self.variant.value,
            variance=self.variance,
            vocabulary=np.frombuffer("\n".join(self.words.vocabulary).encode(), np.uint8),
            vectors=self.words.vectors,
            **self.weights,
        )

    @classmethod
    def load(cls, path: Path) -> "Network":
        try:
            with np.load(path, allow_pickle=False) as archive:
                parts = dict(archive)
            vocabulary = parts.pop("vocabulary").tobytes().decode().split("\n")
            words = WordVectors(vocabulary, parts.pop("vectors"))
            return cls(Variant(str(parts.pop("variant"))), parts, parts.pop("variance"), words)
        except OSError as error:
            raise unreadable(path, error) from None
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise UsageError(f"{path} is not a model. Make one with `autoscrape train`.") from None


def represent_rows(
    variant: Variant, weights: Weights, vectors: np.ndarray, texts: Sequence[Sequence[int]]
) -> np.ndarray:
    """`represent` for any number of texts, a few hundred at a time."""
    batches = (pad(vectors, texts[start : start + 256]) for start in range(0, len(texts), 256))
    return np.concatenate([represent(np, variant, weights, *batch) for batch in batches])
