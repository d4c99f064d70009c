"""What the text of one cell may mean, before its column says which."""

from datetime import date
from enum import Enum, auto
from typing import NamedTuple

Typed = int | float | date  # a datetime is a date


class Sign(Enum):
    """Something in how a value is written that bears on its whole column."""

    AMOUNT = auto()  # a currency's symbol, a percent sign, or commas between thousands
    FRACTION = auto()
    CODE = auto()  # as no amount is written: 00123, +15035550100
    WEAK = auto()  # (12) or CAD 1234: an amount only among amounts
    DOTTED = auto()  # 03.04.2020, which puts the day first
    NO_CENTURY = auto()


class Meanings(NamedTuple):
    by_way: dict[str, Typed]  # its value in each way of writing that it fits: "DMY", "point"
    unit: str = ""  # a currency, "%" or a time zone, as written
    signs: tuple[Sign, ...] = ()
