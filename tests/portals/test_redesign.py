"""The words on a page outlast its markup."""

import random
import subprocess
import sys
from dataclasses import replace

from autoscrape.store.model import Outcome
from tests.support.command import ROOT, Result
from tests.support.pages import field, form, link, links, listing, on_page, page, script, showing
from tests.support.records import records, tokens

ROWS = records(8)
LABELLINGS = (
    '<label for="{id}">{label}</label> <{tag} id="{id}" {rest}',
    "<label>{label}: <{tag} {rest}</label>",
    "<table><tr><td>{label} *</td><td><{tag} {rest}</td></tr></table>",
    '<{tag} aria-label="{label}" {rest}',
    "<span>{label}:</span> <{tag} {rest}",
    '<b id="{id}">{label}</b><br><{tag} aria-labelledby="{id}" {rest}',
)
BUTTONS = ("<button>Search</button>", '<input type="submit" value="Search">')
LISTS = (("table", "tr", "td"), ("ul", "li", "span"), ("div", "article", "p"))


class Design:
    """One portal's ids, classes, wrappers and field order, drawn from a seed."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.path = f"/design-{seed}"
        self.names = {label: self.word() for label in ("Last name", "First name", "Status")}
        self.tags = self.chance.choice(LISTS)
        self.classes = [self.word() for _ in range(3)]
        self.layout = self.wrap("{}") + self.wrap("{}") + self.wrap("{}")
        self.form = self._form()

    def word(self):
        return "".join(self.chance.choices("bcdfghjkmnpqrstvwxz", k=7))

    def wrap(self, html):
        for tag in self.chance.choices(("div", "section"), k=self.chance.randint(1, 4)):
            html = f'<{tag} class="{self.word()}" id="{self.word()}">{html}</{tag}>'
        return html

    def _form(self):
        fields = [self._field(label, name) for label, name in self.names.items()]
        self.chance.shuffle(fields)
        method, button = self.chance.choice(("get", "post")), self.chance.choice(BUTTONS)
        return page(self.wrap(form("".join(fields), f"{self.path}/results", method, button)))

    def _field(self, label, name):
        options = "<option>Lapsed</option><option>Active</option></select>"
        tag, inside = ("select", options) if label == "Status" else ("input", "")
        rest = f'name="{name}" class="{self.word()}">{inside}'
        labelling = self.chance.choice(LABELLINGS)
        return self.wrap(labelling.format(id=self.word(), label=label, tag=tag, rest=rest))

    def results(self, request):
        asked = [request.get(name) for name in self.names.values()]
        if asked != ["Smith", "", "Active"]:
            return listing(request, [])
        whole, item, cell = (
            f'<{tag} class="{name}">{{}}</{tag}>'
            for tag, name in zip(self.tags, self.classes, strict=True)
        )
        items = (
            item.format(" ".join(map(cell.format, (row.token, row.name, row.city))))
            for row in on_page(ROWS, request.page, 4)
        )
        pager = link(request.url(page=2), "Next") if request.page == 1 else ""
        total = showing(ROWS, request.page, 4)
        return page(self.layout.format(total, whole.format("".join(items)), pager))


def test_one_command_gets_the_same_records_from_fifty_designs(site, scrape):
    designs = [Design(seed) for seed in range(50)]
    for design in designs:
        site.route(f"{design.path}/results")(design.results)
    urls = [site.add(design.path, design.form) for design in designs]

    result = scrape(*urls, "--fill", "Last name=Smith", "--fill", "Status=Active")

    assert result.code == 0
    assert [verdict.outcome for verdict in result.verdicts] == [Outcome.COMPLETE] * 50
    assert result.tokens == tokens(ROWS) * 50


CITY_AND_BUTTON = """
city.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  document.forms[0].chosen.value = city.value.toUpperCase();
};
document.querySelector("button").onclick = (event) => {
  if (event.isTrusted && event.clientX) document.forms[0].submit();
};"""


def test_the_command_in_the_autoscrape_paper_works(site, tmp_path):
    rows = [replace(row, city="Seattle", filed="1992-05-30") for row in records(25)]
    fields = field("City", "city") + field("Date", "date", 'type="date"')
    fields += '<input type="hidden" name="chosen">'
    search = form(fields, button='<button type="button">Go</button>')
    search = search.replace("Licence search", "Document Access Search")
    site.add("/records", page(search + script(CITY_AND_BUTTON)))
    site.add("/about", page(form(field("Search this site", "q"), "/site-search")))
    site.route("/results")(lambda request: listing(request, rows, next_text="Next Page"))
    url = site.add("/", page(links("/about", "/records")))

    done = subprocess.run(
        [
            *(sys.executable, ROOT / "scrape.py"),
            *("--input", "i:0:Seattle[:enter:];d:0:05-30-1992"),
            *("--next-match", "Next Page"),
            *("--form-match", "Document Access Search"),
            *("--form-submit-natural-click", url),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=90,
    )

    result = Result(done.returncode, done.stdout, done.stderr, tmp_path / "autoscrape-data")
    result.assert_complete(rows)
    sent = site.requests("/results")[0].fields
    assert sent == {"city": "Seattle", "date": "1992-05-30", "chosen": "SEATTLE"}
    assert "/" in result.crawled
    assert "Document Access Search" in result.html("form")[0]
    assert not site.requests("/site-search")
