"""What a page is built from, without its words: all that a script or style sheet could go by."""

import re
from functools import lru_cache
from typing import NamedTuple

from autoscrape.page.page import Element, Page, having, once
from autoscrape.text.words import letters

# An id's numbers and hashes name a record. "row-1843" is like "row-1844" as a class too, but
# "col-0" is not like "col-6".
_NUMBER = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}|[0-9a-f]{12,}|\d+")
_LONG_NUMBER = re.compile(r"[0-9a-f]{12,}|\d\d+")
_ARGUMENTS = re.compile(r"""'[^']*'|"[^"]*"|\d+""")
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_LITERAL = re.compile(
    rf"(?P<key>(?<=[{{,])\s*+(?:{_STRING})\s*+:)|{_STRING}|\d[\w.]*+|\b(?:true|false|null)\b"
)
_LETTER, _DIGIT = re.compile(r"[^\W\d]"), re.compile(r"\d")
_LONGEST_SWITCH = 12
_ACTIVE = frozenset({"script", "style", "link", "iframe", "meta"})
_STYLING = ("class", "style", "id", "type", "role", "hidden", "open")
_ROOTS = ("html", "body")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TITLES = frozenset({*_HEADINGS, "dt", "span", "a", "section"})

# Where a value stands, and what sort it is of.
Place = tuple[object, str]


class _Tag(NamedTuple):
    """What follows from a start tag, and from the styled elements around it."""

    look: int
    context: int  # for its children
    traits: tuple[int, int]  # as an element with content, and as an empty one
    handlers: tuple[str, ...]
    switches: tuple[tuple[Place, str], ...]


class _Build(NamedTuple):
    looks: dict[Element, int]
    traits: dict[object, Element]
    switches: dict[tuple[Place, str], Element]


# A site's pages share most of their tags. They are kept by hash, as a value may be megabytes long.
_tags: dict[int, _Tag] = {}
_MOST_TAGS = 20_000


def without_arguments(script: str) -> str:
    return _ARGUMENTS.sub("", script)


def looks(page: Page) -> dict[Element, int]:
    """For each element, a hash of all that a script or a style sheet could pick it by."""
    return _build(page).looks


@once
def _build(page: Page) -> _Build:
    build = found, kinds, values = _Build({}, {}, {})
    contexts: dict[Element | None, int] = {None: 0}
    anchors = _anchors(page)
    for element in page.tree.iter():
        context, is_anchor = contexts[element.getparent()], element in anchors
        key = hash((context, is_anchor, element.tag, *element.items()))
        if not (known := _tags.get(key)):
            if len(_tags) > _MOST_TAGS:
                _tags.clear()
            known = _tags[key] = _read_tag(element, context, is_anchor)
        found[element], contexts[element], own, handlers, settings = known
        kinds[own[not len(element) and (element.text or " ").isspace()]] = element
        if handlers or settings:
            kinds |= dict.fromkeys(handlers, element)
            values |= dict.fromkeys(settings, element)
    return build


def _read_tag(element: Element, context: int, is_anchor: bool) -> _Tag:
    styling, handlers, settings = [], [], []
    for name, value in element.items():
        # Scripts add classes to <html> and <body>, and sites name each page there.
        if name in _STYLING and not (is_anchor and name == "id") and element.tag not in _ROOTS:
            styling.append(_unnumbered(name, value))
        if name[:2] == "on" or value[:11] == "javascript:":
            handlers.append(without_arguments(value))
        is_read = name[:5] == "data-" or (name == "value" and element.get("type") == "hidden")
        if is_read and len(value) <= _LONGEST_SWITCH:
            settings.append((name, value))
    look, names = hash((context, element.tag, *styling)), tuple(element.keys())
    return _Tag(
        look,
        look if styling else context,  # only styled ancestors count
        (hash((look, names, False)), hash((look, names, True))),
        tuple(handlers),
        tuple([(((look, name), _sort(value)), value) for name, value in settings]),
    )


@lru_cache(maxsize=4096)
def _unnumbered(name: str, value: str) -> str:
    return (_NUMBER if name == "id" else _LONG_NUMBER).sub("", value)


def _anchors(page: Page) -> set[Element]:
    """The elements whose id is only a place in the text: a heading's, or one that is linked to."""
    titles = [element for element in having(page.tree, "id") if element.tag in _TITLES]
    linked = set(page.tree.xpath("//@href[starts-with(., '#')]")) if titles else ()

    def is_anchor(element: Element) -> bool:
        name = element.get("id", "")
        if f"#{name}" in linked:
            return True
        if (
            element.tag == "span"
            and len(element.attrib) == 1
            and not (len(element) or element.text)
        ):
            # A further name for a heading. Any other empty element may be a script's to fill.
            return next(element.itersiblings(*_HEADINGS), None) is not None
        return element.tag != "section" and letters(name) == letters(page.text_of(element))

    return set(filter(is_anchor, titles))


@once
def traits(page: Page) -> dict[object, Element]:
    """Each with an element that has it. A new trait may mean new behaviour."""
    found = _build(page).traits
    for element in page.tree.iter(*_ACTIVE):
        tag, text = element.tag, element.text
        if tag == "script":
            found |= dict.fromkeys((element.get("src"), *_script(text or "")[0]), element)
        else:
            source = element.get("src") if tag != "link" else element.get("href")
            is_inert = tag == "link" and element.get("rel") != "stylesheet"
            found[tag, None if is_inert else source, hash(text), element.get("http-equiv")] = (
                element
            )
    return found


@once
def switches(page: Page) -> dict[tuple[Place, str], Element]:
    """The values that are there for scripts to read, and the classes of the page as a whole."""
    found: dict[tuple[Place, str], Element] = {}
    for root in page.tree.iter(*_ROOTS):
        for name in f"{root.get('class', '')} {root.get('id', '')}".split():
            found[(re.split("[-_]", name)[0], _sort(name)), name] = root
    scripts = list(page.tree.iter("script"))
    for script in scripts:
        found |= dict.fromkeys(_script(script.text or "")[1], script)
    return found | _build(page).switches if scripts else found


@lru_cache(maxsize=32)
def _script(text: str) -> tuple[set[int], set[tuple[Place, str]]]:
    """The pieces of a script's code, and the values between them.

    Servers write each page's own title, time and token into a script that is otherwise the same.
    """
    code: set[int] = set()
    values: set[tuple[Place, str]] = set()
    start = name = 0
    for literal in _LITERAL.finditer(text):
        if literal["key"]:
            continue
        piece, value = text[start : literal.start()], literal[0].strip("\"'")
        code.add(known := hash(_NUMBER.sub("", piece)))
        name = known if _LETTER.search(piece) else name  # an array's items share its name
        values.add(((name, _sort(value)), value[:100]))
        start = literal.end()
    code.add(hash(_NUMBER.sub("", text[start:])))
    return code, values


def _sort(value: str) -> str:
    if "<" in value or "\\u003c" in value.lower():
        return "markup"
    return "figures" if _DIGIT.search(value) else "words" if value else "blank"
