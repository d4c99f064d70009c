"""The AE-SLSTM of one crawl, trained on its example pages as it starts."""

import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from autoscrape.topic.pairs import Pair
from autoscrape.topic.scorers.embedding import EmbeddingScorer
from autoscrape.topic.scorers.scorer import Encode, unit
from autoscrape.topic.siamese import Network, Variant
from autoscrape.topic.training import hold_out, train, vectors_for
from autoscrape.topic.words import EmbeddedWords, WordVectors, words

log = logging.getLogger(__name__)

# From each side, however many examples there are. A phrase is like a link, a passage like a page.
PHRASES, PASSAGES = 700, 100
_PHRASE, _PASSAGE = (1, 3), (8, 20)  # words
EPOCHS = 3
_OWN_SIDE = 0.2  # in a piece's score, the share of the example that it was cut from
_FULL_LIKENESS = 0.4  # a cosine with what sets the relevant examples apart: scores 1
_EXAMPLES = 200  # of each side: enough to tell where they lie


def from_vectors(
    topic: str, relevant: Sequence[str], irrelevant: Sequence[str], path: Path
) -> Network:
    """With a file of word vectors, a piece has the score of the example that it was cut from."""
    pairs = _pieces(topic, relevant, irrelevant)
    return _trained(pairs, vectors_for(pairs, path))


def from_encoder(
    topic: str, relevant: Sequence[str], irrelevant: Sequence[str], encode: Encode
) -> Network:
    """The embedding model gives the word vectors, and tells which pieces are to the point."""
    pairs = _pieces(topic, relevant, irrelevant)
    scores, vectors = EmbeddingScorer(topic, encode).read([pair.text for pair in pairs])
    on, off = (encode(side[:_EXAMPLES]).mean(axis=0) for side in (relevant, irrelevant))
    likeness = vectors @ unit(on - off) / _FULL_LIKENESS
    meant = np.clip((scores + likeness) / 2, 0, 1).tolist()
    pairs = [
        pair._replace(score=_OWN_SIDE * pair.score + (1 - _OWN_SIDE) * score)
        for pair, score in zip(pairs, meant, strict=True)
    ]
    return _trained(pairs, EmbeddedWords(encode, [pair.text for pair in pairs]))


def _trained(pairs: Sequence[Pair], vectors: WordVectors) -> Network:
    log.info("Training the AE-SLSTM on %d pieces of the examples.", len(pairs))
    network, _ = train(
        *hold_out(pairs),
        vectors,
        variant=Variant.AE_SLSTM,
        epochs=EPOCHS,
        report=lambda epoch, fit: log.debug("Epoch %d: %s", epoch, fit),
    )
    return network


def _pieces(topic: str, relevant: Sequence[str], irrelevant: Sequence[str]) -> list[Pair]:
    on, off = _cut([topic, *relevant]), _cut(irrelevant)
    return [Pair(topic, text, score) for score, side in ((1, on), (0, off)) for text in side]


def _cut(examples: Sequence[str]) -> Iterator[str]:
    rng = random.Random(0)  # a resumed run must get the same network
    texts = [words(example) for example in examples]
    for lengths in [_PHRASE] * PHRASES + [_PASSAGE] * PASSAGES:
        text, length = rng.choice(texts), rng.randint(*lengths)
        start = int(max(0, len(text) - length + 1) * rng.random() ** 2)  # the opening says most
        yield " ".join(text[start : start + length])
