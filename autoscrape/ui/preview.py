"""What Describe shows before a run: the page and its forms, the plan, and a first result page."""

import base64
import shutil
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from autoscrape.errors import Ambiguous, NotOnPage
from autoscrape.forum.recognising import looks_like_forum
from autoscrape.page.controls import controls
from autoscrape.page.forms.dates import is_date
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.finding import find_field, find_form
from autoscrape.page.forms.form import Form, forms, margin_of
from autoscrape.page.lists.listing import main_listing, shows_results
from autoscrape.page.page import Page
from autoscrape.plan.plan import Plan
from autoscrape.plan.plan_file import plan_toml
from autoscrape.plan.sharing import command_line
from autoscrape.plan.sweeps import axes_of, count, is_open
from autoscrape.run.inspection import inspect_page
from autoscrape.run.look import start_page, visiting
from autoscrape.run.proposal import plan_to_try
from autoscrape.run.runner import run_plan
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from autoscrape.ui.description import Description
from autoscrape.ui.folder import TRIAL, inside
from autoscrape.ui.wording import reworded

_MOST_CONTROLS = 200
_MOST_TRIES = 5
_FRUITLESS = (Outcome.BLOCKED, Outcome.FAILED, Outcome.INCOMPLETE, Outcome.SKIPPED, Outcome.EMPTY)
_trying = threading.Lock()


def look_at(plan: Plan) -> tuple[dict[str, Any], list[Form]]:
    """What is on the page, and the forms that this names."""
    with visiting(plan) as visitor:
        page = start_page(plan, visitor)
        picture = visitor.driver.screenshot(page)
    found = inspect_page(page)
    offered = [pair for pair in zip(forms(page), found["forms"], strict=True) if pair[0].visible]
    offered = [pair for pair in offered if pair[0].fields]
    offered.sort(key=lambda p: (margin_of(p[0].element) is not None, -len(p[0].fields)))
    pressable = sorted((c for c in controls(page) if c.visible), key=lambda c: c.url is not None)
    answer = {
        "title": found["title"],
        "picture": picture and f"data:image/png;base64,{base64.b64encode(picture).decode()}",
        "records": found["records"] if shows_results(page) else 0,
        "forms": [_form(form, findings) for form, findings in offered],
        "is_list": plan_to_try(page, Plan(plan.urls)).takes_list,
        "is_forum": looks_like_forum(page),
        "controls": list(dict.fromkeys(c.name for c in pressable if c.name))[:_MOST_CONTROLS],
        "links": _row_links(page),
    }
    return answer, [form for form, _ in offered]


def _form(form: Form, findings: dict[str, Any]) -> dict[str, Any]:
    """The findings, with the words by which a plan can name the form and each field."""
    fields = [
        about
        | {"key": key_of(form, field), "date": is_date(field)}
        | {"readonly": any("readonly" in part.attrib for part in field.parts)}
        for field, about in zip(form.fields, findings["fields"], strict=True)
        if field.kind != "file"
    ]
    return findings | {"match": _match(form), "fields": fields}


def _match(form: Form) -> str | None:
    with suppress(NotOnPage, Ambiguous):
        if form.name and find_form(form.page, form.name) is form:
            return form.name
    return None


def key_of(form: Form, field: Field) -> str:
    for label in field.labels:
        with suppress(NotOnPage, Ambiguous):
            if "=" not in label and find_field(form, label) is field:
                return label
    return field.index


def in_writing(plan: Plan, description: Description) -> dict[str, Any]:
    axes, secret, forum = axes_of(plan), description.is_secret, description.forum
    countable = plan.searches and not plan.exhaust and not any(map(is_open, axes))
    return {
        "command": command_line(plan, secret, "forum" if forum else None),
        "plan": None if forum else plan_toml(plan, secret=secret),
        "searches": count(axes) if countable else None,
    }


def try_first_page(plan: Plan) -> dict[str, Any]:
    """Run the plan as far as its first page of records, or a few searches that give none."""
    pages = 2 if plan.searches else 1  # a search saves its form first
    trial = replace(
        plan, output=str(inside(TRIAL)), max_pages=pages, result_page_links=None, workers=1
    )
    with _trying:
        forget_trial()
        with Run.open(run_plan(trial, watch=_has_tries_left).source) as run:
            saved = next(run.data_pages(), None)
            fruitless = (task for outcome in _FRUITLESS for task in run.tasks(outcome))
            ended = next(fruitless, None)
        if not saved:
            why = ended and reworded(ended.verdict.reason)
            return {"search": ended and ended.label, "records": 0, "problem": why}
        page = saved.load()
    found = inspect_page(page)
    return {key: found[key] for key in ("records", "total", "onward")} | {
        "search": saved.search,
        "file": saved.path.as_posix(),
        "links": _row_links(page),
    }


def _has_tries_left(run: Run, _: str) -> bool:
    searches = run.counts().searches
    return searches.total() - searches[Outcome.PENDING] < _MOST_TRIES


def forget_trial() -> None:
    shutil.rmtree(TRIAL, ignore_errors=True)


def _row_links(page: Page) -> list[str]:
    """The words of the links that most rows have, such as "Details"."""
    listing = main_listing(page)
    rows = listing.records if listing else []
    within = {inner for row in rows for element in row.elements for inner in element.iter()}
    names = Counter(control.name for control in controls(page) if control.element in within)
    return [name for name, times in names.items() if name and times > max(1, len(rows) / 2)]
