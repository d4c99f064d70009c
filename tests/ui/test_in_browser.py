"""The workbench as a person uses it."""

import queue
import threading

import pytest
from selenium.webdriver import Keys

from autoscrape import demo
from autoscrape.demo.records import PERMITS
from autoscrape.extract.api import records as extracted
from autoscrape.ui import launch
from tests.support import pages
from tests.support.records import records, tokens
from tests.ui.client import Client

pytestmark = pytest.mark.xdist_group("workbench")


def test_from_an_address_to_a_csv_by_clicks_alone(tab, folder):
    smiths = [permit for permit in PERMITS if permit.applicant.startswith("Smith")]
    with demo.serve() as portal, launch.workbench() as address:
        tab.driver.get(address)
        tab.field("Address of the page").send_keys(f"{portal}/permits")
        tab.click("Open page")
        tab.field("Last name").send_keys("Smith")
        assert tab.find("img.picture").get_property("naturalWidth") > 0
        tab.sees("--fill 'Last name=Smith'", ".writing")
        tab.driver.refresh()
        tab.click("Try the first page")
        tab.sees(f"The site says there are {len(smiths)}")
        tab.click("Start the run")
        tab.sees("Complete", "#standing")
        tab.click("Pick the columns")
        tab.pick(smiths[1].number)
        tab.sees("20 records on this page")
        tab.pick(smiths[1].address)
        tab.sees("Address", ".records th")
        tab.press("Street", Keys.ENTER)
        tab.sees("Street", ".records th")
        assert len(tab.marked("record")) == 20
        tab.click("See all the rows")
        tab.click("See page of row 30")
        assert smiths[29].number in tab.until(lambda: tab.marked("source"))[0]
        tab.click("Close")
        rows = [(row["Permit"], row["Street"]) for row in tab.csv()]
        tab.click("All runs")
        tab.sees(f"{len(smiths)} rows", ".runs")
    assert rows == [(permit.number, permit.address) for permit in smiths]


def test_a_saved_page_keeps_its_styles_but_runs_and_requests_nothing(tab, bench, site):
    seen = f"{site.url}/seen"
    head = (
        f'<link rel="stylesheet" href="/look.css"><link rel="prefetch" href="{seen}">'
        f'<style>@import "{seen}"; body {{ background: url({seen}) }}</style>'
    )
    mischief = (
        f"<script>document.title = 'ran'; fetch('{seen}')</script>"
        f'<img src="{seen}" onerror="document.title = \'ran\'"><iframe src="{seen}"></iframe>'
        f'<p><a href="{seen}">Elsewhere</a></p><p>&lt;img src="{seen}"&gt;</p>'
    )
    site.add("/look.css", "h1 { color: rgb(1, 2, 3) }")
    url = site.add("/", pages.page(mischief + pages.table(records(6)), head=head))
    run = bench.scraped(url, extras={"maxdepth": 0})
    site.log.clear()
    tab.driver.get(f"{bench.address}#pick?run={run}")
    tab.click_value("Elsewhere")
    tab.sees("Elsewhere", ".records")
    tab.click("Clear")
    tab.sees("The columns are automatic")
    tab.click_value(f'<img src="{seen}">')
    tab.sees("<img", ".records")
    assert tab.in_frame("getComputedStyle(page.querySelector('h1')).color") == "rgb(1, 2, 3)"
    assert tab.in_frame("page.title") == "Licence register"
    # The sandbox holds by itself, even for a script that were left in the page.
    script = "Object.assign(page.createElement('script'), { text: 'document.title = 1' })"
    assert tab.in_frame(f"(page.body.append({script}), page.title)") == "Licence register"
    assert site.log == []


def test_the_pick_step_alone_works_by_keyboard(tab, tmp_path, monkeypatch):
    rows, opened = records(6), queue.Queue()
    page, output = tmp_path / "page.html", tmp_path / "rows.hext"
    page.write_text(pages.page(pages.table(rows)))
    monkeypatch.setattr(launch, "open_browser", opened.put)

    def tab_to(name):
        focused = "return document.activeElement.id || document.activeElement.className"
        tab.until(lambda: tab.driver.execute_script(focused) == name or tab.press(Keys.TAB))

    picking = threading.Thread(target=launch.pick, args=(page, output), daemon=True)
    picking.start()
    address = opened.get(timeout=30)
    assert Client(address).send("page", file=str(output)).status == 403
    tab.driver.get(address)
    tab.until(lambda: tab.in_frame("page.title"))
    tab_to("viewer")
    tab.press(Keys.DOWN, Keys.DOWN)
    assert tab.marked("cursor") == [rows[1].token]
    tab.press(Keys.ENTER)
    tab.until(lambda: tab.driver.switch_to.active_element.get_attribute("id") == "column-0")
    tab.press("id", Keys.ENTER, rows[3].city[:4], Keys.ENTER)
    tab.sees("id City", ".records th")
    tab_to("hext")
    tab.press("<")
    tab.sees("not valid Hext")
    tab.press(Keys.BACKSPACE)
    tab.until(lambda: not tab.texts(".bad"))
    tab_to("onward")
    tab.press(Keys.ENTER)
    tab.sees("The template is saved")
    picking.join(30)
    found = list(extracted(output, page))
    assert [row["id"] for row in found] == tokens(rows)
    assert [row["City"] for row in found] == [row.city for row in rows]


def test_a_log_in_is_passed_without_showing_its_password(tab, bench, site):
    pages.portal(site, records(3))
    box = pages.field("Password", "word", 'type="password"')
    url = site.add("/in", pages.page(pages.form(box, "/", "post", "<button>Log in</button>")))
    tab.driver.get(bench.address)
    tab.field("Address of the page").send_keys(url, Keys.ENTER)
    tab.field("Password").send_keys("open-sesame")
    tab.click("Press “Log in” and go on")
    tab.choose("How to fill Last name", "A to Z")
    tab.sees("26 searches", "#verdict")
    tab.sees("click:Log in", ".writing")
    assert site.requests("/")[0].get("word") == "open-sesame"
    assert "open-sesame" not in f"{tab.texts('main')} {bench.ask('start')}"
