"""What stays of a text when its own words and figures are taken out.

"Ely v. Rye, No. 14-38" and "In re Ash, No. 9-1" both end in `, No . 9 - 9`, which shows where
the name in each of them stops.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile

FIGURES, WORDS, EDGE = "<figures>", "<words>", "<edge>"
_TOKEN = re.compile(r"\d+|[^\W\d_]+|\S")
_REACH = 6  # tokens on each side of a value
_NEAR = 120  # characters, enough to hold them

Side = tuple[str, ...]  # from the value outwards


@dataclass(frozen=True)
class Skeleton:
    standing: frozenset[str] = frozenset()  # the words that most of the texts have

    @classmethod
    def of(cls, texts: Collection[str]) -> "Skeleton":
        counts = Counter(word for text in texts for word in set(_TOKEN.findall(text)))
        often = max(2, 0.6 * len(texts))
        return cls(frozenset(word for word, count in counts.items() if count >= often))

    def parts(self, text: str) -> Iterator[tuple[str, re.Match[str]]]:
        for token in _TOKEN.finditer(text):
            is_own = token[0].isalpha() and token[0] not in self.standing
            yield FIGURES if token[0].isdigit() else WORDS if is_own else token[0], token

    def tokens(self, text: str) -> list[str]:
        found = [kind for kind, _ in self.parts(text)]
        return [kind for n, kind in enumerate(found) if kind != WORDS or found[n - 1 : n] != [kind]]

    def sides(self, before: str, after: str) -> tuple[Side, Side]:
        left, right = self.tokens(before[-_NEAR:])[::-1], self.tokens(after[:_NEAR])
        return (*left, EDGE)[:_REACH], (*right, EDGE)[:_REACH]


def agreement(one: Side, other: Side) -> float:
    """From 0 to 1: how far the `other` side runs like `one`. The nearest token counts most."""
    same = sum(takewhile(bool, map(_are_alike, one, other)))
    return 1.0 if same == len(one) > 0 else same / (same + 1)


def _are_alike(one: str, other: str) -> bool:
    return one == other or (one == WORDS and other.isalpha())


def is_unbalanced(text: str) -> bool:
    """Whether it opens a bracket that it does not close, or the reverse."""
    return text.count("(") != text.count(")") or text.count("[") != text.count("]")
