"""The command that `inspect` proposes for a page."""

import re
from collections.abc import Iterator
from dataclasses import replace

from autoscrape.errors import Ambiguous, NotOnPage
from autoscrape.page.forms.buttons import fields_in_play
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.finding import find_field, find_form
from autoscrape.page.forms.form import Form, forms, margin_of
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.forms.row_actions import row_fields
from autoscrape.page.lists.listing import main_listing, shows_results
from autoscrape.page.notices.statements import statements_about
from autoscrape.page.page import Page
from autoscrape.page.paging.page_box import asks_for_page, page_box
from autoscrape.page.paging.pager import next_in_list
from autoscrape.plan.plan import Plan
from autoscrape.text.phrases import Phrases

_MOST_TRIED = 10
_ARRANGES = Phrases(r"\b(?:sort\w*|order by|group|per page|page size|max\w* (?:items|rows))\b")
_WANTS_NUMBER = Phrases(r"\b(?:number|no|nr|id|zip|code|year|amount|phone)\b|#")
_WANTS_SEVERAL = Phrases(r"\b(?:at least|minimum|min\.?)(?: of)? \w+ (?:char|letter)")
_COMMON_NAME = "smith"


def plan_to_try(page: Page, plan: Plan) -> Plan:
    """A search if the page is about one; else its list of records; else a small crawl."""
    listed = shows_results(page)
    the_list = replace(plan, export="records.csv")
    # A form over a list that has a total or further pages can only narrow it.
    says = statements_about(page, main_listing(page))
    if listed and (says.total or says.pages or next_in_list(page) or page_box(page)):
        return the_list
    searches = [f for f in forms(page) if f.visible and f.fields and purpose(f) == "search"]
    searches.sort(key=lambda form: (margin_of(form.element) is not None, -len(form.fields)))
    for form in searches[:_MOST_TRIED]:
        criteria = _criteria(form)
        is_small, is_aside = len(criteria) == 1, margin_of(form.element) is not None
        is_side_box = (is_small or is_aside) if listed else (is_small and is_aside)
        if not is_side_box and (search := next(_searches(form, criteria, plan), None)):
            return replace(search, export="records.csv")
    return the_list if listed else replace(plan, maxdepth=1)


def _criteria(form: Form) -> list[Field]:
    """The fields that say what to look for, unlike those that mark, sort or page the rows."""
    return [
        field
        for field in fields_in_play(form)
        if not (field.disabled or field in row_fields(form.page) or _ARRANGES.are_in(field.label))
        and not asks_for_page(field)
        and _example(field, form)
    ]


def _searches(form: Form, criteria: list[Field], plan: Plan) -> Iterator[Plan]:
    """Plans that fill this form, each checked to lead back to it."""
    usable = sorted(criteria, key=lambda field: (not field.required, _narrowness(field)))
    required = [field for field in usable if field.required]
    alone = [[field] for field in usable[:_MOST_TRIED]]
    for fields in [required[:_MOST_TRIED], *alone] if required else alone:
        labels = [f.label if f.label and "=" not in f.label else f.index for f in fields]
        for match in (None, form.name):
            if _leads_to(form, fields, match, labels) and purpose(form, fields) == "search":
                fills = (f"{n}={_example(f, form)}" for n, f in zip(labels, fields, strict=True))
                yield replace(plan, form_match=match, fill=tuple(fills))


def _narrowness(field: Field) -> int:
    """A guess at a name is likelier to find something than one at a number or a day."""
    if is_date(field) or field.kind == "checkbox":
        return 3
    return 1 if field.kind != "text" else 2 if _wants_number(field) else 0


def _wants_number(field: Field) -> bool:
    return field.element.get("type") == "number" or _WANTS_NUMBER.are_in(field.label)


def _leads_to(form: Form, fields: list[Field], match: str | None, labels: list[str]) -> bool:
    try:
        found = find_form(form.page, match, labels)
        return found is form and [find_field(form, label) for label in labels] == fields
    except (NotOnPage, Ambiguous):
        return False


def _example(field: Field, form: Form) -> str | None:
    if is_date(field):
        return "2020-01-01"
    if field.kind == "text":
        if _wants_number(field):
            return "2020" if "year" in field.label.lower() else "1"
        has_minimum = re.fullmatch("[2-9]", field.element.get("minlength", ""))
        return _COMMON_NAME if has_minimum or _WANTS_SEVERAL.are_in(form.text) else "a"
    if field.kind == "checkbox":
        return "true"
    # A site's words must not name the user's environment variables.
    offered = (o.text for o in field.options if o.value and not o.disabled and "${" not in o.text)
    return next(offered, None)
