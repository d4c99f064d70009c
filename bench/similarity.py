"""AE-SLSTM and its three simpler variants on the SICK sentence pairs.

    python -m bench.similarity PATH/TO/data/similarity

Each is trained by `autoscrape train` on the training pairs, which picks its epoch on the trial
pairs, and is then measured on the test pairs. SICK is for non-commercial use, so the models go
to a temporary folder.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from autoscrape.topic.encoder import Encoder
from autoscrape.topic.pairs import Pair, read_pairs
from autoscrape.topic.scorers.scorer import unit
from autoscrape.topic.siamese import Network, Variant
from autoscrape.topic.training import Fit, evaluate, fit_of, scale_of
from autoscrape.topic.words import WordVectors, words

COLUMNS = "sentence_A,sentence_B,relatedness_score"


def write_vectors(vocabulary: Iterable[str], path: Path) -> None:
    """A file in GloVe's format, with each word as the sentence model embeds it alone."""
    listed = list(vocabulary)
    with path.open("w", encoding="utf-8") as file:
        for word, vector in zip(listed, Encoder()(listed), strict=True):
            print(word, *(f"{value:.4f}" for value in vector), file=file)


def train(*arguments: object) -> None:
    command = [sys.executable, "-m", "autoscrape", "train", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=sys.stderr)


def mean_vectors(vectors: WordVectors, training: list[Pair], test: list[Pair]) -> Fit:
    """The cosine of mean word vectors; a line fitted to the training pairs gives it their scale."""
    centred = vectors.vectors - vectors.vectors.mean(axis=0)

    def cosines(pairs: list[Pair]) -> np.ndarray:
        sides = (
            [centred[vectors.rows(pair[side])].mean(axis=0) for pair in pairs] for side in (0, 1)
        )
        first, second = (unit(np.array(side)) for side in sides)
        return (first * second).sum(axis=1)

    line = np.polyfit(cosines(training), [pair.score for pair in training], 1)
    return fit_of(np.polyval(line, cosines(test)), np.array([pair.score for pair in test]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    files = [data / f"SICK_{part}.txt" for part in ("train", "trial", "test_annotated")]
    training, trial, test = (read_pairs(str(file), COLUMNS) for file in files)
    texts = (text for pair in (*training, *trial, *test) for text in pair[:2])
    with tempfile.TemporaryDirectory() as scratch:
        vectors, model = Path(scratch, "vectors.txt"), Path(scratch, "model.npz")
        write_vectors(sorted({word for text in texts for word in words(text)}), vectors)
        print("untrained mean vectors:", mean_vectors(WordVectors.read(vectors), training, test))
        for variant in Variant:
            inputs = (files[0], "--check", files[1], "--columns", COLUMNS, "--vectors", vectors)
            train(*inputs, "--variant", variant, "-o", model)
            print(
                f"{variant}:", evaluate(Network.load(model), test, scale_of(training)), flush=True
            )


if __name__ == "__main__":
    main()
