"""What a run leaves behind and prints."""

import base64
import csv
import hashlib
import json
import struct

import pytest
from lxml import etree

from autoscrape.store.files import file_hash
from tests.support import pages
from tests.support.pages import form, listing, page, portal, web
from tests.support.records import records, tokens, tokens_in
from tests.support.searches import SMITH
from tests.support.site import Response

ROWS = records(15)


def test_pages_are_named_by_their_hash_and_carry_no_marks(site, scrape, backend):
    result = scrape(portal(site, ROWS), *SMITH)

    folders = [saved.path.parent.name for saved in result.pages("form", "result")]
    assert sorted(folders) == ["data_pages", "data_pages", "search_pages"]
    for saved in result.pages():
        assert saved.path.name == f"{file_hash(saved.path)}.html"
        assert saved.status == 200
        assert " as-" not in saved.path.read_text()
    assert not {"screenshots", "graph"} & {path.name for path in result.folder.iterdir()}
    assert result.out == ""


def test_keep_filename_names_pages_after_their_address(site, scrape_http):
    result = scrape_http(web(site, {"/": ["/minutes"], "/minutes": []}), "--keep-filename")

    assert "minutes" in result.pages("crawl")[1].path.name


def _styled(site):
    site.add("/site.css", Response("h1 { color: teal }", type="text/css"))
    head = '<link rel="stylesheet" href="/site.css"><style>p { color: olive }</style>'
    return site.add("/", page("<p>Text.</p>", head=head))


def test_styles_are_saved_beside_their_page(site, scrape):
    [saved] = scrape(_styled(site)).pages()

    styles = saved.path.with_name(f"{saved.path.name}.css").read_text()
    assert "teal" in styles
    assert "olive" in styles


def test_disable_style_saving_saves_none(site, scrape):
    result = scrape(_styled(site), "--disable-style-saving")

    assert result.crawled == ["/"]
    assert not list(result.folder.rglob("*.css"))


def _screenshot_heights(result):
    pictures = [path.read_bytes() for path in (result.folder / "screenshots").iterdir()]
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)
    return [struct.unpack(">I", picture[20:24])[0] for picture in pictures]


def test_screenshots_show_the_filled_form_and_every_page(site, scrape):
    result = scrape(portal(site, records(45)), *SMITH, "--save-screenshots")

    assert len(_screenshot_heights(result)) >= 1 + 5


def test_full_page_screenshots_reach_the_bottom(site, scrape):
    url = site.add("/", page('<p style="height: 4000px">Tall.</p>'))

    [height] = _screenshot_heights(scrape(url, "--full-page-screenshots"))

    assert height >= 4000


def test_save_graph_writes_the_links_as_graphml(site, scrape_http):
    url = web(site, {"/": ["/a", "/b"], "/a": ["/b"], "/b": []})

    result = scrape_http(url, "--save-graph")

    [file] = (result.folder / "graph").iterdir()
    graph = etree.parse(file)
    assert len(graph.findall(".//{http://graphml.graphdrawing.org/xmlns}node")) == 3
    assert len(graph.findall(".//{http://graphml.graphdrawing.org/xmlns}edge")) == 3
    assert f"{site.url}/b" in file.read_text()


def test_an_address_as_output_is_sent_each_file_even_after_an_error(site, make_site, cli):
    receiver, received, errors = make_site(), [], [Response("", 503)]

    @receiver.route("/inbox")
    def inbox(request):
        return errors.pop() if errors else received.append(json.loads(request.body)) or "ok"

    url = portal(site, ROWS)

    result = cli(url, *SMITH, "--backend=requests", "--output", receiver.url + "/inbox")

    assert result.code == 0
    sent = [f for f in received if f["fileclass"] == "data_pages" and f["name"].endswith(".html")]
    contents = [base64.b64decode(file["data"]) for file in sent]
    assert sorted(tokens_in(b"".join(contents).decode())) == tokens(ROWS)
    for file, content in zip(sent, contents, strict=True):
        assert file["name"] == f"data_pages/{hashlib.sha256(content).hexdigest()}.html"
        assert file["url"].startswith(site.url + "/results")


@pytest.mark.parametrize("status", [500, 302, 303])
def test_files_that_could_not_be_delivered_are_kept(site, make_site, cli, tmp_path, status):
    receiver = make_site()
    log_in = receiver.add("/log-in", page("<p>Please log in.</p>"))
    inbox = receiver.add("/inbox", Response("", status, headers={"Location": log_in}))
    url = site.add("/", page("<p>REC-00001</p>"))

    result = cli(url, "--backend=requests", "--output", inbox)

    assert result.code == 3
    assert any("REC-00001" in path.read_text() for path in tmp_path.rglob("*.html"))


def test_loglevel_sets_how_much_is_said(site, scrape_http):
    url = portal(site, ROWS)

    said = [
        len(scrape_http(url, *SMITH, "--loglevel", level).err.splitlines())
        for level in ("ERROR", "INFO", "DEBUG")
    ]

    assert said[0] < said[1] < said[2]


def test_quiet_says_only_what_is_missing(site, scrape_http):
    url = site.add("/", page(form()))
    site.route("/results")(lambda request: listing(request, ROWS))

    assert scrape_http(url, *SMITH, "--quiet").err == ""

    site.route("/results")(lambda request: listing(request, ROWS, next_text=None))

    assert "10 of 15" in scrape_http(url, *SMITH, "--quiet").err


def test_rows_that_a_filter_or_pager_only_hides_are_not_exported(site, scrape, backend, tmp_path):
    rows = records(12) + records(9, "Jones", 100)
    code = """let at = 0;
      const all = [...document.querySelectorAll("tbody tr")];
      function draw() {
        const hits = all.filter((row) => row.textContent.includes(last.value));
        all.forEach((row) => row.className = "off");
        hits.slice(at, at + 5).forEach((row) => row.className = "");
        onward.disabled = at + 5 >= hits.length;
      }
      document.forms[0].onsubmit = () => (draw(), false);
      onward.onclick = () => { at += 5; draw() };"""
    body = f'{pages.form()}{pages.table(rows)}<button id="onward">Next</button>{pages.script(code)}'
    url = site.add("/", page(body, head="<style>.off { display: none }</style>"))

    result = scrape(url, *SMITH, "--export", "rows.csv")

    assert result.code == 0
    assert tokens_in((tmp_path / "rows.csv").read_text()) == tokens(rows[:12])


def test_a_ticked_box_in_a_cell_is_exported_and_a_row_of_filters_is_not(
    site, scrape_http, tmp_path
):
    def box(row):
        return f'<input type="checkbox" disabled {"checked" * (row.number % 2)}>'

    filters = f"<tr>{'<td><input>' * 5}</thead>"
    html = pages.table(records(6), box).replace("</thead>", filters)

    scrape_http(site.add("/", page(html)), "--export", "rows.csv")

    with (tmp_path / "rows.csv").open() as file:
        assert [row["More"] for row in csv.DictReader(file)] == ["yes", ""] * 3


def test_the_log_in_of_an_output_address_goes_with_each_file(site, make_site, cli):
    receiver = make_site()
    inbox = receiver.add("/inbox", "ok").replace("//", "//ann:p%40ss@")

    cli(web(site, {"/": []}), "--backend=requests", "--output", inbox)

    expected = f"Basic {base64.b64encode(b'ann:p@ss').decode()}"
    assert {request.headers["Authorization"] for request in receiver.log} == {expected}


def test_a_dry_run_saves_a_plan_that_does_the_job(site, scrape_http, cli):
    scrape_http(portal(site, ROWS), *SMITH, "--dry-run", "--save-plan", "plan.toml")

    assert not site.requests("/results")
    cli("run", "plan.toml").assert_complete(ROWS)
