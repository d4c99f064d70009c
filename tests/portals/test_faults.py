"""Each fault against each way in: all the data if it passes, and exit code 3 while it lasts."""

import csv

import pytest

from autoscrape.store.model import MISSING
from tests.support.faults import FETCHED, SERVED, STALLED, FaultySite

PLACES = {
    "search": ("first", "later"),
    "list": ("first", "later"),
    "crawl": ("first", "later", "pdf"),
    "detail": ("first", "pdf"),
}
pytestmark = pytest.mark.parametrize("way", PLACES)


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", (0, 0))
    monkeypatch.setattr("autoscrape.run.worker._WHEN_FAILING", 1000)
    monkeypatch.setattr("autoscrape.jobs.lists.details._BACK_OFF", (0,))
    monkeypatch.setattr("autoscrape.drivers.browser.tab.PATIENCE", 0.2)
    monkeypatch.setattr("autoscrape.drivers.browser.traffic._SIDE_LOAD", 0.2)


def _command(way, faulty):
    start = {
        "search": (faulty.form, "--each", f"Last name={{{','.join(faulty.trials)}}}"),
        "list": faulty.lists,
        "crawl": (faulty.index, "--maxdepth", 3),
        "detail": (faulty.details, "--result-page-links", "View"),
    }
    return *start[way], "--export", "out.csv"


def _assert_whole(result, way, faulty):
    assert result.code == 0, result.err
    trials = faulty.trials.values()
    rows = [row for trial in trials for row in trial.rows[: 1 if way == "detail" else None]]
    with (result.folder.parent / "out.csv").open(encoding="utf-8-sig") as file:
        table = [record for record in csv.DictReader(file) if record.get("Licence")]
    names = ("Licence", "Name", "Filed", *["File"] * (way == "detail"))
    cells = [tuple(r.get(name) or r[f"detail_{name}"] for name in names) for r in table]
    wanted = [(row.token, row.name, str(row.filed), row.detail_token) for row in rows]
    assert sorted(cells) == [row[: len(names)] for row in wanted]
    assert sorted(result.documents) == sorted(t.rows[0].pdf for t in trials if t.where == "pdf")


def _assert_each_is_named(result, way, faulty):
    assert result.code == 3, result.err
    missing = " ".join(task.label for task in result.tasks() if task.verdict.outcome in MISSING)
    names = {n: t.rows[0].token if way == "detail" else n for n, t in faulty.trials.items()}
    unnoticed = [name for name, label in names.items() if label not in missing]
    assert not unnoticed
    assert not result.documents


@pytest.mark.parametrize("backend", ["selenium", "requests"])
def test_a_passing_fault_costs_nothing(site, scrape, backend, way):
    faults = [*SERVED, *FETCHED, *STALLED] if backend == "selenium" else SERVED
    faulty = FaultySite(site, faults, PLACES[way], lasting=False)

    _assert_whole(scrape(*_command(way, faulty)), way, faulty)


@pytest.mark.parametrize("backend", ["auto", "requests"])
def test_a_lasting_fault_is_named_and_a_retry_leaves_no_trace(site, scrape, cli, backend, way):
    faults = [*SERVED, *FETCHED] if backend == "auto" else SERVED
    faulty = FaultySite(site, faults, PLACES[way], lasting=True)

    _assert_each_is_named(scrape(*_command(way, faulty)), way, faulty)

    faulty.lasting = False
    _assert_whole(cli("retry", "out"), way, faulty)


def test_a_page_that_never_gets_its_content_is_named(site, scrape, monkeypatch, way):
    monkeypatch.setattr("autoscrape.run.worker.BACK_OFF", ())
    monkeypatch.setattr("autoscrape.jobs.lists.details._BACK_OFF", ())
    faulty = FaultySite(site, STALLED, ["first" if way == "detail" else "later"], lasting=True)

    result = scrape(*_command(way, faulty), "--page-timeout", 1.5)

    _assert_each_is_named(result, way, faulty)
