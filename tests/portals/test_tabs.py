"""Results that are divided among tabs, and tabs that have nothing to do with them."""

import csv

import pytest

from autoscrape.store.model import Outcome
from tests.support.pages import NONE_FOUND, field, form, link, page, results, script, select, table
from tests.support.records import records, tokens
from tests.support.searches import SMITH

PARTS = {"People": records(13), "Firms": records(12, start=50), "Trusts": []}
ROWS = [row for rows in PARTS.values() for row in rows]
EXPORT = ("--export", "rows.csv")
IN = "/results?last=Smith&in={}"
BARS = {
    "roles": ('<div role="tablist">{}</div>', '<a role="tab" href="{href}">{name}</a>'),
    "classes": ('<ul class="nav nav-tabs">{}</ul>', '<li class="{on}"><a href="{href}">{name}</a>'),
    "counts": ('<p class="tabs">{}</p>', '<a class="{on}" href="{href}">{name} ({count})</a> '),
    "plain": ("<p>{}</p>", '<a class="{on}" href="{href}">{name}</a> | '),
    "cells": ("<table><tr>{}</table>", '<td class="tab {on}"><a href="{href}">{name}</a>'),
}


def exported(tmp_path, *columns):
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[name] for name in columns) for row in csv.DictReader(file)]


def tabbed(site, style="classes", parts=PARTS, body=results):
    @site.route("/results")
    def answer(request):
        current, (bar, tab) = request.get("tab") or "People", BARS[style]
        tabs = (
            tab.format(
                href=request.url(tab=n, page=1),
                name=n,
                on="active" * (n == current),
                count=len(rows),
            )
            for n, rows in parts.items()
        )
        return page(bar.format("".join(tabs)) + body(request, parts[current]))

    return site.add("/", page(form()))


@pytest.mark.parametrize("style", BARS)
def test_each_tab_is_walked_and_names_its_rows(site, scrape_http, tmp_path, style):
    result = scrape_http(tabbed(site, style), *SMITH, *EXPORT)

    assert result.code == 0
    assert exported(tmp_path, "Licence", "Tab") == [
        (row.token, name) for name, rows in PARTS.items() for row in rows
    ]


def test_a_first_tab_without_rows_is_not_the_end(site, scrape_http):
    result = scrape_http(tabbed(site, parts=PARTS | {"People": []}), *SMITH)

    assert (result.code, result.tokens) == (0, tokens(PARTS["Firms"]))


@pytest.mark.parametrize(("stated", "code"), [(25, 0), (26, 3)])
def test_a_total_of_all_tabs_is_checked_against_their_sum(site, scrape_http, stated, code):
    def body(_, rows):
        return f"<p>{stated} records found</p>{table(rows)}" if rows else NONE_FOUND

    result = scrape_http(tabbed(site, body=body), *SMITH)

    assert (result.code, result.tokens) == (code, tokens(ROWS))


def test_the_count_on_a_tab_is_its_total(site, scrape_http):
    result = scrape_http(tabbed(site, "counts", body=lambda _, rows: table(rows[:12])), *SMITH)

    assert [(v.outcome, v.rows, v.stated) for v in result.verdicts] == [
        (Outcome.INCOMPLETE, 12, 13),
        (Outcome.COMPLETE, 12, 12),
    ]


def test_tabs_with_columns_of_their_own_keep_them(site, scrape_http, tmp_path):
    def body(request, rows):
        shown = results(request, rows)
        return (
            shown.replace("City", "Seat").replace("Name", "Firm") if request.get("tab") else shown
        )

    tabbed(site, body=body)

    assert scrape_http(site.url + "/results", *EXPORT).code == 0
    assert exported(tmp_path, "Licence", "City", "Seat") == [
        *((row.token, row.city, "") for row in PARTS["People"]),
        *((row.token, "", row.city) for row in PARTS["Firms"]),
    ]


def test_exhaust_compares_its_sample_under_every_tab(site, scrape_http):
    def body(request, rows):
        is_hidden = request.get("tab") == "Firms" and not request.get("old")
        return results(request, rows[:7] if is_hidden else rows)

    tabbed(site, body=body)
    url = site.add("/", page(form(field("Include closed", "old", 'type="checkbox"'))))

    asked = scrape_http(url, "--exhaust")
    result = scrape_http(url, "--exhaust", "--yes", output="agreed")

    assert "records that the default query lacks" in asked.err
    assert (result.code, set(result.tokens)) == (0, set(tokens(ROWS)))


def test_a_tab_that_the_user_chose_is_the_only_one(site, scrape_http):
    tabbed(site)
    kinds = select("Kind", "tab", {name: name for name in PARTS})
    url = site.add("/", page(form(field("Last name", "last") + kinds)))

    by_form = scrape_http(url, "--fill", "Kind=Firms")
    by_address = scrape_http(site.url + "/results?tab=Firms", *EXPORT, output="other")

    assert by_form.tokens == by_address.tokens == tokens(PARTS["Firms"])
    assert '"People"' in by_address.err


@pytest.mark.parametrize(
    "tabs",
    [
        {"Licences": "/results?last=Smith", "Fees": "/fees", "Contact": "/contact"},
        {"All": "?last=Smith", "Open": "?last=Smith&open=1"},
        {"List": "?last=Smith", "Map": "?last=Smith&as=map", "Newest": "?last=Smith&by=date"},
        {"Page": "?last=Smith", "Edit": "?last=Smith&do=edit", "Log": "?last=Smith&do=log"},
    ],
)
def test_menus_filters_and_other_views_are_left_alone(site, scrape_http, tabs):
    bar = "".join(f"<li>{link(href, name)}</li>" for name, href in tabs.items())
    site.add("/results", page(f'<ul class="tabs">{bar}</ul>{table(records(7))}'))

    result = scrape_http(site.add("/", page(form())), *SMITH)

    assert (result.code, len(site.requests())) == (0, 2)


@pytest.mark.parametrize("fill", ["panels[0].innerHTML = $", "show(n); panels[n].innerHTML = $"])
def test_tabs_that_fetch_their_rows_by_script(site, scrape, tmp_path, fill):
    site.add("/part", table(PARTS["Firms"]))
    bar = "".join(
        f'<button role="tab" aria-controls="p{n}" onclick="go({n})">{name}</button>'
        for n, name in enumerate(["People", "Firms"])
    )
    panels = f'<div id="p0" role="tabpanel">{table(PARTS["People"])}</div>'
    panels += '<div id="p1" role="tabpanel" hidden></div>'
    code = f"""const panels = [p0, p1], show = (n) => panels.forEach((p, m) => p.hidden = m != n);
        async function go(n) {{ {fill.replace("$", "await (await fetch('/part')).text()")} }}"""
    site.add("/results", page(f'<div role="tablist">{bar}</div>{panels}{script(code)}'))

    result = scrape(site.add("/", page(form())), *SMITH, *EXPORT)

    assert result.code == 0
    assert exported(tmp_path, "Licence") == [(row.token,) for row in ROWS]


@pytest.mark.parametrize("one_is_open", [True, False])
def test_plain_links_by_year_are_tabs(site, scrape_http, tmp_path, one_is_open):
    years = {"2024": records(13), "2023": records(7, start=50), "2022": records(5, start=80)}

    @site.route("/")
    def answer(request):
        current = request.get("fy") or "2024"
        items = (
            f"<b>{year}</b>" if year == current and one_is_open else link(f"/?fy={year}", year)
            for year in years
        )
        return page(f"<p>{' | '.join(items)}</p>" + table(years[current]))

    result = scrape_http(site.url + "/", *EXPORT)

    assert exported(tmp_path, "Tab") == [(year,) for year, rows in years.items() for _ in rows]
    assert "Other lists" not in result.err


@pytest.mark.parametrize(
    ("caption", "queries"),
    [
        ("Get", ("type=csv", "type=xls")),
        ("Arrange", ("sorttype=name", "sorttype=town")),
    ],
)
def test_a_captioned_row_of_tools_is_no_tabs(site, scrape_http, caption, queries):
    tools = " ".join(link(f"/?{query}", query.partition("=")[2]) for query in queries)
    scrape_http(site.add("/", page(f"<p><b>{caption}</b> {tools}</p>{table(ROWS)}")), *EXPORT)
    assert len(site.requests("/")) == 1


def with_menu(site, lists, address, label="{name}", first=None, method="get"):
    """Results under a row of links that nothing marks as tabs."""

    @site.route("/results*")
    def answer(request):
        current = request.get("in") or request.path.removeprefix("/results").strip("/")
        menu = (
            link(address.format(name), label.format(name=name, count=len(rows)))
            for name, rows in lists.items()
        )
        rows = lists[current] if current else first or next(iter(lists.values()))
        return page(f"<nav>{' '.join(menu)}</nav>{table(rows) if rows else NONE_FOUND}")

    return site.add("/", page(form(method=method)))


@pytest.mark.parametrize(
    ("address", "label", "method"),
    [
        (IN, "{name}", "get"),
        (IN, "{name} ({count})", "post"),
        ("/results/{}?last=Smith", "{name}", "get"),
        ("/results/{}", "{name} <b>{count}</b>", "post"),
    ],
)
def test_a_menu_that_holds_more_of_the_search(site, scrape_http, tmp_path, address, label, method):
    result = scrape_http(with_menu(site, PARTS, address, label, method=method), *SMITH, *EXPORT)

    assert result.code == 0
    assert exported(tmp_path, "Licence", "Tab") == [
        (row.token, name) for name, rows in PARTS.items() for row in rows
    ]


def test_a_menu_beside_no_results_is_tried_too(site, scrape_http):
    url = with_menu(site, PARTS | {"People": []}, IN)

    assert scrape_http(url, *SMITH).tokens == tokens(PARTS["Firms"])


@pytest.mark.parametrize(
    ("lists", "address", "label", "further_requests"),
    [
        ({"Open": ROWS[:9], "Shut": ROWS[9:], "Void": []}, IN, "{name}", 2),
        ({"Open": ROWS[:9], "Shut": ROWS[9:]}, IN, "{name} ({count})", 0),
        ({"Late": ROWS[::-1], "Early": ROWS}, IN, "{name}", 2),
        ({"Smyth": records(3), "Smit": records(4)}, "/results?last={}", "{name}", 0),
        ({"Fees": records(9, start=90), "Fines": []}, "/results?in={}", "{name}", 0),
    ],
    ids=["filters", "counted filters", "orders", "other searches", "the site's menu"],
)
def test_a_menu_that_holds_no_more(site, scrape_http, lists, address, label, further_requests):
    result = scrape_http(with_menu(site, lists, address, label, ROWS), *SMITH)

    assert (result.code, result.tokens) == (0, tokens(ROWS))
    assert len(site.requests("/results*")) == 1 + further_requests


def test_the_same_records_with_other_columns_are_no_tab(site, scrape_http):
    @site.route("/results")
    def answer(request):
        menu = "".join(link(f"?last=Smith&as={n}", n) for n in ("Brief", "Full"))
        more = (lambda row: "Licensed") if request.get("as") == "Full" else None
        return page(f"<p>{menu}</p>{table(ROWS, more)}")

    assert scrape_http(site.add("/", page(form())), *SMITH).tokens == tokens(ROWS)


def test_years_below_a_lists_address_are_its_tabs(site, scrape_http, tmp_path):
    years = {"2024": records(13), "2023": records(7, start=50), "2022": records(5, start=80)}
    items = [f"<li>{link(f'/list/{year}', year)}" for year in years]
    bar = "".join(items[:2]) + f"</ul><ul>{items[2]}{items[0]}"
    site.route("/list*")(lambda r: page(f"<ul>{bar}</ul>{table(years[r.path[6:] or '2024'])}"))

    result = scrape_http(site.url + "/list", *EXPORT)

    assert exported(tmp_path, "Tab") == [(year,) for year, rows in years.items() for _ in rows]
    assert "Other lists" not in result.err


def test_another_archives_years_are_no_tabs(site, scrape_http):
    bar = " | ".join(link(f"/{year}/", year) for year in (2024, 2023))
    for year in (2024, 2023):
        news = (
            f"<article><h2>Notice {year}-{n}</h2><p>The board met.</p></article>" for n in "ABCDEF"
        )
        site.add(f"/{year}/", page("".join(news)))

    result = scrape_http(site.add("/", page(f"<p>{bar}</p>{table(ROWS)}")), "--maxdepth", 0)

    assert (result.code, result.verdict.rows) == (0, len(ROWS))
    assert "under 2023" not in result.err


def test_counted_buttons_over_a_list_with_no_form_are_tabs(site, scrape):
    parts = {"Active": records(7), "Expired": records(6, start=8)}
    site.route("/part")(lambda request: table(parts[request.get("of")]))
    bar = "".join(f"<button onclick=load('{n}')>{n} ({len(r)})</button>" for n, r in parts.items())
    load = "async function load(n) { rows.innerHTML = await (await fetch('/part?of=' + n)).text() }"
    body = f"<div>{bar}</div><div id=rows>{table(parts['Active'])}</div>{script(load)}"

    result = scrape(site.add("/", page(body)), "--maxdepth", 0)

    assert (result.code, result.tokens) == (0, tokens(records(13)))
