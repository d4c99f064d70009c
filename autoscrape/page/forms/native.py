"""HTML's own rules for form controls: which form owns each, and what each holds."""

import re

from selectolax.lexbor import LexborHTMLParser

from autoscrape.page.controls import input_type
from autoscrape.page.page import CHECKED, OWNER, REF, VALUE, Element, Page, once
from autoscrape.text.words import collapse

CONTROL_TAGS = ("input", "select", "textarea", "button")
_TABLE_PARTS = ("table", "tbody", "thead", "tfoot", "tr")
# Comments and elements of raw text are matched whole, so that tags inside them do not count.
_FORM_TAG = re.compile(
    r"<(?=[fisbtn/!])(?:(/?form|input|select|button)(?=[\s/>])|!--.*?(?:-->|\Z)"
    r"|(script|style|textarea|iframe|title|noscript)(?=[\s>])(?:[^<]++|<(?!/\2))*+)",
    re.IGNORECASE | re.DOTALL,
)


@once
def owners(page: Page) -> dict[Element, Element | None]:
    """Every native control in document order, with the form that it belongs to."""
    inert = {e for holder in page.tree.iter("template", "noscript") for e in holder.iter()}
    elements = [e for e in page.tree.iter("form", *CONTROL_TAGS) if e not in inert]
    forms = [element for element in reversed(elements) if element.tag == "form"]
    by_ref = {form.get(REF): form for form in forms if REF in form.attrib}
    by_id = {form.get("id"): form for form in forms}
    written = page.sent or ("" if page.markup else page.html)
    placed = _owners_by_place(elements, is_copy=page.via == "file")
    is_plain = not (forms and written) or _stands_as_written(written, elements, placed)
    parsed = {} if is_plain else _owners_as_parsed(written, elements)
    return {
        control: by_id.get(control.get("form"))
        if "form" in control.attrib and OWNER not in control.attrib
        else by_ref.get(control.get(OWNER), parsed.get(control, owner))
        for control, owner in placed.items()
        if next(control.iterancestors("datalist"), None) is None
    }


def _owners_by_place(elements: list[Element], *, is_copy: bool) -> dict[Element, Element | None]:
    """The form around each control.

    A browser leaves a <form> that was written between a table's rows empty. In a copy of the page
    that it saved, nothing else tells that this form owned the rest of the table.
    """
    owned: dict[Element, Element | None] = {}
    latest = table = None
    for element in elements:
        if element.tag == "form":
            among_rows = is_copy and next(element.iterancestors()).tag in _TABLE_PARTS
            latest, table = (
                element,
                next(element.iterancestors("table"), None) if among_rows else None,
            )
            continue
        owner = next(element.iterancestors("form"), None)
        left_open = owner is None and table is not None and table in element.iterancestors("table")
        owned[element] = latest if left_open else owner
    return owned


def _stands_as_written(
    written: str, elements: list[Element], placed: dict[Element, Element | None]
) -> bool:
    """Whether the parser has left each form and control where the markup has it."""
    rest, opened = iter(elements), None
    for found in _FORM_TAG.finditer(written):
        name = (found[1] or found[2] or "").lower()
        if name == "/form":
            opened = None
        elif name in ("form", *CONTROL_TAGS):
            element = next(rest, None)
            if element is None or element.tag != name or placed.get(element, opened) is not opened:
                return False
            opened = element if name == "form" else opened
    return True


def _owners_as_parsed(written: str, elements: list[Element]) -> dict[Element, Element]:
    """A form owns the controls written between <form> and </form>, wherever they end up.

    The parser may move controls and drop forms, and does not say which it did. So the tags are
    numbered, and the markup is parsed again to see which element each has become.
    """
    tags: list[str] = []

    def numbered(found: re.Match[str]) -> str:
        name = (found[1] or found[2] or "").lower()
        tags.append(name)
        if name not in ("form", *CONTROL_TAGS):
            return found[0]
        return f"<{name} as-tag={len(tags) - 1} {found[0][len(name) + 1 :]}"

    markup = _FORM_TAG.sub(numbered, written).encode("utf-8", "replace")
    nodes = LexborHTMLParser(markup, scripting=True).css(",".join(("form", *CONTROL_TAGS)))
    if len(nodes) != len(elements):
        return {}
    became = {node.attrs.get("as-tag"): e for node, e in zip(nodes, elements, strict=True)}
    owned, opened = {}, None
    for number, name in enumerate(tags):
        element = became.get(str(number))
        if name == "/form" or (name == "form" and element is not None):
            opened = element
        elif element is not None and opened is not None:
            owned[element] = opened
    return owned


def control_type(element: Element) -> str:
    """An input's or a button's type, or else its tag."""
    if element.tag == "button":
        return kind if (kind := input_type(element)) in ("button", "reset") else "submit"
    return input_type(element) if element.tag == "input" else str(element.tag)


def submits(element: Element) -> bool:
    return control_type(element) in ("submit", "image")


def is_disabled(element: Element) -> bool:
    if "disabled" in element.attrib:
        return True
    return any(
        "disabled" in group.attrib
        and group.find("legend") not in [*element.iterancestors("legend")]
        for group in element.iterancestors("fieldset", "optgroup")
    )


def is_checked(element: Element) -> bool:
    """Whether a box, radio button or option is on."""
    if CHECKED in element.attrib:
        return element.get(CHECKED) == "1"
    written = "selected" if element.tag == "option" else "checked"
    return written in element.attrib or element.get("aria-checked") == "true"


def chosen_options(select: Element) -> list[Element]:
    options = list(select.iter("option"))
    chosen = [option for option in options if is_checked(option)]
    if "multiple" in select.attrib:
        return chosen
    size = select.get("size", "").strip().lstrip("0")
    is_list = size.isdecimal() and size != "1"
    if chosen or is_list or (options and CHECKED in options[0].attrib):
        return chosen[-1:]
    return [option for option in options if not is_disabled(option)][:1]


def value_of(element: Element) -> str:
    """What a control or an option would send."""
    if element.tag == "option":
        value = element.get("value")
        return option_text(element) if value is None else value
    if control_type(element) in ("checkbox", "radio"):
        return element.get("value", "on")
    if VALUE in element.attrib:
        return element.get(VALUE, "")
    if element.tag == "textarea":
        return element.text or ""
    return element.get("value", "")


def option_text(option: Element) -> str:
    return collapse("".join(map(str, option.itertext())))
