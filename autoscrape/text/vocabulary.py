"""Lists of words, matched alike in prose and in identifiers such as "btnLog_In"."""

import re
import unicodedata
from functools import lru_cache

from autoscrape.lazy import lazy

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]|\d)")
_ACCENT = re.compile("[\u0300-\u036f]")
_FIRST_UNSPACED_SCRIPT = "\u0e00"


class Vocabulary:
    """Words and phrases between commas, to look for in the result of `bare_words`.

    A star lets a word go on at that end. Scripts that put no spaces between words need none.
    """

    def __init__(self, entries: str) -> None:
        self._entries = entries

    def find(self, words: str) -> str:
        """The first entry among these words, or nothing."""
        found = self._pattern.search(words)
        return found[0] if found else ""

    def starts(self, words: str) -> str:
        """The entry that these words begin with, or nothing."""
        found = self._pattern.match(words)
        return found[0] if found else ""

    def is_all_of(self, words: str) -> bool:
        return self._pattern.fullmatch(words) is not None

    @lazy
    def _pattern(self) -> re.Pattern[str]:
        whole: list[str] = []
        anywhere: list[str] = []
        for entry in map(str.strip, self._entries.split(",")):
            unspaced = entry[0] >= _FIRST_UNSPACED_SCRIPT
            ending = "" if entry.endswith("*") or unspaced else r"\b"
            pattern = " ?".join(bare_words(entry).split()) + ending
            (anywhere if entry.startswith("*") or unspaced else whole).append(pattern)
        return re.compile("|".join([rf"\b(?:{'|'.join(whole)})", *anywhere]))


@lru_cache(maxsize=4096)
def bare_words(text: str) -> str:
    """Lower-case words without accents or punctuation: "btnLog_In" gives "btn log in"."""
    return " ".join(_WORD_BREAK.sub(" ", unaccented(text)).lower().split())


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
