"""What the readers see on a page, as plain data for `inspect` and the workbench."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from autoscrape.errors import Ambiguous, NotOnPage, UsageError
from autoscrape.page.controls import Control
from autoscrape.page.forms.buttons import fields_in_play
from autoscrape.page.forms.dates import date_spelling, is_date
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.finding import find_field, find_form, submit_button
from autoscrape.page.forms.form import Form, forms, margin_of
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.lists.listing import main_listing, shows_results
from autoscrape.page.notices.statements import statements
from autoscrape.page.page import Page
from autoscrape.page.paging.pager import next_control, next_link
from autoscrape.plan.checks import checked
from autoscrape.plan.plan import Plan
from autoscrape.plan.sharing import command_line, shareable

Findings = dict[str, Any]
_FILE_ENDINGS = (".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp")
_MOST_TRIED = 10


def inspect_source(source: str, options: dict[str, Any]) -> Findings:
    """Read a saved page, or visit an address with these options of a Plan."""
    if _names_a_file(source):
        return inspect_page(_saved_page(Path(source).expanduser()), source, Plan(("URL",)))
    from autoscrape.run.look import look

    plan = checked(Plan((source,), **options))
    return inspect_page(look(plan), shareable(plan)["urls"][0], plan)


def inspect_page(page: Page, source: str, plan: Plan) -> Findings:
    """`plan` says how the page is reached; the command to try builds on it."""
    listing = main_listing(page)
    return {
        "source": source,
        "title": page.title,
        "next": _control(next_link(page)),
        "onward": _control(next_control(page)),
        "total": statements(page).total,
        "records": len(listing.records) if listing else 0,
        "forms": [_form(form) for form in forms(page)],
        "command": command_line(_plan_to_try(page, plan)),
    }


def _control(control: Control | None) -> Findings | None:
    return {"text": control.name, "href": control.href} if control else None


def _names_a_file(source: str) -> bool:
    """Whether this is a path, even a mistyped one, and not an address without its https://."""
    if "://" in source:
        return False
    host, slash, _ = source.replace("\\", "/").partition("/")
    if not slash and source.lower().endswith(_FILE_ENDINGS):
        return True
    could_be_host = host == "localhost" or any(mark in host.strip(".") for mark in ".:")
    try:
        return not could_be_host or Path(source).exists()
    except OSError:
        return False


def _saved_page(path: Path) -> Page:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name the pages in it, as in {path / '*.html'}.")
    try:
        return Page.from_file(path)
    except OSError as error:
        raise UsageError(
            f"Cannot read {path}: {error.strerror}. Name a saved page or a web address."
        ) from error


def _form(form: Form) -> Findings:
    button = submit_button(form)
    return {
        "name": form.name,
        "purpose": purpose(form),
        "visible": form.visible,
        "button": button and button.name,
        "fields": [_field(field) for field in form.fields],
    }


def _field(field: Field) -> Findings:
    return {
        "label": field.label,
        "kind": field.kind,
        "index": field.index or None,
        "name": field.name,
        "required": field.required,
        "disabled": field.disabled,
        "options": [option.text for option in field.options if not option.disabled],
        "date_spelling": date_spelling(field.page, field) if is_date(field) else None,
    }


def _plan_to_try(page: Page, plan: Plan) -> Plan:
    """A search if the page is about one; else its list of records; else a small crawl."""
    searches = [f for f in forms(page) if f.visible and f.fields and purpose(f) == "search"]
    searches.sort(key=lambda form: (margin_of(form.element) is not None, -len(form.fields)))
    listed = shows_results(page)
    for form in searches[:_MOST_TRIED]:
        is_side_box = len(form.fields) == 1 or margin_of(form.element) is not None
        if not (listed and is_side_box) and (search := next(_searches(form, plan), None)):
            return replace(search, export="records.csv")
    if listed:
        return replace(plan, export="records.csv")
    return replace(plan, maxdepth=1)


def _searches(form: Form, plan: Plan) -> Iterator[Plan]:
    """Plans that fill this form, each checked to lead back to it."""
    usable = [field for field in fields_in_play(form) if _example(field) and not field.disabled]
    usable.sort(key=lambda field: (not field.required, field.kind != "text" or is_date(field)))
    required = [field for field in usable if field.required]
    alone = [[field] for field in usable[:_MOST_TRIED]]
    for fields in [required[:_MOST_TRIED], *alone] if required else alone:
        labels = [field.label if "=" not in field.label else field.index for field in fields]
        for match in (None, form.name):
            if _leads_to(form, fields, match, labels):
                fills = (f"{n}={_example(field)}" for n, field in zip(labels, fields, strict=True))
                yield replace(plan, form_match=match, fill=tuple(fills))


def _leads_to(form: Form, fields: list[Field], match: str | None, labels: list[str]) -> bool:
    try:
        found = find_form(form.page, match, labels)
        return found is form and [find_field(form, label) for label in labels] == fields
    except (NotOnPage, Ambiguous):
        return False


def _example(field: Field) -> str | None:
    if is_date(field):
        return "2020-01-01"
    if field.kind == "text":
        return "1" if field.element.get("type") == "number" else "a"
    if field.kind == "checkbox":
        return "true"
    # A site's words must not name the user's environment variables.
    offered = (o.text for o in field.options if o.value and not o.disabled and "${" not in o.text)
    return next(offered, None)
