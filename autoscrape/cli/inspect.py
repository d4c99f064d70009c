"""`autoscrape inspect`: a page as AutoScrape sees it."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from typer import Argument, Option

from autoscrape.cli.console import say, show
from autoscrape.cli.options import plan_options, typed_options
from autoscrape.errors import AutoScrapeError
from autoscrape.plan.plan import BROWSER
from autoscrape.text.messages import quoted

_MOST_FIELDS = 40
_DATE_LETTERS = {"%d": "dd", "%m": "mm", "%b": "mon", "%B": "month", "%y": "yy", "%Y": "yyyy"}


@plan_options("first", BROWSER, "ignore_robots", "delay", "page_timeout", "force_page_wait")
def command(
    sources: Annotated[list[str], Argument(metavar="URL|FILE...", help="Pages to look at.")],
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each page.")] = False,
    **options: Any,
) -> None:
    """Show a page's forms, fields, pager and total, and a command to try.

    Example: autoscrape inspect example.org/search --first "click:I agree"
    """
    from autoscrape.forum.recognising import looks_like_forum
    from autoscrape.run.inspection import inspect_source

    exit_code = 0
    for source in sources:
        try:
            findings = inspect_source(source, typed_options(options), looks_like_forum)
        except AutoScrapeError as error:
            say(str(error))
            exit_code = max(exit_code, error.exit_code)
        else:
            show(json.dumps(findings) if as_json else "\n".join(_page_lines(findings)))
    raise typer.Exit(exit_code)


def _page_lines(findings: dict[str, Any]) -> Iterator[str]:
    yield f"{findings['source']}  {findings['title']}".rstrip()
    for form in findings["forms"]:
        yield from _form_lines(form)
    onward, total = findings["onward"], findings["total"]
    yield ""
    if not findings["forms"]:
        yield "Forms:    none"
    yield f"Records:  {findings['records']:,} on this page"
    yield f"Total:    {'not stated' if total is None else f'{total:,}'}"
    yield f"Next:     {quoted([onward['text'] or 'an icon']) if onward else 'none'}"
    yield f"\nTry:\n  {findings['command']}\n"
    if also := findings["also"]:
        yield f"Or, for {also['for']}:\n  {also['command']}\n"


def _form_lines(form: dict[str, Any]) -> Iterator[str]:
    yield f'\nForm "{form["name"]}" ({form["purpose"]}{"" if form["visible"] else ", hidden"})'
    if not form["visible"]:
        return
    fields = form["fields"][:_MOST_FIELDS]
    width = max((len(field["label"]) for field in fields if len(field["label"]) < 50), default=0)
    for field in fields:
        yield f"  {field['index'] or '':<6}{field['label']:<{width}}  {_about(field)}"
    if more := len(form["fields"]) - len(fields):
        yield f"  and {more:,} more fields, which --json lists"
    if form["button"] is not None:
        yield f"  Button: {quoted([form['button'] or 'an icon'])}"


def _about(field: dict[str, Any]) -> str:
    spelling = field["date_spelling"] if field["kind"] == "text" else None
    for code, letters in _DATE_LETTERS.items():
        spelling = spelling and spelling.replace(code, letters)
    states = [state for state in ("required", "disabled") if field[state]]
    about = ", ".join([f"date, sent as {spelling}" if spelling else field["kind"], *states])
    return (
        f"{about}: {quoted(filter(None, field['options']), most=6)}" if field["options"] else about
    )
