"""What a widget offers once it is open: the entries of a list, or a way to close a dialog."""

import re

from autoscrape.page.controls import Control, controls
from autoscrape.page.page import BLOCKS, CLICKABLE, FLOATS, REF, Element, Page, once
from autoscrape.text.phrases import NOTHING_FOUND
from autoscrape.text.words import fold

_NEAR = 3  # ancestors that a field and an in-line list of suggestions may be apart
_CLOSES = re.compile(
    r"^[×✕✖x]$|\b(close|dismiss|back|return|schließen|zurück|fermer|retour|cerrar|volver|chiudi"
    r"|indietro|sluiten|terug|fechar|voltar)\b"
)


@once
def _shown(page: Page) -> dict[str | None, Element]:
    return {element.get(REF): element for element in page.tree.iter() if page.visible(element)}


def appeared(before: Page, after: Page) -> list[Element]:
    """The elements that can be seen now and could not before."""
    earlier = _shown(before)
    return [element for ref, element in _shown(after).items() if ref not in earlier]


def same_element(element: Element, page: Page) -> Element | None:
    """An element of an earlier look at the same document, if it can still be seen."""
    return _shown(page).get(element.get(REF))


def offered(before: Page, after: Page, field: Element) -> dict[str, Element]:
    """The entries that came up for a field, by their text. Search results are not among them."""
    new = appeared(before, after)
    options = [element for element in new if element.get("role") == "option"]
    inside = {inner for option in options for inner in option.iter()}
    here = same_element(field, after)
    near = set(list(here.iterancestors())[:_NEAR]) if here is not None else set()
    plain = [e for e in new if e not in inside and _is_entry(after, e) and _is_in_popup(e, near)]
    declared, drawn = (
        {text: e for e in reversed(entries) if (text := after.text_of(e)) and not _is_link(e)}
        for entries in (options, plain)
    )
    # Some widgets list a few options a second time for screen readers, and those take no click.
    texts = drawn if drawn.keys() >= declared.keys() else declared
    # A widget shows "No results found" as it would an entry. Among others, it is a real one.
    return {} if len(texts) == 1 and NOTHING_FOUND.are_in(min(texts)) else texts


def _is_entry(page: Page, element: Element) -> bool:
    is_block = element.tag in BLOCKS or element.tag == "a" or CLICKABLE in element.attrib
    return is_block and not any(inner.tag in BLOCKS - {"br"} for inner in element.iterdescendants())


def _is_in_popup(element: Element, near: set[Element]) -> bool:
    around = [element, *element.iterancestors()]
    if any(FLOATS in outer.attrib for outer in around if outer not in near):
        return True
    in_table = any(outer.tag == "table" for outer in around[:4])
    return not in_table and any(o in near and o.tag not in ("body", "html") for o in around[:4])


def _is_link(element: Element) -> bool:
    """Choosing such a suggestion would leave the form."""
    links = (*element.iter("a"), *element.iterancestors("a"))
    return any(not re.match(r"#|javascript:|$", link.get("href", "")) for link in links)


def best_entry(entries: dict[str, Element], value: str, *, exact: bool) -> Element | None:
    """The entry with just these words; unless `exact`, else the only one that has them."""
    wanted = fold(value)
    tests = [wanted.__eq__]
    if not exact:
        tests += [re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)").search]  # type: ignore[list-item]
    for test in tests:
        found = [element for text, element in entries.items() if test(fold(text))]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def closer(before: Page, after: Page) -> Control | None:
    """The control that came up with a dialog, and closes it."""
    new = set(appeared(before, after))
    found = (control for control in controls(after) if control.element in new)
    return next((c for c in found if any(_CLOSES.search(fold(n)) for n in c.names)), None)
