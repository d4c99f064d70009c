"""Widgets, known by their structure: what stands in for a hidden control, or has none at all."""

from collections.abc import Iterator
from itertools import islice

from autoscrape.page.controls import BUTTON_TYPES
from autoscrape.page.forms import labels
from autoscrape.page.forms.native import control_type, submits
from autoscrape.page.page import CLICKABLE, Element, Page, select

_ROLE_KINDS = {
    "textbox": "text",
    "searchbox": "text",
    "combobox": "select",
    "listbox": "select",
    "checkbox": "checkbox",
    "switch": "checkbox",
    "radio": "radio",
}
_CANDIDATES = (
    "descendant::*[@role or @contenteditable or @aria-haspopup or @aria-labelledby"
    f" or @{CLICKABLE} or @onclick]"
)
_NOT_TYPED_IN = ("hidden", "checkbox", "radio", "file", *BUTTON_TYPES)
_LARGEST_WIDGET = 60  # elements looked at; an open list of options may add any number more


def face_of(page: Page, control: Element) -> Element | None:
    """The visible element that a person works in place of this control, if it is hidden."""
    kind = control_type(control)
    if kind in BUTTON_TYPES or not _is_withdrawn(page, control):
        return None
    if kind in ("checkbox", "radio", "file"):
        return _box_face(page, control)
    if kind == "select":
        return _select_face(page, control)
    if control.get("role") == "combobox":
        around = filter(page.visible, islice(control.iterancestors(), 4))
        return next((e for e in around if CLICKABLE in e.attrib), None)
    return _twin(page, control)


def scripted_fields(page: Page) -> dict[Element, str]:
    """Elements that act as fields without being native ones, and the kind of each."""
    found: dict[Element, str] = {}
    for element in select(page.tree, _CANDIDATES):
        if element.tag in labels.FIELD_TAGS or not (kind := _scripted_kind(page, element)):
            continue
        if page.visible(element) and not any(outer in found for outer in element.iterancestors()):
            found[element] = kind
    # A list that drops from a combobox is a part of it, wherever in the page it is drawn.
    dropped = select(page.tree, "descendant::*[@aria-controls or @aria-owns]") if found else []
    ids = {
        key for e in dropped for a in ("aria-controls", "aria-owns") for key in e.get(a, "").split()
    }
    return {
        element: kind
        for element, kind in found.items()
        if element.get("role") != "listbox"
        or ids.isdisjoint(part.get("id") for part in (element, *element.iterancestors()))
    }


def _is_withdrawn(page: Page, control: Element) -> bool:
    if control_type(control) == "hidden" or not page.visible(control):
        return True
    # A select may lie transparent under its widget, out of the keyboard's reach.
    return control.tag == "select" and control.get("tabindex") == "-1"


def _scripted_kind(page: Page, element: Element) -> str | None:
    if element.get("contenteditable") in ("", "true", "plaintext-only"):
        return "text"
    if kind := _ROLE_KINDS.get(element.get("role", "")):
        return kind
    if element.get("aria-haspopup") == "listbox":
        return "select"
    if "href" in element.attrib or element.tag in ("label", "form") or not _opens(element):
        return None
    return "select" if _is_labelled(page, element) and not _holds_a_field(page, element) else None


def _is_labelled(page: Page, element: Element) -> bool:
    """Whether a caption outside an element names it, as it would a field and not a button."""
    if element.tag == "button" and not _announces_list(element):
        return False
    if "id" in element.attrib and labels.label_elements(page, element):
        return True
    previous = element.getprevious()
    if previous is not None and previous.tag == "label":
        return not previous.get("for") and next(previous.iter(*labels.FIELD_TAGS), None) is None
    return "aria-labelledby" in element.attrib and "aria-haspopup" in element.attrib


def _box_face(page: Page, box: Element) -> Element | None:
    for label in labels.label_elements(page, box):
        if page.visible(label):
            return label
    drawn = (box.getnext(), box.getprevious(), box.getparent())
    return next((e for e in drawn if e is not None and page.visible(e) and _toggles(e)), None)


def _select_face(page: Page, control: Element) -> Element | None:
    for wrapper in islice(control.iterancestors(), 3):
        if _announces_list(wrapper) and page.visible(wrapper):
            return wrapper
    for neighbour in _neighbours(control):
        if not page.visible(neighbour) or neighbour.tag == "label":
            continue
        parts = [part for part in islice(neighbour.iter(), _LARGEST_WIDGET) if page.visible(part)]
        if any(_is_its_own_control(part) for part in parts):
            continue
        if any(_announces_list(part) or _opens(part) or _is_typed_in(part) for part in parts):
            return neighbour
    return None


def _twin(page: Page, control: Element) -> Element | None:
    """A nameless input that shows, in friendlier form, what the hidden one before it sends."""
    twin = control.getnext()
    if twin is None or not _is_typed_in(twin) or twin.get("name") or not page.visible(twin):
        return None
    was_shown = control_type(control) != "hidden" or "placeholder" in control.attrib
    tied = was_shown or "readonly" in twin.attrib or labels.label_elements(page, control)
    return twin if tied else None


def _neighbours(control: Element) -> Iterator[Element]:
    """What is drawn right after or before a control, or around a wrapper that holds only it
    and its label."""
    for node in (control, *islice(control.iterancestors(), 1)):
        beside = [e for e in (node.getnext(), node.getprevious()) if e is not None]
        yield from beside
        if any(e.tag != "label" for e in beside):
            return


def _is_its_own_control(element: Element) -> bool:
    if element.tag == "button":
        return submits(element) and not _announces_list(element)
    if element.tag == "a":
        return not element.get("href", "#").startswith(("#", "javascript:"))
    if _is_typed_in(element):
        return bool(element.get("name")) and not _announces_list(element)
    return element.tag in labels.FIELD_TAGS and control_type(element) != "hidden"


def _holds_a_field(page: Page, element: Element) -> bool:
    inner = islice(element.iter(*labels.FIELD_TAGS), _LARGEST_WIDGET)
    return any(control_type(part) != "hidden" and page.visible(part) for part in inner)


def _is_typed_in(element: Element) -> bool:
    return element.tag == "input" and control_type(element) not in _NOT_TYPED_IN


def _announces_list(element: Element) -> bool:
    return element.get("role") in ("combobox", "listbox") or any(
        key in element.attrib for key in ("aria-haspopup", "aria-expanded")
    )


def _opens(element: Element) -> bool:
    return element.tag in ("a", "button") or any(
        key in element.attrib for key in (CLICKABLE, "onclick", "tabindex", "aria-haspopup")
    )


def _toggles(element: Element) -> bool:
    if element.get("role") in ("checkbox", "radio", "switch"):
        return True
    return element.tag not in ("a", "button", "input") and _opens(element)
