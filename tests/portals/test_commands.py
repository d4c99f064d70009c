"""The other ways to start a run, and to ask about one."""

import json
import shlex

import pytest

import autoscrape
from tests.support.pages import form, listing, named, page, portal
from tests.support.records import families, records, tokens, tokens_in
from tests.support.searches import SMITH, each_name

ROWS = records(25)
NAMES = ["Adams", "Baker", "Clark"]
FAMILIES = families(NAMES, 15)


def test_a_saved_plan_runs_as_its_flags_did(site, scrape_http, cli):
    scrape_http(portal(site, ROWS), *SMITH, "--formdepth", 1, "--save-plan", "smith.toml")
    site.log.clear()

    result = cli("run", "smith.toml")

    assert result.code == 0
    assert result.tokens == tokens(ROWS[:20])
    assert [request.get("last") for request in site.requests("/results")] == ["Smith"] * 2


def test_an_option_brings_a_plan_back_to_the_default(site, scrape_http, cli):
    scrape_http(portal(site, ROWS), *SMITH, "--formdepth", 1, "--save-plan", "smith.toml")

    cli("run", "smith.toml", "--formdepth", 0).assert_complete(ROWS)


def test_an_address_needs_no_scheme_and_no_command(site, cli):
    typed = portal(site, ROWS).removeprefix("http://")

    cli(typed, *SMITH, "--backend", "requests", "--output", "out").assert_complete(ROWS)


def test_a_mistyped_option_suggests_the_right_one(site, scrape):
    result = scrape(site.url, "--max-depth", 2)

    assert result.code == 2
    assert "--maxdepth" in result.err
    assert not result.folder.exists()


def test_a_site_that_cannot_be_reached_ends_with_code_1(site, scrape_http):
    site.close()

    result = scrape_http(site.url)

    assert result.code == 1
    assert "127.0.0.1" in result.err


@pytest.fixture
def partial(site, scrape_http):
    """A run in which the Bakers had no second page. The site has been mended since."""

    @site.route("/results")
    def results(request):
        pager = None if request.get("last") == "Baker" else "Next"
        return listing(request, named(request, FAMILIES), next_text=pager)

    result = scrape_http(site.add("/", page(form())), *each_name([*NAMES, "Nobody"]))
    portal(site, FAMILIES)
    site.log.clear()
    return result


def test_status_says_what_is_missing_and_how_to_get_it(partial, cli):
    said = cli("status", "out").out

    assert partial.code == 3
    for text in ("Baker", "incomplete", "10 of 15", "autoscrape retry"):
        assert text in said
        assert text in partial.err


def test_status_lists_every_search_only_on_request(site, scrape_http, cli):
    scrape_http(portal(site, []), "--each", "Last name={A..Z}")

    assert "Last name=Z" not in cli("status", "out").out
    assert "Last name=Z" in cli("status", "out", "--all").out


def test_status_as_json(partial, cli):
    status = json.loads(cli("status", "out", "--json").out)

    assert status["complete"] is False
    assert {outcome: count for outcome, count in status["searches"].items() if count} == {
        "complete": 2,
        "incomplete": 1,
        "empty": 1,
    }
    assert status["rows"] == 40
    [task] = [task for task in status["tasks"] if task["outcome"] == "incomplete"]
    assert (task["kind"], task["stated"], task["rows"]) == ("search", 15, 10)
    assert "Baker" in task["label"]
    assert task["reason"]


def test_the_retry_command_fetches_only_what_is_missing(partial, site, cli):
    command = json.loads(cli("status", "out", "--json").out)["retry"]

    result = cli(*shlex.split(command)[1:])

    assert result.code == 0
    assert result.tokens == tokens(FAMILIES)
    assert {request.get("last") for request in site.requests("/results")} == {"Baker"}
    status = json.loads(cli("status", "out", "--json").out)
    assert (status["complete"], status["finished"], status["rows"]) == (True, True, 45)


def test_status_reads_an_earlier_run_by_its_number(partial, site, scrape_http, cli):
    scrape_http(site.url, *each_name(["Adams"]))

    assert json.loads(cli("status", "out", "--json").out)["rows"] == 15
    assert json.loads(cli("status", "out@1", "--json").out)["rows"] == 40


def test_verify_finds_files_that_were_changed_or_lost(site, scrape_http, cli):
    changed, lost, intact = scrape_http(portal(site, ROWS), *SMITH).pages("result")
    assert cli("status", "out", "--verify").code == 0

    changed.path.write_text("<p>Edited.</p>")
    lost.path.unlink()
    result = cli("status", "out", "--verify")

    assert result.code != 0
    said = result.out + result.err
    assert changed.path.name in said
    assert lost.path.name in said
    assert intact.path.name not in said


def test_status_of_a_folder_that_is_no_run(cli, tmp_path):
    result = cli("status", tmp_path)

    assert result.code == 2
    assert "not an output folder" in result.err


def test_the_python_class_of_autoscrape_1_6_returns_its_pages(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    saved = autoscrape.ManualControlScraper(
        portal(site, ROWS),
        form_match="Licence search",
        input="i:0:Smith",
        formdepth=1,
        backend="requests",
        return_data=True,
    ).run()

    assert all(set(file) == {"url", "html", "fileclass", "date", "css"} for file in saved)
    data = [file["html"] for file in saved if file["fileclass"] == "data_pages"]
    assert tokens_in("".join(data)) == tokens(ROWS[:20])


def test_python_options_replace_those_of_a_plan(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = autoscrape.Plan((portal(site, ROWS),), fill=("Last name=Smith",), backend="requests")

    summary = autoscrape.scrape(plan, formdepth=1, output="other")

    assert (summary.source, summary.rows) == ("other@1", 20)


def test_retry_finds_a_list_in_the_home_folder(site, scrape_http, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "names.txt").write_text("Smith")
    url = portal(site, ROWS, next_text=None)
    assert scrape_http(url, "--each", "Last name=@~/names.txt").code == 3
    portal(site, ROWS)

    cli("retry", "out").assert_complete(ROWS)


def test_max_pages_does_not_hide_that_no_form_was_found(site, scrape_http):
    result = scrape_http(site.add("/", page("<p>Closed.</p>")), *SMITH, "--max-pages", 1)

    assert result.code == 1
