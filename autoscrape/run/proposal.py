"""The command that `inspect` proposes for a page."""

from collections.abc import Iterator
from dataclasses import replace

from autoscrape.errors import Ambiguous, NotOnPage
from autoscrape.page.controls import controls
from autoscrape.page.forms.buttons import fields_in_play
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.finding import find_control, find_field, find_form, submit_button
from autoscrape.page.forms.form import Form, forms, is_button, margin_of
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.forms.purpose_words import BUTTONS
from autoscrape.page.forms.row_actions import row_fields
from autoscrape.page.lists.listing import main_listing, shows_results
from autoscrape.page.notices.statements import statements_about
from autoscrape.page.page import Page
from autoscrape.page.paging.page_box import asks_for_page, page_box
from autoscrape.page.paging.pager import next_in_list
from autoscrape.plan.plan import Plan
from autoscrape.run.examples import example_for, is_literal, sites_example, wants_number
from autoscrape.text.phrases import Phrases
from autoscrape.text.vocabulary import bare_words

_MOST_TRIED = 10
_ARRANGES = Phrases(r"\b(?:sort\w*|order by|group|per page|page size|max\w* (?:items|rows))\b")
_LONGEST_CONSENT = 200  # characters, as in "I have read the terms above, and agree to them"
_AGREES_OUTRIGHT = Phrases(r"^\W*(?:(?:yes\W+)?i (?:agree|accept)\b|(?:agree|accept)\W*$)")
# A refusal; or a banner about cookies, which hides nothing.
_NO_GATE = Phrases(r"\b(?:not|nicht|pas|no|non|all|alle|tout|cookies?)\b|n't\b")


def plan_to_try(page: Page, plan: Plan) -> Plan:
    """A search if the page is about one; else its list of records; else a small crawl.

    That crawl first accepts the terms, if the page asks for it.
    """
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
    if listed:
        return the_list
    return replace(plan, first=(*plan.first, *_steps_to_agree(page)), maxdepth=1)


def _steps_to_agree(page: Page) -> list[str]:
    """The clicks that accept a disclaimer: "I agree", or a box that says so and a button."""
    for form in (form for form in forms(page) if form.visible):
        boxes = [f.label for f in form.fields if f.kind == "checkbox" and f.value == "false"]
        button = submit_button(form)
        if len(form.fields) == len(boxes) == 1 and _agrees(boxes[0]) and button and button.name:
            return _clicks(page, boxes[0], button.name)
    # A link such as "Payments we accept" is only a link.
    shown = (c for c in controls(page) if c.visible and not c.disabled)
    buttons = (c for c in shown if is_button(c) or _AGREES_OUTRIGHT.are_in(c.name))
    return next((_clicks(page, c.name) for c in buttons if _agrees(c.name)), [])


def _agrees(words: str) -> bool:
    is_consent = bool(BUTTONS["consent"].find(bare_words(words[:_LONGEST_CONSENT])))
    return is_consent and not _NO_GATE.are_in(words)


def _clicks(page: Page, *names: str) -> list[str]:
    try:
        for name in names:
            find_control(page, name)
    except (NotOnPage, Ambiguous):
        return []
    return [f"click:{name}" for name in names] if all(map(is_literal, names)) else []


def _criteria(form: Form) -> list[Field]:
    """The fields that say what to look for, unlike those that mark, sort or page the rows."""
    return [
        field
        for field in fields_in_play(form)
        if not (field.disabled or field in row_fields(form.page) or _ARRANGES.are_in(field.label))
        and not asks_for_page(field)
        and not (field.kind == "checkbox" and _agrees(field.label))
        and example_for(field, form)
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
                fills = (f"{n}={example_for(f, form)}" for n, f in zip(labels, fields, strict=True))
                yield replace(plan, form_match=match, fill=tuple(fills))


def _narrowness(field: Field) -> int:
    """A guess at a name is likelier to find something than one at a number or a day."""
    if is_date(field) or field.kind == "checkbox":
        return 3
    if field.kind != "text":
        return 1
    return 2 if wants_number(field) and not sites_example(field) else 0


def _leads_to(form: Form, fields: list[Field], match: str | None, labels: list[str]) -> bool:
    try:
        found = find_form(form.page, match, labels)
        return found is form and [find_field(form, label) for label in labels] == fields
    except (NotOnPage, Ambiguous):
        return False
