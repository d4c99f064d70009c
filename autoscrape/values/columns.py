"""Whether a column holds numbers or dates, and how they are written, by all of its values."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

from autoscrape.text.words import words
from autoscrape.values.cell import Meanings, Sign, Typed
from autoscrape.values.date_cells import read_date
from autoscrape.values.numbers import read_number

WAYS = {"number": ("point", "comma"), "date": ("DMY", "MDY")}

_NO_VALUE = re.compile(r"[-–—.?*]+|n[./]? ?[ad]\.?|k\. ?a\.|null|none|unknown|tb[ad]", re.I)
# The word that a header ends or starts with: "Case number" and "Nº de dossier", not "Case fee".
_NAMES_A_CODE = re.compile(
    r"(?:^| )(?:id|no|nr|num|number|code|zip|zipcode|postcode|fips|\w*phone|tel|fax|mobile|ref"
    r"|reference|licen[cs]e|permit|case|docket|account|parcel|badge|ssn|ein|npi|isbn|sku|version"
    r"|section|tract|plz|cep|cp|nif|siren|siret|telefon|tel[eé]fono|\w*nummer|\w*zeichen)$"
    r"|^(?:id|nr|nº|n[uú]m[eé]ro(?! de \w+s$)|c[oó]digo|codice|code|zip)\b"
)
_NAMES_A_TIME = re.compile(
    r"\b(?:time|starts?|ends?|(?:uhr)?zeit|beginn|tijd|ora|hora|heure)\b", re.I
)
_CLOCK = re.compile(r"[012]?\d\.[0-5]\d")
_CODE_DIGITS = 9  # so many in every value, and never a separator: no count looks like that
_GIVE_UP = 200  # values that do not fit, past which a column of mostly such is plainly text


class Doubt(StrEnum):
    """Why a column that looks like numbers or dates stays text."""

    MISFIT = "misfit"
    EITHER_WAY = "either way"
    BOTH_WAYS = "both ways"
    NO_CENTURY = "no century"
    MAY_BE_CODE = "may be code"


@dataclass(frozen=True)
class Unsure:
    doubt: Doubt
    kind: str  # "number" or "date"
    example: str


@dataclass(frozen=True)
class ColumnType:
    kind: str
    way: str
    has_fractions: bool
    has_units: bool
    has_misfits: bool
    read: Callable[[str], Meanings | None]

    def convert(self, text: str) -> tuple[Typed | None, str]:
        """The value and its unit; no value if the text is not one."""
        meanings = self.read(text)
        if not meanings or (value := meanings.by_way.get(self.way)) is None:
            return None, ""
        is_whole = self.has_fractions and type(value) is int
        return float(value) if is_whole else value, meanings.unit  # type: ignore[arg-type]


class _Tally:
    """How well a column's values read as one kind."""

    def __init__(self, kind: str, read: Callable[[str], Meanings | None]) -> None:
        self.kind, self.read = kind, read
        self.fits = self.misfits = 0
        self.by_way = Counter[str]()
        self.signs: dict[Sign, str] = {}  # each with an example
        self.fractions: set[str] = set()  # the ways in which some value has one
        self.units: set[str] = set()
        self.misfit = self.either_way = self.one_way = ""  # examples

    def add(self, text: str, times: int) -> None:
        if not (meanings := self.read(text)):
            self.misfits += times
            self.misfit = self.misfit or text
            return
        self.fits += times
        for way, value in meanings.by_way.items():
            self.by_way[way] += times
            if type(value) is float:
                self.fractions.add(way)
        if len(meanings.by_way) == 1:
            self.one_way = text
        elif not self.either_way and len(set(meanings.by_way.values())) > 1:
            self.either_way = text
        for sign in meanings.signs:
            self.signs.setdefault(sign, text)
        if meanings.unit:
            self.units.add(meanings.unit)

    @property
    def ways(self) -> list[str]:
        """Those in which most values can be read."""
        most = max(self.by_way.values(), default=0)
        return [way for way in WAYS[self.kind] if self.by_way[way] == most]


class ColumnEvidence:
    """All that has to be remembered of a column's values, however many there are."""

    def __init__(self, header: str, choice: str = "", language: str = "") -> None:
        """`choice` is "text", a kind or a way of writing, where the user has made one."""
        self._header, self._choice = header, choice
        both = _Tally("number", read_number), _Tally("date", lambda t: read_date(t, language))
        self._tallies = [t for t in both if choice in ("", t.kind, *WAYS[t.kind])]
        self._has_placeholders = False
        self._lengths: set[int] = set()  # of plain digits; 0 for any other value
        self._places: set[int] = set()  # how many digits follow a point
        self._padded = ""  # an example of a fraction that ends in 0

    @property
    def is_open(self) -> bool:
        """Whether further values can still matter."""
        return bool(self._tallies)

    def add(self, texts: Iterable[str]) -> None:
        for text, times in Counter(texts).items():
            if not text:
                continue
            if not text[-1].isdigit() and _NO_VALUE.fullmatch(text):
                self._has_placeholders = True
                continue
            for tally in self._tallies:
                tally.add(text, times)
                if tally.misfits > _GIVE_UP + tally.fits and not self._choice:
                    self._tallies = [other for other in self._tallies if other is not tally]
            if not self._tallies:
                return
            self._lengths.add(len(text) if text.isdecimal() else 0)
            if fraction := text.partition(".")[2]:
                self._places.add(len(fraction))
                self._padded = text if len(fraction) > 1 and fraction[-1] == "0" else self._padded

    def proven_ways(self) -> list[str]:
        """The way that the values themselves show, which speaks for the table's other columns."""
        tally = self._best()
        is_proof = tally and not tally.misfits and not self._is_code(tally) and len(tally.ways) == 1
        return tally.ways if tally and is_proof else []

    def decide(self, usual: Collection[str]) -> ColumnType | Unsure | None:
        """None for plain text. `usual` are the ways that the page and other columns speak for."""
        if not (tally := self._best()):
            return None
        if not self._choice:
            if tally.misfits > tally.fits or self._is_code(tally):
                return None
            if unsure := self._doubt(tally):
                return unsure
        ways = [self._choice] if self._choice in WAYS[tally.kind] else tally.ways
        if len(ways) > 1 and tally.either_way:
            ways = self._likely(tally, [way for way in ways if way in usual])
            if len(ways) != 1:
                return Unsure(Doubt.EITHER_WAY, tally.kind, tally.either_way)
        way = ways[0]
        has_misfits = self._has_placeholders or tally.by_way[way] < tally.fits + tally.misfits
        has_fractions = way in tally.fractions
        return ColumnType(
            tally.kind, way, has_fractions, bool(tally.units), has_misfits, tally.read
        )

    def _best(self) -> _Tally | None:
        fitting = (tally for tally in self._tallies if tally.fits or self._choice)
        return max(fitting, key=lambda tally: tally.fits, default=None)

    def _likely(self, tally: _Tally, usual: list[str]) -> list[str]:
        if Sign.DOTTED in tally.signs:
            return ["DMY"]
        # No price in dollars or pounds has a comma and three decimals.
        if tally.units and tally.units <= {"$", "£", "US$", "USD"} and "," in tally.either_way:
            return ["point"] if tally.either_way.lstrip("-(")[0] in "$£U" else usual
        return usual

    def _is_code(self, tally: _Tally) -> bool:
        if tally.kind != "number" or Sign.AMOUNT in tally.signs:
            return False
        header = " ".join(words(re.sub("#|№|[Nn]°", " nr ", self._header)))
        is_long = len(self._lengths) == 1 and min(self._lengths) >= _CODE_DIGITS
        is_named = bool(_NAMES_A_CODE.search(header)) and not header.startswith("nr of ")
        return Sign.CODE in tally.signs or is_long or is_named

    def _doubt(self, tally: _Tally) -> Unsure | None:
        signs = tally.signs
        is_amount = Sign.AMOUNT in signs
        # Items 1.1 and 1.10 of an agenda are not one number.
        is_outline = tally.kind == "number" and not is_amount and len(self._places) > 1
        clock = _NAMES_A_TIME.search(self._header) and _CLOCK.fullmatch(tally.one_way)
        examples = (
            (Doubt.MAY_BE_CODE, clock and clock[0]),
            (Doubt.MISFIT, tally.misfit),
            (Doubt.BOTH_WAYS, tally.by_way[tally.ways[0]] < tally.fits and tally.one_way),
            (Doubt.NO_CENTURY, signs.get(Sign.NO_CENTURY)),
            (Doubt.MAY_BE_CODE, signs.get(Sign.CODE)),
            (Doubt.MAY_BE_CODE, not (is_amount or Sign.FRACTION in signs) and signs.get(Sign.WEAK)),
            (Doubt.MAY_BE_CODE, is_outline and min(self._places) == 1 and self._padded),
        )
        return next((Unsure(doubt, tally.kind, text) for doubt, text in examples if text), None)
