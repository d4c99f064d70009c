"""HTML's own rules for form controls: which form owns each, and what each holds."""

import re
from itertools import takewhile

from autoscrape.page.controls import input_type
from autoscrape.page.page import CHECKED, OWNER, REF, VALUE, Element, Page, once

CONTROL_TAGS = ("input", "select", "textarea", "button")
BUTTON_TYPES = ("submit", "button", "image", "reset")
_TABLE_PARTS = ("table", "tbody", "thead", "tfoot", "tr")
# Comments and elements of raw text are matched whole, so that tags inside them do not count.
_FORM_TAG = re.compile(
    r"<(?:(/?form|input|select|button)[\s/>]|!--.*?(?:-->|\Z)"
    r"|(script|style|textarea|iframe|title)[\s>].*?(?:</\2|\Z))",
    re.IGNORECASE | re.DOTALL,
)


@once
def owners(page: Page) -> dict[Element, Element | None]:
    """Every native control in document order, with the form that it belongs to."""
    elements = list(page.tree.iter("form", *CONTROL_TAGS))
    forms = [element for element in reversed(elements) if element.tag == "form"]
    by_ref = {form.get(REF): form for form in forms if REF in form.attrib}
    by_id = {form.get("id"): form for form in forms}
    inert = {
        control
        for holder in page.tree.iter("template", "datalist", "noscript")
        for control in holder.iter(*CONTROL_TAGS)
    }
    as_sent = forms and page.via in ("http", "warc") and _owners_as_parsed(page, elements)
    return {
        control: by_id.get(control.get("form"))
        if "form" in control.attrib and OWNER not in control.attrib
        else by_ref.get(control.get(OWNER), owner)
        for control, owner in (as_sent or _owners_by_place(elements)).items()
        if control not in inert
    }


def _owners_by_place(elements: list[Element]) -> dict[Element, Element | None]:
    """A <form> written between a table's rows ends up empty, yet owns the rest of the table."""
    owned: dict[Element, Element | None] = {}
    latest = table = None
    for element in elements:
        if element.tag == "form":
            latest = element
            table = next(element.iterancestors("table"), None) if _among_rows(element) else None
            continue
        owner = next(element.iterancestors("form"), None)
        left_open = owner is None and table is not None and table in element.iterancestors("table")
        owned[element] = latest if left_open else owner
    return owned


def _owners_as_parsed(page: Page, elements: list[Element]) -> dict[Element, Element | None]:
    """To a browser a form lasts from <form> to </form>, however badly those tags are nested."""
    found = ((tag or raw).lower() for tag, raw in _FORM_TAG.findall(page.markup or page.html))
    tags = [tag for tag in found if tag in ("form", "/form", *CONTROL_TAGS)]
    if [tag for tag in tags if tag != "/form"] != [element.tag for element in elements]:
        return {}
    owned: dict[Element, Element | None] = {}
    remaining, opened = iter(elements), None
    for tag in tags:
        if tag == "/form":
            opened = None
        elif tag == "form":
            form = next(remaining)
            opened = form if opened is None else opened
        else:
            control = next(remaining)
            owned[control] = _still_around(control, owned) if opened is None else opened
    return owned


def _still_around(control: Element, owned: dict[Element, Element | None]) -> Element | None:
    """A </form> inside a block leaves the rest of that block in the form."""
    previous, form = next(reversed(owned.items()), (control, None))
    blocks = set(takewhile(lambda block: block is not form, previous.iterancestors()))
    inside = form is not None and not _among_rows(form) and form in control.iterancestors("form")
    return form if inside and blocks.intersection(control.iterancestors()) else None


def _among_rows(form: Element) -> bool:
    return next(form.iterancestors(), form).tag in _TABLE_PARTS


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
        return (element.text or "").removeprefix("\n")
    return element.get("value", "")


def option_text(option: Element) -> str:
    # Splitting bytes leaves no-break spaces alone, as browsers do.
    return b" ".join("".join(map(str, option.itertext())).encode().split()).decode()
