"""What makes elements alike: the names that their author gave them, their build and their path."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from autoscrape.page.furniture import words_of
from autoscrape.page.page import Element
from autoscrape.sampling import spread

Build = frozenset[str]  # the kinds of element inside one

# Stripes and states, which differ between records or between visits.
_PASSING = re.compile(
    r"\b(?:odd|even|alt\w*|first|last|active|selected|current|hover|focus\w*|load(?:ed|ing)"
    r"|lazy\w*|sort\w*|is|has|ng|online|offline|new|unread|open|visible|stripe\w*|highlight\w*)\b"
    r"|(?:odd|even)(?:row|item|line)|(?:row|item|line)(?:odd|even|alt)"
)
_NAMES_OF_DATA = re.compile(r"\b(?:first|last) (?:name|seen|date|updated|modified)\b")
# Looks, which a site shares between unrelated elements.
_STYLING = re.compile(
    r"(?:(?:col|row|text|font|[mp][trblxy]?|[dwhu]|bg|align|justify|float|pull|flex|grid|clear\w*"
    r"|container|wrap\w*|inner|left|right|center|top|bottom|middle|start|end|between|items|bold"
    r"|weight|small|medium|large|hidden|span|no|xs|sm|md|lg|xl|auto|block|inline|relative|muted"
    r"|uppercase|black|white|gr[ae]y|red|green|blue|primary|secondary|success|danger)(?: |$))+"
)
_MEASURE = re.compile(r"^[a-z]{1,2}-?\d+$|[-:](?:xs|sm|md|lg|xl)\b")
GENERATED = re.compile(r"\d{3}|\d[A-Za-z]+\d|^(?:css|sc|jsx|jss|svelte|ember)-|[a-z][A-Z]{3}[a-z]")
_SERIAL = re.compile(r"(?:^|[-_a-z])\d{3,}$")
_PARTS = 24  # how many of an element's descendants are enough to tell its build
# The first that a text matches is its pattern. Each reads the same in Hext and in Python.
_PATTERNS = (
    r"^\S+@\S+$",
    r"^\d{1,4}[-.\/]\d\d?[-.\/]\d{2,4}",
    r"^[A-Z][a-z]+\.? \d\d?, \d{4}|^\d\d?\.? [A-Za-z]+\.? \d{4}",
    r"^\(?\d{3}\)?[-. ]\d{3}[-. ]\d{4}",
    r"^-?(?:\$|€|£) ?[\d.,]+$|^[\d., ]+(?:\$|€|£)$",
    r"^[-+]?\d[\d.,]*$",
    r"^[A-Z]+[-\/]?\d\S*$",
    r"^\d+ \D",
    r"\d",
    r"^\D+$",
)
_PATTERN = re.compile("|".join(f"(?=.*?(?:{pattern}))()" for pattern in _PATTERNS), re.ASCII)


@lru_cache(maxsize=4096)
def is_passing(name: str) -> bool:
    """Whether a class marks a stripe or a state, and says nothing about what an element is."""
    words = words_of(name)
    return _PASSING.search(words) is not None and not _NAMES_OF_DATA.search(words)


def is_lasting(name: str) -> bool:
    return not (is_passing(name) or _SERIAL.search(name))


def is_styling(name: str) -> bool:
    return bool(_STYLING.fullmatch(words_of(name)) or _MEASURE.search(name))


def classes(element: Element) -> frozenset[str]:
    """Its classes, less stripes, states and serial numbers."""
    return _lasting(element.get("class", ""))


@lru_cache(maxsize=4096)
def _lasting(attribute: str) -> frozenset[str]:
    return frozenset(filter(is_lasting, attribute.split()))


def kind(element: Element) -> str:
    """Its tag and its first class that is neither a stripe nor a state, less any digits."""
    return _kind(str(element.tag), element.get("class"))


@lru_cache(maxsize=4096)
def _kind(tag: str, attribute: str | None) -> str:
    lasting = (name for name in (attribute or "").split() if not is_passing(name))
    name = re.sub(r"[^A-Za-z_-]", "", next(lasting, ""))
    return f"{tag}.{name}" if name else tag


def path_of(element: Element) -> str:
    """The kinds from <body> down to it. A stripe can have any name, so rows go by their tag."""
    steps = [e for e in (element, *element.iterancestors()) if e.tag not in ("html", "body")]
    return "/".join(e.tag if e.tag in ("tr", "li") else kind(e) for e in reversed(steps))


def build_of(element: Element) -> Build:
    return frozenset(map(kind, islice(element.iterdescendants(), _PARTS)))


def varied(records: Sequence[Sequence[Element]], most: int) -> list[int]:
    """The places of few enough records to compare in detail, with every build among them."""
    if len(records) <= most:
        return list(range(len(records)))
    builds: dict[object, int] = {}
    for number in spread(range(len(records)), 30 * most):
        inner = (e for root in records[number] for e in islice(root.iter(), 80))
        builds.setdefault(tuple((e.tag, classes(e), not e.text) for e in inner), number)
    return sorted({*spread(list(builds.values()), most), *spread(range(len(records)), most // 2)})


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0 to 1: the share of their members that both have."""
    return 1.0 if one == other else len(one & other) / len(one | other)


@lru_cache(maxsize=4096)
def pattern_of(text: str) -> str:
    """A pattern for its kind of text: a date, an amount, a code, words and so on."""
    match = _PATTERN.match(text[:200].replace("\n", " "))
    return _PATTERNS[match.lastindex - 1] if match and match.lastindex else ""


WORDY = pattern_of("word")  # the kind of a name or a phrase
