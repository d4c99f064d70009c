"""From what is typed in Describe to a plan."""

import random
import shlex

import pytest

from autoscrape.plan.plan_file import load_plan
from autoscrape.plan.sweeps import parse_each
from autoscrape.ui.description import Description
from tests.support import pages
from tests.support.records import records
from tests.ui.client import last_name

URL = "http://127.0.0.1/"


@pytest.mark.parametrize(
    ("entry", "words", "searches"),
    [
        ({"value": "Smith"}, ["--fill", "Last name=Smith"], 1),
        ({"mode": "list", "value": "Lee\n\n Roe \nLee"}, ["--each", "Last name={Lee,Roe}"], 2),
        ({"mode": "letters", "value": "%"}, ["--each", "Last name={A..Z}%"], 26),
        ({"mode": "range", "value": "008", "last": "010"}, ["--each", "Last name={008..010}"], 3),
        ({"mode": "options", "value": ""}, ["--each", "Last name=*"], None),
        (
            {"mode": "between", "value": "2020-01-01", "last": "2020-02-01", "partner": "To, last"},
            ["--between", "Last name,To\\, last=2020-01-01..2020-02-01"],
            1,
        ),
    ],
)
def test_each_way_to_fill_a_field_has_its_flag(bench, entry, words, searches):
    written = bench.ask("plan", {"url": URL, **last_name(**entry)})
    assert shlex.split(written["command"])[:4] == ["autoscrape", URL, *words]
    assert written["searches"] == searches


def test_a_list_gives_exactly_its_lines(folder):
    chance = random.Random(1)
    for _ in range(200):
        lines = {"".join(chance.choices("ab ,{}*@=%é", k=4)).strip() or "x" for _ in range(3)}
        plan = Description(url=URL, **last_name("\n".join(lines), mode="list")).plan({})
        assert set(parse_each(plan.each[0]).values) == lines


def test_the_plan_file_is_the_plan_that_runs(bench, folder):
    description = {"url": URL, "steps": [{"label": "I agree"}], "extras": {"max_pages": "7"}}
    description |= last_name()
    (folder / "plan.toml").write_text(bench.ask("plan", description)["plan"])
    assert load_plan("plan.toml") == Description(**description).plan({"backend": "requests"})


def test_an_unfinished_sweep_says_what_it_lacks(bench):
    assert "is empty" in bench.refusal("plan", {"url": URL, **last_name(" ", mode="list")})
    assert "first and last" in bench.refusal("plan", {"url": URL, **last_name("1", mode="range")})


def test_a_look_lists_the_fields_by_label(bench, site):
    fields = pages.field("Name", "a") + pages.select("County", "b", {"k": "Kent"})
    found = bench.ask("look", {"url": site.add("/", pages.page(pages.form(fields)))})
    (form,) = found["forms"]
    assert [(f["key"], f["options"]) for f in form["fields"]] == [
        ("Name", []),
        ("County", ["Kent"]),
    ]
    assert form["match"] == "Licence search"


def test_a_page_that_is_not_there_is_said_so(bench, site):
    assert "404" in bench.refusal("look", {"url": f"{site.url}/gone"})


def test_a_trial_sends_one_search_and_leaves_no_run(bench, site):
    url = pages.portal(site, records(25), cell=lambda row: pages.link(f"/{row.token}", "Details"))
    trial = bench.ask("trial", {"url": url, **last_name("Smith\nLee", mode="list")})
    assert (trial["records"], trial["total"], trial["links"]) == (10, 25, ["Details"])
    assert len(site.requests("/results")) == 1
    assert "REC-00001" in bench.send("page", file=trial["file"]).data.decode()
    assert bench.ask("runs")["runs"] == []


def test_a_trial_that_finds_nothing_gives_up_and_says_so(bench, site):
    endless = last_name("0", mode="range", last="999999")
    trial = bench.ask("trial", {"url": pages.portal(site, records(3)), **endless})
    assert (trial["records"], trial["search"]) == (0, "Last name=0")
    assert "No records found" in trial["problem"]


def matched(bench, url, content, **asked):
    file = bench.ask("upload", data=content, name="a.csv")["file"]
    look = bench.ask("look", {"url": url})["look"]
    return bench.ask("sheet", {"file": file, "look": look, "form": 0, **asked})


def test_an_uploaded_sheet_gives_a_search_for_each_row(bench, site):
    url = pages.portal(site, records(3))
    sheet = matched(bench, url, 'Mine\r\nLast name\r\nSmith\r\n"Lee; A"\r\n'.encode("utf-16"))
    assert (sheet["matches"], sheet["searches"]) == (["Last name"], 2)
    assert bench.ended(bench.scraped(url, sheet=sheet["matched"]))["complete"]
    assert [sent.get("last") for sent in site.requests("/results")][:2] == ["Smith", "Lee; A"]


def test_a_sheet_is_checked_against_the_choices_of_its_fields(bench, site):
    county = pages.select("County", "b", {"k": "Kent", "e": "Essex"})
    url = site.add("/", pages.page(pages.form(county)))
    sheet = matched(bench, url, b"Kent\nEsex\n", heading=0, matches=["County"])
    assert "matched" not in sheet
    assert 'no choice for 1 value: "Esex"' in sheet["problem"]


def test_a_new_tab_gets_the_draft_back(bench):
    bench.ask("draft", {"url": URL})
    assert bench.ask("start")["draft"] == {"url": URL}
