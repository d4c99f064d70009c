"""The small pieces that messages to the user are made of."""

import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text that cannot drive a terminal."""
    return _CONTROL.sub("\ufffd", text)


def cause_of(error: Exception) -> str:
    """What went wrong, in one short line."""
    return " ".join(str(getattr(error, "strerror", None) or error).split())[:200]


def site_says(words: str) -> str:
    """A sentence that ends with the site's own, under one full stop."""
    return f'The site says "{words.rstrip(".")}".'


def site_answered(status: int, url: str) -> str:
    return f"The site answered HTTP {status} for {url}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("ch") else "s")


def quoted(texts: Iterable[str], most: int = 20) -> str:
    """A list for a message: "a", "b" and "c"."""
    names = [f'"{text[:80]}"' for text in dict.fromkeys(texts)]
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "none"
