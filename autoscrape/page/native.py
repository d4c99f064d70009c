"""HTML's own rules for form controls: which form owns each, and what each holds."""

from autoscrape.page.controls import input_type
from autoscrape.page.page import CHECKED, OWNER, REF, VALUE, Element, Page, once

CONTROL_TAGS = ("input", "select", "textarea", "button")
BUTTON_TYPES = ("submit", "button", "image", "reset")
_TABLE_PARTS = ("table", "tbody", "thead", "tfoot", "tr")


@once
def owners(page: Page) -> dict[Element, Element | None]:
    """Every native control in document order, with the form that it belongs to."""
    forms = list(page.tree.iter("form"))
    by_ref = {form.get(REF): form for form in forms if REF in form.attrib}
    by_id = {form.get("id"): form for form in reversed(forms)}
    inert = {
        control
        for holder in page.tree.iter("template", "datalist", "noscript")
        for control in holder.iter(*CONTROL_TAGS)
    }
    owned: dict[Element, Element | None] = {}
    latest: Element | None = None
    for element in page.tree.iter("form", *CONTROL_TAGS):
        if element.tag == "form":
            latest = element
        elif element in inert:
            continue
        elif element.get(OWNER) in by_ref:
            owned[element] = by_ref[element.get(OWNER)]
        elif "form" in element.attrib:
            owned[element] = by_id.get(element.get("form"))
        else:
            owner = next(element.iterancestors("form"), None)
            owned[element] = latest if owner is None and _left_open(latest, element) else owner
    return owned


def _left_open(form: Element | None, control: Element) -> bool:
    """A <form> written between a table's rows ends up empty, yet owns the rest of the table."""
    parent = None if form is None else form.getparent()
    if form is None or parent is None or parent.tag not in _TABLE_PARTS:
        return False
    table = next(form.iterancestors("table"), None)
    return any(around is table for around in control.iterancestors("table"))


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
