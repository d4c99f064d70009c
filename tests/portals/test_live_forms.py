"""Forms that a script reads and that stay on the page, so that one search follows another."""

from tests.support.pages import field, form, page, results, script, select, table
from tests.support.records import records, tokens

COUNTIES = {"kent": "Kent", "essex": "Essex", "sussex": "Sussex"}


def live(site, fields, code):
    """`code` defines `asked()`, which gives what the page's script takes the search to be."""
    sends = """document.forms[0].onsubmit = async (event) => {
      event.preventDefault();
      const html = await (await fetch("/rows?q=" + encodeURIComponent(asked()))).text();
      document.getElementById("out").innerHTML = html;
    };"""
    site.route("/rows")(lambda request: results(request, records(3, start=10 * len(sent(site)))))
    return site.add("/", page(form(fields) + '<div id="out"></div>' + script(code + sends)))


def sent(site):
    return [request.get("q") for request in site.requests("/rows")]


def test_a_sweep_keeps_the_form_and_the_page_hears_every_key(site, scrape, backend):
    code = """let heard; const asked = () => heard;
      code.addEventListener("keyup", () => heard = code.value);"""

    result = scrape(live(site, field("Code", "code"), code), "--each", "Code={08..11}")

    assert result.code == 0
    assert sent(site) == ["08", "09", "10", "11"]
    assert len(site.requests("/")) == 1


def test_a_field_that_suggests_only_for_a_later_value_has_its_suggestion_chosen(site, scrape):
    fields = field("Town", "town") + '<ul id="hints" role="listbox"></ul>'
    code = """let chosen; const asked = () => chosen ?? town.value;
      town.oninput = () => { if (town.value == "Ely") hints.innerHTML = "<li role=option>Ely" };
      hints.onclick = () => { chosen = "town 7"; hints.innerHTML = "" };"""

    scrape(live(site, fields, code), "--each", "Town={Ash,Roe,Ely}")

    assert sent(site) == ["Ash", "Roe", "town 7"]


def test_the_choices_of_a_multiple_list_do_not_pile_up_from_search_to_search(site, scrape):
    counties = select("County", "county", COUNTIES).replace("<select", "<select multiple")
    code = "const asked = () => [...county.selectedOptions].map((option) => option.value);"

    scrape(live(site, counties, code), "--each", "County=*")

    assert sent(site) == list(COUNTIES)


def test_a_widget_that_keeps_its_own_choice_is_worked_itself(site, scrape):
    hidden = select("County", "county", COUNTIES).replace("<select", "<select hidden")
    face = '<div id="face" role="combobox" tabindex="0">Kent</div><ul id="menu"></ul>'
    code = """let own = "kent"; const asked = () => own;
      county.onchange = () => face.textContent = county.selectedOptions[0].text;
      face.onclick = () =>
        menu.innerHTML = county.innerHTML.replace(/<(\\/?)option/g, "<$1li role=option");
      menu.onclick = ({target}) => {
        own = county.value = target.getAttribute("value");
        county.onchange();
        menu.innerHTML = "";
      };"""

    scrape(live(site, hidden + face, code), "--fill", "County=Essex")

    assert sent(site) == ["essex"]


def test_a_suggestion_that_the_pointer_cannot_reach_yet_is_still_chosen(site, scrape):
    fields = field("Town", "town") + '<div style="pointer-events: none"><ul id="hints"></ul></div>'
    code = """let chosen; const asked = () => chosen;
      town.oninput = () => hints.innerHTML = "<li role=option>Ely";
      hints.onclick = () => { chosen = "town 7"; hints.innerHTML = "" };"""

    scrape(live(site, fields, code), "--fill", "Town=Ely")

    assert sent(site) == ["town 7"]


def test_a_suggestion_that_fades_in_is_seen(site, scrape):
    style = "<style>ul { transition: .5s step-end } ul:empty { visibility: hidden }</style>"
    code = """let chosen; const asked = () => chosen;
      town.oninput = () => hints.innerHTML = "<li role=option>Ely";
      hints.onclick = () => chosen = "town 7";"""

    scrape(
        live(site, f'{field("Town", "town")}<ul id="hints"></ul>{style}', code), "--fill=Town=Ely"
    )

    assert sent(site) == ["town 7"]


def test_the_same_miss_in_unusual_words_is_a_miss_each_time(site, scrape):
    url = live(site, field("Code", "code"), "const asked = () => code.value;")
    site.add("/rows", "<p>That one is unknown to us.</p>")

    result = scrape(url, "--each", "Code={11..13}")

    assert [verdict.outcome for verdict in result.verdicts] == ["empty"] * 3


def test_a_list_that_takes_the_focus_in_a_speck_is_worked_by_what_is_seen(site, scrape):
    fields = """<div id="face" style="cursor: pointer"><span id="own">Any</span>
      <input role="combobox" aria-label="County" readonly style="width: 1px; padding: 0; border: 0">
      </div><ul id="menu"></ul>"""
    code = """const asked = () => own.textContent;
      face.onclick = () => menu.innerHTML = "<li role=option>Kent<li role=option>Essex";
      menu.onclick = ({target}) => { own.textContent = target.textContent; menu.innerHTML = "" };"""

    scrape(live(site, fields, code), "--fill", "County=Essex")

    assert sent(site) == ["Essex"]


MIRRORED = """<div id="face" style="cursor: pointer"><span id="own">Any</span>
  <input role="combobox" aria-label="County" readonly style="width: 1px; padding: 0; border: 0">
  </div><div id="menu" style="position: absolute"></div>"""
MIRROR = """const asked = () => own.textContent;
  face.onclick = () => menu.innerHTML = `<div style="height: 0; width: 0; overflow: hidden">
    <div role=option>Kent</div></div><div class=item>Kent</div><div class=item>Essex</div>`;"""


def test_an_option_is_chosen_where_it_is_drawn_and_not_in_its_copy_for_screen_readers(site, scrape):
    choose = """menu.onclick = ({target}) => {
      if (target.className) { own.textContent = target.textContent; menu.innerHTML = "" } };"""

    scrape(live(site, MIRRORED, MIRROR + choose), "--fill", "County=Kent")

    assert sent(site) == ["Kent"]


def test_a_search_is_not_sent_if_its_option_takes_no_click(site, scrape):
    result = scrape(live(site, MIRRORED, MIRROR), "--fill", "County=Kent")

    assert result.code != 0
    assert sent(site) == []


def test_export_is_not_pressed_where_a_field_has_sent_the_search(site, scrape):
    rows = {"": records(4), "Kent": records(6, start=11)}
    county = select("County", "county", {"": "All", "Kent": "Kent"})
    county = county.replace("<select", '<select onchange="form.submit()"')
    export = '<button name="export" value="1">Export to CSV</button>'

    @site.route("/")
    def register(request):
        chosen = request.get("county")
        menu = county.replace(f'value="{chosen}"', f'value="{chosen}" selected')
        return page(form(menu, "/", button=export) + table(rows[chosen]))

    result = scrape(f"{site.url}/", "--fill", "County=Kent")

    assert (result.code, result.tokens) == (0, tokens(rows["Kent"]))
    assert not any(request.get("export") for request in site.requests("/"))
