"""Things a person can press: links, buttons and whatever else answers a click."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autoscrape.lazy import lazy
from autoscrape.page import urls
from autoscrape.page.page import CLICKABLE, Element, Page, having, once
from autoscrape.text.words import clean, fold

BUTTON_TYPES = ("submit", "button", "image", "reset")
# The attributes by which a control names the panel that it opens.
PANEL_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href")
_PRESSABLE_ROLES = {"button", "link", "tab", "menuitem"}
_NAMING = dict.fromkeys(("aria-label", "title", "alt"))
_DISABLED_CLASS = re.compile(r"disabled|unavailable", re.IGNORECASE)


@dataclass(eq=False)
class Control:
    page: Page
    element: Element

    @lazy
    def text(self) -> str:
        """The words on it."""
        if self.element.tag == "input":
            default = {"submit": "Submit", "reset": "Reset"}.get(input_type(self.element), "")
            return clean(self.element.get("value", default))
        return self.page.text_of(self.element)

    @lazy
    def names(self) -> tuple[str, ...]:
        """Everything it is called: its words, then its announced name, tooltip and pictures."""
        names = [self.text]
        for part in self.element.iter() if len(self.element) else (self.element,):
            if not _NAMING.keys().isdisjoint(part.keys()):
                names += [clean(part.get(key, "")) for key in _NAMING]
        return tuple(dict.fromkeys(filter(None, names)))

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @lazy
    def href(self) -> str | None:
        """As the page wrote it."""
        return self.element.get("href")

    @lazy
    def url(self) -> str | None:
        """The web address it leads to, unless it leads nowhere or works by script."""
        href = (self.href or "").strip()
        if not href or (href[0] == "#" and (href[1:2] not in ("/", "!") or len(href) < 3)):
            return None
        return urls.resolve(self.page.base, href)

    @property
    def visible(self) -> bool:
        return self.page.visible(self.element)

    @property
    def disabled(self) -> bool:
        """Pagers often grey out the wrapper, not the link inside it."""
        parent = self.element.getparent()
        wrappers = [parent] if parent is not None and len(parent) == 1 else []
        return any(
            "disabled" in part.attrib
            or part.get("aria-disabled") == "true"
            or any(
                # "disabled:opacity-50" styles a state; it does not claim it.
                ":" not in word and _DISABLED_CLASS.search(word)
                for word in part.get("class", "").split()
            )
            for part in (self.element, *wrappers)
        )


def input_type(element: Element) -> str:
    return element.get("type", "text").strip().lower()


@once
def controls(page: Page) -> list[Control]:
    """Every control, hidden ones included, in document order."""
    scripted = set(filter(_answers_clicks, having(page.tree, "onclick", "role", CLICKABLE)))
    elements = page.tree.iter() if scripted else page.tree.iter("a", "area", "button", "input")
    return [Control(page, e) for e in elements if e in scripted or _is_native(e)]


def _is_native(element: Element) -> bool:
    if element.tag == "input":
        return input_type(element) in BUTTON_TYPES
    return element.tag == "button" or (element.tag in ("a", "area") and "href" in element.attrib)


def _answers_clicks(element: Element) -> bool:
    if element.tag in ("html", "body", "form", "input", "select", "textarea", "option"):
        return False
    attributes = element.attrib
    return (
        "onclick" in attributes
        or CLICKABLE in attributes
        or attributes.get("role") in _PRESSABLE_ROLES
    )


class Wording:
    """Text or a regular expression that a user typed to pick links, in any case."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self._folded = fold(typed)
        try:
            self._pattern: re.Pattern[str] | None = re.compile(typed, re.IGNORECASE)
        except (re.error, RecursionError, OverflowError):
            self._pattern = None
        # "»|" or "*" as a pattern would match every link; the user meant the characters.
        if self._pattern and self._pattern.search("") and self._pattern.search("\0"):
            self._pattern = self._pattern if ".*" in typed else None

    def is_in(self, names: Iterable[str]) -> bool:
        return any(
            self._folded in fold(name) or (self._pattern and self._pattern.search(name))
            for name in names
        )

    def spells_out(self, names: Iterable[str]) -> bool:
        """Whether a name holds these very words, or those of one branch of "a|b"."""
        branches = [words for branch in self.typed.split("|") if len(words := fold(branch)) > 2]
        return any(words in fold(name) for name in names for words in branches)

    def is_all_of(self, names: Iterable[str]) -> bool:
        return any(
            self._folded == fold(name) or (self._pattern and self._pattern.fullmatch(name))
            for name in names
        )
