"""Words, and their vectors from a file in GloVe's format or from an embedding model."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from autoscrape.errors import UsageError
from autoscrape.lazy import lazy
from autoscrape.plan.typed import unreadable
from autoscrape.topic.scorers.scorer import Encode

WORDS = 60  # of each text, that a network reads
COMMON_WORDS = 100_000  # GloVe files list their words by frequency, and some hold millions
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: a character stands for a word
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def stems(text: str) -> list[str]:
    """Words cut short, so that most forms of one agree, in any language that adds endings."""
    return [word.removesuffix("s")[:6] or word for word in words(text)]


class WordVectors:
    def __init__(self, vocabulary: Sequence[str], vectors: np.ndarray) -> None:
        self.vocabulary = vocabulary
        self.vectors = vectors

    @classmethod
    def read(cls, path: Path, needed: Collection[str] = ()) -> "WordVectors":
        """The file's commonest words, and any of its rarer ones that are `needed`."""
        found: dict[str, np.ndarray] = {}
        try:
            with path.open(encoding="utf-8-sig", errors="replace") as lines:
                width = 0
                for number, line in enumerate(lines, 1):
                    word, _, rest = line.strip().replace("\t", " ").partition(" ")
                    word = word.casefold()
                    wanted = len(found) < COMMON_WORDS or word in needed
                    is_header = number == 1 and rest.isdigit()  # word2vec's "400000 300"
                    if is_header or not wanted or word in found or words(word) != [word]:
                        continue
                    if (vector := _vector(rest.split(), width, f"{path}, line {number}")).size:
                        found[word], width = vector, vector.size
        except OSError as error:
            raise unreadable(path, error) from None
        if not found:
            raise UsageError(f"{path} holds no word vectors. Name a text file in GloVe's format.")
        return cls(list(found), np.array(list(found.values())))

    @lazy
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.vocabulary)}

    def rows(self, text: str) -> list[int]:
        """Where each known word of a text stands in `vectors`."""
        return [self._rows[word] for word in words(text) if word in self._rows]

    def standardised(self) -> "WordVectors":
        """Around 0 with a spread of 1, as a network likes its inputs."""
        centred = self.vectors - self.vectors.mean(axis=0)
        return WordVectors(self.vocabulary, (centred / (centred.std() or 1)).astype(np.float16))


class EmbeddedWords(WordVectors):
    """Each word as a sentence model embeds it alone, worked out when it is first met."""

    def __init__(self, encode: Encode, samples: Sequence[str]) -> None:
        listed = sorted({word for text in samples for word in words(text)})
        first = encode(listed)
        self._encode, self._mean = encode, first.mean(axis=0)
        self._spread = (first - self._mean).std() or 1
        super().__init__([], np.zeros((COMMON_WORDS, first.shape[1]), np.float16))
        self._add(listed, first)

    def rows(self, text: str) -> list[int]:
        opening = words(text)[:WORDS]
        new = [word for word in dict.fromkeys(opening) if word not in self._rows]
        if new := new[: len(self.vectors) - len(self._rows)]:
            self._add(new, self._encode(new))
        return [self._rows[word] for word in opening if word in self._rows]

    def standardised(self) -> WordVectors:
        return self

    def _add(self, new: Sequence[str], vectors: np.ndarray) -> None:
        rows = range(len(self._rows), len(self._rows) + len(new))
        self.vectors[rows] = (vectors - self._mean) / self._spread
        self._rows.update(zip(new, rows, strict=True))


def _vector(fields: list[str], width: int, place: str) -> np.ndarray:
    """Empty for a phrase, which some of the published files have among their words."""
    try:
        vector = np.array(fields[-width:], np.float32)
    except ValueError:
        vector = np.empty(0, np.float32)
    if vector.size < max(width, 1) or not np.isfinite(vector).all():
        raise UsageError(
            f"{place} is not a word followed by {width or 'its'} numbers. "
            "Name a whole, unpacked UTF-8 file in GloVe's format."
        )
    return vector if len(fields) == vector.size else vector[:0]
