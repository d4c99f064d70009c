"""Whatever goes wrong, the page in a real browser offers a way on."""

import ast
import os
import re
import socket
import ssl
from pathlib import Path

import pytest
import trustme
from selenium.webdriver import Keys

import autoscrape
from autoscrape.demo.records import CONTRACTS
from autoscrape.ui import launch
from autoscrape.ui.wording import reworded
from tests.support import pages
from tests.support.records import families, records, tokens
from tests.support.site import redirect
from tests.ui import sites
from tests.ui.client import Client, last_name
from tests.ui.conftest import WITHOUT_BROWSER

pytestmark = pytest.mark.xdist_group("workbench")


def upload(tab, path, text):
    path.write_text(text)
    tab.click("Search from a spreadsheet, or get everything")
    tab.find("#sheet").send_keys(str(path))


def test_a_sheet_with_a_title_notes_and_other_headings_is_matched(tab, bench, site, tmp_path):
    rows = families(["Adams", "Baker", "Clark"], 2)
    tab.open(bench, pages.portal(site, rows))
    upload(tab, tmp_path / "mine.csv", "To check,\nSurname,Notes\nAdams,urgent\nClark,\n")
    tab.sees("urgent", ".matching")
    tab.click("Start the run")
    tab.sees('Choose a field for "Surname" and "Notes"', ".bad")
    tab.choose("Field for Surname", "Last name")
    tab.sees('Choose a field for "Notes"', "#checked")
    tab.choose("Field for Notes", "Ignore")
    tab.sees("Checked: 2 searches")
    tab.click("Start the run")
    tab.sees("Complete", "#standing")
    tab.click("See the table")
    assert [row["Licence"] for row in tab.csv()] == tokens(rows[:2] + rows[4:])


def test_a_capped_practice_run_can_be_split_even_after_a_restart(tab, folder):
    with launch.workbench(options=WITHOUT_BROWSER) as address:
        tab.driver.get(address)
        tab.click("Practise on a made-up county portal")
        tab.click("Contracts")
        tab.sees("--form-match", ".writing")
        tab.click("Start the run")
        tab.sees("Something is missing", "#standing")
        assert "Fetch what is missing" not in tab.texts("main")[0]
        step = tab.driver.current_url.partition("#")[2]
    with launch.workbench(options=WITHOUT_BROWSER) as address:
        tab.driver.get(f"{address}#{step}")
        tab.click("Split it up")
        tab.sees("Where a search was split, its parts hold every record", "#meaning")
        tab.click("See the table")
        assert sorted(row["Contract"] for row in tab.csv()) == sorted(c.number for c in CONTRACTS)


def test_a_mistyped_password_is_asked_for_again(tab, bench, site, folder):
    pages.portal(site, records(3))
    box = pages.field("Password", "word", 'type="password"')
    url = site.add("/in", pages.page(pages.form(box, "/enter", "post", "<button>Log in</button>")))
    site.route("/enter")(lambda sent: redirect("/" if sent.get("word") == "right-one" else "/in"))
    steps = [{"label": "Password", "value": "old-one", "secret": True}, {"label": "Log in"}]
    run = bench.scraped(url, steps=steps, **last_name())
    tab.driver.get(f"{bench.address}#run?run={run}")
    for word in ("wrong-one", "right-one"):
        tab.sees("check the name and password, then press “Resume”")
        tab.click("Resume")
        tab.field("Type the password again").send_keys(word, Keys.ENTER)
        tab.until(lambda: not tab.texts(".secrets"))
    tab.sees("Complete", "#standing")
    sent = [request.get("word") for request in site.requests("/enter")]
    assert sent == ["old-one", "wrong-one", "right-one"]
    tab.click("Change the description")
    tab.sees("Log in first")
    assert tab.texts("footer .primary") == ["Press “Log in” and go on"]
    tab.field("Password").send_keys("right-one", Keys.ENTER)
    assert tab.field("Last name").get_property("value") == "Smith"


def test_a_failure_keeps_its_reason_and_its_description(tab, bench, relaunched, site):
    url = pages.portal(site, records(3))
    failed = bench.scraped(url, **last_name("Lee\nRoe", mode="list", label="Surname"))
    tab.driver.get(f"{relaunched.address}#run?run={failed}")
    tab.sees('No field labelled "Surname"')
    run = bench.scraped(url, **last_name("Lee\nO'Roe, {A}", mode="list"))
    bench.ask("draft", {"url": "http://127.0.0.1/another"})
    tab.driver.get(f"{bench.address}#runs")
    tab.sees("Surname: {Lee,Roe}", ".runs a")
    tab.driver.get(f"{bench.address}#run?run={run}")
    tab.click("Change the description")
    for mode in ("A to Z", "A list"):
        tab.choose("How to fill Last name", mode)
    assert tab.field("Last name").get_property("value") == "Lee\nO'Roe, {A}"


def test_every_outcome_is_listed_and_the_unverified_come_first(tab, bench, site, monkeypatch):
    monkeypatch.setattr("autoscrape.ui.progress._LISTED", 4)
    url = pages.portal(site, records(3, "F"), total=False)
    run = bench.scraped(url, **last_name("\n".join("ABCDEF"), mode="list"))
    tab.driver.get(f"{bench.address}#run?run={run}")
    tab.sees("1 search could not be checked")
    assert re.match(r"Last name=F.*Unverified", tab.texts(".tasks tbody tr")[0], re.DOTALL)
    tab.click("Next ›")
    tab.until(lambda: tab.texts(".tasks td:first-child") == ["Last name=D", "Last name=E"])


def test_a_misspelt_choice_is_not_told_to_use_the_widgets_own_notice(tab, folder, site):
    box = pages.field("County", "c", 'role="combobox" readonly')
    notice = """c.onclick = () => (o.innerHTML = '<li role="option">No results found</li>')"""
    html = pages.form(f'{box}<ul id="o"></ul>') + pages.script(notice)
    with launch.workbench(options={"page_timeout": 5}) as address:
        bench = Client(address)
        run = bench.scraped(site.add("/", pages.page(html)), **last_name("Knet", label="County"))
        tab.driver.get(f"{address}#run?run={run}")
        tab.sees('offers no option "Knet". Check the spelling')


def test_a_broken_certificate_names_the_control_that_gets_past_it(tab, bench, make_site):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    tab.open(bench, sites.listed(make_site(tls=context), records(6)))
    tab.sees("does not know its issuer", ".bad")
    tab.sees("“Accept a broken certificate”", ".bad")
    assert not re.search("SSL|TLS|--ignore", tab.texts(".bad")[0])
    tab.find("#ignore_certificate_errors").click()
    tab.click("Get its table")
    assert [row["Licence"] for row in tab.csv()] == tokens(records(6))


def test_an_unreachable_site_and_an_old_address_are_told_in_words(tab, bench):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        tab.open(bench, f"http://127.0.0.1:{unused.getsockname()[1]}/")
        tab.sees("nothing answers there", ".bad")
    tab.driver.get(re.sub(r"[^/]+/$", "earlier/", bench.address))
    tab.sees("a new address each time it starts", "main p")


def test_no_advice_from_a_job_names_a_flag_that_has_a_control():
    package = Path(autoscrape.__file__).parent
    files = [*package.glob("jobs/**/*.py"), *package.glob("page/**/*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    spoken = [n for n in nodes if not isinstance(n, ast.Expr) for n in ast.iter_child_nodes(n)]
    texts = [n.value for n in spoken if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    left = {
        flag for text in texts for flag in re.findall(r" --[a-z-]+(?![a-z-]| \()", reworded(text))
    }
    assert left <= {" --input", " --formdepth", " --yes"}  # the workbench never leads to these


@pytest.mark.skipif(not os.environ.get("AXE_CORE"), reason="AXE_CORE names no axe.min.js")
@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
def test_each_step_fits_the_screen_and_has_no_serious_barrier(tab, bench, site, tmp_path, size):
    axe, faults = Path(os.environ["AXE_CORE"]).read_text("utf-8"), {}

    def check(step, words):
        tab.sees(words)
        if folder := os.environ.get("SCREENSHOTS"):
            tab.picture(Path(folder, f"{size[0]}-{step}.png"))
        faults[step] = tab.barriers(axe)

    pages.portal(site, records(3))
    run = bench.scraped(
        sites.with_details(site, records(6)), extras={"result_page_links": "Details|PDF"}
    )
    with tab.sized(*size):
        tab.driver.get(bench.address)
        tab.click("Practise on a made-up county portal")
        check("welcome", "Rail freight")
        tab.field("Address of the page").send_keys(site.url, Keys.ENTER)
        upload(tab, tmp_path / "mine.csv", "Surname,Notes\nAdams,urgent\n")
        check("describe", "urgent")
        tab.driver.get(f"{bench.address}#run?run={run}")
        check("run", "Complete")
        tab.click("Pick the columns")
        tab.pick("REC-00002")
        check("pick", "6 records on this page")
        tab.click("See all the rows")
        check("take", "The run counted 6")
        tab.click("Arrange the columns")
        check("arrange", "Source columns")
        tab.click("Done")
        tab.click("See page of row 2")
        check("source", "Saved ")
        tab.click("Close")
        tab.click("All runs")
        check("runs", "6 rows")
    assert {step: found for step, found in faults.items() if found} == {}
