"""Numbers, money and percentages, with either decimal mark."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from autoscrape.values.cell import Meanings, Sign, Typed

MARKS = {"point": ".", "comma": ","}
_EXACT_DIGITS = 15  # all that a float, and so a spreadsheet, is sure to keep
_LONGEST = 48  # characters
_PHONE_DIGITS = 8

_SYMBOL = r"(?:[$£] ?[A-Z]{2}\b|[A-Z]{0,3}[$¢£¥฿\u20a0-\u20c0＄￥]|[%‰％])"
_NAME = r"(?:[Kk]r|S?Fr|Rs|Rp|zł|Kč|Ft|lei|лв|руб|грн|TL|[Ee]uros?|円|元|원)\.?"
_UNIT = f"{_SYMBOL}|{_NAME}|[A-Z]{{3}}"
_MINUS = "-−–"
_WRITTEN = re.compile(
    rf"(?P<sign>[{_MINUS}+(] ?)?(?:(?P<before>{_UNIT})\s?)?(?P<late_sign>[{_MINUS}+(])?"
    rf"(?P<figures>[.,]?\d+(?:[.,'’\s]\d+)*)(?P<no_cents>[.,][-–—]{{1,2}})?"
    rf"(?P<end>[-)])?(?:\s?(?P<after>{_UNIT}))?(?P<late_end>\))?"
)
# India groups by two above the first thousand: 12,34,567.
_FIGURES = {
    way: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{other}'’\s])\d{{3}}(?:(?P=gap)\d{{3}})*"
        rf"|[1-9]\d?(?:,\d\d)+,\d{{3}}(?<=[{other}]\d{{3}}))(?:[{MARKS[way]}](?P<fraction>\d+))?"
    )
    for way, other in (("point", ","), ("comma", "."))
}
_SHAPE = str.maketrans("23456789", "11111111")
_NOT_DIGIT = re.compile(r"\D")


class _Layout(NamedTuple):
    figures: slice
    places: dict[str, int]  # how many digits are the fraction, in each way that fits
    sign: int
    unit: str
    signs: tuple[Sign, ...]


def read_number(text: str) -> Meanings | None:
    """The whole text as an amount. None also if a float would not keep all of its digits."""
    layout = _layout(text.translate(_SHAPE)) if len(text) <= _LONGEST else None
    if not layout:
        return None
    digits = text[layout.figures]
    digits = digits if digits.isdecimal() else _NOT_DIGIT.sub("", digits)
    whole, by_way = layout.sign * int(digits), dict[str, Typed]()
    for way, places in layout.places.items():
        by_way[way] = value = whole / 10**places if places else whole
        if len(digits) > _EXACT_DIGITS and (
            not places or Decimal(repr(value)) != Decimal(f"{whole}e-{places}")
        ):
            return None
    return Meanings(by_way, layout.unit, layout.signs)


@lru_cache(maxsize=20_000)
def _layout(shape: str) -> _Layout | None:
    """Worked out once for all numbers that differ only in their digits above zero."""
    if not (written := _WRITTEN.fullmatch(shape)):
        return None
    opening = f"{written['sign'] or ''}{written['late_sign'] or ''}".strip()
    marks = f"{opening}{written['end'] or ''}{written['late_end'] or ''}"
    units = [unit for unit in written.group("before", "after") if unit]
    codes = [unit for unit in units if re.fullmatch("[A-Z]{3}", unit)]
    figures = written["figures"]
    fits = {way: fit for way, pattern in _FIGURES.items() if (fit := pattern.fullmatch(figures))}
    if written["no_cents"]:
        fits = {way: fit for way, fit in fits.items() if MARKS[way] == written["no_cents"][0]}
    if not fits or marks not in ("", "+", "()", *_MINUS) or not all(map(_is_currency, codes)):
        return None
    if len(units) > len(codes) + 1:
        return None
    is_plain = figures.isdecimal()
    is_phone = marks == "+" and not units and len(re.sub(r"\s", "", figures)) >= _PHONE_DIGITS
    is_grouped = any(fit["gap"] == "," for fit in fits.values())
    signs = {
        Sign.AMOUNT: len(units) > len(codes) or is_grouped or bool(units and written["after"]),
        Sign.FRACTION: any(fit["fraction"] for fit in fits.values()),
        Sign.CODE: bool(re.match(r"0\d", figures)) or (is_phone and not set(figures) & set(".,")),
        Sign.WEAK: is_plain and bool(codes or marks == "()" or (marks and not opening)),
    }
    return _Layout(
        slice(*written.span("figures")),
        {way: len(fit["fraction"] or "") for way, fit in fits.items()},
        1 if marks in ("", "+") else -1,
        " ".join(units),
        tuple(sign for sign, holds in signs.items() if holds),
    )


@cache
def _is_currency(code: str) -> bool:
    from babel.numbers import is_currency

    return is_currency(code)
