"""Forms that act on the rows of a list, such as "With selected: delete"."""

from collections.abc import Sequence

from autoscrape.page.forms import purpose_words as words
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.form import Form, forms
from autoscrape.page.furniture import outwards
from autoscrape.page.lists.listing import listings
from autoscrape.page.page import Element, Page, in_page_order, once
from autoscrape.text.vocabulary import bare_words

_DEPTH_IN_A_ROW = 6  # elements from a row down to a field in one of its cells
_MOST_OPTIONS = 20  # a menu of actions is short


def acts_on_rows(form: Form, fields: Sequence[Field]) -> bool:
    """Whether these fields only mark rows, or say what to do with the marked ones.

    A search's own fields may share their form with rows that can be marked.
    """
    if not fields or not (of_rows := row_fields(form.page)):
        return False
    others = [field for field in fields if field not in of_rows]
    # A form that is sent as an address only asks, so its boxes choose what to show.
    asks = form.element.tag == "form" and form.element.get("method", "").lower() != "post"
    only_marks = not others and not asks and _marks(fields)
    follow_marks = not asks and _marks(list(of_rows)) and _all_after(others, of_rows, form.page)
    return only_marks or follow_marks or any(map(_chooses_action, others))


def _all_after(fields: Sequence[Field], of_rows: frozenset[Field], page: Page) -> bool:
    """A search stands above its rows. Below them is what to do with the marked ones."""
    marks = {field.element for field in of_rows}
    order = in_page_order([*marks, *(field.element for field in fields)], page.tree)
    return bool(fields) and set(order[: len(marks)]) == marks


@once
def row_fields(page: Page) -> frozenset[Field]:
    """The fields that records have each one of, and the box over them that marks them all."""
    fields = [field for form in forms(page) for field in form.fields]
    if len(fields) < 2:
        return frozenset()
    found: set[Field] = set()
    for listing in listings(page):
        # A row of a form's own layout has a label and a field, and no more.
        rows = [row for row in listing.records if listing.headers or len(row.lines) > 2]
        parts = {element for row in rows for element in row.elements}
        inside = [field for field in fields if _is_in(field.element, parts)]
        count = sum(len(f.options) if f.kind == "radio" and listing.headers else 1 for f in inside)
        if count >= len(listing.records) / 2 and (
            listing.headers or any(f.kind == "checkbox" for f in inside)
        ):
            table = set(outwards(listing.container, 1))
            heads = (f for f in fields if f.kind == "checkbox" and _is_in(f.element, table, "th"))
            found.update(inside, heads)
    return frozenset(found)


def _marks(fields: Sequence[Field]) -> bool:
    return any(field.kind in ("checkbox", "radio") for field in fields)


def _is_in(element: Element, holders: set[Element], by_way_of: str | None = None) -> bool:
    around = outwards(element, _DEPTH_IN_A_ROW)
    return not holders.isdisjoint(around) and by_way_of in (None, *(e.tag for e in around))


def _chooses_action(field: Field) -> bool:
    if field.kind != "select":
        return False
    label = bare_words(field.label[:80])
    offered = (bare_words(option.text[:80]) for option in field.options[:_MOST_OPTIONS])
    return words.ACTION.is_all_of(label) or any(map(words.ON_ROWS.find, (label, *offered)))
