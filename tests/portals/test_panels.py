"""Closed panels, and those that ask the site for their rows only when they are opened."""

import pytest

from tests.support import pages
from tests.support.pages import link, page, script, table
from tests.support.records import records, tokens

ROWS = records(16)
DETAILS = ("--result-page-links", "Details", "--export", "rows.csv")
# As in many accordions, the panel that closes drops what it held.
LOAD = script("""async function load(button, n) {
    for (const other of document.querySelectorAll('h3 button')) {
        const panel = document.getElementById(other.getAttribute('aria-controls'));
        other.ariaExpanded = other == button;
        panel.hidden = other != button;
        panel.innerHTML = '';
    }
    document.getElementById('w' + n).innerHTML = await (await fetch('/ward?n=' + n)).text();
}""")


def panel(n, content=""):
    button = f'<button aria-expanded="false" aria-controls="w{n}" onclick="load(this, {n})">'
    return f'<h3>{button}Ward {n}</button></h3><div id="w{n}" hidden>{content}</div>'


def wards(site):
    site.route("/ward")(lambda r: table(pages.on_page(ROWS, int(r.get("n")), 4)))

    @site.route("/")
    def two_wards(r):
        onward = link("/?page=2", "Next") * (r.page == 1)
        return page(panel(2 * r.page - 1) + panel(2 * r.page) + onward + LOAD)

    return f"{site.url}/"


@pytest.mark.parametrize("depth", [0, 2], ids=["list", "crawl"])
def test_panels_are_opened_on_every_page(site, scrape, depth):
    result = scrape(wards(site), "--maxdepth", depth)

    assert (result.code, result.tokens) == (0, tokens(ROWS))


def test_without_a_browser_the_summary_says_that_they_stayed_closed(site, scrape_http):
    assert (
        "Empty panels on 2 pages were not opened" in scrape_http(wards(site), "--maxdepth", 2).err
    )


def test_a_detail_pages_panel_is_opened(site, scrape, tmp_path):
    site.route("/ward")(lambda r: f"<dl><dt>Bond</dt><dd>Surety {r.get('n')}</dd></dl>")
    for row in ROWS[:2]:
        load = f"fetch('/ward?n={row.number}').then(r => r.text()).then(t => bond.innerHTML = t)"
        box = f'<details ontoggle="{load}"><summary>Security</summary><div id=bond></div></details>'
        site.add(f"/case/{row.number}", page(pages.detail(row, box)))
    listed = table(ROWS[:2], lambda row: link(f"/case/{row.number}", "Details"))

    assert scrape(site.add("/", page(listed)), *DETAILS).code == 0
    lines = (tmp_path / "rows.csv").read_text().splitlines()[1:]
    assert [f"Surety {n}" in line for n, line in enumerate(lines, 1)] == [True, True]


def test_links_in_closed_panels_are_followed(site, scrape_http, tmp_path):
    rows = ROWS[:8]
    for row in rows:
        order = panel(0, link(f"/order{row.number}.pdf", "Order"))
        site.add(f"/case/{row.number}", page(pages.detail(row, order)))
        site.add(f"/order{row.number}.pdf", pages.attachment(b"%%PDF-1.4 %d %%%%EOF" % row.number))
    parts = (table(rows[n : n + 4], lambda r: link(f"/case/{r.number}", "Details")) for n in (0, 4))
    url = site.add("/", page("".join(panel(n, part) for n, part in enumerate(parts))))

    result = scrape_http(url, *DETAILS)

    assert result.code == 0
    assert "8 documents" in result.err
    assert all(row.detail_token in (tmp_path / "rows.csv").read_text() for row in rows)
