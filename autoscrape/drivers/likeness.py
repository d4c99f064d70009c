"""Whether a page from plain HTTP is what a browser would have made of it."""

import re
from dataclasses import dataclass, field, replace

from autoscrape.page.controls import controls
from autoscrape.page.page import HIDDEN, OFFSCREEN, SCROLLS, VALUE, Element, Page, having, once

_NUMBER = re.compile(r"\d+")
# "row-1843" is like "row-1844", but "col-0" is not like "col-6".
_LONG_NUMBER = re.compile(r"\d\d+")
_ARGUMENTS = re.compile(r"""'[^']*'|"[^"]*"|\d+""")
_LONGEST_SWITCH = 12
_MOST_SETTINGS = 4  # an attribute with more values than this holds an id or a count, no setting
_ACTIVE = frozenset({"script", "style", "link", "iframe", "meta"})
_STYLING = ("class", "style", "id", "type", "role", "hidden", "open")

_DATA_BLOCK = re.compile("json|template", re.IGNORECASE)  # types of <script> that do not run
# At this delay between requests, in seconds, rendering a page costs little or no time.
TIME_TO_RENDER = 0.1


def has_script(page: Page) -> bool:
    """Whether anything in it runs without being pressed."""
    scripts = (script.get("type", "") for script in page.tree.iter("script"))
    handlers = having(page.tree, "onload", "onerror", "onpageshow")
    return not all(map(_DATA_BLOCK.search, scripts)) or bool(handlers)


@once
def _looks(page: Page) -> dict[Element, int]:
    """For each element, a hash of all that a script or a style sheet could pick it by."""
    looks: dict[Element, int] = {}
    contexts: dict[Element | None, int] = {None: 0}
    for element in page.tree.iter():
        context, attributes = contexts[element.getparent()], element.items()
        if not attributes:  # most of a page
            looks[element], contexts[element] = hash((context, element.tag)), context
            continue
        styling = [
            (_NUMBER if name == "id" else _LONG_NUMBER).sub("", value)
            for name, value in attributes
            if name in _STYLING
        ]
        looks[element] = look = hash((context, element.tag, *styling))
        # Only styled ancestors count as an element's context. <html> and <body> never do, because
        # scripts add classes to them, which would make every rendered element look new.
        contexts[element] = look if styling and element.tag not in ("html", "body") else context
    return looks


@once
def traits(page: Page) -> set[object]:
    """What the page is built from, without its words: a new trait may mean new behaviour."""
    found: set[object] = set()
    for element, look in _looks(page).items():
        tag, attributes, text = element.tag, element.items(), element.text
        is_empty = not len(element) and (not text or text.isspace())
        found.add((look, is_empty, *element.keys()) if attributes else (look, is_empty))
        if tag in _ACTIVE:
            source = element.get("src") if tag != "link" else element.get("href")
            is_inert = tag == "link" and element.get("rel") != "stylesheet"
            found.add((tag, None if is_inert else source, hash(text), element.get("http-equiv")))
        for name, value in attributes:
            if name[:2] == "on" or value[:11] == "javascript:":
                found.add(without_arguments(value))
    return found


@once
def _switches(page: Page) -> set[tuple[object, str]]:
    """Short values that are there for scripts to read, each with its place."""
    if next(page.tree.iter("script"), None) is None:
        return set()
    return {
        ((look, name), value)
        for element, look in _looks(page).items()
        for name, value in element.items()
        if len(value) <= _LONGEST_SWITCH
        and (name[:5] == "data-" or (name == "value" and element.get("type") == "hidden"))
    }


def without_arguments(script: str) -> str:
    return _ARGUMENTS.sub("", script)


def _content(page: Page) -> object:
    links = [(control.url, control.name) for control in controls(page) if control.visible]
    hidden = (e for e in page.tree.iter("input") if e.get("type", "").lower() == "hidden")
    values = [(e.get("name"), e.get(VALUE, e.get("value", ""))) for e in hidden]
    return page.url.partition("#")[0], page.lines, [link for link in links if link[0]], values


def _looks_marked(mark: str, sent: Page, rendered: Page) -> set[int]:
    """The looks of the elements to which the browser gave this mark.

    If a script changed an ancestor's class, an element has another look in the rendered page than
    in the page as sent. It is then recognised by its own tag, class and id.
    """
    looks, marked = _looks(rendered), having(rendered.tree, mark)
    unchanged, own = set(looks.values()), set(map(_own_look, marked))
    restyled = (pair for pair in _looks(sent).items() if pair[1] not in unchanged)
    return {looks[e] for e in marked} | {look for e, look in restyled if _own_look(e) in own}


def _own_look(element: Element) -> object:
    return element.tag, element.get("class"), element.get("id")


@dataclass
class Likeness:
    """What the browser has shown to be harmless on one kind of page."""

    _traits: set[object] = field(default_factory=set)
    _hidden: set[int] = field(default_factory=set)
    _offscreen: set[int] = field(default_factory=set)
    _settings: dict[object, set[str]] = field(default_factory=dict)
    _scrolls: bool = False  # the page as a whole
    _scrolling_boxes: set[int] = field(default_factory=set)

    def dress(self, sent: Page) -> Page:
        """Mark a freshly parsed page with what the browser found on others of its kind."""
        traits(sent)
        for element, look in _looks(sent).items():
            if look in self._hidden:
                element.set(HIDDEN, "")
            if look in self._offscreen:
                element.set(OFFSCREEN, "")
            if look in self._scrolling_boxes:
                element.set(SCROLLS, "")
        if self._scrolls:
            sent.tree.set(SCROLLS, "")
        return sent

    def vouches_for(self, sent: Page) -> bool:
        known = ((self._settings.get(place, ()), value) for place, value in _switches(sent))
        return traits(sent) <= self._traits and all(
            value in seen or len(seen) > _MOST_SETTINGS for seen, value in known
        )

    def learn(self, sent: Page, rendered: Page) -> bool:
        """Compare a freshly parsed page with its rendering. Returns whether they agree."""
        hidden = _looks_marked(HIDDEN, sent, rendered)
        scrolls = self._scrolls or SCROLLS in rendered.markup
        trial = replace(self, _hidden=self._hidden | hidden, _scrolls=scrolls)
        if rendered.alerts or _content(trial.dress(sent)) != _content(rendered):
            return False
        self._traits |= traits(sent)
        for place, value in _switches(sent):
            if len(seen := self._settings.setdefault(place, set())) <= _MOST_SETTINGS:
                seen.add(value)
        self._hidden, self._scrolls = trial._hidden, trial._scrolls
        self._offscreen |= _looks_marked(OFFSCREEN, sent, rendered)
        self._scrolling_boxes |= _looks_marked(SCROLLS, sent, rendered)
        return True
