"""The portal's looks, and the pieces that its pages share."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import TypeVar

from autoscrape.demo.web import DemoRequest, DemoResponse

Record = TypeVar("Record")
Route = Callable[[DemoRequest], DemoResponse]

STYLES = """
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: #1f2933; background: #f5f7fa }
header { padding: 14px 32px; background: #16405b; color: #fff; font-weight: 600 }
header a { color: inherit; text-decoration: none }
main { max-width: 880px; margin: 24px auto; padding: 8px 32px 32px; background: #fff;
  border: 1px solid #d9e2ec; border-radius: 8px }
footer { margin: 24px; text-align: center; color: #616e7c; font-size: 14px }
a { color: #0b69a3 }
label, dt { display: inline-block; width: 140px; font-weight: 600 }
dt { float: left; clear: left }
input, select, textarea, button { font: inherit; padding: 5px 10px; border: 1px solid #9aa5b1;
  border-radius: 4px }
button { padding: 6px 22px; border: 0; background: #0b69a3; color: #fff; cursor: pointer }
table { width: 100%; border-collapse: collapse }
th, td { padding: 6px 10px; border-bottom: 1px solid #e4e7eb; text-align: left }
th { background: #f0f4f8 }
li { margin: 6px 0 }
nav { display: flex; gap: 20px; margin-top: 16px }
[role=listbox] { width: 220px; margin: -12px 0 0 144px; padding: 0; list-style: none;
  box-shadow: 0 2px 6px #0004; cursor: pointer }
[role=option] { margin: 0; padding: 4px 10px }
[aria-selected=true] { background: #dceefb }
"""


def page(title: str, body: str, *, home: str = "/", status: int = 200) -> DemoResponse:
    html = f"""<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>{escape(title)}</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="/portal.css"></head>
<body>
<header><a href="{home}">Example County public records</a></header>
<main>
<h1>{escape(title)}</h1>
{body}
</main>
<footer>AutoScrape's demo portal. Every record here is made up.</footer>
</body>
</html>"""
    return DemoResponse(html, status)


def not_found() -> DemoResponse:
    return page("Page not found", "<p>There is no such page.</p>", status=404)


def download(pdf: bytes) -> Route:
    return lambda request: DemoResponse(pdf, type="application/pdf")


def link(href: str, text: str) -> str:
    return f'<a href="{escape(href)}">{escape(text)}</a>'


def field(label: str, name: str, type: str = "text") -> str:
    return _labelled(label, name, f'<input type="{type}" id="{name}" name="{name}">')


def select(label: str, name: str, choices: Iterable[str]) -> str:
    options = '<option value="">Any</option>' + "".join(f"<option>{c}</option>" for c in choices)
    return _labelled(label, name, f'<select id="{name}" name="{name}">{options}</select>')


def _labelled(label: str, name: str, control: str) -> str:
    return f'<p><label for="{name}">{label}</label> {control}</p>\n'


def form(legend: str, action: str, fields: str) -> str:
    return f'<form action="{action}">\n<h2>{legend}</h2>\n{fields}<button>Search</button>\n</form>'


def table(name: str, headers: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are markup: ours, and never a visitor's text."""
    head = "".join(f"<th>{header}</th>" for header in headers)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>\n" for row in rows)
    return f'<table class="{name}">\n<thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>'


def facts(pairs: dict[str, str]) -> str:
    return "<dl>" + "".join(f"<dt>{k}</dt><dd>{v}</dd>\n" for k, v in pairs.items()) + "</dl>"


def listing(
    request: DemoRequest,
    records: Sequence[Record],
    show: Callable[[Sequence[Record]], str],
    size: int,
    next_text: str = "Next",
) -> str:
    """The page of records that the request asks for, with its total and its pager."""
    start = (request.page - 1) * size
    shown = records[start : start + size]
    if not shown:
        return "<p>No records found.</p>"
    end = start + len(shown)
    back = link(request.url(page=request.page - 1), "Previous") if start else ""
    on = link(request.url(page=request.page + 1), next_text) if end < len(records) else ""
    total = f"<p>Showing {start + 1}-{end} of {len(records)} results</p>"
    return f"{total}\n{show(shown)}\n<nav>{back} {on}</nav>"


def within(day: str, request: DemoRequest) -> bool:
    """Whether an ISO date lies in the range of the fields `from` and `to`."""
    return request.get("from") <= day <= (request.get("to") or day)
