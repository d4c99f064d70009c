"""One way to tidy text, applied to both the page's words and the user's."""

import re
import unicodedata
from collections.abc import Iterable

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def clean(text: str) -> str:
    """Text as a person would retype it: single spaces, nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which labels are compared: no case, and no colon or asterisk at the ends."""
    tidy = clean(text).casefold().replace("’", "'")
    return tidy.strip(" :：*") or tidy


def printable(text: str) -> str:
    """Text that cannot drive a terminal."""
    return _CONTROL.sub("\ufffd", text)


def site_says(words: str) -> str:
    """A sentence that ends with the site's own, under one full stop."""
    return f'The site says "{words.rstrip(".")}".'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("ch") else "s")


def quoted(texts: Iterable[str], most: int = 20) -> str:
    """A list for a message: "a", "b" and "c"."""
    names = [f'"{text[:80]}"' for text in dict.fromkeys(texts)]
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "none"
