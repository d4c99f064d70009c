"""Whether a page from plain HTTP is what a browser would have made of it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest

from autoscrape.drivers.traits import Place, looks, switches, traits
from autoscrape.page.controls import controls
from autoscrape.page.lists.listing import listings
from autoscrape.page.markup import tag
from autoscrape.page.page import HIDDEN, OFFSCREEN, SCROLLS, VALUE, Element, Page, having
from autoscrape.page.paging.pager import next_control
from autoscrape.text.words import letters

_DATA_BLOCK = re.compile("json|template", re.IGNORECASE)  # types of <script> that do not run
# At this delay between requests, in seconds, rendering a page costs little or no time.
TIME_TO_RENDER = 0.1
# A place with more values than this holds an id, a count or a name, and no setting.
_MOST_NUMBERS, _MOST_WORDS = 4, 8
# A page that differs in the browser says nothing of the others only if it is of another make: it
# has a script of its own, or this many other traits.
_OTHER_MAKE = 4


def has_script(page: Page) -> bool:
    """Whether anything in it runs without being pressed."""
    scripts = (script.get("type", "") for script in page.tree.iter("script"))
    handlers = having(page.tree, "onload", "onerror", "onpageshow")
    return not all(map(_DATA_BLOCK.search, scripts)) or bool(handlers)


@dataclass
class Likeness:
    """What the browser has shown to be harmless on one kind of page."""

    _traits: set[object] = field(default_factory=set)
    _settings: dict[Place, set[str]] = field(default_factory=dict)
    # By mark, the looks of the elements that the browser gave it.
    _marked: dict[str, set[int]] = field(
        default_factory=lambda: {mark: set() for mark in (HIDDEN, OFFSCREEN, SCROLLS)}
    )
    _shown: set[int] = field(default_factory=set)
    _fickle: set[int] = field(default_factory=set)  # hidden on one page, and shown on another
    # For each page that the browser made more of, the traits that no harmless page has, weighed.
    _unlike: list[dict[object, int]] = field(default_factory=list)

    @property
    def is_blind(self) -> bool:
        """Whether a page has differed in the browser that looks much like the harmless ones."""
        return any(sum(own.values()) < _OTHER_MAKE for own in self._unlike)

    def dress(self, sent: Page) -> Page:
        """Mark a freshly parsed page with what the browser found on others of its kind."""
        return _dressed(sent, self._marked)

    def doubt(self, sent: Page) -> str | None:
        """Why only the browser can tell what this page shows, if that is so."""
        for trait, element in traits(sent).items():
            if trait not in self._traits:
                if any(trait in own for own in self._unlike):
                    return f"a page with a {_opening(element)} like this differed there"
                return f"it is the first with a {_opening(element)} like this"
        for (place, value), element in switches(sent).items():
            seen = self._settings.get(place, ())
            if value not in seen and not _holds_data(place, len(seen)):
                return f"a {_opening(element)} holds a new value"
        for element, look in looks(sent).items() if self._fickle else ():
            if look in self._fickle:
                return f"a {_opening(element)} is shown on some pages and not on others"
        return None

    def learn(self, sent: Page, rendered: Page, *, trusted: bool = False) -> str | None:
        """Compare a freshly parsed page with its rendering. Returns how they differ, if they do.

        One that would have been `trusted` must agree with no help from its own rendering.
        """
        twins = _twins(sent, rendered)
        own = {mark: _looks_marked(mark, sent, rendered, twins) for mark in self._marked}
        if having(rendered.tree, SCROLLS):
            own[SCROLLS].add(looks(sent)[sent.tree])
        if rendered.alerts:
            return "it raises an alert"
        if difference := _difference(_dressed(sent, self._marked if trusted else own), rendered):
            return difference
        self._traits.update(self._harmless(set(traits(sent))))
        for place, value in switches(sent):
            if not _holds_data(place, len(seen := self._settings.setdefault(place, set()))):
                seen.add(value)
        for mark, found in own.items():
            self._marked[mark] |= found
        self._shown.update(
            look for e, look in looks(sent).items() if sent.visible(e) and _has_content(e)
        )
        self._fickle = self._shown & self._marked[HIDDEN]
        self._unlike = list(map(self._unknown, self._unlike))
        return None

    def set_apart(self, sent: Page) -> None:
        """Note a page of which the browser made more than we would."""
        weights = {t: _OTHER_MAKE if e.tag == "script" else 1 for t, e in traits(sent).items()}
        self._unlike.append(self._unknown(weights))

    def _harmless(self, found: set[object]) -> set[object]:
        """A script that alone set a page apart stays in doubt, though it has spared another."""
        for own in self._unlike:
            if sum(weight for trait, weight in own.items() if trait not in found) < _OTHER_MAKE:
                found -= {trait for trait, weight in own.items() if weight == _OTHER_MAKE}
        return found

    def _unknown(self, weights: dict[object, int]) -> dict[object, int]:
        return {trait: weight for trait, weight in weights.items() if trait not in self._traits}


def _holds_data(place: Place, values: int) -> bool:
    return values > (_MOST_NUMBERS if place[1] == "figures" else _MOST_WORDS)


def _has_content(element: Element) -> bool:
    return len(element) > 0 or bool((element.text or "").strip())


def _opening(element: Element) -> str:
    names = (f' {name}="{v[:60]}"' for name in ("id", "class") if (v := element.get(name)))
    return f"<{tag(element)}{''.join(names)}>"


def _dressed(sent: Page, marked: dict[str, set[int]]) -> Page:
    traits(sent)  # before the marks, which are attributes too
    for mark, wanted in marked.items():
        for element, look in looks(sent).items() if wanted else ():
            if look in wanted:
                element.set(mark, "")
    return sent


def _twins(sent: Page, rendered: Page) -> dict[Element, Element]:
    """Each element's own rendering, where that can be told though scripts have changed classes."""

    def by_name(page: Page, *attributes: str) -> dict[object, list[Element]]:
        found: dict[object, list[Element]] = defaultdict(list)
        for element in page.tree.iter():
            text = (element.text or "").strip()
            found[element.tag, text, *map(element.get, attributes)].append(element)
        return found

    twins: dict[Element, Element] = {}
    for attributes in (("id",), ("id", "class")):
        theirs = by_name(rendered, *attributes)
        for name, ours in by_name(sent, *attributes).items():
            if len(ours) == len(theirs.get(name, ())):
                twins.update(zip(ours, theirs[name], strict=True))
    return twins


def _looks_marked(mark: str, sent: Page, rendered: Page, twins: dict[Element, Element]) -> set[int]:
    """The looks, in the page as it was sent, of the elements that the browser gave this mark."""
    marked = set(having(rendered.tree, mark))
    alike = {looks(rendered)[element] for element in marked}
    return {
        look
        for element, look in looks(sent).items()
        if (twins[element] in marked if element in twins else look in alike)
    }


def _difference(sent: Page, rendered: Page) -> str | None:
    if sent.url.partition("#")[0] != rendered.url.partition("#")[0]:
        return "it goes on to another address"
    signs = _signs(rendered) if sent.lines != rendered.lines else set()
    lines = ([line for line in page.lines if line not in signs] for page in (sent, rendered))
    for ours, theirs in zip_longest(*lines, fillvalue=""):
        if ours != theirs:
            return f'it shows "{theirs[:60]}" where the server wrote "{ours[:60]}"'
    if _links(sent) != _links(rendered):
        return "it shows other links than the server wrote"
    if _hidden_fields(sent) != _hidden_fields(rendered):
        return "a script sets its hidden fields"
    return None


def _signs(page: Page) -> set[str]:
    """Controls without words, such as one to fold a sidebar, unless they are data or turn pages."""
    signs = {c.text for c in controls(page) if c.text and not letters(c.text)}
    if signs and (following := next_control(page)):
        signs.discard(following.text)
    rows = (row for listing in listings(page) for row in listing.records) if signs else ()
    return signs - {line for row in rows for line in row.lines}


def _links(page: Page) -> list[tuple[str, str]]:
    return [(c.url, c.name) for c in controls(page) if c.url and c.visible]


def _hidden_fields(page: Page) -> list[tuple[str | None, str]]:
    hidden = (e for e in page.tree.iter("input") if e.get("type", "").lower() == "hidden")
    return [(e.get("name"), e.get(VALUE, e.get("value", ""))) for e in hidden]
