"""Ways to the next page that are no Next: a box for its number, and a calendar's arrow."""

import calendar

import pytest

from tests.support.pages import field, form, link, on_page, page, script, table
from tests.support.records import records, tokens
from tests.support.searches import SMITH

KEPT = '<input type="hidden" name="last" value="Smith">'
BOXES = {
    "go to": "<form>{kept}Go to page <input name=page value={n}> <button>Go</button></form>",
    "of": "<form>{kept}Page <input name=page value={n}> of {last} <button>Go</button></form>",
    "no button": "<form>{kept}<label>Seite <input type=number name=page value={n}></label></form>",
    "in the search's form": (
        "<form><p><label>Last name <input name=last value=Smith></label> <button>Search</button>"
        "<p>Jump to page: <input name=page value={n}> <input type=submit name=go value=Go></form>"
    ),
}


def boxed(site, rows, box, *, stops=False):
    @site.route("/results")
    def answer(request):
        last = -(-len(rows) // 10)
        number = min(request.page, last) if stops else request.page
        shown = on_page(rows, number) if request.get("last") == "Smith" else []
        return page(table(shown) + BOXES[box].format(kept=KEPT, n=number, last=last))

    return site.add("/", page(form()))


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize(("count", "stops"), [(34, False), (30, False), (30, True)])
def test_a_box_for_the_page_number_is_worked(site, scrape_http, box, count, stops):
    rows = records(count)

    result = scrape_http(boxed(site, rows, box, stops=stops), *SMITH)

    assert (result.code, result.tokens) == (0, tokens(rows))
    if box == "of" or count % 10:
        assert len(site.requests("/results")) == -(-count // 10)


def test_a_box_that_a_script_reads(site, scrape):
    rows = records(25)
    site.route("/rows")(lambda request: table(on_page(rows, request.page)))
    code = """box.onchange = async () =>
        list.innerHTML = await (await fetch('/rows?page=' + box.value)).text()"""
    body = f"<div id=list>{table(rows[:10])}</div><p>Page <input id=box value=1> of 3</p>"

    result = scrape(site.add("/", page(body + script(code))), "--export", "rows.csv")

    assert (result.code, result.tokens) == (0, tokens(rows))


def test_the_page_of_a_book_is_no_pager(site, scrape_http):
    fields = field("Book", "book", 'value="7"') + field("Page", "page", 'value="12"')
    url = site.add("/", page(form(fields) + table(records(10))))

    assert scrape_http(url, "--export", "rows.csv").code == 0
    assert len(site.requests()) == 1


def test_a_calendar_goes_on_past_months_without_events(site, scrape_http):
    events = {2: ["REC-00001", "REC-00002"], 7: ["REC-00003"], 8: ["REC-00004", "REC-00005"]}

    @site.route("/")
    def month(request):
        number = int(request.get("month") or 1)
        year, within = 2025 + (number - 1) // 12, (number - 1) % 12 + 1
        held = dict(enumerate(events.get(number, ()), 11))
        cell = '<td><div>{}</div><div class="event">{}</div></td>'.format
        weeks = "".join(
            f"<tr>{''.join(cell(day or '', held.get(day, '')) for day in week)}</tr>"
            for week in calendar.monthcalendar(year, within)
        )
        days = "".join(f"<th>{day}</th>" for day in calendar.day_abbr)
        title = f"<h2>{calendar.month_name[within]} {year}</h2>"
        onward = link(f"/?month={number + 1}", "Next month")
        return page(
            f'<div class="calendar">{title}{onward}<table><tr>{days}</tr>{weeks}</table></div>'
        )

    result = scrape_http(site.url, "--export", "rows.csv", "--next-match", "Next month")
    one = scrape_http(site.url + "/?month=2", "--export", "one.csv", output="one")

    assert (result.code, result.tokens) == (
        0,
        [token for held in events.values() for token in held],
    )
    assert (one.tokens, '--next-match "Next month"' in one.err) == (events[2], True)
