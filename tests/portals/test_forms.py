"""Forms that are more than inputs and a button."""

import json
from dataclasses import replace
from urllib.parse import parse_qs

import pytest

from autoscrape.store.model import Outcome
from tests.support import pages
from tests.support.pages import field, form, link, listing, page, portal, script, select
from tests.support.records import records, tokens
from tests.support.searches import SMITH, each_name
from tests.support.site import Response

ROWS = records(15)
COUNTIES = {"": "Choose", "17": "Kent", "23": "Kent North", "41": "Sussex"}


def _search_page(site, body, rows=ROWS[:5]):
    site.route("/results")(lambda request: listing(request, rows))
    return site.add("/", page(body))


def test_a_missing_option_is_an_error_that_lists_the_options(site, scrape, backend):
    url = _search_page(site, form(select("County", "county", COUNTIES)))

    result = scrape(url, "--fill", "County=Essex")

    assert result.code in (1, 2)
    assert all(name in result.err for name in ("Essex", "Kent North", "Sussex"))
    assert not site.requests("/results")


def test_a_missing_field_is_an_error_that_lists_the_fields(site, scrape_http):
    url = _search_page(site, form(field("Last name", "last") + field("City", "city")))

    result = scrape_http(url, "--form-match", "Licence search", "--fill", "Surname=Smith")

    assert result.code in (1, 2)
    assert all(label in result.err for label in ("Surname", "Last name", "City"))
    assert not site.requests("/results")


WIDGETS = """<div><span id="caption">County</span>
  <div id="face" role="combobox" aria-labelledby="caption" tabindex="0">Choose</div>
  <ul id="menu" role="listbox" hidden></ul><input type="hidden" name="county"></div>
<p><label for="court">Court</label> <input id="court" autocomplete="off">
  <input type="hidden" name="court_id"></p><div id="hints"></div>"""
WIDGET_SCRIPT = """
function offer(list, tag, choices, choose) {
  list.replaceChildren(...Object.entries(choices).map(([id, text]) => {
    const item = Object.assign(document.createElement(tag), {textContent: text});
    item.style.cursor = "pointer";
    item.onmousedown = () => { choose(id, text); list.hidden = true; };
    return item;
  }));
  list.hidden = false;
}
const fields = document.forms[0].elements;
face.onclick = () => offer(menu, "li", COUNTIES, (id, text) => {
  fields.county.value = id;
  face.textContent = text;
});
let pause;
court.oninput = () => {
  clearTimeout(pause);
  fields.court_id.value = "";
  pause = setTimeout(async () => {
    const found = await (await fetch("/courts?q=" + encodeURIComponent(court.value))).json();
    offer(hints, "div", found, (id, text) => { fields.court_id.value = id; court.value = text; });
  }, 150);
};"""


def test_works_a_fake_select_and_a_typeahead_by_their_visible_text(site, scrape, backend):
    courts = {"5": "Family Court of Appeal", "8": "Family Court", "9": "Probate Court"}

    @site.route("/courts")
    def suggest(request):
        found = {k: name for k, name in courts.items() if request.get("q").lower() in name.lower()}
        return Response(json.dumps(found), type="application/json")

    code = script(f"const COUNTIES = {json.dumps(COUNTIES)};{WIDGET_SCRIPT}")
    url = _search_page(site, form(WIDGETS) + code)

    scrape(url, "--fill", "County=Kent", "--fill", "Court=Family Court").assert_complete(ROWS[:5])

    assert site.requests("/results")[0].fields == {"county": "17", "court_id": "8"}


def test_sets_a_select_that_is_hidden_behind_a_widget(site, scrape):
    hidden = select("County", "county", COUNTIES).replace("<select", '<select style="display:none"')
    url = _search_page(site, form(hidden + '<span role="combobox" tabindex="0">Choose</span>'))

    scrape(url, "--fill", "County=Sussex").assert_complete(ROWS[:5])

    assert site.requests("/results")[0].get("county") == "41"


def test_one_iso_date_arrives_right_in_each_kind_of_date_field(site, scrape, backend):
    fields = (
        field("Issued", "issued", 'type="date"')
        + field("Renewed", "renewed", 'placeholder="MM/DD/YYYY"')
        + field("Inspected", "inspected", 'readonly placeholder="dd.mm.yyyy"')
    )
    mask = script(r"""renewed.oninput = () => {
      const digits = renewed.value.replace(/\D/g, "");
      const parts = [digits.slice(0, 2), digits.slice(2, 4), digits.slice(4, 8)];
      renewed.value = parts.filter(Boolean).join("/");
    }""")
    rows = [replace(row, filed="2020-03-04") for row in ROWS[:5]]
    fills = (f"--fill={label}=2020-03-04" for label in ("Issued", "Renewed", "Inspected"))

    scrape(_search_page(site, form(fields) + mask, rows), *fills).assert_complete(rows)

    sent = site.requests("/results")[0].fields
    assert sent == {"issued": "2020-03-04", "renewed": "03/04/2020", "inspected": "04.03.2020"}


BUTTONS = {
    "image": """<input type="submit" name="clear" value="Clear">
        <input type="image" name="go" alt="Search" src="/go.png" width="60" height="24">""",
    "ancestor": """<button type="reset">Clear</button>
        <div onclick="document.forms[0].submit()"><span><b>Search</b></span></div>""",
}


@pytest.mark.parametrize("kind", BUTTONS)
def test_presses_the_right_button_once(site, scrape, backend, kind):
    url = _search_page(site, form(method="post", button=BUTTONS[kind]))

    scrape(url, *SMITH).assert_complete(ROWS[:5])

    [sent] = site.requests("/results")
    assert sent.get("last") == "Smith"
    assert "clear" not in sent.fields
    assert ("go.x" in sent.fields) == (kind == "image")


def test_an_alert_is_the_outcome_and_a_banner_is_no_obstacle(site, scrape, backend):
    banner = """<div style="position: fixed; inset: 0; background: #000a; color: #fff"
        onclick="fetch('/banner')">We use cookies.</div>"""
    check = "if (last.value !== 'Smith') { alert('No records found'); return false }"
    url = _search_page(site, form(extra=f'onsubmit="{check}"') + banner)

    result = scrape(url, *each_name(["Nobody", "Smith"]))

    assert result.code == 0
    none, some = result.verdicts
    assert (none.outcome, some.outcome) == (Outcome.EMPTY, Outcome.COMPLETE)
    assert "No records found" in none.reason
    assert result.tokens == tokens(ROWS[:5])
    assert not site.requests("/banner")


def test_finds_the_form_in_one_frame_and_the_results_in_another(site, scrape, backend):
    site.add("/form", page(form(extra='target="main"')))
    site.add("/welcome", page("<p>Welcome.</p>"))
    site.route("/results")(lambda request: listing(request, ROWS))
    frames = '<frameset cols="30%,*"><frame src="/form"><frame name="main" src="/welcome">'

    result = scrape(site.add("/", f"<html>{frames}</frameset></html>"), *SMITH)

    result.assert_complete(ROWS)
    assert "Last name" in result.html("form")[0]
    assert site.requests("/results")[0].get("last") == "Smith"


def test_searches_a_portal_that_is_framed_from_another_host(site, make_site, scrape):
    frame = f'<iframe src="{portal(make_site("127.0.0.2"), ROWS)}" width="900" height="600">'

    scrape(site.add("/", page(frame + "</iframe>")), *SMITH).assert_complete(ROWS)


def test_finds_the_form_and_the_results_in_shadow_dom(site, scrape, backend):
    component = """const root = register.attachShadow({mode: "open"});
    root.innerHTML = `<label>Last name <input></label><button>Search</button><div></div>`;
    async function show(url) {
      root.querySelector("div").innerHTML = await (await fetch(url)).text();
    }
    root.addEventListener("click", (event) => {
      event.preventDefault();
      if (event.target.matches("button")) show("/rows?last=" + root.querySelector("input").value);
      if (event.target.matches("a")) show(event.target.href);
    });"""
    site.route("/rows")(lambda request: pages.results(request, ROWS))
    url = site.add("/", page('<x-register id="register"></x-register>' + script(component)))

    scrape(url, *SMITH).assert_complete(ROWS)

    assert site.requests("/rows")[0].get("last") == "Smith"


OPENERS = {
    "window": 'function show(n) { window.open("/licence/" + n, "details", "width=400") }',
    "modal": """async function show(n) {
      const modal = document.body.appendChild(document.createElement("dialog"));
      modal.innerHTML = await (await fetch("/licence/" + n)).text() + "<button>Close</button>";
      modal.querySelector("button").onclick = () => modal.close();
      modal.onclose = () => modal.remove();
      modal.showModal();
    }""",
}


@pytest.mark.parametrize("kind", OPENERS)
def test_saves_and_closes_details_that_open_over_the_list(site, scrape, backend, kind):
    rows = ROWS[:5]

    @site.route("/results")
    def results(request):
        listed = pages.results(
            request, rows, size=3, cell=lambda r: link(f"javascript:void show({r.number})", "View")
        )
        return page(listed + script(OPENERS[kind]))

    for row in rows:
        site.add(f"/licence/{row.number}", pages.detail(row))

    result = scrape(site.add("/", page(form())), *SMITH, "--result-page-links", "View")

    assert result.code == 0
    assert (result.verdict.outcome, result.verdict.rows) == (Outcome.COMPLETE, 5)
    assert result.detail_tokens == [row.detail_token for row in rows]
    for row, saved in zip(rows, result.pages("detail"), strict=True):
        assert row.token in saved.row.text
    if backend == "selenium":
        assert [request.page for request in site.requests("/results")] == [1, 2]


def test_latin_1_survives_in_both_directions(site, scrape, backend):
    rows = records(35, "Muñoz")

    def latin(html):
        html = html.replace("<head>", '<head><meta charset="iso-8859-1">')
        return Response(html.encode("latin-1"), type="text/html")

    @site.route("/results")
    def results(request):
        [name] = parse_qs(request.query, encoding="latin-1")["last"]
        body = listing(request, rows if name == "Muñoz" else [])
        return latin(body.replace("%EF%BF%BD", "%F1"))  # the test site's own links are UTF-8

    result = scrape(site.add("/", latin(page(form()))), "--fill", "Last name=Muñoz")

    result.assert_complete(rows)
    assert all("last=Mu%F1oz" in request.query for request in site.requests("/results"))
    for html in result.html():
        assert "Muñoz" in html
        assert "utf-8" in html.lower()
        assert "iso-8859-1" not in html.lower()
