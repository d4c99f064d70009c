"""What a page's author called a value that has no label."""

import re
from functools import lru_cache

from autoscrape.page.furniture import words_of
from autoscrape.page.lists.kinds import GENERATED, is_lasting, is_styling
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import Element

NAMING = ("itemprop", "data-label", "data-title", "data-th", "data-field", "data-testid")
_TAG_NAMES = {**dict.fromkeys(HEADINGS, "title"), "time": "date", "address": "address", "a": "link"}
# Server-side frameworks put the path to a control, with row numbers, before its name.
_CONTROL_ID = re.compile(r"\d_(?:\w+_)?([A-Za-z]{4,})$|_([A-Za-z]{4,})_\d+$")


def given_name(element: Element) -> str:
    """In plain words; none if its names only say how it looks."""
    if not element.attrib:
        return ""
    declared = next(filter(None, map(element.get, NAMING)), "")
    control = _CONTROL_ID.search(element.get("id", ""))
    named = declared or (control and (control[1] or control[2]))
    return words_of(named) if named else _class_name(element.get("class", ""))


@lru_cache(maxsize=4096)
def _class_name(attribute: str) -> str:
    names = attribute.split()
    telling = [n for n in names if is_lasting(n) and not (is_styling(n) or GENERATED.search(n))]
    # Of "field" and "field-title", the second says which field.
    finest = [n for n in telling if not any(other.startswith(f"{n}-") for other in telling)]
    return words_of(finest[0].rpartition("__")[2]) if finest else ""


def name_for(chain: tuple[Element, ...]) -> str:
    inner = chain[:-4:-1]
    tags = [_TAG_NAMES[str(element.tag)] for element in inner if element.tag in _TAG_NAMES]
    return next(filter(None, map(given_name, inner)), tags[-1] if tags else "text")
