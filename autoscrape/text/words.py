"""Tidying text: one function for each purpose, applied to the page's words and the user's."""

import re
import unicodedata

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_HTML_SPACES = re.compile(r"[ \t\n\f\r]+")
_WORD = re.compile(r"[^\W_]+")
_KEYBOARD = str.maketrans("‘’“”„–—−‑", '\'\'"""----')


def clean(text: str) -> str:
    """Text as a person would retype it: single spaces, nothing invisible."""
    text = " ".join(text.split())
    if text.isascii():
        return text
    if not text.isprintable() and _INVISIBLE.search(text):
        text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The form in which labels are compared: no case, and no colon or asterisk at the ends."""
    tidy = clean(text).casefold().replace("’", "'")
    return tidy.strip(" :：*") or tidy


def collapse(text: str) -> str:
    """Single spaces as HTML makes them, which leaves no-break spaces alone."""
    return _HTML_SPACES.sub(" ", text).strip(" ")


def straight(text: str) -> str:
    """With the quotes and dashes of a keyboard. Every character keeps its place."""
    return text if text.isascii() else text.translate(_KEYBOARD)


def key(text: str) -> str:
    """The form in which values are compared: no case, no spaces, straight quotes and dashes."""
    return straight(clean(text)).casefold().replace(" ", "")


def words(text: str) -> list[str]:
    """The runs of letters and digits, without case."""
    return _WORD.findall(clean(text).casefold())


def figures(text: str) -> int:
    """The number that its digits spell, whatever groups them: "1.234" and "1 234" are 1234."""
    return int(re.sub(r"\D", "", text))


def letters(text: str) -> str:
    """Only the letters and digits, without case."""
    return "".join(words(text))
