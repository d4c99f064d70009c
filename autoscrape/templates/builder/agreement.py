"""Whether two places on a page state the same thing, each in its own way."""

import re

from autoscrape.page.lists.labels import PREFIX
from autoscrape.templates.builder.spots import part_of
from autoscrape.text.words import clean, key

_IDENTIFIER = re.compile(r"\d{6}|[A-Z]-?\d{3}|\d[A-Z]+\d")
_ONE_NUMBER = re.compile(r"\D*\d+(?:[., '’]\d{3}\b)*(?:[.,]\d+)?\D*")
_MONEY = re.compile(r"[$€£¥₹]|\d[.,]\d\d\b")


def agree(other: str, value: str) -> bool:
    """It may lack the value's label, or write its amount in another way."""
    label = PREFIX.match(value)
    if key(other) in (key(value), label and key(value[label.end() :])):
        return True
    if is_amount(other) and is_amount(value):
        return _amount(other) == _amount(value)
    digits = re.findall(r"\d+", other)
    code = is_identifier(other) or (
        len("".join(digits)) > 2 and digits == re.findall(r"\d+", value)
    )
    return code and len(other) < len(value) and part_of(value, other) is not None


def is_identifier(text: str) -> bool:
    """Too unusual to stand on a page twice by chance."""
    return _IDENTIFIER.search(text) is not None


def is_amount(text: str) -> bool:
    plain = sum(map(str.isalpha, text)) < 5 or _MONEY.search(text) is not None
    return len(text) < 40 and plain and _ONE_NUMBER.fullmatch(clean(text)) is not None


def _amount(text: str) -> tuple[str, str]:
    """Its units and its fraction. Three digits after a point or a comma are thousands."""
    digits = re.findall(r"\d+", text)
    fraction = digits.pop() if len(digits) > 1 and len(digits[-1]) != 3 else ""
    return "".join(digits), fraction.rstrip("0")
