"""What the readers see on a page, as plain data for `inspect` and the workbench."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from autoscrape.errors import UsageError
from autoscrape.page.controls import Control
from autoscrape.page.forms.dates import date_spelling, is_date
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.finding import submit_button
from autoscrape.page.forms.form import Form, forms
from autoscrape.page.forms.purpose import purpose
from autoscrape.page.forms.row_actions import row_fields
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.notices.statements import statements_about
from autoscrape.page.page import Page
from autoscrape.page.paging.pager import next_control, next_link
from autoscrape.plan.checks import checked
from autoscrape.plan.plan import Plan
from autoscrape.plan.sharing import command_line, shareable
from autoscrape.run.proposal import plan_to_try

Findings = dict[str, Any]
IsForum = Callable[[Page], bool]
_FILE_ENDINGS = (".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp")


def inspect_source(source: str, options: dict[str, Any], is_forum: IsForum) -> Findings:
    """Read a saved page, or visit an address with these options of a Plan."""
    if _names_a_file(source):
        page, plan = _saved_page(Path(source).expanduser()), Plan(("URL",))
        return inspect_page(page, source) | _commands(page, plan, is_forum)
    from autoscrape.run.look import start_page, visiting

    plan = checked(Plan((source,), **options))
    with visiting(plan) as visitor:
        page = start_page(plan, visitor)
    findings = inspect_page(page, shareable(plan)["urls"][0]) | _commands(page, plan, is_forum)
    for control in filter(None, (findings["next"], findings["onward"])):
        control["href"] = control["href"] and visitor.secrets.hide(control["href"])
    return findings


def inspect_page(page: Page, source: str = "") -> Findings:
    listing = main_listing(page)
    return {
        "source": source,
        "title": page.title,
        "next": _control(next_link(page)),
        "onward": _control(next_control(page)),
        "total": statements_about(page, listing).total,
        "records": len(listing.records) if listing else 0,
        "forms": [_form(form) for form in forms(page)],
    }


def _commands(page: Page, plan: Plan, is_forum: IsForum) -> Findings:
    """`plan` says how the page is reached; the commands to try build on it."""
    proposed = plan_to_try(page, plan)
    command, also = command_line(proposed), None
    if proposed.first != plan.first:
        behind = command_line(replace(plan, first=proposed.first), command="inspect")
        also = {"for": "the page behind the terms", "command": behind}
    elif is_forum(page):
        forum = command_line(replace(plan, export="posts.csv"), command="forum")
        # A page may only look like a forum, so a search or a list that will work comes first.
        if proposed.export:
            also = {"for": "every post of the forum", "command": forum}
        else:
            command = forum
    return {"command": command, "also": also}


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
    # A grid shows yes and no as disabled boxes. They are its data.
    data = {field for field in row_fields(form.page) if field.disabled}
    return {
        "name": form.name,
        "purpose": purpose(form),
        "visible": form.visible,
        "button": button and button.name,
        "fields": [_field(field) for field in form.fields if field not in data],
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
