"""The longer prefixes that together cover a shorter one."""

import re
import string
from collections.abc import Collection
from dataclasses import dataclass

from autoscrape.text.phrases import plain

WILDCARDS = ("%", "*")
_LONGEST = 40
_PUNCTUATION = " '-.,&/"
_ALPHABETS = (
    string.digits,
    string.ascii_lowercase,
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґ",
    "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώ",
)
_ACCENTED = "àáâãäåæçčèéêëìíîïłñòóôõöøšßùúûüýž"


@dataclass(frozen=True)
class Prefix:
    stem: str
    wildcard: str = ""

    @classmethod
    def read(cls, value: str) -> "Prefix":
        return cls(value[:-1], value[-1]) if value.endswith(WILDCARDS) else cls(value)

    def following(self, records: Collection[str]) -> list[str]:
        """The characters that come after it, where it starts a word of these records."""
        after = re.compile(rf"(?<!\w)(?={re.escape(self.stem.lower())}(.))")
        found = sorted({letter for text in records for letter in after.findall(text.lower())})
        return [letter for letter in found if letter.isalnum() or letter in _PUNCTUATION]

    def is_within(self, records: Collection[str]) -> bool:
        """Whether all of these records have it, and some not at the start of a word."""
        stem, texts = plain(self.stem), list(map(plain, records))
        at_start = re.compile(rf"(?<!\w){re.escape(stem)}")
        is_in_all = stem.isalnum() and all(stem in text for text in texts)
        return is_in_all and not all(map(at_start.search, texts))

    @property
    def ends_plainly(self) -> bool:
        """Sites drop spaces, punctuation and accents, and then answer some other search."""
        return self.stem[-1:].lower() not in {*_PUNCTUATION, *_ACCENTED}

    def likely(self, records: Collection[str]) -> list[str]:
        """With each letter of its own alphabet, and each character that the records show."""
        last = next(filter(str.isalnum, reversed(self.stem.lower())), "a")
        alphabet = next((letters for letters in _ALPHABETS if last in letters), _ALPHABETS[1])
        longer = self._with([*alphabet, *self.following(records)])
        # Plain "Lee" matches "Lee%" and none of its longer forms.
        return [self.stem, *longer] if self.wildcard and self.stem else longer

    def unlikely(self) -> list[str]:
        """With the characters that may hide behind the cap: "Müller" sorts after "Murphy"."""
        return self._with([*string.ascii_lowercase, *string.digits, *_PUNCTUATION, *_ACCENTED])

    def _with(self, letters: list[str]) -> list[str]:
        if len(self.stem) >= _LONGEST:
            return []
        if not self.stem.strip():
            letters = [letter for letter in letters if letter.isalnum()]
        elif self.stem.endswith(" "):
            letters = [letter for letter in letters if letter != " "]
        # A site that heeds case is taken to spell its names as the user did.
        if self.stem == self.stem.upper():
            letters = [c.upper() if len(c.upper()) == 1 else c for c in letters]
        return [self.stem + letter + self.wildcard for letter in dict.fromkeys(letters)]
