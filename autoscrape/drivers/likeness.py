"""Whether a page from plain HTTP is what a browser would have made of it."""

import re
from dataclasses import dataclass, field

from autoscrape.page.controls import controls
from autoscrape.page.page import HIDDEN, SCROLLS, VALUE, Element, Page, once

_DIGITS = re.compile(r"\d+")
_ARGUMENTS = re.compile(r"""'[^']*'|"[^"]*"|\d+""")
_STYLING = ("class", "style", "id", "type", "role", "hidden", "open")

# Whatever a script or a style sheet could pick an element by.
Look = tuple[object, ...]


def _look(element: Element) -> Look:
    styling = (_DIGITS.sub("", value) for name, value in element.items() if name in _STYLING)
    return (element.tag, *styling)


@once
def traits(page: Page) -> set[object]:
    """What the page is built from, without its words: a new trait may mean new behaviour."""
    found: set[object] = set()
    looks: dict[Element | None, Look] = {None: ()}
    for element in page.tree.iter():
        tag, attributes, text = element.tag, element.items(), element.text
        looks[element] = look = _look(element) if attributes else (tag,)
        is_empty = not len(element) and (not text or text.isspace())
        found.add((looks[element.getparent()], look, is_empty, *(name for name, _ in attributes)))
        if tag in ("script", "style", "link", "iframe", "meta"):
            source = element.get("src") if tag != "link" else element.get("href")
            is_inert = tag == "link" and element.get("rel") != "stylesheet"
            found.add((tag, None if is_inert else source, hash(text), element.get("http-equiv")))
        for name, value in attributes:
            if name[:2] == "on" or value[:11] == "javascript:":
                found.add(_ARGUMENTS.sub("", value))
    return found


def _content(page: Page) -> object:
    links = [(control.url, control.name) for control in controls(page) if control.visible]
    hidden = (e for e in page.tree.iter("input") if e.get("type", "").lower() == "hidden")
    values = [(e.get("name"), e.get(VALUE, e.get("value", ""))) for e in hidden]
    return page.url.partition("#")[0], page.lines, [link for link in links if link[0]], values


@dataclass
class Likeness:
    """What the browser has shown to be harmless on one kind of page."""

    _traits: set[object] = field(default_factory=set)
    _hidden: set[Look] = field(default_factory=set)
    _scrolls: bool = False

    def dress(self, sent: Page) -> Page:
        """Mark a freshly parsed page with what the browser found on others of its kind."""
        traits(sent)
        tags = {str(look[0]) for look in self._hidden}
        for element in sent.tree.iter(*tags) if tags else ():
            if _look(element) in self._hidden:
                element.set(HIDDEN, "")
        if self._scrolls:
            sent.tree.set(SCROLLS, "")
        return sent

    def vouches_for(self, sent: Page) -> bool:
        return traits(sent) <= self._traits

    def learn(self, sent: Page, rendered: Page) -> bool:
        """Compare a freshly parsed page with its rendering. Returns whether they agree."""
        hidden = {_look(e) for e in rendered.tree.iter() if HIDDEN in e.attrib and e.tag != "head"}
        trial = Likeness(
            self._traits, self._hidden | hidden, self._scrolls or SCROLLS in rendered.markup
        )
        if rendered.alerts or _content(trial.dress(sent)) != _content(rendered):
            return False
        self._traits |= traits(sent)
        self._hidden, self._scrolls = trial._hidden, trial._scrolls
        return True
