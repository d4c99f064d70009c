"""What a page is built from, without its words: all that a script or style sheet could go by."""

import re
from functools import lru_cache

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


def without_arguments(script: str) -> str:
    return _ARGUMENTS.sub("", script)


@once
def looks(page: Page) -> dict[Element, int]:
    """For each element, a hash of all that a script or a style sheet could pick it by."""
    found: dict[Element, int] = {}
    contexts: dict[Element | None, int] = {None: 0}
    anchors = _anchors(page)
    for element in page.tree.iter():
        context, attributes, tag = contexts[element.getparent()], element.items(), element.tag
        # Scripts add classes to <html> and <body>, and sites name each page there.
        if not attributes or tag in _ROOTS:
            found[element], contexts[element] = hash((context, tag)), context
            continue
        styling = [
            _unnumbered(name, value)
            for name, value in attributes
            if name in _STYLING and not (name == "id" and element in anchors)
        ]
        found[element] = look = hash((context, tag, *styling))
        contexts[element] = look if styling else context  # only styled ancestors count
    return found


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
    found: dict[object, Element] = {}
    for element, look in looks(page).items():
        tag, attributes, text = element.tag, element.items(), element.text
        is_empty = not len(element) and (not text or text.isspace())
        found[(look, is_empty, *element.keys()) if attributes else (look, is_empty)] = element
        if tag == "script":
            found |= dict.fromkeys((element.get("src"), *_script(text or "")[0]), element)
        elif tag in _ACTIVE:
            source = element.get("src") if tag != "link" else element.get("href")
            is_inert = tag == "link" and element.get("rel") != "stylesheet"
            found[tag, None if is_inert else source, hash(text), element.get("http-equiv")] = (
                element
            )
        for name, value in attributes:
            if name[:2] == "on" or value[:11] == "javascript:":
                found[without_arguments(value)] = element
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
    for element, look in looks(page).items() if scripts else ():
        for name, value in element.items():
            is_read = name[:5] == "data-" or (name == "value" and element.get("type") == "hidden")
            if is_read and len(value) <= _LONGEST_SWITCH:
                found[((look, name), _sort(value)), value] = element
    return found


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
