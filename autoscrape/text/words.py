"""One way to tidy text, applied to both the page's words and the user's."""

import re
import unicodedata

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def clean(text: str) -> str:
    """Text as a person would retype it: single spaces, nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which labels are compared: no case, and no colon or asterisk at the ends."""
    tidy = clean(text).casefold().replace("’", "'")
    return tidy.strip(" :：*") or tidy
